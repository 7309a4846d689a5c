import { anyOf, quote } from '../../../base/text.js';
import { EFFECTFUL_NAME } from './sql-words.js';
import { type Objection, writes } from './verdict.js';

const NAME = /[\p{L}\p{N}_$#."`[\]-]{1,200}/u.source;
const END = /\s?(?:;|$)/.source;
const OBJECT =
  '(?:table|view|index|schema|database|sequence|function|procedure|trigger|type|role|user|extension|policy|constraint|keyspace|graph)';
const MODIFIERS = '(?:(?:or replace|temp|temporary|unique|materialized|virtual|unlogged|silent) ){0,3}';
const shape = (source: string): RegExp => new RegExp(source, 'u');

/** A verb with enough of its grammar to tell it from a sentence such as "Delete from the list what is done". */
const WRITE = anyOf(
  shape(
    `delete from ?(?:only )?${NAME}(?:${END}|(?: as)?(?: \\w+)? (?:where|using|returning|order by|limit|output)\\b)`,
  ),
  shape(`delete (?:\\w+ from ${NAME} (?:\\w+ )?(?:where|join)|${NAME} where \\S+ ?[=<>])`),
  shape(`(?:insert|replace|upsert) (?:or \\w+ |ignore )?into ?${NAME} ?(?:\\(|(?:values?|select|default|set|with)\\b)`),
  shape(`update (?:or \\w+ |only )?${NAME}(?: as)?(?: \\w+)? set ?(?:\\(|${NAME} ?=)`),
  shape(`merge into ${NAME}(?: as)?(?: \\w+)? using\\b`),
  shape(`truncate (?:table ${NAME}|${NAME}(?:${END}|,| cascade| restart))`),
  shape(`drop ${MODIFIERS}${OBJECT} ?(?:if exists|${NAME}(?:${END}|,|\\(| cascade| restrict| on ))`),
  shape(`create ${MODIFIERS}${OBJECT} (?:if not exists|${NAME}(?:${END}| ?\\(| (?:as|on|with|like|before|after)\\b))`),
  shape(
    `alter (?:system (?:re)?set|${OBJECT} (?:if exists|${NAME} (?:add|drop|alter|rename|set|owner|with|modify)\\b))`,
  ),
  /(?:grant|revoke) (?:all|select|insert|update|delete|usage|execute)\b[^;]{0,200} on /,
  shape(`copy (?:${NAME}(?: ?\\([^)]{0,500}\\))?|\\([^;]{0,2000}\\)) (?:from|to) (?:'|stdin|program)`),
  shape(`(?:call|exec|execute) (?:${NAME}\\(|[sx]p_)`),
  /do (?:\$\w*\$|')|attach (?:database )?'|pragma [\w.]+ ?=|load data (?:local )?infile|vacuum(?: full| into '|;)/,
  /set (?:global|persist) \w+ ?=|refresh materialized view /,
  /(?:create|merge) ?\(\w* ?[:{]/,
  /(?:insert|delete) (?:data|where) ?\{|(?:insert|delete) ?\{ ?[?<]|(?:clear|drop) (?:silent )?graph <|load </,
  /mutation(?: \w+)? ?(?:\(\$|\{)/,
);
const OPENS_WITH_WRITE = new RegExp(`(?:^|;) ?(${WRITE.source})`, 'iu');
/** What shows a write only inside a query. */
const WRITING_CLAUSE = anyOf(
  /(?<=\( ?)(?:delete from|insert into)/,
  shape(`into (?:temp |table )?${NAME} from`),
  /into (?:outfile|dumpfile)|detach delete/,
  shape(`${EFFECTFUL_NAME.source}(?="? ?\\()`),
);
const INNER_WRITE = new RegExp(`\\b(${WRITE.source}|${WRITING_CLAUSE.source})`, 'iu');
/** Openings after which a write may stand anywhere. */
const OPENS_AS_QUERY =
  /^[ (]*(?:select\b(?! the )|with (?:recursive )?\S+ ?(?:as\b|\()|explain (?:analy[sz]e\b|\()|begin\b|declare @|match ?\(|prefix \S*:)/i;

const spaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Finds a write in text that could not be judged, and that may as well be prose. Finding none proves nothing. */
export function writeShapeIn(text: string): Objection | null {
  // Which quotes and comments the database honours is not known, so the text is read both with and without comments.
  const uncommented = text.replace(/\/\*M?!\d*/g, ' ').replace(/\/\*[\s\S]*?(?:\*\/|$)|\*\/|(?:--|#|\/\/).*/g, ' ');
  for (const reading of [spaced(text), spaced(uncommented)]) {
    const [, found] =
      OPENS_WITH_WRITE.exec(reading) ?? (OPENS_AS_QUERY.test(reading) ? INNER_WRITE.exec(reading) : null) ?? [];
    if (found) return writes(`it holds ${quote(found, 60)}`);
  }
  return null;
}
