import { isObject, type Json, type Leaf, leaves, objectOr } from '../../../base/json.js';
import { memoize } from '../../../base/lists.js';
import { escapeRegExp } from '../../../base/text.js';
import { stemsOf } from '../../../base/words.js';
import { ANY_RECORD, ENVELOPE, FINDS_NOTHING, RESULTS, WANTS_A_STEP } from '../../../lexicon/answers.js';
import { readReply, withoutClocks } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import { valueAt } from '../model/values.js';
import { succeeded } from './outcome.js';
import { hintsAtFailure } from './quiet-failure.js';
import { contentsOf } from './records.js';

/** Why a reply with no error in it shows nothing. `blank` has not even an empty list, and `stock` is what nonsense gets too. */
export type NonAnswer = 'blank' | 'empty' | 'trouble' | 'echo' | 'stock';

const SHORT_TEXT = 300;

function holdsNothing(value: Json, sent: Set<unknown>): boolean {
  const scalars = leaves(value).filter((leaf) => leaf.value !== null && leaf.value !== '');
  if (scalars.length === 0) return true;
  const isNoResult = Object.entries(objectOr(value)).some(
    ([key, inner]) => RESULTS.test(key) && Array.isArray(inner) && inner.length === 0,
  );
  // Beside an empty list, a total of 0 or the name that was asked for adds nothing.
  const isDressing = ({ path, value: inner }: (typeof scalars)[number]): boolean =>
    path.every((key) => typeof key === 'string') &&
    (isNoResult ||
      sent.has(inner) ||
      sent.has(path.at(-1)) ||
      !inner ||
      path.some((key) => ENVELOPE.test(String(key))));
  return hasEmptyList(value) && scalars.every(isDressing);
}

const hasEmptyList = (value: Json | undefined): boolean =>
  Array.isArray(value) ? value.length === 0 : isObject(value) && Object.values(value).some(hasEmptyList);

function emptinessOfText(text: string): 'blank' | 'empty' | null {
  if (text.length > SHORT_TEXT * 2) return null;
  if (WANTS_A_STEP.test(text) || text.includes('about:blank')) return 'blank';
  const lines = text.split('\n').map((line) => line.trim());
  const [first, ...rest] = lines.filter((line) => !/^(#.*|.*[:：]|[-=`|\s]*|null|none|undefined)$/i.test(line));
  if (first === undefined) return 'blank';
  return rest.length <= 3 && FINDS_NOTHING.test(first.slice(0, 120)) && !/^[-*•]\s/.test(first) ? 'empty' : null;
}

/** Whether a reply is without data, as far as it shows by itself. */
export const emptinessOf: (call: Call) => 'blank' | 'empty' | null = memoize((call: Call) => {
  const { blocks } = readReply(call.reply);
  if (blocks.some(({ type, resource }) => type !== 'text' && !(isObject(resource) && 'text' in resource))) return null;
  // A number may equal one of ours by chance, so only its name shows it to be ours.
  const sent = new Set<unknown>(
    leaves(call.arguments).flatMap(({ path, value }) => [path.at(-1), ...(typeof value === 'string' ? [value] : [])]),
  );
  const { data, prose } = contentsOf(call);
  if (data.some((value) => !holdsNothing(value, sent))) return null;
  // A few words around an empty list are its heading.
  const byText =
    data.length > 0 && readReply(call.reply).structured === undefined && prose.length < SHORT_TEXT * 2
      ? 'blank'
      : emptinessOfText(prose);
  return byText === 'blank' && data.some(hasEmptyList) ? 'empty' : byText;
});

/** Whether a reply says that there are no records: by an empty list, or in words that name them. "No connection" does not. */
export function showsNoRecords(call: Call, nouns: string[]): boolean {
  const { text } = readReply(call.reply);
  const namesThem = stemsOf(text.slice(0, SHORT_TEXT)).some((word) => nouns.includes(word) || ANY_RECORD.test(word));
  return emptinessOf(call) === 'empty' && (contentsOf(call).data.some(hasEmptyList) || namesThem);
}

/** A reply with the clock, and the given values, left out. */
function patternOf(call: Call, values: string[]): string {
  const { text, structured, blocks } = readReply(call.reply);
  const media = blocks.filter(({ type }) => type !== 'text');
  const whole = [text, JSON.stringify(structured ?? ''), JSON.stringify(media)].join('\n');
  const spellings = values
    .filter(Boolean)
    .flatMap((value) => [value, encodeURIComponent(Buffer.from(value).toString())]);
  const sent = spellings.sort((a, b) => b.length - a.length).map(escapeRegExp);
  const blanked =
    sent.length === 0 ? whole : whole.replace(new RegExp(`(?<![a-z\\d])(${sent.join('|')})(?![a-z\\d])`, 'gi'), '');
  return withoutClocks(blanked);
}

const valuesIn = ({ arguments: args }: Call, names: string[]): string[] =>
  names.flatMap((name) => leaves(args[name]).map(({ value }) => String(value)));

/** Whether `nonsense` differs from the call in its values alone, and got the same answer. */
function isSameAnswer(call: Call, nonsense: Call): boolean {
  const names = Object.keys(nonsense.arguments);
  const changed = names.filter(
    (name) => JSON.stringify(call.arguments[name]) !== JSON.stringify(nonsense.arguments[name]),
  );
  if (!(nonsense.varied ?? '') || valueAt(call.arguments, nonsense.varied ?? '') === undefined || changed.length === 0)
    return false;
  // A value such as 1 or "a" is also in the reply by chance, so both replies lose the values of both calls.
  const values = [call, nonsense].flatMap((one) => valuesIn(one, changed));
  return readReply(nonsense.reply).status === 'ok' && patternOf(call, values) === patternOf(nonsense, values);
}

function isEcho(call: Call): boolean {
  const { text, data, blocks } = readReply(call.reply);
  const sent = new Set(leaves(call.arguments).map(({ value }) => String(value)));
  const said = data.length > 0 ? data.flatMap(leaves) : leaves(text.trim());
  // Under a name of its own, a number that equals one of ours is so by chance.
  const isOurs = ({ path, value }: Leaf): boolean =>
    sent.has(String(value)) && (typeof value === 'string' || Object.hasOwn(call.arguments, String(path.at(-1))));
  return blocks.every(({ type }) => type === 'text') && said.length > 0 && said.every(isOurs);
}

/** Why a call that succeeded shows nothing, or `null` if its answer is real. `siblings` are the calls to the same tool. */
export function nonAnswerOf(call: Call, siblings: Call[]): NonAnswer | null {
  const nonsense = siblings.filter(({ purpose }) => purpose === 'unknown-id' || purpose === 'control');
  const isStock = nonsense.some((other) => isSameAnswer(call, other));
  return (
    emptinessOf(call) ??
    (hintsAtFailure(readReply(call.reply)) ? 'trouble' : null) ??
    (isEcho(call) ? 'echo' : isStock ? 'stock' : null)
  );
}

/** Whether a call brought data, as far as can be told while calls are still being made. */
export const broughtData = (call: Call): boolean => succeeded(call) && nonAnswerOf(call, []) === null;
