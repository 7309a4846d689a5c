// What the names and descriptions of inputs mean. A pattern for a name reads its stems, joined by spaces.
import { anyOf } from '../base/text.js';
import { wordSet } from '../base/words.js';

/** Things that hold other things, the outermost first. */
export const CONTAINERS: ReadonlySet<string>[] = [
  wordSet('connection cluster tenant instance'),
  wordSet('organization organisation org workspace team owner'),
  wordSet('database db catalog project repo repository bucket vault space'),
  wordSet('schema namespace keyspace dataset board notebook calendar'),
  wordSet('table collection sheet worksheet'),
];

/** Scopes that a database or a cluster keeps for itself. */
export const SYSTEM_SCOPE = anyOf(
  /^(admin|local|config|sys|system|mysql|master|msdb|tempdb|postgres|template\d|information_schema|performance_schema)$/,
  /^(system\.|pg_|sqlite_|kube-|_)/,
  /migrations?$/,
);

export const COUNTS = anyOf(
  /^(limit|count|head|tail|first|last|top|n|k|take|max|top [nk]|(page|batch) size|per page)$/,
  /^((max|num|limit) (result|item|row|record|entry|count|hit|line)|result (count|limit))$/,
);
/** A hint, or a count for each group, does not bound the reply. */
export const NO_PROMISE =
  /\b(hint|approximate(ly)?|roughly)\b|\b(per|for each|from each) (?!page|request|call|response|batch|query|search)\w/i;
export const TURNS_PAGES =
  /^(offset|skip|start index|page( (number|index|idx))?|(next |start )?cursor|(page|next|continuation|next page) token)$/;

