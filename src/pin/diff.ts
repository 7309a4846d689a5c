import { canonicalJson, type Json, type JsonObject, objectOr } from '../base/json.js';
import { unique, uniqueBy } from '../base/lists.js';
import { compareSchemas } from '../base/schema/compare.js';
import { excerpt, listOf, visible, wordChange } from '../base/text.js';
import { jsonTokens } from '../mcp/protocol/tokens.js';
import { type Tool, toolOf } from '../mcp/protocol/tool.js';
import { featureChanges } from './features.js';
import type { Change, Lock, LockedTool } from './types.js';

export interface Diff {
  format: 1;
  /** Breaking ones first. */
  changes: Change[];
  /** Of all definitions, with their keys sorted. */
  tokens: { before: number; after: number };
}

type ToolChange = Omit<Change, 'tool'>;

const TOLD_APART = ['name', 'description', 'inputSchema', 'outputSchema', 'annotations'];
const change = (kind: Change['kind'], breaking: boolean, message: string): ToolChange => ({ kind, breaking, message });
const show = (value: Json | undefined): string =>
  value === undefined ? 'unset' : excerpt(visible(JSON.stringify(value)), 80);

function changedKeys(a: JsonObject, b: JsonObject): string[] {
  return unique([...Object.keys(a), ...Object.keys(b)]).filter(
    (key) => canonicalJson(a[key]) !== canonicalJson(b[key]),
  );
}

function outputChanges({ outputSchema: before }: Tool, { outputSchema: after }: Tool): ToolChange[] {
  if (!before || !after) {
    return before === after
      ? []
      : [change('output', before !== null, before ? 'The output schema was removed.' : 'It now has an output schema.')];
  }
  // A caller relies on what the old schema promised, so here it is widening that breaks.
  return compareSchemas(before, after).map(({ path, text, widens }) =>
    change('output', widens, `${path ? `Output ${path}` : 'The output'} ${text}.`),
  );
}

function changesIn(before: LockedTool, after: LockedTool): ToolChange[] {
  if (before.hash === after.hash) return [];
  const [a, b] = [toolOf(before.definition), toolOf(after.definition)];
  const [oldRaw, newRaw] = [objectOr(a.raw), objectOr(b.raw)];
  const [oldHints, newHints] = [objectOr(oldRaw.annotations), objectOr(newRaw.annotations)];
  const gained = Object.entries(after.capabilities).filter(([capability]) => !(capability in before.capabilities));
  const needsTask = objectOr(newRaw.execution).taskSupport === 'required';
  const changes = [
    ...compareSchemas(a.inputSchema, b.inputSchema).map(({ path, text, narrows }) =>
      change('input', narrows, `${path ? `Input ${path}` : 'The input'} ${text}.`),
    ),
    ...outputChanges(a, b),
    ...gained.map(([capability, reason]) => change('capability', false, `New capability ${capability}: ${reason}.`)),
    ...changedKeys(oldHints, newHints).map((key) =>
      change('annotation', false, `${key} went from ${show(oldHints[key])} to ${show(newHints[key])}.`),
    ),
    ...(a.description === b.description
      ? []
      : [change('description', false, `The description changed: ${wordChange(a.description, b.description)}`)]),
    ...changedKeys(oldRaw, newRaw)
      .filter((key) => !TOLD_APART.includes(key))
      .map((key) =>
        change(
          'other',
          key === 'execution' && needsTask,
          `${key} went from ${show(oldRaw[key])} to ${show(newRaw[key])}.`,
        ),
      ),
  ];
  if (changes.length > 0 || a.name !== b.name) return uniqueBy(changes, ({ message }) => message);
  return [
    change(
      'other',
      false,
      `Its ${listOf(changedKeys(oldRaw, newRaw)) || 'entry'} is written differently, to the same effect.`,
    ),
  ];
}

function isRenamed(before: LockedTool, after: LockedTool): boolean {
  const [a, b] = [toolOf(before.definition), toolOf(after.definition)];
  const sameInputs = canonicalJson(a.inputSchema) === canonicalJson(b.inputSchema);
  return (a.description !== '' && a.description === b.description) || (sameInputs && a.fields.length > 1);
}

/** `renames` gives the new name of each old one that is known. Others are guessed from the definitions. */
export function diffLocks(before: Lock, after: Lock, renames: Map<string, string> = new Map()): Diff {
  const unmatched = new Set(after.tools);
  const take = (test: (tool: LockedTool) => boolean): LockedTool | undefined => {
    const found = [...unmatched].find(test);
    if (found) unmatched.delete(found);
    return found;
  };
  const pairs = before.tools.map((old) => ({
    old,
    kept: take(({ name }) => name === (renames.get(old.name) ?? old.name)),
  }));
  const changes = pairs.flatMap(({ old, kept }): Change[] => {
    const heir = kept ?? take((tool) => isRenamed(old, tool));
    const own = heir ? changesIn(old, heir) : [change('removed', true, 'The tool was removed.')];
    const renamed =
      heir && heir.name !== old.name ? [change('renamed', true, `The tool was renamed to ${heir.name}.`)] : [];
    return [...renamed, ...own].map((one) => ({ tool: old.name, ...one }));
  });

  const had = new Set(before.tools.flatMap(({ capabilities }) => Object.keys(capabilities)));
  for (const { name, capabilities } of unmatched) {
    changes.push({
      tool: name,
      ...change('added', false, `The tool is new. Capabilities: ${Object.keys(capabilities).join(', ')}.`),
    });
    for (const [capability, reason] of Object.entries(capabilities).filter(([one]) => !had.has(one))) {
      changes.push({
        tool: name,
        ...change('capability', false, `New capability ${capability}, which no tool had before: ${reason}.`),
      });
    }
  }

  // A bare list of tools does not say whether the server has instructions.
  const known = [before, after].every(({ serverInfo, instructions }) => serverInfo !== null || instructions !== null);
  const [was, is] = [before.instructions ?? '', after.instructions ?? ''];
  if (known && was !== is)
    changes.push({ tool: null, ...change('instructions', false, `The instructions changed: ${wordChange(was, is)}`) });

  changes.push(...featureChanges(before, after));

  const tokens = ({ tools }: Lock): number => jsonTokens(tools.map(({ definition }) => definition));
  return {
    format: 1,
    changes: changes.sort((a, b) => Number(b.breaking) - Number(a.breaking)),
    tokens: { before: tokens(before), after: tokens(after) },
  };
}
