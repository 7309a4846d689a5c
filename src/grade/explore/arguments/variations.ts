import { arrayOr, type Json, type JsonObject } from '../../../base/json.js';
import { fit } from '../../../base/schema/fit.js';
import { numberOr } from '../../../base/schema/sample.js';
import { isAddressRole, isKeyRole, type TopInput, topInputs, topName } from '../../../mcp/effects/roles.js';
import { choiceActs, inputActs } from '../../../mcp/effects/side-effects.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { CallPurpose, Origin } from '../../evidence/types.js';
import { type Draft, markedValue } from './draft.js';

const MAX_EDGES = 6;
const MAX_CHOICES = 3;
/** A larger bound is a formality, and asking for that much could be slow or dear. */
const MAX_BOUND = 100;
const UNKNOWN_ID = 'mcp-assay-no-such-id';
const NONSENSE = 'zqxjvk-wplm';
const UNICODE_TEXT = 'naïve 日本語 🙂';

/** A call that differs from a base call in one input. */
export interface Variation {
  purpose: CallPurpose;
  varied: string;
  draft: Draft;
}

function vary(
  tool: Tool,
  base: Draft,
  input: TopInput,
  value: Json | undefined,
  origin: Origin,
): Draft & { refusable: boolean } {
  const { name } = input.slot;
  const { [name]: _, ...rest } = base.arguments;
  const args: JsonObject = value === undefined ? rest : { ...base.arguments, [name]: value };
  const inputs = base.inputs.filter(({ path }) => topName(path, tool) !== name);
  if (value !== undefined) inputs.push({ path: name, origin, role: input.role });
  const valid = fit(tool.inputSchema, args, { formats: true }).verdict === 'fits';
  return {
    ...base,
    arguments: args,
    inputs,
    valid,
    refusable: !valid && fit(tool.inputSchema, args).verdict === 'misfit',
  };
}

/** Without its short value, a wait would fall back on its long default. An input that acts is not played with. */
const variableInputs = (tool: Tool): TopInput[] =>
  topInputs(tool).filter(({ slot, role }) => role !== 'wait' && role !== 'timeout' && !inputActs(slot));

function edgeValues({ slot, role }: TopInput, current: Json | undefined): [Json, Origin][] {
  const { schema, type } = slot;
  const choices = arrayOr(schema.enum).filter((choice) => choice !== current && !choiceActs(choice));
  if (schema.enum) return choices.slice(0, MAX_CHOICES).map((choice) => [choice, 'schema']);
  if (type === 'string')
    return role === 'query' || role === 'text'
      ? [
          [UNICODE_TEXT, 'invented'],
          ['', 'invented'],
        ]
      : [];
  if (type === 'array') return current === undefined ? [] : [[[], 'invented']];
  if ((type !== 'integer' && type !== 'number') || role === 'id') return [];
  const bounds = [numberOr(schema.minimum, 1), numberOr(schema.maximum, Infinity)];
  return bounds
    .filter((bound) => Math.abs(bound) <= MAX_BOUND && bound !== current)
    .map((bound) => [bound, 'invented']);
}

/**
 * Valid calls at the edges of the schema, taken from each input in turn.
 * Booleans are left alone: `true` may switch on the one thing in a read tool that acts.
 */
export function edgeCases(tool: Tool, base: Draft): Variation[] {
  const perInput = variableInputs(tool).map((input) =>
    edgeValues(input, base.arguments[input.slot.name] ?? input.slot.schema.default).map(
      ([value, origin]): Variation => ({
        purpose: 'edge',
        varied: input.slot.name,
        draft: vary(tool, base, input, value, origin),
      }),
    ),
  );
  const inTurn = Array.from({ length: MAX_CHOICES }, (_, turn) =>
    perInput.flatMap((cases) => cases[turn] ?? []),
  ).flat();
  return inTurn.filter(({ draft }) => draft.valid).slice(0, MAX_EDGES);
}

/** A value of the wrong type that no lenient parser would turn into the right one. */
function wrongTypeFor({ slot }: TopInput): Json {
  if (slot.type === 'string') return { unexpected: true };
  return slot.type === 'object' || slot.type === 'array' ? 12345 : `not-a-${slot.type}`;
}

/**
 * The fixed set of calls that a tool ought to refuse: one of each kind at most, each with a single fault, since the size
 * of an error depends on how much was wrong. A tool that changes records always keeps the key that confines it to ours.
 */
export function invalidCases(tool: Tool, base: Draft, writes: boolean): Variation[] {
  const inputs = variableInputs(tool)
    .filter(({ slot, role }) => !writes || (!isKeyRole(role) && slot.type !== 'object' && slot.type !== 'array'))
    .sort((a, b) => Number(b.required) - Number(a.required));
  const first = (
    purpose: CallPurpose,
    candidates: TopInput[],
    valueFor: (input: TopInput) => Json | undefined,
  ): Variation[] => {
    for (const input of candidates) {
      const draft = vary(tool, base, input, valueFor(input), 'invented');
      if (purpose === 'unknown-id' ? draft.valid : draft.refusable)
        return [{ purpose, varied: input.slot.name, draft }];
    }
    return [];
  };
  const required = inputs.filter((input) => input.required);
  return [
    ...first(
      'missing-input',
      required.filter(({ slot }) => slot.schema.default === undefined),
      () => undefined,
    ),
    // A careless handler takes any text for `true`.
    ...first(
      'wrong-type',
      inputs.filter(({ slot }) => slot.type !== 'boolean'),
      wrongTypeFor,
    ),
    ...first(
      'outside-enum',
      inputs.filter(({ slot }) => slot.schema.enum && slot.type === 'string'),
      () => 'not-a-choice',
    ),
    ...first(
      'unknown-id',
      writes ? [] : required.filter((input) => unknownKey(tool, base, input) !== undefined),
      (input) => unknownKey(tool, base, input),
    ),
  ];
}

/**
 * The call with nonsense for its least certain text. If that gets the same answer, the answer shows nothing.
 * None is needed where the call for an unknown ID varies the same input.
 */
export function controlCase(tool: Tool, base: Draft): Variation[] {
  const originOf = ({ slot }: TopInput): Origin | undefined =>
    base.inputs.find(({ path }) => path === slot.name)?.origin;
  const texts = variableInputs(tool).filter(
    (input) =>
      input.slot.type === 'string' && !isAddressRole(input.role) && ![undefined, 'schema'].includes(originOf(input)),
  );
  const input = texts.findLast((one) => originOf(one) === 'invented') ?? texts.at(-1);
  const isCovered = invalidCases(tool, base, false).some(
    ({ purpose, varied }) => purpose === 'unknown-id' && varied === input?.slot.name,
  );
  const draft = input && !isCovered ? vary(tool, base, input, NONSENSE, 'invented') : null;
  return input && draft?.valid ? [{ purpose: 'control', varied: input.slot.name, draft }] : [];
}

function unknownKey(tool: Tool, base: Draft, { slot }: TopInput): Json | undefined {
  const key = base.inputs.find(
    ({ path, role }) => isKeyRole(role) && path.startsWith(slot.name) && topName(path, tool) === slot.name,
  );
  if (!key || slot.schema.enum) return undefined;
  if (key.path === slot.name) return markedValue(slot, key.role, UNKNOWN_ID);
  return key.path === `${slot.name}[]` ? [UNKNOWN_ID] : undefined;
}
