// Turning calls that were seen into the steps of a test.

import { isObject, type Json, type JsonObject, type Leaf, leaves, mapStrings } from '../base/json.js';
import { MASK } from '../base/secrets/secrets.js';
import { escapeRegExp } from '../base/text.js';
import { stemsOf } from '../base/words.js';
import { typeOf } from '../grade/suite/match.js';
import type { CallStep, Expectation } from '../grade/suite/schema.js';
import { withoutChanging } from '../grade/suite/steady.js';
import { MOVING_FIELD, TIMING_FIELD } from '../lexicon/records.js';
import { ID_WORDS } from '../lexicon/roles.js';
import { literal } from '../mcp/protocol/references.js';
import { plainResult, type ToolResult, wrappedText } from '../mcp/protocol/reply.js';
import type { Reply } from '../mcp/protocol/types.js';

export interface SeenCall {
  tool: string;
  arguments: JsonObject;
  reply: Reply;
}

/** `values` expects some of what was seen, and `shape` only its fields. */
export type Strictness = 'values' | 'shape';

const MAX_FIELDS = 3;
const MAX_DEPTH = 3;
const MAX_TEXT = 60;

const nameOf = ({ path }: Leaf): string => String(path.findLast((key) => typeof key === 'string') ?? '');
const isIdName = (name: string): boolean => /(cursor|token)$/i.test(name) || ID_WORDS.has(stemsOf(name).at(-1) ?? '');

