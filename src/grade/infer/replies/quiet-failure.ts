import { isObject, type Json, leaves, parseJson } from '../../../base/json.js';
import {
  COULD_NOT,
  OPENS_WITH_ERROR,
  OPENS_WITH_MARK,
  REMARKS,
  SHORT_FAILURE,
  STOCK_FAILURE,
} from '../../../lexicon/answers.js';
import { type ReplyContent, wrappedText } from '../../../mcp/protocol/reply.js';
import { soundsNegative, topicsOf } from './error-words.js';

const SHORT_REPLY = 300;
const SMALL_ENVELOPE = 6;
const LIST_ITEM = /^\s*([-*•]|\d+[.)]) /;

/** A first line that ends, where its data should be, in what JavaScript prints for none. */
export const holdsNoData = (text: string): boolean =>
  /(^|: ?)(undefined|\[object Object\])\W*$/.test(text.slice(0, SHORT_REPLY).trim().split('\n')[0] ?? '');

export function declaresFailure(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  if (value.ok === false || value.success === false || value.isError === true) return true;
  if (value.ok === true || value.success === true) return false;
  const { error = value.errors, status } = value;
  const code = Number(value.status_code ?? value.statusCode ?? status);
  const hasError = leaves(error).some((leaf) => Boolean(leaf.value));
  if (hasError && (Number(value.code) >= 400 || code >= 400) && value.id === undefined) return true;
  // A record may have an error of its own, as a failed job does. A failure has little else.
  return (
    (hasError || status === 'error' || (code >= 400 && code < 600 && remarksIn(value).length > 0)) &&
    Object.keys(value).length <= 4 &&
    value.id === undefined
  );
}

/**
 * How a reply with no `isError` describes a failure: in its data, in the opening of its text, or not at all.
 * Text is weak evidence, since a file or a message may itself begin with "Error".
 */
export function failureInBody(reading: ReplyContent): 'data' | 'text' | null {
  if (reading.status !== 'ok') return null;
  if (reading.data.some(declaresFailure)) return 'data';
  const text = proseOf(reading);
  if (LIST_ITEM.test(text)) return null;
  const start = text.slice(0, 400);
  const isNoticeOfFailure =
    isNotice(text) &&
    (SHORT_FAILURE.test(text) || COULD_NOT.test(text) || STOCK_FAILURE.test(text) || topicsOf(text)[0] === 'bug');
  const hasSecondSign =
    !text.trim().includes('\n') || /error/i.test(start) || topicsOf(text).some((topic) => topic !== 'failure');
  return isNoticeOfFailure ||
    holdsNoData(text) ||
    OPENS_WITH_ERROR.test(start) ||
    (OPENS_WITH_MARK.test(start) && hasSecondSign)
    ? 'text'
    : null;
}

/** The texts with which a server explains an outcome. */
const remarksIn = (value: Json): string[] =>
  leaves(value).flatMap(({ path: [key], value: inner }) =>
    typeof inner === 'string' && REMARKS.test(String(key)) ? inner : [],
  );

/** Whether a reply is a short notice of trouble. That is too little to blame a tool, and enough to prove nothing by. */
export function hintsAtFailure(reading: ReplyContent): boolean {
  const text = proseOf(reading);
  const [lead = ''] = text.trim().split('\n');
  const isList =
    LIST_ITEM.test(lead) ||
    (!isNotice(text) && !/[.。!]/.test(lead)) ||
    /^[^\n:]{1,40}: \w+\n[^\n:]{1,40}: /.test(text);
  if (text !== '') return text.length < SHORT_REPLY * 2 && !isList && soundsNegative(lead);
  const envelopes = reading.data
    .filter(isObject)
    .filter((value) => leaves(value).length <= SMALL_ENVELOPE && value.id === undefined);
  return envelopes.some(
    (value) => value.ok === 0 || value.success === 0 || value.data === null || remarksIn(value).some(soundsNegative),
  );
}

/** A reply's own words. Records have none. */
function proseOf({ data, text }: ReplyContent): string {
  const inner = data.map(wrappedText).find((one) => one !== undefined) ?? text;
  return /^\s*[[{]/.test(inner) && (inner === text ? data.length > 0 : parseJson(inner) !== undefined) ? '' : inner;
}

const isNotice = (text: string): boolean => text.length < SHORT_REPLY && text.trim().split('\n').length <= 2;