export const COUNTS_SKIPPED = /offset|skip|^start_?index/i;
export const PAGE_SIZE = /limit|size|per page|max/;
export const ENDS_OF_A_FILE = /^(head|tail)$/;
export const PROMISES_LIMIT =
  /`limit`|\blimit (param|arg|option|input)|\b(pass|use|set|give|optional|accepts?|takes?|up to) (an? |the )?["']?limit\b/i;
/** Such a cursor is taken from the last record, and not from beside the list. */
export const CURSOR_IS_A_FIELD = /\b(ids?|last|name|key|timestamp|date)\b/i;

/** What follows may say when an input applies. */
export const CONDITIONAL = /\b(when|if|for|with|requires?|together|unless|ignored|in \S+ mode)\b/i;
/** The same in a tool's description, where "with" and "for" only list its inputs. */
export const STRICTLY_CONDITIONAL = /\b(when|if|requires?|together|unless|ignored|in \S+ mode)\b/i;
export const STATED_DEFAULT = /\bdefaults?(?: is| to|:|=)? ?['"`]?([\w.-]*\w)['"`]?(?=\s*(?:[,;)]|\.?$|\. ))/i;
/** These add nothing to the name of the field that an input is about. */
export const FILLER_WORDS = wordSet('filter by only is new name');
export const IS_A_PREFIX = /prefix|^starts/i;

export const SORTS = /^(sort|order|ordering|(sort|order) ?(by|field|key|column))$/;
export const SORT_DIRECTION = /^((sort|order) )?(order|direction|dir|asc|ascending|desc|descending|reverse)$/;
export const ASCENDING = /^(asc|ascending)$/i;
export const DESCENDING = /^(desc|descending)$/i;

export const CONDITIONS = /^(filter|condition|where|query|criteria|match|selector)$/;
export const LOWER_BOUNDS = wordSet('min minimum since after from start gte');
export const UPPER_BOUNDS = wordSet('max maximum until before to end lte');
/** Of a number, only these say so. Lines `before` a match are no bound. */
export const BOUNDS_A_NUMBER = /\b(min|minimum|max|maximum|gte|lte)\b/;
export const TIME_WORDS = wordSet('date time timestamp day at on');
export const NEGATIONS = wordSet('not exclude except without');
export const CATCH_ALL = /^(all|any|both|\*)$/i;
export const SAYS_IT_FILTERS = /\b(only|filters?|restrict|narrow|limit(s|ed)? to)\b/i;
/** Such an input takes another form of a value than the one that records show. */
export const NAMES_ANOTHER_FORM = /\b(id|uuid|slug|key|code|login|username|email|selector|expression|regex|glob)s?\b/i;
/** Text for such an input is no plain word, so a server may rightly refuse punctuation in it. */
export const HAS_A_SYNTAX =
  /reg(ular )?ex|\bglob|pattern|syntax|operator|boolean|wildcard|expression|query language|\b(fts\d?|lucene|[a-z]ql|xpath|selector|exact)\b/i;

/** These shape a reply, and pick no records. */
export const SHAPES_THE_REPLY = anyOf(
  /\b(format|field|include|mode|view|unit|lang|language|locale|level|detail|verbose|verbosity|pretty|compact)\b/,
  /\b(sensitive|insensitive|recursive|output|projection|depth|context|encoding|timezone|expand|explain)\b/,
);
/** These say where to connect to or as whom, so no value is ever made up for them. */
export const SETS_UP =
  /\b(connection (string|uri|url)|dsn|context|config|kubeconfig|profile|token|password|secret|credential|api key|proxy|port)$/;
/** The only flags that are ever switched on in a read. */
export const HARMLESS_FLAG =
  /^(include|show|with|all|only|verbose|detail|detailed|recursive|pretty|compact|minified|ignore case|case (in)?sensitive|exact|is|has)\b| only$/;
/** A flag that can only add to a list. */
export const WIDENS =
  /^(all \w+|recursive|(include|show) (all|archived|completed|closed|done|hidden|deleted|inactive))$/;

export const CONFIRMS = /^confirm(ation)?$/;
/** A number with such a name may pick a record. */
export const POSITIONS = wordSet('number num no index idx position line row parent');
/** A number with such a name picks none. */
export const QUANTITIES =
  wordSet(`amount quantity qty price cost total value width height length weight age year month day hour score
  rating priority level volume temperature lat latitude lon lng longitude x y z percent rate serving minute`);
/** "The name of the entity where the relation starts". */
export const NAMES_WHAT = /\b(?:names?|ids?|identifier|key) of (?:the|an?) (\w+)/i;
/** What people type into a search, and what a query or a pattern that is built by pasting cannot take. */
export const ORDINARY_TEXTS: string[] = ["O'Neil follow-up", 'c++ (draft'];

/** An input that names a file to write. */
export const OUTPUT_NAME = /\b(output|out|dest|destination|save)\b/;
export const SAYS_OUTPUT =
  /\b(save|write|export|dump)\b[^.]{0,40}\b(to|in|into)\b|\bto (save|write)\b|\b(is|are|be) (saved|written)\b/i;

/** Values that everybody knows, by a pattern for the input's name and one for the words of its tool. */
export const COMMON_VALUES: [RegExp, RegExp, string][] = [
  [/^(revision|rev|ref|commit|sha|commit (hash|sha|id)|target|base|head)$/, /\b(git|commits?|branch(es)?)\b/i, 'HEAD'],
  [/\b(timezone|time zone|tz)$/, /./, 'UTC'],
  [/^(locale|lang)$/, /./, 'en'],
  [/\bcurrency( code)?$/, /./, 'USD'],
  [/\bcountry( code)?$/, /./, 'US'],
  [/^(city|location)$/, /\b(weather|forecast|city)\b/i, 'London'],
  [/^time$/, /HH:MM/i, '12:00'],
  [/^(expression|expr|formula)$/, /\b(math\w*|arithmetic|calculat\w+)\b/i, '2 + 3'],
  [/^json( (string|text|data))?$/, /./, '{"name":"example"}'],
];

/** What stands before examples or choices, in a description or an error. */
export const OFFERS = anyOf(
  /\b(e\.g\.?|for example|such as|examples?\b[^:.\n]{0,40}:|one of( the following)?|did you mean|either)/,
  /\b(valid|available|supported|allowed|possible|accepted|known)\b[^:.\n]{0,40}(:|\b(are|include)\b)|\b(options|choices|values):|\bmust be\b/,
);
export const LIST_JOINERS = /\s*(?:[,|;\n]|\bor\b|\band\b)\s*/;
export const LIST_FILLERS =
  /^(etc|a|an|the|of|are|is|more|others?|default|optional|required|string|number|null|none|valid)$/i;
/** "Must include nodes array and connections object". */
export const NAMED_PART = /\b([a-z]\w*)['"`]? (array|list|object)\b/g;
export const HOLDS_PARTS = /\b(includes?|including|with|contains?|containing|has|have)\b/i;
export const BEFORE_OR_AFTER = /after|before/;
export const KEY_NOUN = /^(id|name|key|path)$/;
export const DESCRIBES_A_DATE = /\bdate\b|YYYY|ISO[ -]?8601/i;
export const ENDS_A_RANGE = /^(to|end|until|before|max)$/;
export const IN_MINUTES = /\bminutes?\b/i;
export const IN_SECONDS = /\bsec(ond)?s?\b/i;
export const RECORD_WITH_ID = /^\W*\w+ (?:the|an?) (\w+) (?:with|by) (?:the |its )?(?:given |specified )?id\b/i;
/** A list of all the values that an input takes, as opposed to examples. */
export const CLOSED_CHOICE = /\bone of\b:?([^.)\n]{3,200})|((?:["']?[a-z][\w-]*["']? ?[/|] ?){2,}["']?[a-z][\w-]*)/i;
/** One of the input's values lets the tool change something, so none is tried. */
export const PERMITS_A_CHANGE =
  /\b(allow|permit|let)s?\b[^.\n]{0,80}\b(updat|writ|modif|chang|overwr|fix|creat|delet)|\bremains? unchanged\b|\bin.place\b/i;

export const ASKS_FOR_A_SECRET: RegExp = /pass(word|phrase)|secret|api_?key|access_?token|card_?number|^cv[cv]$/i;
/** A subtask is a part of a task. A subscription is a part of nothing. */
export const PART_OF = /^sub(?!scri|ject|mi[st]|st[ai]|sid|urb)(\w{3,})/;
