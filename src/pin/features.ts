// Resources, templates and prompts in a lock.

import { arrayOr, canonicalJson, type Json, type JsonObject, objectOr, textOf } from '../base/json.js';
import { listOf } from '../base/text.js';
import { withoutChanging } from '../grade/suite/steady.js';
import type { Features } from '../mcp/client/features.js';
import type { Change } from './types.js';

/** A longer list of resources is data, and no interface. */
const MAX_RESOURCES = 50;
const KINDS = [
  { key: 'resources', id: 'uri', kind: 'resource' },
  { key: 'resourceTemplates', id: 'uriTemplate', kind: 'resource' },
  { key: 'prompts', id: 'name', kind: 'prompt' },
] as const;

/** Without what moves with the data. */
function steady(entry: Json): Json {
  const { size, annotations, ...rest } = objectOr(entry);
  return JSON.parse(canonicalJson(rest));
}

/** Whether a resource comes and goes with the data: it fills a template, or its address holds a generated ID or a time. */
function isData(resource: Json, { resourceTemplates = [] }: Features): boolean {
  const uri = textOf(objectOr(resource).uri);
  const starts = resourceTemplates.map((one) => textOf(objectOr(one).uriTemplate).split('{')[0] ?? '');
  return withoutChanging(uri) !== uri || starts.some((start) => start !== '' && uri.startsWith(start));
}

export function lockedFeatures(listing: Features): Features {
  if (KINDS.every(({ key }) => !listing[key])) return {};
  const held = KINDS.flatMap(({ key, id }) => {
    // A list that fails offers nothing, but resources may also be absent for their number.
    const entries = (listing[key] ?? []).filter((entry) => key !== 'resources' || !isData(entry, listing));
    if (key === 'resources' && (!listing.resources || entries.length > MAX_RESOURCES)) return [];
    return [[key, entries.map(steady).sort((a, b) => (textOf(objectOr(a)[id]) < textOf(objectOr(b)[id]) ? -1 : 1))]];
  });
  return Object.fromEntries(held);
}

function changesIn(
  before: JsonObject,
  after: JsonObject,
): [kind: Change['kind'], breaking: boolean, message: string][] {
  const names = (entry: JsonObject, onlyRequired = false): string[] =>
    arrayOr(entry.arguments)
      .map(objectOr)
      .filter(({ required }) => required || !onlyRequired)
      .map(({ name }) => textOf(name));
  const gone = names(before).filter((name) => !names(after).includes(name));
  const needed = names(after, true).filter((name) => !names(before, true).includes(name));
  const isTold = (key: string): boolean => key === 'arguments' && gone.length + needed.length > 0;
  const keys = Object.keys({ ...before, ...after }).filter(
    (key) => !isTold(key) && canonicalJson(before[key]) !== canonicalJson(after[key]),
  );
  const all: ReturnType<typeof changesIn> = [
    ['input', true, `no longer takes ${listOf(gone)}`],
    ['input', true, `now requires ${listOf(needed)}`],
    ['other', keys.includes('mimeType') && before.mimeType !== undefined, `has changed in its ${listOf(keys)}`],
  ];
  return all.filter((_, at) => [gone, needed, keys][at]?.length);
}

/** Only a list that both locks hold is compared. */
export function featureChanges(before: Features, after: Features): Change[] {
  return KINDS.flatMap(({ key, id, kind }) => {
    const [olds, news] = [before, after].map(
      (lock) => lock[key] && new Map(lock[key].map((entry) => [textOf(objectOr(entry)[id]), objectOr(entry)])),
    );
    if (!olds || !news) return [];
    return [...new Set([...olds.keys(), ...news.keys()])].flatMap((name) => {
      const [old, now] = [olds.get(name), news.get(name)];
      const found: ReturnType<typeof changesIn> =
        old && now ? changesIn(old, now) : [old ? ['removed', true, 'was removed'] : ['added', false, 'is new']];
      return found.map(([change, breaking, what]) => ({
        tool: null,
        subject: { kind, name },
        kind: change,
        breaking,
        message: `The ${kind} ${name} ${what}.`,
      }));
    });
  });
}
