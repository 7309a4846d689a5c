import { arrayOr, type Json, stringOr } from '../../../base/json.js';
import { fit } from '../../../base/schema/fit.js';
import { numberOr } from '../../../base/schema/sample.js';
import { HAS_A_SYNTAX, ORDINARY_TEXTS, PERMITS_A_CHANGE } from '../../../lexicon/inputs.js';
import { isAddressRole, isKeyRole, topInputs } from '../../../mcp/effects/roles.js';
import { choiceActs, inputActs } from '../../../mcp/effects/side-effects.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../evidence/trust.js';
import type { CallPurpose, Input, Origin } from '../../evidence/types.js';
import { type InputModel, inputModelOf, inputsOf } from '../../infer/model/inputs.js';
import { valueIn, withValue } from '../../infer/model/values.js';
import { FEW_ROWS, NO_SUCH_TABLE, selectFrom } from '../values/sql.js';
import type { Draft } from './draft.js';
import { markedValue } from './write-draft.js';

/** Of edges other than the values of an enum, which all get a call up to `MAX_CHOICES`. */
const MAX_EDGES = 8;
const MAX_CHOICES = 24;
/** A larger bound is a formality, and asking for that much could be slow or dear. */
const MAX_BOUND = 100;
const UNKNOWN_ID = 'mcp-assay-no-such-id';
export const NONSENSE = 'zqxjvk-wplm';
const UNICODE_TEXT = 'naïve 日本語 🙂';

export type Arguments = Pick<Draft, 'arguments' | 'inputs' | 'valid'>;

/** A call that differs from a base call in one input. */
export interface Variation {
  purpose: CallPurpose;
  varied: string;
  draft: Arguments;
}

const isWithin = ({ path }: Input, { slot }: InputModel): boolean =>
  path === slot.path || path.startsWith(`${slot.path}.`) || path.startsWith(`${slot.path}[]`);

/** `undefined` leaves the input out. */
export function vary(
  tool: Tool,
  base: Pick<Draft, 'arguments' | 'inputs'>,
  input: InputModel,
  value: Json | undefined,
  origin: Origin,
): Arguments {
  const args = withValue(base.arguments, input.slot, value);
  const inputs = base.inputs.filter((one) => !isWithin(one, input));
  if (value !== undefined) inputs.push({ path: input.slot.path, origin, role: input.role });
  return { arguments: args, inputs, valid: fit(tool.inputSchema, args, { formats: true }).verdict === 'fits' };
}

/**
 * Without its short value, a wait would fall back on its long default. An input that acts is not played with, and neither
 * is the one that keeps a call to reading.
 */
const canVary = (tool: Tool, { slot, role, use }: InputModel): boolean =>
  role !== 'wait' &&
  role !== 'timeout' &&
  !inputActs(slot) &&
  !PERMITS_A_CHANGE.test(stringOr(slot.schema.description, '')) &&
  use !== 'switch' &&
  use !== 'output' &&
  (use !== 'statement' || classify(tool).kind === 'read');

export const variableInputs = (tool: Tool): InputModel[] => inputsOf(tool).filter((input) => canVary(tool, input));

/** Whether an input takes the words that people type, so that no punctuation in them should matter. */
export const takesPlainText = (tool: Tool, { slot, use }: InputModel): boolean =>
  use === 'search' && !HAS_A_SYNTAX.test(`${slot.name} ${stringOr(slot.schema.description, tool.description)}`);

function edgeValues(tool: Tool, input: InputModel, current: Json | undefined): Json[] {
  const { slot, role, use } = input;
  const { schema, type } = slot;
  if (use === 'statement' || schema.enum) return [];
  if (type === 'string') {
    const ordinary = takesPlainText(tool, input) ? ORDINARY_TEXTS : [];
    return role === 'query' || role === 'text' ? [...ordinary, UNICODE_TEXT, ''] : [];
  }
  if (type === 'array') return current === undefined ? [] : [[]];
  if ((type !== 'integer' && type !== 'number') || role === 'id') return [];
  const bounds = [numberOr(schema.minimum, 1), numberOr(schema.maximum, Infinity)];
  return bounds.filter((bound) => Math.abs(bound) <= MAX_BOUND && bound !== current);
}

/** The first of each list, then the second of each, and so on. */
const inTurn = <T>(lists: T[][]): T[] =>
  lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);

/**
 * Valid calls at the edges of the schema: each value of an enum, `null` where it is allowed, bounds, and ordinary text.
 * Booleans are left alone: `true` may switch on the one thing in a read tool that acts.
 */
export function edgeCases(tool: Tool, base: Arguments): Variation[] {
  const inputs = variableInputs(tool);
  const currentOf = ({ slot }: InputModel): Json | undefined => valueIn(base.arguments, slot) ?? slot.schema.default;
  const cases = (valuesOf: (input: InputModel) => Json[], origin: Origin): Variation[] =>
    inTurn(
      inputs.map((input) =>
        valuesOf(input)
          .slice(0, MAX_CHOICES)
          .map((value) => ({ input, value })),
      ),
    )
      .slice(0, MAX_CHOICES * 2)
      .map(
        ({ input, value }): Variation => ({
          purpose: 'edge',
          varied: input.slot.path,
          draft: vary(tool, base, input, value, origin),
        }),
      )
      .filter(({ draft }) => draft.valid);
  const choicesOf = (input: InputModel): Json[] =>
    arrayOr(input.slot.schema.enum).filter(
      (choice) => choice !== currentOf(input) && choice !== null && !choiceActs(choice),
    );
  const mayBeNull = ({ required, slot }: InputModel): boolean =>
    !required &&
    valueIn(base.arguments, slot) === undefined &&
    slot.schema.default !== null &&
    slot.schema.type !== undefined;
  return [
    ...cases(choicesOf, 'schema').slice(0, MAX_CHOICES),
    ...cases((input) => edgeValues(tool, input, currentOf(input)), 'invented').slice(0, MAX_EDGES),
    ...cases((input) => (mayBeNull(input) ? [null] : []), 'schema').slice(0, 2),
  ];
}

