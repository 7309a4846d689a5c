import { digestOf } from '../../base/digest.js';
import { type Json, type JsonObject, objectOr, ownValue, stringOr } from '../../base/json.js';
import { memoize, unique } from '../../base/lists.js';
import { applyPatch } from '../../base/merge-patch.js';
import { withRenamedInputs } from '../../base/schema/rename.js';
import { BY_HARM, CLASS_KEY, classify, type ToolClass } from '../effects/tool-class.js';
import { type Tool, toolOf, toolsOf } from '../protocol/tool.js';
import type { Listing } from '../protocol/types.js';
import type { Chain, Overrides, Stale, ToolEdit } from './types.js';

export interface ToolRoute {
  tool: Tool;
  inputs: Record<string, string>;
  /** The input schema with the override's edits, under the server's own names. */
  editedSchema?: JsonObject;
}

export type Route = ToolRoute | { chain: Chain; tools: Tool[] };

export interface Served {
  listing: Listing;
  /** By the name that agents see. */
  routes: Map<string, Route>;
  stale: Stale[];
}

/** Brings a definition to the form in which it was seen when the edits were made. */
type Mask = <T>(value: T) => T;

export const serverNameOf = ({ serverInfo }: Pick<Listing, 'serverInfo'>): string | null =>
  stringOr(objectOr(serverInfo).name, null);

export function isForAnother({ server }: Overrides, listing: Listing): boolean {
  const own = serverNameOf(listing);
  return own !== null && server !== null && own !== server;
}

export const basisOf: (tool: Tool) => string = memoize(({ description, inputSchema, raw }: Tool) =>
  digestOf([description, inputSchema, objectOr(raw).annotations ?? null]),
);

const withApproval = (description: string, approval?: string): string =>
  approval ? `${description}\n\nAsk the user for approval before each call. ${approval}`.trim() : description;

/** Mentions of renamed tools. A name that is a plain word, such as "search", may not be meant as one. */
const withNewNames = (description: string, edits: Map<string, ToolEdit>): string =>
  description.replace(
    /[\w-]+(?:\.[\w-]+)*/g,
    (word) => (/[_.-]|[a-z][A-Z]/.test(word) && edits.get(word)?.name) || word,
  );

/** New words must not make a tool that writes pass for one that reads. */
function keepingClass(definition: JsonObject, kind: ToolClass['kind']): JsonObject {
  const isLowered = BY_HARM.indexOf(classify(toolOf(definition)).kind) > BY_HARM.indexOf(kind);
  return isLowered ? { ...definition, _meta: { ...objectOr(definition._meta), [CLASS_KEY]: kind } } : definition;
}

function editedTool(tool: Tool, edit: ToolEdit): JsonObject {
  const definition: JsonObject = { ...objectOr(tool.raw), name: edit.name ?? tool.name };
  if (edit.description !== undefined || edit.approval)
    definition.description = withApproval(edit.description ?? tool.description, edit.approval);
  if (edit.inputSchema) definition.inputSchema = applyPatch(tool.inputSchema, edit.inputSchema);
  if (edit.inputs) definition.inputSchema = withRenamedInputs(objectOr(definition.inputSchema), edit.inputs);
  if (edit.annotations) definition.annotations = applyPatch(definition.annotations, edit.annotations);
  return keepingClass(
    definition,
    classify(toolOf({ ...objectOr(tool.raw), annotations: definition.annotations })).kind,
  );
}

function chainedTool(name: string, { description, approval, inputSchema }: Chain, steps: Tool[]): JsonObject {
  const worst = BY_HARM.find((kind) => steps.some((step) => classify(step).kind === kind)) ?? 'unknown';
  const annotations = worst === 'read' ? { readOnlyHint: true } : { readOnlyHint: false };
  const definition = {
    name,
    description: withApproval(description, approval),
    inputSchema: { type: 'object', properties: {}, ...inputSchema },
    annotations,
  };
  return keepingClass(definition, worst);
}

export function servedInstructions(
  original: string | null,
  { instructions, basis }: Overrides,
  mask: Mask,
): { text: string | null; stale: Stale[] } {
  if (instructions === undefined) return { text: original, stale: [] };
  if (basis.instructions === digestOf(mask(original))) return { text: instructions || null, stale: [] };
  return {
    text: original,
    stale: [{ tool: null, message: "The server's instructions have changed, so they are not replaced." }],
  };
}

