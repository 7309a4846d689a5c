// What a reply with no error in it says: that it failed, or that it holds nothing.
import { anyOf } from '../base/text.js';

export const REMARKS = /^(err|msg|message|warning|detail|reason|status)/i;
export const OPENS_WITH_ERROR = anyOf(
  /^\W*(\w*error|exception)\b(?! ?(count|rate|log|code|handling|is|was)s?\b)|^\W*failed to\b|^\s*(an? (\w+ )?error (has )?occurred|Traceback \(most recent)/,
  /^\W*(fehler|erreur|échec|erro|errore)\s?[:!]|^[\s*#]*(ошибка|错误|失败|エラー|오류)\s?[:：]/,
);
/** A list of builds or of things to do can open like this too. */
export const OPENS_WITH_MARK = anyOf(
  /^\W*(failed|failure)\b(?! ?(count|rate|log|is|was)s?\b| \w+: \d)|^\s*(❌|🚫)/,
  /^[^\n:]{1,300}: (\w*(error|exception) ?[-:–]|failed to )/,
);
export const STOCK_FAILURE = anyOf(
  /^\W*(internal (server )?error|(sorry, )?something went wrong|not (yet )?implemented|service unavailable|bad gateway)\W*(please|try|$)/,
  /^\W*(request|fetch|connection) (failed|refused)|^\W*(\w+ )?E(CONN\w+|NOTFOUND|AI_AGAIN|TIMEDOUT)\b|<title>5\d\d /,
);
/** In a longer text these may be the title of a record. */
export const SHORT_FAILURE = anyOf(
  /^\W*([\w-]+ ){1,3}failed[:.]/,
  /^\W*(fehler bei|erreur lors|impossible de|error al|no se pudo|erro ao)|^(не удалось|无法)|^[^\n:：]{1,12}(失败|に失敗しました)/,
);
/** With capitals after it, as in "Can't Stop", it is a title. */
export const COULD_NOT = /^\W*([Uu]nable to|[Cc]ould not|[Cc]ouldn't|[Cc]annot|[Cc]an't|[Ii]nvalid) [a-z]/;
export const FINDS_NOTHING = anyOf(
  /^\W*(no|0|zero|nothing|none)\b(?! (errors?|issues?|problems?|warnings?|changes?|differences?|violations?)\b)/,
  /\b(found|returned|showing|are|is|has|have) (no|0|zero)\b(?! (errors?|issues?|problems?|warnings?)\b)|\b(is|are) empty\b|\(0 (rows?|results?)\)/,
  /not.?found|does(n't| not) exist|^\W*(keine?|aucune?|ning[uú]n|no hay|nenhum)|nicht gefunden|introuvable|no (se )?encontr/,
  /не найден|нет данных|未找到|没有|沒有|找不到|不存在|見つかりません|ありません|없습니다/,
);
/** What surrounds a list without being data. */
export const ENVELOPE =
  /total|count|page|limit|offset|cursor|more|next|success|ok$|status|message|query|took|time|truncated|meta|hint|request|trace/i;
export const RESULTS = /^(results?|items|data|rows|hits|matches|records|entries)$/i;
/** "Done" is not among them, since it may be the state that was asked for. */
export const ONLY_SAYS_OK = /^\W*(ok(ay)?|success(ful)?)\W*$/i;
export const WANTS_A_STEP = /\b(need to|must|please|have to) [^.\n]{0,60} first\b/i;
export const ANY_RECORD = /^(result|item|entry|record|row)$/;
export const NAMES_A_LOG = /error|exception|log|tail|trace|crash/i;
/** Of a word in a tool's name. */
export const NAMES_A_CHECK = /^(valid|verif|check|health|status|ping|test|diagnos)|(lint|check)(s|er)?$/;
/** A field that says no more than how the call went. */
export const OUTCOME_FIELD = /^(ok|success|status|result|message)$/i;
export const OBJECTS_TO_INPUT = /invalid|required|missing|must be|unknown tool|not found/i;