/** The call with `null` for an optional input whose schema does not allow it, as some clients send for one that they omit. */
export function nullCase(tool: Tool, base: Arguments): Variation[] {
  const unused = variableInputs(tool).filter(
    ({ required, slot }) => !required && valueIn(base.arguments, slot) === undefined,
  );
  return unused
    .slice(0, 1)
    .map(
      (input): Variation => ({
        purpose: 'null-input',
        varied: input.slot.path,
        draft: vary(tool, base, input, null, 'invented'),
      }),
    )
    .filter(({ draft }) => fit(tool.inputSchema, draft.arguments).verdict === 'misfit');
}

/** A value of the wrong type that no lenient parser would turn into the right one. */
function wrongTypeFor({ slot }: InputModel): Json {
  if (slot.type === 'string') return { unexpected: true };
  return slot.type === 'object' || slot.type === 'array' ? 12345 : `not-a-${slot.type}`;
}

/**
 * The fixed set of calls that a tool ought to refuse: one of each kind at most, each with a single fault, since the size
 * of an error depends on how much was wrong. A tool that changes records always keeps the keys that confine it to ours.
 */
export function invalidCases(tool: Tool, base: Arguments, writes: boolean): Variation[] {
  const confines = ({ slot, role, use }: InputModel): boolean =>
    isKeyRole(role) || use === 'scope' || slot.type === 'object' || slot.type === 'array';
  const inputs = topInputs(tool)
    .map(({ slot, required }) => inputModelOf(tool, slot, required))
    .filter((input) => canVary(tool, input) && !(writes && confines(input)))
    .sort((a, b) => Number(b.required) - Number(a.required));
  const first = (
    purpose: CallPurpose,
    candidates: InputModel[],
    valueFor: (input: InputModel) => Json | undefined,
  ): Variation[] => {
    for (const input of candidates) {
      const draft = vary(tool, base, input, valueFor(input), 'invented');
      const isRefusable = !draft.valid && fit(tool.inputSchema, draft.arguments).verdict === 'misfit';
      if (purpose === 'unknown-id' ? draft.valid : isRefusable) return [{ purpose, varied: input.slot.path, draft }];
    }
    return [];
  };
  // An input of another operation is rightly ignored.
  const hasOperations = inputsOf(tool).some(({ use }) => use === 'switch');
  const keys = writes ? [] : inputsOf(tool).filter((input) => unknownKey(base, input) !== undefined);
  return [
    ...first(
      'missing-input',
      inputs.filter(({ slot, required }) => required && slot.schema.default === undefined),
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
      inputs.filter(
        ({ slot }) => slot.schema.enum && slot.type === 'string' && (slot.name in base.arguments || !hasOperations),
      ),
      () => 'not-a-choice',
    ),
    // The innermost key, since a refusal of its scope would say nothing of it.
    ...first(
      'unknown-id',
      keys.sort((a, b) => (b.depth ?? 9) - (a.depth ?? 9)),
      (input) => unknownKey(base, input),
    ),
  ];
}

/**
 * The call with nonsense for its least certain text. If that gets the same answer, the answer shows nothing.
 * None is needed where the call for an unknown ID varies the same input.
 */
export function controlCase(tool: Tool, base: Arguments): Variation[] {
  const sentAs = ({ slot }: InputModel): Input | undefined => base.inputs.find(({ path }) => path === slot.path);
  const texts = variableInputs(tool).filter(
    (input) =>
      input.slot.type === 'string' &&
      !isAddressRole(input.role) &&
      ![undefined, 'schema', 'written'].includes(sentAs(input)?.origin),
  );
  const input = texts.findLast((one) => isMadeUp(sentAs(one) as Input)) ?? texts.at(-1);
  const isCovered = invalidCases(tool, base, false).some(
    ({ purpose, varied }) => purpose === 'unknown-id' && varied === input?.slot.path,
  );
  const draft = input && !isCovered ? vary(tool, base, input, NONSENSE, 'invented') : null;
  return input && draft?.valid ? [{ purpose: 'control', varied: input.slot.path, draft }] : [];
}

function unknownKey(base: Arguments, input: InputModel): Json | undefined {
  const { slot, use, required } = input;
  const isOurSql =
    slot.type === 'string' && base.inputs.some(({ path, origin }) => path === slot.path && origin === 'written');
  if (use === 'statement')
    return isOurSql && /^SELECT/.test(String(valueIn(base.arguments, slot)))
      ? selectFrom(NO_SUCH_TABLE, FEW_ROWS)
      : undefined;
  const key = base.inputs.find((one) => (isKeyRole(one.role) || use === 'scope') && isWithin(one, input));
  if (!key || slot.schema.enum || !(required || use === 'scope' || use === 'key')) return undefined;
  if (key.path === slot.path) return markedValue(slot, key.role, UNKNOWN_ID);
  return key.path === `${slot.path}[]` ? [UNKNOWN_ID] : undefined;
}
