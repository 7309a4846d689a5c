import { unique } from '../../../../base/lists.js';
import { MOVES, UPDATES, UPSERTS } from '../../../../lexicon/writes.js';
import { classify } from '../../../../mcp/effects/tool-class.js';
import { subjectOf, wordingOf } from '../../../../mcp/effects/verbs.js';
import { inputNamesOf, requireInputs, requireTools } from '../../../../mcp/protocol/require.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { inputsFor } from '../../../infer/model/inputs.js';
import type { DeclaredPair, ProbeSettings } from './settings.js';

/** A writer and the tools that act on what it writes. Readers are found by trying them, unless one is declared. */
export interface Pairing {
  create: Tool;
  read?: Tool;
  /** Every tool that changes such a record. */
  changers: Tool[];
  /** Those that give it another name or place. */
  movers: Tool[];
  update?: Tool;
  remove?: Tool;
  declared?: DeclaredPair;
  /** Whether the server has no other kind of record. */
  isOnlyKind?: boolean;
}

export const mainVerb = (tool: Tool): string => wordingOf(tool).name?.word ?? wordingOf(tool).lead?.word ?? '';

/** Checks the config's names against the listing, before any call. */
export function checkProbeSettings({ pairs = [], bounds = [] }: ProbeSettings, tools: Tool[]): void {
  const uses = [
    ...bounds.map(({ tool, input }) => [tool, input]),
    ...pairs.flatMap((pair) => [
      [pair.create, pair.key],
      [pair.read, pair.readKey],
      [pair.update, pair.updateKey],
      [pair.delete, pair.deleteKey],
    ]),
  ];
  for (const [name, input] of uses) {
    if (name === undefined) continue;
    requireTools('"probes" in the config', [name], tools);
    if (input !== undefined) requireInputs('"probes" in the config', name, [input], inputNamesOf(name, tools));
  }
}

/** `writers` may be called. A declared tool may be too, unless it is among `skipped`. */
export function pairTools(writers: Tool[], tools: Tool[], { pairs = [] }: ProbeSettings, skipped: string[]): Pairing[] {
  const find = (name: string | undefined): Tool | undefined =>
    tools.find((tool) => tool.name === name && !skipped.includes(name));
  const stated = pairs.flatMap((declared): Pairing[] => {
    const [create, read, update, remove] = [declared.create, declared.read, declared.update, declared.delete].map(find);
    return create && read
      ? [{ create, read, update, remove, changers: update ? [update] : [], movers: [], declared }]
      : [];
  });

  const plain = writers.filter((tool) => classify(tool).kind === 'write');
  const isCreator = (tool: Tool): boolean => classify(tool).action === 'create';
  // `set_value` makes records where nothing else does.
  const upserts = (tool: Tool): boolean =>
    UPSERTS.test(mainVerb(tool)) && !plain.some((other) => isCreator(other) && subjectOf(other) === subjectOf(tool));
  const creators = plain.filter(
    (tool) => (isCreator(tool) || upserts(tool)) && !stated.some(({ create }) => create === tool),
  );
  const found = creators.map((create): Pairing => {
    // With a single kind of record, `remember` and `forget` need no noun in common.
    const kin = plain.filter(
      (tool) => !creators.includes(tool) && (subjectOf(tool) === subjectOf(create) || creators.length === 1),
    );
    const nearest = kin.toSorted(
      (a, b) => Number(subjectOf(b) === subjectOf(create)) - Number(subjectOf(a) === subjectOf(create)),
    );
    // `set_priority` is about whatever its key names.
    const byKey = plain.filter(
      (tool) =>
        !creators.includes(tool) &&
        inputsFor(tool, 'key').some(({ thing, required }) => required && thing === subjectOf(create)),
    );
    const changing = unique([...nearest, ...byKey]).filter((tool) => classify(tool).action === 'change');
    const changers = changing.filter((tool) => !MOVES.test(mainVerb(tool)));
    return {
      create,
      isOnlyKind: creators.length === 1,
      changers,
      movers: changing.filter((tool) => MOVES.test(mainVerb(tool))),
      update: changers.find((tool) => UPDATES.test(mainVerb(tool))),
      remove: nearest.find((tool) => classify(tool).action === 'delete'),
    };
  });
  return [...stated, ...found];
}
