import { canonicalJson } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { quote } from '../../../base/text.js';
import { stemsOf } from '../../../base/words.js';
import { ASKS_FOR_MORE, CALLS_INVALID } from '../../../lexicon/errors.js';
import { ORDINARY_TEXTS } from '../../../lexicon/inputs.js';
import { argFlags, isAddressRole, isKeyRole } from '../../../mcp/effects/roles.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import { isGuess, isMadeUp } from '../../evidence/trust.js';
import type { Call, Input } from '../../evidence/types.js';
import { inputsOf } from '../model/inputs.js';
import { valueAt, valueIn, withValue } from '../model/values.js';
import { classifyError, type ErrorKind, unmetDemand } from '../replies/error-kind.js';
import { isRawComplaint, namesInput, offersChoice } from '../replies/error-words.js';
import { isBuiltToFail, optionalsNamedIn, succeeded } from '../replies/outcome.js';
import { type CallCase, fail, flagsFor, isLack, lacking, madeUpAddresses, open, PASS, type Verdict } from './types.js';

const passedCalls = ({ siblings }: CallCase): Call[] =>
  siblings.filter((call) => !isBuiltToFail(call) && succeeded(call));

/** The verdict on a valid call that did not go through. */
export function judgeRefused(it: CallCase): Verdict {
  const { call, tool, reading } = it;
  const kind = classifyError(it);
  const emptied = call.inputs.filter(({ origin }) => origin === 'empty');
  if (isLack(kind) && !(kind === 'network' && madeUpAddresses(call).length > 0)) return lacking(kind, it);
  if (kind === 'unknown-tool') return fail('call-failed', undefined, kind);
  if (kind === 'unmeetable') return fail('call-failed', unmetDemand(it), kind);
  if (emptied.length > 0 && call.purpose !== 'edge')
    return open(`it refused an empty object: ${quote(reading.text, 100)}`, flagsFor(tool, emptied));
  if (chokesOnPunctuation(it)) return fail('ordinary-value-refused', call.varied ?? undefined, kind);
  if (kind === 'bug') return fail('call-failed', undefined, kind);

  const choice = brokenChoice(it, kind);
  if (choice) return fail('declared-value-refused', choice);
  if (call.purpose === 'edge') return judgeEdge(it, kind);
  // A file of our own holds made-up text, and may be of the wrong type.
  const guesses = call.inputs.filter((input) => isGuess(input) || (input.origin === 'own' && input.role === 'path'));
  const byOptionals = kind === 'internal' ? null : judgeByOptionals(it, kind);
  return byOptionals ?? (guesses.length > 0 ? judgeGuess(it, kind, guesses) : judgeSound(it, kind));
}

/** A tool may turn punctuation down. It may not pass on what a parser made of it. */
const chokesOnPunctuation = ({ call, reading }: CallCase): boolean =>
  call.purpose === 'edge' &&
  ORDINARY_TEXTS.includes(String(valueAt(call.arguments, call.varied ?? ''))) &&
  isRawComplaint(reading.text);

/** The input whose enum value, or whose `null`, is all that sets this call apart from one that passed. */
function brokenChoice(it: CallCase, kind: ErrorKind): string | undefined {
  const { call, tool, reading } = it;
  // A choice may rightly find nothing, need an earlier step, or need another input.
  if (kind === 'state' || (kind === 'not-found' && !/unknown/i.test(reading.text))) return undefined;
  const choices = inputsOf(tool).filter(({ slot, use }) => {
    const value = valueIn(call.arguments, slot);
    return value === null || (value !== undefined && slot.schema.enum && use !== 'switch');
  });
  return choices.find(({ slot }) => {
    const rest = (one: Call): string => canonicalJson(withValue(one.arguments, slot, undefined));
    const needsMore = inputsOf(tool).some((other) => other.slot !== slot && namesInput(reading.text, other.slot.name));
    const asksForMore = kind === 'input' && ASKS_FOR_MORE.test(reading.text) && valueIn(call.arguments, slot) !== null;
    return !needsMore && !asksForMore && passedCalls(it).some((other) => rest(other) === rest(call));
  })?.slot.path;
}

/** The same call passed before one input changed, so that input is the cause. */
function judgeEdge({ call, reading: { text } }: CallCase, kind: ErrorKind): Verdict {
  const isClear = kind === 'input' || kind === 'not-found' || namesInput(text, call.varied ?? '');
  return isClear ? PASS : open(`it refused an edge value: ${quote(text, 100)}`);
}

