// What the arguments of reads and of writes have in common.
import { type Json, type JsonObject, ownValue } from '../../../base/json.js';
import { fit } from '../../../base/schema/fit.js';
import { accepts, buildArguments, type InputSlot } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { CONFIRMS } from '../../../lexicon/inputs.js';
import type { InputRole } from '../../../lexicon/roles.js';
import { roleOf } from '../../../mcp/effects/roles.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Input } from '../../evidence/types.js';
import { type InputModel, inputModelOf, inputsOf } from '../../infer/model/inputs.js';
import { coerce } from '../values/given.js';
import { shortWait } from '../values/invent.js';
import type { Candidate } from '../values/knowledge.js';

/** Arguments for one call, with the source of each value. */
export interface Draft {
  arguments: JsonObject;
  inputs: Input[];
  /** Whether they are known to fit the schema. */
  valid: boolean;
  /** The longest wait that they ask for. */
  waitMs: number;
  /** By the path of each input, the value that it got. */
  chosen: Map<string, Candidate>;
}

export interface Filler {
  /** Whether to fill an optional input. */
  includes(slot: InputSlot): boolean;
  /** With no value, an object or a list is built from its parts. */
  fill(slot: InputSlot): Candidate | undefined;
}

const isWait = (role: InputRole): boolean => role === 'wait' || role === 'timeout';

export const modelOfSlot = (tool: Tool, slot: InputSlot): InputModel =>
  inputsOf(tool).find((input) => input.slot.path === slot.path) ?? inputModelOf(tool, slot);

/** Whether an input is one of `paths`, or wraps one. */
export const leadsTo = ({ path }: InputSlot, paths: string[] = []): boolean =>
  paths.some((one) => one === path || one.startsWith(`${path}.`) || one.startsWith(`${path}[].`));

/** A value of this run's own, by the name of the input that takes it. One for a list or an object may be for a part of it. */
export function fixedValue(fixed: JsonObject | undefined, slot: InputSlot): Candidate | undefined {
  const value = ownValue(fixed, slot.name);
  const isForPart = (slot.type === 'array' || slot.type === 'object') && typeof value !== 'object';
  return value === undefined || isForPart ? undefined : { value: coerce(value, slot), origin: 'own' };
}

/** Builds the arguments. A wait is always short, and `confirmPath` repeats `path`. `bare` leaves out all but waits. */
export function assemble(tool: Tool, filler: Filler, bare = false): Draft {
  const { inputSchema } = tool;
  const draft: Draft = { arguments: {}, inputs: [], valid: false, waitMs: 0, chosen: new Map() };
  const byWords = new Map<string, Candidate>();
  const objects: string[] = [];

  const candidateFor = (slot: InputSlot, role: InputRole): Candidate | undefined => {
    const words = stemsOf(slot.name);
    const rest = words.filter((word) => !CONFIRMS.test(word));
    const confirmed = rest.length < words.length ? byWords.get(rest.join()) : undefined;
    const filled = bare ? undefined : filler.fill(slot);
    if (filled && ['given', 'shared', 'own'].includes(filled.origin) && !confirmed) return filled;
    if (confirmed && accepts(slot, confirmed.value ?? null) && filled?.origin !== 'given') return confirmed;
    const wait = isWait(role) ? shortWait(slot, role) : undefined;
    if (wait && role === 'wait') draft.waitMs = Math.max(draft.waitMs, wait.milliseconds);
    return wait ? { value: wait.value, origin: 'schema' } : filled;
  };
  const choose = (slot: InputSlot): Json | undefined => {
    const { role } = modelOfSlot(tool, slot);
    const candidate = candidateFor(slot, role);
    if (candidate?.value === undefined) {
      if (slot.type === 'object') objects.push(slot.path);
      return undefined;
    }
    const { value, origin, from } = candidate;
    byWords.set(stemsOf(slot.name).join(), candidate);
    draft.chosen.set(slot.path, candidate);
    draft.inputs.push({ path: slot.path, origin, role, ...(from ? { from } : {}) });
    return value;
  };
  const include = (slot: InputSlot): boolean =>
    (isWait(roleOf(slot)) && shortWait(slot, roleOf(slot)) !== undefined) || (!bare && filler.includes(slot));

  const schema = bare ? { ...inputSchema, required: [], anyOf: undefined, oneOf: undefined } : inputSchema;
  draft.arguments = buildArguments(schema, { choose, include });
  for (const path of objects.toReversed())
    if (!draft.inputs.some((input) => input.path.startsWith(`${path}.`)))
      draft.inputs.push({ path, origin: 'empty', role: 'other' });
  return { ...draft, valid: fit(inputSchema, draft.arguments, { formats: true }).verdict === 'fits' };
}

/** The call with no arguments, apart from any input that sets a wait. */
export const bareDraft = (tool: Tool): Draft => assemble(tool, { includes: () => false, fill: () => undefined }, true);
