import { isObject, type Json, leaves } from '../../base/json.js';
import { anyOf } from '../../base/text.js';
import type { Reading } from '../reply.js';

const SHORT_REPLY = 300;
const OPENS_WITH_ERROR = anyOf(
  /^\W*(?:[^\n:]{1,300}: )?(\w*error|failed|failure|exception)\b(?! ?(count|rate|log|code|handling)s?\b)/,
  /^\s*(❌|🚫|an? (\w+ )?error (has )?occurred|Traceback \(most recent)/,
  /^\W*(fehler|erreur|échec|erro|errore)\s?[:!]|^[\s*#]*(ошибка|错误|失败|エラー|오류)\s?[:：]/,
);
/** In a longer text these may be the title of a record. */
const SHORT_FAILURE = anyOf(
  /^\W*(unable to|could not|couldn't|cannot|can't) \w|^\W*invalid \w|^\W*([\w-]+ ){1,3}failed[:.]/,
  /^\W*(fehler bei|erreur lors|impossible de|error al|no se pudo|erro ao)|^(не удалось|无法)|^[^\n:：]{1,12}(失败|に失敗しました)/,
);
const NOTHING_IN_PLACE_OF_DATA = /[:=] ?(undefined|\[object Object\])\W*$/;

function declaresFailure(value: Json): boolean {
  if (!isObject(value)) return false;
  if (value.ok === false || value.success === false || value.isError === true) return true;
  if (value.ok === true || value.success === true) return false;
  const { error = value.errors, status } = value;
  const code = Number(value.status_code ?? value.statusCode ?? status);
  const hasError = leaves(error).some((leaf) => Boolean(leaf.value));
  // A record may have an error of its own, as a failed job does. A failure has little else.
  return (
    (hasError || status === 'error' || (code >= 400 && code < 600)) &&
    Object.keys(value).length <= 4 &&
    value.id === undefined
  );
}

/**
 * How a reply with no `isError` describes a failure: in its data, in the opening of its text, or not at all.
 * Text is weak evidence, since a file or a message may itself begin with "Error".
 */
export function failureInBody({ status, data, text }: Reading): 'data' | 'text' | null {
  if (status !== 'ok') return null;
  if (data.some(declaresFailure)) return 'data';
  if (/^\s*[[{]/.test(text)) return null;
  const isShort = text.length < SHORT_REPLY && !text.trim().includes('\n');
  const isFailure = isShort && (SHORT_FAILURE.test(text) || NOTHING_IN_PLACE_OF_DATA.test(text));
  return isFailure || OPENS_WITH_ERROR.test(text.slice(0, 400)) ? 'text' : null;
}
