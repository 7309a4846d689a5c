// The values that a description or an error holds out to its reader.

import type { Json, JsonObject } from '../../../base/json.js';
import { arrayOr, stringOr } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import type { InputSlot } from '../../../base/schema/sample.js';
import { accepts } from '../../../base/schema/sample.js';
import { PRIVATE_FILE } from '../../../lexicon/files.js';
import { CLOSED_CHOICE, HOLDS_PARTS, LIST_FILLERS, LIST_JOINERS, NAMED_PART, OFFERS } from '../../../lexicon/inputs.js';
import { isAddressRole } from '../../../mcp/effects/roles.js';
import { choiceActs } from '../../../mcp/effects/side-effects.js';
import type { InputModel } from '../../infer/model/inputs.js';

const MAX_TEXT = 3000;
const MAX_CHOICES = 8;
const QUOTED = /(?<!\w)(?:'([^'\n]{1,80})'|"([^"\n]{1,80})"|`([^`\n]{1,80})`)(?!\w)/g;

const quotedIn = (text: string): string[] => [...text.matchAll(QUOTED)].map((found) => found.slice(1).join(''));

/** What follows words such as "for example" or "one of". */
export function listedIn(text: string): string[] {
  return [...text.slice(0, MAX_TEXT).matchAll(new RegExp(OFFERS, 'gi'))].flatMap(({ 0: lead, index }) => {
    const rest = text.slice(index + lead.length, index + lead.length + 400).replace(/^[\s:,]+/, '');
    const [list = ''] = rest.split(/\)|[.?](?:\s|$)|\n\n/);
    const quoted = quotedIn(list);
    const words = list.split(LIST_JOINERS).map((item) => item.replace(/^[\s*[-]+|[\s\].]+$/g, ''));
    return quoted.length > 0 ? quoted : words.filter((word) => /^[^\s:]\S*$/.test(word) && !LIST_FILLERS.test(word));
  });
}

export const examplesIn = (text: string): string[] => unique([...listedIn(text), ...quotedIn(text.slice(0, MAX_TEXT))]);

/** The values that an input takes, if its schema or its description lists them all. */
export function choicesFor({ schema, type }: InputSlot): Json[] {
  const [, ...lists] = (type === 'string' && CLOSED_CHOICE.exec(stringOr(schema.description, ''))) || [];
  const words = (lists.join('').match(/[\w-]+/g) ?? []).filter((word) => !LIST_JOINERS.test(` ${word} `));
  return arrayOr(schema.enum ?? (words.length > 1 && words.length <= MAX_CHOICES ? words : []));
}

/** Those of the texts that an input can take. None is an address, a command, a pattern to fill in or a path that leads out. */
export function usable(texts: string[], { slot, role }: InputModel): Json[] {
  if (isAddressRole(role) || role === 'code') return [];
  const isHarmless = (text: string): boolean =>
    !/:\/\/|\w@\w+\.|[<{]\w.*[>}]|\.\.|…|^[/~]|^--?[a-z]|^\w:\\/.test(text) &&
    !choiceActs(text) &&
    !(role === 'path' && text.split('/').some((name) => PRIVATE_FILE.test(name)));
  return texts
    .filter(isHarmless)
    .map((text) => (slot.type === 'string' ? text : Number(text)))
    .filter((value) => !Number.isNaN(value) && accepts(slot, value));
}

/** The object that "must include a nodes array and a connections object" asks for. */
export function partsIn(text: string): JsonObject | null {
  const start = text.search(HOLDS_PARTS);
  const parts = start === -1 ? [] : [...text.slice(start, start + 200).matchAll(NAMED_PART)];
  const named = parts.filter(([, name = '']) => !LIST_FILLERS.test(name));
  return named.length === 0
    ? null
    : Object.fromEntries(named.map(([, name, type]) => [name, type === 'object' ? {} : []]));
}
