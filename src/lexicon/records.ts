// Words in replies that hold records.
import { wordSet } from '../base/words.js';

/** Keys that wrap records without saying what they are. */
export const WRAPPERS = wordSet(`data result item value record row entry node edge content list hit match response
  metadata attribute property field`);
/** A line around the records of a text. */
export const FRAME_LINE =
  /:$|^#+ |^[-=]{3,}$|^\W*(found|showing|total|page|next|more|no|there|here|results?|cursor|\d+ (more|of|\w+s\W*$))\b(?![:./_-]\w)/i;
export const FOUND_NOTHING =
  /^\W*(no|0|zero) (?!more|other|further)(\w+ ){0,3}(match|found|exist|results?\b|yet\b)|^\W*(found (no|0)|nothing (was )?(found|match))/im;
export const HINTS_AT_MORE =
  /\b(total|count|cursor|next|more|truncated|remaining|showing|pages?|offset|limit)\b|\b\d+ of \d+|\.\.\.|…/i;
export const SAYS_MORE =
  /\b(has (more|next)|next|truncated|remaining|more (results|available|records|items))\b|\b\d+ more\b/i;
export const TOTAL_FIELD = /^(total( (count|result|item|record|row|match|hit|size))?|\w+ total)$/;
export const TOTAL_IN_TEXT = /\b\d+ of (\d+)\b|\b(\d+) total\b|\btotal: ?(\d+)\b/i;
export const NEXT_CURSOR = /^(next|end)_?(cursor|page_?token|token)?$|^(cursor|continuation_?token)$/i;
export const CURSOR_IN_TEXT = /(?:cursor|token)\W{1,3}([\w=+/-]+)/i;
/** A field that says how much a scope holds. */
export const SIZE_FIELD = /\b(size|count|row|document|doc|record|byte|total|object)\b/;
export const NAME_FIELD = /^(name|title|subject|summary|label)$/;
export const KIND_FIELD = /\b(kind|type)$/;
export const SECRET_FIELD = /\b(token|password|secret|credential|certificate)\b/;
/** A field that a read may move, or that a list may work out in its own way. */
export const MOVING_FIELD =
  /\b(access(ed)?|view(ed)?|seen|hit|score|rank|age|ago|elapsed|url|link|count|total|size|index|position)\b/;
/** Words in the name of a tool whose answer differs from one moment to the next. */
export const OF_THE_MOMENT = wordSet('next latest newest last current recent today now due overdue upcoming random');
export const SAYS_NEWEST = /\b(most recent|latest|newest)\b/i;

/** Words before the name of a tool that an agent is told to call. */
export const ADVISES_A_CALL = /\b(?:use|call|try|run|using|calling|see)(?: the)?:? /;
export const ADVICE_FIELD = /^(tip|hint|suggestion|help|advice|next_?steps?|error|message)$/i;
export const IDENTIFYING_FIELD = /^(id|name|title)$/i;
/** The dots belong to it: without them, #3.1 would name the record that holds it. */
export const ID_AFTER_HASH = /(?:\b(?:in|to|of|on|under|for) (?<owner>[a-z]+) )?#(?<id>\w[\w-]*(?:\.\d+)*)/gi;
export const ID_AFTER_WORD = /\b(?:id|number|as|(?:created|added|saved)(?: [a-z]+)?) (?<id>\d+(?:\.\d+)*)\b/gi;
/** An ID with the words that make it another record's. */
export const REFERS_TO_ANOTHER =
  /\b(parent( \w+)?|of|by|on|to|from|under|after|before|see( also)?|blocks)(: ?| )(#|id\W{1,3}|\[)?[\w-]{0,40}\d[\w./-]*/gi;
export const GROUPING_FIELD = /^(status|state)$/;
export const SAYS_TRUE = /^(true|yes|1)$/i;
export const NAMES_A_CURSOR = /cursor|token/i;
export const ABBREVIATIONS: Record<string, string> = {
  prio: 'priority',
  desc: 'description',
  qty: 'quantity',
  msg: 'message',
  cat: 'category',
  loc: 'location',
  lang: 'language',
  addr: 'address',
  amt: 'amount',
};
export const TIMING_FIELD = /^(took|pid|uptime|latency|elapsed)\b|\b(execution|response|query|processing) time\b/;
export const POINTS_TO_A_PAGE = /\b(page|offset|cursor) ?[=:]|\b(see|for|show) more\b|\bnext page\b/i;
