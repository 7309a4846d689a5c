import { digestOf } from '../base/digest.js';
import { UsageError } from '../base/errors.js';
import { canonicalJson, type Json, type JsonObject, objectOr, ownValue } from '../base/json.js';
import { groupBy, unique } from '../base/lists.js';
import { applyPatch, patchBetween } from '../base/merge-patch.js';
import { nestsItself } from '../base/schema/rename.js';
import { fieldsOf } from '../base/schema/shape.js';
import { didYouMean, listOf, quote } from '../base/text.js';
import { LIMITS } from '../grade/rules/core/limits.js';
import { applyOverrides, basisOf, serverNameOf } from '../mcp/overlay/apply.js';
import type { Chain, Edits, Overrides, ToolEdit } from '../mcp/overlay/types.js';
import { nameOfStep, referencesIn } from '../mcp/protocol/references.js';
import { requireTools } from '../mcp/protocol/require.js';
import { type Tool, toolsOf } from '../mcp/protocol/tool.js';
import type { Listing } from '../mcp/protocol/types.js';
import type { Changes } from './schemas.js';

export const noOverrides = (listing: Listing): Overrides => ({ server: serverNameOf(listing), basis: { tools: {} } });
export const isEmpty = ({ instructions, tools = {}, chains = {} }: Edits): boolean =>
  instructions === undefined && Object.keys({ ...tools, ...chains }).length === 0;

/** `null` for no overrides at all, so that an empty draft equals the server itself. */
export const overridesDigest = (overrides: Overrides | null): string | null =>
  overrides && !isEmpty(overrides) ? digestOf(overrides) : null;

const filledOr = <T extends object>(value: T): T | undefined => (Object.keys(value).length > 0 ? value : undefined);
const sorted = <T>(entries: [string, T][]): Record<string, T> =>
  Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));

/** `later` on top of `earlier`, without whatever leaves the tool as it is. */
function joined(tool: Tool, earlier: ToolEdit, later: ToolEdit): ToolEdit {
  const patch = (original: JsonObject, key: 'annotations' | 'inputSchema'): JsonObject | undefined =>
    filledOr(patchBetween(original, applyPatch(applyPatch(original, earlier[key] ?? {}), later[key] ?? {})));
  const { name, hidden, description, approval } = { ...earlier, ...JSON.parse(JSON.stringify(later)) } as ToolEdit;
  const edit = {
    name: name === tool.name ? undefined : name,
    hidden: hidden || undefined,
    description: description === tool.description ? undefined : description,
    approval: approval?.trim() || undefined,
    annotations: patch(objectOr(objectOr(tool.raw).annotations), 'annotations'),
    inputSchema: patch(tool.inputSchema, 'inputSchema'),
    inputs: filledOr(
      sorted(Object.entries({ ...earlier.inputs, ...later.inputs }).filter(([from, to]) => from !== to)),
    ),
  };
  return JSON.parse(JSON.stringify(edit));
}

function requireSoundEdit(tool: Tool, { name, inputs = {}, inputSchema = {} }: ToolEdit): void {
  if (name?.trim() === '') throw new UsageError(`The new name of ${tool.name} is empty.`, 'Give it one.');
  if (name !== undefined && !LIMITS.nameCharacters.value.test(name))
    throw new UsageError(`Model APIs refuse the name ${quote(name, 60)}.`, 'Use letters, digits, _ and - only.');
  const own = tool.fields.map((field) => field.name);
  const [stray] =
    Object.entries(objectOr(inputSchema.properties)).find(
      ([input, patch]) =>
        Object.keys(objectOr(patch)).join() === 'description' &&
        !JSON.stringify(tool.inputSchema).includes(`${JSON.stringify(input)}:`),
    ) ?? [];
  if (stray !== undefined)
    throw new UsageError(
      `${tool.name} has no input ${stray} to describe.`,
      `${didYouMean(stray, own)}To add an input, give it a type.`,
    );
  const schema = applyPatch(tool.inputSchema, inputSchema);
  if (Object.keys(inputs).length > 0 && nestsItself(schema))
    throw new UsageError(
      `The inputs of ${tool.name} recur inside themselves, where a new name cannot be mapped back.`,
      'Rename them in the server.',
    );
  const branches = [schema, ...[schema.oneOf, schema.anyOf].flat()];
  const names = unique(branches.flatMap((branch) => fieldsOf(schema, branch).map((field) => field.name)));
  const unknown = Object.keys(inputs).find((input) => !names.includes(input));
  if (unknown !== undefined)
    throw new UsageError(
      `${tool.name} has no input ${unknown} to rename.`,
      `${didYouMean(unknown, names)}It has ${listOf(names, 8) || 'none'}.`,
    );
  const [twice] =
    [...groupBy(names, (input) => ownValue(inputs, input) ?? input)].find(([, group]) => group.length > 1) ?? [];
  if (twice !== undefined)
    throw new UsageError(`Two inputs of ${tool.name} would be named ${twice}.`, 'Choose another name.');
}

