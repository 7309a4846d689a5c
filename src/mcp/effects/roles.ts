import { type JsonObject, ownValue, stringOr } from '../../base/json.js';
import { memoize, unique } from '../../base/lists.js';
import { type InputSlot, slotOf } from '../../base/schema/sample.js';
import { shellQuote } from '../../base/text.js';
import { stemsOf } from '../../base/words.js';
import {
  ABOUT_WAITING,
  type InputRole,
  PAGE_TOKEN,
  ROLE_BY_DESCRIPTION,
  ROLE_BY_WORD,
  TIME_UNITS,
  WAIT_WORDS,
} from '../../lexicon/roles.js';
import type { Tool } from '../protocol/tool.js';

const BY_FORMAT: Record<string, InputRole> = {
  uri: 'url',
  url: 'url',
  'uri-reference': 'url',
  email: 'email',
  hostname: 'host',
  ipv4: 'ip',
  ipv6: 'ip',
  uuid: 'id',
  duration: 'wait',
};

/** What kind of value an input takes, as far as its name and schema tell. */
export function roleOf({ name, schema, type }: InputSlot): InputRole {
  if (type === 'boolean' || type === 'object' || type === 'array') return 'other';
  const words = stemsOf(name);
  const last = words.at(-1) ?? '';
  const numeric = type !== 'string';
  if (words.includes('timeout')) return 'timeout';
  if (setsWait(words, schema, numeric)) return 'wait';
  const format = ownValue(BY_FORMAT, stringOr(schema.format, ''));
  if (format) return format;
  if (words.includes('phone')) return 'phone';
  if (PAGE_TOKEN.test(words.slice(-2).join(' ')) || words[0] === 'page') {
    return last === 'size' ? 'limit' : last === 'id' ? 'id' : 'cursor';
  }
  if (numeric && (words[0] === 'max' || words[0] === 'per')) return 'limit';
  if (words.join() === 'file,name') return 'path';
  // A bare `number` is more often something to compute with, and a huge "unknown ID" there could run for ever.
  if (numeric && words.join() === 'number') return 'other';
  const role = ROLE_BY_WORD.find(([, known]) => known.has(last))?.[0];
  if (numeric) return role === 'id' || role === 'limit' || role === 'cursor' ? role : 'other';
  return role ?? roleFromDescription(stringOr(schema.description, ''));
}

function setsWait(words: string[], schema: JsonObject, numeric: boolean): boolean {
  const last = words.at(-1) ?? '';
  if (WAIT_WORDS.has(last) || (numeric && words.some((word) => WAIT_WORDS.has(word)))) return true;
  if (!numeric) return false;
  const aboutWaiting = ABOUT_WAITING.test(stringOr(schema.description, ''));
  return aboutWaiting || (words.length === 1 && TIME_UNITS.has(last));
}

const roleFromDescription = (description: string): InputRole =>
  ROLE_BY_DESCRIPTION.find(([, pattern]) => pattern.test(description.slice(0, 60)))?.[0] ?? 'other';

/** Roles whose value must name something that exists. */
export function isKeyRole(role: InputRole): boolean {
  return role === 'id' || role === 'name' || role === 'path';
}

export function isAddressRole(role: InputRole): boolean {
  return role === 'url' || role === 'email' || role === 'host' || role === 'ip' || role === 'phone';
}

export interface TopInput {
  slot: InputSlot;
  role: InputRole;
  required: boolean;
}

export const topInputs: (tool: Tool) => readonly TopInput[] = memoize((tool: Tool) =>
  tool.fields.map(({ name, schema, required }) => {
    const slot = slotOf(tool.inputSchema, schema, name, name);
    return { slot, role: roleOf(slot), required };
  }),
);

/** The flags that would give these inputs real values. */
export function argFlags(tool: Tool, paths: string[]): string {
  // A whole object would take the place of the marked values beside this one.
  const names = unique(paths.map((path) => (path.includes('[]') ? topName(path, tool) : path)));
  return names.map((name) => `--arg ${shellQuote(`${tool.name}.${name}=`)}…`).join(' ');
}

/** The name of the top-level input that a path such as `entities[].name` lies in. */
export function topName(path: string, tool: Tool): string {
  return tool.fields.some((field) => field.name === path) ? path : (path.split(/\.|\[\]/)[0] ?? path);
}