/** If adding an optional input changed the answer, the refusal was about inputs. It is a fault when only one will do. */
function judgeByOptionals({ call, tool, reading: { text }, siblings }: CallCase, kind: ErrorKind): Verdict | null {
  if (call.purpose === 'with-optional') return null;
  const retries = siblings.filter(({ purpose }) => purpose === 'with-optional');
  const moved = retries.filter((retry) => succeeded(retry) || readReply(retry.reply).text !== text);
  const [name, ...others] = unique(moved.map(({ varied }) => varied ?? ''));
  if (name === undefined) return null;
  const named = optionalsNamedIn(text, tool, call);
  const isUntried = ({ name: input, required }: { name: string; required: boolean }): boolean =>
    !required && !retries.some(({ varied }) => varied === input);
  const isOnlyWay =
    // Another operation of the tool may do without it.
    !call.reads &&
    others.length === 0 &&
    named.length <= 1 &&
    !offersChoice(text) &&
    kind !== 'state' &&
    // A record that is not found may simply lie in another scope than the default one.
    (kind !== 'not-found' || call.inputs.length === 0) &&
    (named.includes(name)
      ? (kind === 'input' && !call.inputs.some((input) => input.role === 'path' && isGuess(input))) ||
        moved.some(succeeded)
      : moved.some(succeeded) && !tool.fields.some(isUntried));
  return isOnlyWay
    ? fail('optional-input-required', name)
    : open(`it answered ${quote(text, 100)}`, argFlags(tool, [named[0] ?? name]));
}

function judgeGuess(it: CallCase, kind: ErrorKind, guesses: Input[]): Verdict {
  const { tool, reading } = it;
  // Free text, a count or the user's own value cannot excuse an error that admits a fault and blames no input.
  const excusable = guesses.some(({ role, origin }) =>
    origin === 'written' ? kind !== 'internal' : origin !== 'shared' && !['query', 'text', 'limit'].includes(role),
  );
  const namesOne = tool.fields.some(({ name }) => namesInput(reading.text, name));
  const admits = kind === 'internal' || (kind === 'failure' && !namesOne);
  if (!excusable && admits && passedCalls(it).length === 0) return fail('call-failed', undefined, kind);
  const what = guesses.some(isMadeUp) ? 'a made-up value' : 'the values that were tried';
  const keys = guesses.filter(({ role }) => isKeyRole(role) || isAddressRole(role));
  return open(`it refused ${what}: ${quote(reading.text, 100)}`, flagsFor(tool, keys.length > 0 ? keys : guesses));
}

/** Nothing in the call was made up. */
function judgeSound(it: CallCase, kind: ErrorKind): Verdict {
  const { call, tool, reading } = it;
  const { text } = reading;
  const worked = passedCalls(it).length > 0;
  const named = optionalsNamedIn(text, tool, call);
  const unsettled = open(`it answered ${quote(text, 100)}`, argFlags(tool, named.slice(0, 1)) || null);
  if (kind === 'internal' && (!worked || call.reproduced)) return fail('call-failed', undefined, kind);
  if (worked || kind === 'state' || named.length > 0) return unsettled;

  const real = call.inputs.find(({ origin }) => origin === 'listed' || origin === 'parent');
  const deniesId = kind === 'not-found' || (kind === 'input' && CALLS_INVALID.test(text));
  if (real && deniesId) return isAboutRecord(it, real) ? fail('listed-id-refused', real.path) : unsettled;
  const given = call.inputs.some(({ origin }) => origin === 'given');
  if (given || kind === 'failure' || (real && kind === 'unread')) return fail('call-failed', undefined, kind);
  return kind === 'unread' && !call.reads ? { outcome: 'fail', fault: 'call-failed', kind, doubtful: true } : unsettled;
}

/** A real invoice may have no scan, so for a parent's ID the error must be about the parent. */
function isAboutRecord({ tool, reading }: CallCase, { origin, path }: Input): boolean {
  const said = stemsOf(reading.text.slice(0, 300));
  const parent = stemsOf(path).at(-2) ?? '';
  return origin === 'listed' || (said.includes(parent) && !said.includes(subjectOf(tool) ?? ''));
}