function requireSoundChain(name: string, { steps, inputSchema }: Chain, tools: Tool[]): void {
  requireTools(
    `The chained tool ${name}`,
    steps.map(({ tool }) => tool),
    tools,
  );
  const known = Object.keys(objectOr(inputSchema?.properties)).map((input) => `input.${input}`);
  for (const step of steps) {
    const lacking = tools
      .find((tool) => tool.name === step.tool)
      ?.fields.find(
        (field) =>
          field.required &&
          objectOr(field.schema).default === undefined &&
          ownValue(step.arguments, field.name) === undefined,
      );
    if (lacking)
      throw new UsageError(
        `In the chained tool ${name}, ${step.tool} needs ${lacking.name}.`,
        "Add it to that step's arguments.",
      );
    const unknown = referencesIn(step.arguments).find(
      (path) =>
        path !== 'input' &&
        !known.some((start) => path === start || path.startsWith(`${start}.`) || path.startsWith(`${start}[`)),
    );
    if (unknown !== undefined)
      throw new UsageError(
        `In the chained tool ${name}, {{${unknown}}} refers to nothing.`,
        `That step can use ${listOf(known, 12) || 'no value'}.`,
      );
    known.push(...['text', 'lines', 'data'].map((part) => `${nameOfStep(step)}.${part}`));
  }
}

/**
 * The draft with further changes. Throws a `UsageError` for any that could not be served. An empty edit of a
 * tool confirms its earlier edits for the server as it is now.
 */
export function stage(original: Listing, draft: Overrides, changes: Changes): Overrides {
  const tools = toolsOf(original);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const [edits, chains] = [new Map(Object.entries(draft.tools ?? {})), new Map(Object.entries(draft.chains ?? {}))];
  const basis = new Map(Object.entries(draft.basis.tools));
  const requireUnchanged = (tool: Tool): void => {
    const { name } = tool;
    const isUsed = edits.has(name) || [...chains.values()].some(({ steps }) => steps.some((one) => one.tool === name));
    if (isUsed && basis.get(name) !== basisOf(tool))
      throw new UsageError(
        `${name} has changed on the server since its override was written.`,
        `Look at it, then run fix --tool ${name} with --keep or --reset.`,
      );
  };
  for (const [name, change] of Object.entries(changes.tools ?? {})) {
    const tool = byName.get(name);
    if (tool && Object.values(change ?? {}).some((value) => value !== undefined)) requireUnchanged(tool);
    if (!tool && (change || !edits.has(name))) requireTools('The override', [name], tools);
    const edit = tool && change ? joined(tool, edits.get(name) ?? {}, change) : {};
    if (tool) requireSoundEdit(tool, edit);
    if (tool && change) basis.set(name, basisOf(tool));
    if (filledOr(edit)) edits.set(name, edit);
    else edits.delete(name);
  }
  for (const [name, chain] of Object.entries(changes.chains ?? {})) {
    chains.delete(name);
    if (!chain) continue;
    requireSoundChain(name, chain, tools);
    for (const tool of chain.steps.map((step) => byName.get(step.tool) as Tool)) {
      requireUnchanged(tool);
      basis.set(tool.name, basisOf(tool));
    }
    chains.set(name, chain);
  }

  const instructions = changes.instructions === undefined ? draft.instructions : (changes.instructions ?? undefined);
  const used = new Set([
    ...edits.keys(),
    ...[...chains.values()].flatMap(({ steps }) => steps.map(({ tool }) => tool)),
  ]);
  const instructionsBasis =
    changes.instructions === undefined ? draft.basis.instructions : digestOf(original.instructions);
  const staged: Overrides = JSON.parse(
    JSON.stringify({
      server: serverNameOf(original),
      instructions,
      tools: filledOr(sorted([...edits])),
      chains: filledOr(sorted([...chains])),
      basis: {
        instructions: instructions === undefined ? undefined : instructionsBasis,
        tools: sorted([...basis].filter(([name]) => used.has(name))),
      },
    }),
  );
  const served = [...byName.keys()].flatMap((name) => (edits.get(name)?.hidden ? [] : (edits.get(name)?.name ?? name)));
  const given = [
    ...Object.values(changes.tools ?? {}).map((change) => change?.name),
    ...Object.keys(changes.chains ?? {}),
  ];
  const [twice] =
    [...groupBy([...served, ...chains.keys()], (name) => name)].find(
      ([name, group]) => group.length > 1 && given.includes(name),
    ) ?? [];
  if (twice !== undefined) throw new UsageError(`Two tools would be named ${twice}.`, 'Choose another name.');
  return staged;
}

export const servedListing = (original: Listing, overrides: Overrides | null): Listing =>
  overrides ? applyOverrides(original, overrides).listing : original;
export const isSame = (a: unknown, b: unknown): boolean => canonicalJson(a as Json) === canonicalJson(b as Json);