/** The part of an edit that only holds an agent back, which is safe to keep whatever the tool has become. */
export function restraintsOf({ hidden, approval, annotations = {} }: ToolEdit): ToolEdit {
  const warnings = {
    ...(annotations.readOnlyHint === false && { readOnlyHint: false }),
    ...(annotations.destructiveHint === true && { destructiveHint: true }),
  };
  return { hidden, approval, annotations: Object.keys(warnings).length > 0 ? warnings : undefined };
}

/** What agents are served. An edit to something that has changed since is left out and reported. */
export function applyOverrides(listing: Listing, overrides: Overrides, mask: Mask = (value) => value): Served {
  const originals = toolsOf(listing);
  const byName = new Map(originals.map((tool) => [tool.name, tool]));
  const { text: instructions, stale } = servedInstructions(listing.instructions, overrides, mask);
  const maskedBasisOf = memoize((tool: Tool) => basisOf(toolOf(mask(tool.raw))));
  const hasChanged = (name: string): boolean => {
    const tool = byName.get(name);
    return !tool || maskedBasisOf(tool) !== ownValue(overrides.basis.tools, name);
  };
  const edits = new Map(Object.entries(overrides.tools ?? {}));
  const keepsName = (name: string): boolean => byName.has(name) && !edits.get(name)?.hidden && !edits.get(name)?.name;
  const withdraw = (name: string, cause: string): void => {
    const restraints = restraintsOf(edits.get(name) ?? {});
    const kept = [
      restraints.hidden && 'it stays hidden',
      restraints.approval && 'its approval note stays',
      restraints.annotations && 'it stays marked as a write',
    ].filter(Boolean);
    const but = kept.length > 0 && byName.has(name) ? `, but ${kept.join(' and ')}` : '';
    stale.push({ tool: name, message: `${cause}, so the override of ${name} is not applied${but}.` });
    edits.set(name, restraints);
  };
  for (const name of [...edits.keys()].filter(hasChanged))
    withdraw(name, byName.has(name) ? `${name} has changed on the server` : `The server no longer lists ${name}`);
  // A tool that goes back to its own name can clash with another's new one.
  const nextClash = (): [string, ToolEdit] | undefined =>
    [...edits].find(([, { name }]) => name !== undefined && keepsName(name));
  for (let clash = nextClash(); clash; clash = nextClash())
    withdraw(clash[0], `The server has a ${clash[1].name} of its own`);

  const routes: Served['routes'] = new Map();
  const tools = originals.flatMap((tool): Json[] => {
    const edit = edits.get(tool.name);
    if (edit?.hidden) return [];
    const editedSchema = edit?.inputSchema && applyPatch(tool.inputSchema, edit.inputSchema);
    routes.set(edit?.name ?? tool.name, { tool, inputs: edit?.inputs ?? {}, editedSchema });
    const description = withNewNames(edit?.description ?? tool.description, edits);
    if (description === tool.description) return [edit ? editedTool(tool, edit) : tool.raw];
    return [editedTool(tool, { ...edit, description })];
  });
  for (const [name, chain] of Object.entries(overrides.chains ?? {})) {
    const changed = chain.steps.find(({ tool }) => hasChanged(tool));
    if (changed || routes.has(name)) {
      const cause = changed ? `${changed.tool} has changed on the server` : `The server now has a ${name} of its own`;
      stale.push({ tool: changed?.tool ?? name, message: `${cause}, so the chained tool ${name} is not served.` });
      continue;
    }
    const steps = chain.steps.flatMap(({ tool }) => byName.get(tool) ?? []);
    routes.set(name, { chain, tools: steps });
    const edited = steps.map((step) => toolOf(editedTool(step, edits.get(step.name) ?? {})));
    const notes = unique([chain, ...steps.map((step) => edits.get(step.name))].flatMap((one) => one?.approval ?? []));
    tools.push(chainedTool(name, { ...chain, approval: notes.join(' ') }, edited));
  }
  return { listing: { ...listing, instructions, tools }, routes, stale };
}