/** Whether a value will be the same in another run, and on another machine. */
function isSteady(name: string, value: Json): boolean {
  const [words, text] = [stemsOf(name).join(' '), String(value)];
  const isPlain =
    text.length <= MAX_TEXT &&
    withoutChanging(text) === text &&
    !/\d{4}-\d\d|[\\/{]/.test(text) &&
    !text.includes(MASK);
  return isPlain && !isIdName(name) && !MOVING_FIELD.test(words) && !TIMING_FIELD.test(words) && !/version/.test(words);
}

function expectedData(name: string, value: Json, strictness: Strictness, sent: Set<Json>, depth = 0): Json {
  const inner = (key: string, child: Json = null): Json => expectedData(key, child, strictness, sent, depth + 1);
  if (Array.isArray(value) && value.length > 0 && depth < MAX_DEPTH) {
    const item = value.findLast((one) =>
      leaves(one).some((leaf) => typeof leaf.value === 'string' && sent.has(leaf.value)),
    );
    return { $contains: inner(name, item ?? value[0]) };
  }
  const fields = Object.entries(isObject(value) && depth < MAX_DEPTH ? value : {}).filter(
    ([key, child]) => /^[a-z][\w-]*$/i.test(key) && child !== null,
  );
  const worth = ([key, child = null]: [string, Json | undefined]): number =>
    sent.has(child)
      ? 3
      : typeof child === 'object'
        ? Number(leaves(child).length > 0) * 2
        : Number(isSteady(key, child));
  if (fields.length > 0)
    return Object.fromEntries(
      fields
        .sort((a, b) => worth(b) - worth(a))
        .slice(0, MAX_FIELDS)
        .map(([key, child]) => [key, inner(key, child)]),
    );
  // A number that no argument has led to is a count, or a figure of the moment.
  const isFigure = typeof value === 'number' && sent.size === 0;
  const isKept =
    !isFigure && typeof value !== 'object' && value !== '' && strictness === 'values' && isSteady(name, value);
  return isKept ? value : { $type: typeOf(value) };
}

/** The longest stretch of words at the start of a text that holds no number, path or mask. */
function expectedText(text: string, strictness: Strictness): Json {
  if (
    strictness === 'values' &&
    text.trim() !== '' &&
    !text.includes('\n') &&
    !/\d{3}|#\d|[a-z].*\d/i.test(text) &&
    isSteady('', text)
  )
    return text.trim();
  const stretches = text
    .slice(0, 400)
    .replaceAll(MASK, '\n')
    .replace(/\S*[\d\\/{]\S*/g, '\n')
    .split('\n');
  const [longest = ''] = stretches
    .map((one) => one.trim())
    .filter(Boolean)
    .slice(0, 4)
    .sort((a, b) => b.length - a.length);
  return strictness === 'values' && /\p{L}{3}/u.test(longest) ? longest.slice(0, MAX_TEXT) : { $matches: '\\S' };
}

function expectationOf({ isError, text, data }: ToolResult, args: JsonObject, strictness: Strictness): Expectation {
  const sent = new Set<Json>(leaves(args).map(({ value }) => value));
  if (isError) return { error: true, ...(text.trim() && { text: expectedText(text, strictness) }) };
  if (data !== null) return { data: expectedData('', data, strictness, sent) };
  return text.trim() === '' ? { error: false } : { text: expectedText(text, strictness) };
}

/** Builds the steps of one test. An ID that an earlier reply gave becomes a reference to that reply. */
class StepWriter {
  readonly steps: CallStep[] = [];
  private readonly results: ToolResult[] = [];
  private readonly literals = new Set<Json>();

  constructor(private readonly folder: string) {}

  add({ tool, arguments: args, reply }: SeenCall, strictness: Strictness): void {
    const filled = mapStrings(
      structuredClone(args),
      (text) => literal(text).replaceAll(this.folder, '{{folder}}'),
      (key) => key,
    );
    for (const leaf of leaves(args)) {
      const { path, value } = leaf;
      const secret = String(value).includes(MASK)
        ? `{{env.${nameOf(leaf).replace(/\W/g, '_').toUpperCase()}}}`
        : undefined;
      const reference = secret ?? this.referenceTo(leaf);
      const holder = path
        .slice(0, -1)
        .reduce<Json | undefined>((inner, key) => (inner as JsonObject)[key], filled) as JsonObject;
      if (reference) holder[String(path.at(-1))] = reference;
      else if (typeof value === 'string') this.literals.add(value);
    }
    const seen = plainResult(reply);
    const result = wrappedText(seen.data) === seen.text ? { ...seen, data: null } : seen;
    this.results.push(result);
    this.steps.push({
      tool,
      ...(Object.keys(filled).length > 0 && { arguments: filled }),
      expect: expectationOf(result, args, strictness),
    });
  }

  /** The reply that first gave this value, preferring one that gave no other. */
  private referenceTo(leaf: Leaf): string | undefined {
    const { value } = leaf;
    const name = nameOf(leaf);
    const isId = isIdName(name) || withoutChanging(String(value)) !== String(value);
    if (!isId || value === null || value === '' || typeof value === 'boolean' || this.literals.has(value))
      return undefined;
    const found = this.results.flatMap(({ isError, data, text }, at) => {
      const ids = leaves(isError ? null : data).filter((one) => isIdName(nameOf(one)) || String(one.value).length > 8);
      const inData = ids.find((one) => one.value === value && one.path.every((key) => /^[\w-]+$/.test(String(key))));
      const inText = data === null && !isError ? patternFor(text, String(value)) : undefined;
      return inData || inText
        ? {
            at,
            inData,
            inText,
            isListed: inData?.path.some((key) => typeof key === 'number') ?? text.trim().includes('\n'),
          }
        : [];
    });
    const { at, inData, inText } = found.find(({ isListed }) => !isListed) ?? found[0] ?? {};
    const step = this.steps[at ?? -1];
    if (!step) return undefined;
    step.as ??= `${step.tool.replace(/[^\w-]/g, '_')}_${(at ?? 0) + 1}`;
    if (inData) return `{{${[step.as, 'data', ...inData.path].join('.')}}}`;
    const known = Object.entries(step.capture ?? {}).find(([, pattern]) => pattern === inText)?.[0];
    const key = known ?? `id${Object.keys(step.capture ?? {}).length || ''}`;
    step.capture = { ...step.capture, [key]: inText ?? '' };
    return `{{${step.as}.${key}}}`;
  }
}

/** A pattern that captures this ID from this text, by the words before it. */
function patternFor(text: string, id: string): string | undefined {
  const at = text.search(new RegExp(`(?<![\\w-])${escapeRegExp(id)}(?![\\w-])`));
  const lead = /[^\d\n]{0,20}$/.exec(text.slice(Math.max(0, at - 20), Math.max(at, 0)))?.[0] ?? '';
  const pattern = `${lead === '' ? '^' : escapeRegExp(lead)}(${/^\d+$/.test(id) ? '\\d+' : '[\\w-]+'})`;
  return at !== -1 && new RegExp(pattern, 'm').exec(text)?.[1] === id ? pattern : undefined;
}

/** `folder` is that of the tests file, and becomes a reference too. */
export function stepsFor(calls: SeenCall[], folder: string, strictness: Strictness): CallStep[] {
  const writer = new StepWriter(folder);
  for (const call of calls) writer.add(call, strictness);
  return writer.steps.map(({ tool, arguments: args, as, capture, expect }) => ({
    tool,
    arguments: args,
    as,
    capture,
    expect,
  }));
}
