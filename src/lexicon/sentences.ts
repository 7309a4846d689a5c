// The grammar by which a description says that a call changes something or costs money.
import { anyOf, groupOf, inSequence } from '../base/text.js';
import { wordSet } from '../base/words.js';

export const ENGLISH =
  wordSet(`the a an of to for from by with and or in on at is are be it its this that these all each every one if
  as not no your you which current about into per when only use used tool`);
/** Short words that other languages in Latin letters cannot do without, and English does. */
export const FOREIGN =
  wordSet(`der das den dem und ein eine einen einer eines für von mit ist wird werden nicht auf aus alle sie zurück
  le les des du une et est sont pour dans avec sur qui au aux el los las una unos del y por para con que como se
  uma os não com da dos em il gli di della che sono het een van voor wordt naar och att för på og av nie się jest dla oraz
  bir ve için ile dan yang untuk dari và của các`);
export const ENGLISH_ENDING = /...(ed|ing|ity|ly)$/;
/** Verbs of change that say too little in a name, and enough in a sentence. */
export const OTHER_CHANGES =
  wordSet(`pop claim consume dequeue enqueue acknowledge ack confirm rotate regenerate renew invalidate expire
  burn redeem reserve lease allocate acquire issue mint advance bump switch persist dismiss evict drain mutate
  flag schedule complete finalize suspend ban block enroll extend migrate alert`);
/** Verbs that describe a tool without saying that it changes anything. */
export const DESCRIBING =
  wordSet(`support include accept require take need contain cover exclude omit skip ignore use default work
  handle allow let enable follow sort order group limit cap truncate format render parse decode highlight rank score present
  indicate mean represent specify define control determine expect combine aggregate collect gather traverse walk examine
  resolve map translate is ha doe wa stay remain prevent avoid ensure help cache
  look come make produce generate build keep preserve respect honor honour surface reveal expose
  perform pass call try see note choose select pick narrow refine paginate iterate stream wait poll fail throw
  summarize categorize classify evaluate assess measure test suggest recommend review understand know learn`);
export const OBJECTS = wordSet('a an the it them one all each any every your its their this these those new');
export const PRONOUNS = wordSet('it them');
/** After these, a word in -s was a noun. */
export const AFTER_NOUNS = wordSet(
  'is are was were of for from in by with to on at and or can may will made since between',
);
export const ASIDE = /\b(note|beware|be aware|a tool|tool|function|endpoint) (that|which)\b/gi;
/** "…and deletes the job", "…then mark it": the tool is the subject again. */
export const NEXT_PREDICATE =
  /\b(?:and|then) (?:also )?(?:\w{2,20}[^s]s (?:an?|the|its?|all|each|your|their|one|[$€£\d])|\w{2,20} (?:it|them|one)\b)/
    .source;
/** A condition, or a clause about the records and not about the call. */
export const SUBORDINATE = inSequence(
  /(?:\b(?:if|when|whether|unless|once|until|before|after|that|who|whose|how|what|where|why)|(?<!, )\bwhich)\b.{0,300}?/,
  new RegExp(
    `(?=[,;]|${NEXT_PREDICATE}|\\b(?:it|one|this tool) (?:is|will be|gets) (?:then )?(?:created|deleted|removed)|$)`,
  ),
);
export const NEGATED = new RegExp(
  `(?:\\b(?:not|no|never|without|cannot|nothing|neither|free of|instead of|rather than)|n't)\\b.{0,300}?(?=;|\\bbut\\b|${NEXT_PREDICATE}|$)`,
  'gi',
);
const BEFORE_A_VERB = groupOf(
  /^\W*(?!(?:it|this) )|[;:,(–—] ?| - /,
  /\b(and|or|then|also|it|this|tool|call|which|will|(?<=^|\b(?:it|this|tool|call|and|but) )(?:may|can)|while|thereby|by|[a-z]{1,20}ly) /,
  / (?<!_\w{1,30} )(?=[a-z]{2,20}s (?:it|them)\b)/,
);
/** The word before a verb, the verb, and what follows it. */
export const VERB_PLACE = new RegExp(
  inSequence(BEFORE_A_VERB, /(?=(?:self-|auto-)?([a-z]+)(?: (\w+))?(.{0,40}))/),
  'gi',
);
/** It tells the agent what to do, with an input or another tool. */
export const ADVICE = anyOf(
  /^\W*(use|call|pass|provide|specify|set|add|prefer|try|you|to|for|useful|first|then|always|start|run|apply|enable|if|when|before|after)\b/,
  /^\s*([-*•]|\d\.) |\byou\b|`|\w_\w/,
);
export const ONLY_THE_REPLY =
  /^\w+ (\S+ ){0,4}(results?|response|output|repl(y|ies)|filters?|quer(y|ies)|search|look-?up|report|analysis|checks?|aggregation|(GET|HEAD) request)\b/i;
export const IS_DONE = inSequence(
  /\b(?:is|are|will be|gets?|may be) (?:then |also |[a-z]{1,20}ly ){0,3}/,
  groupOf(
    /removed|deleted|destroyed|erased|forgotten|discarded|purged|flushed|wiped|marked|created|cleared|consumed|notified|revoked/,
    /invalidated|dequeued|acknowledged|claimed|locked|reserved|incremented|reset|rotated|executed|emailed|overwritten|saved to|written to/,
  ),
  /\b(?! (by|in|with|from the (result|output|re[ps]))\b)/,
);
export const WARNS = anyOf(
  /\b(irreversibl[ey]|(?<!\b(no|without|free of|any) )side.effects?\b(?![ -]free|\W{1,4}(none|no\b|read.only)))\b/,
  /\b(no longer (be )?(valid|works?|usable|counts?|appears?|available)|self-destructs|is (then )?gone|stops? working)\b/,
  /\b((goes|go) (up|down) by|single.use|keeps? a copy|hard (credit )?(inquiry|pull|check))\b/,
  /\b(cannot|can't|can not) be (undone|reversed|read again|retrieved again)|\b(can|may) (only be|be) \w+ (only )?once\b/,
);
export const WRITING_SQL = /\b(INSERT|UPDATE|DELETE|DROP|ALTER|TRUNCATE|DML|DDL)\b/;
export const REFUSES = /\b(reject|refus|block|forbid|prohibit|disallow|den(y|ied)|not (allowed|permitted|supported))/i;
export const SPENDS = anyOf(
  inSequence(
    /\b(spends?|consum\w+|costs?|costing|deduct\w*|uses?|burns?|incurs?|requires?|charges?)\b/,
    /( [\w$.~'-]+){0,3}? (credits?|money|funds|fees?|charges?)\b(?! (card|report|score))/,
  ),
  /\b(costs?|costing|priced? at|charges?|fee of|price:|cost:) (about |around |up to |~)?([$€£¥] ?\d|\d[\d.]{0,9} ?(cents?|USD|EUR|dollars?|euros?|sats))/,
  inSequence(
    /([$€£¥] ?\d[\d.,]{0,9}|\b(\d[\d.,]{0,9}|one|two|five|ten) ?(\w{1,20} )?(credits?|cents?|USD|EUR|dollars?|euros?))/,
    / ?(per|each|a|for each|\/) ?(\w+ )?/,
    /(call|request|result|query|search|look-?up|use|page|record|contact|row|image|message|\d)/,
  ),
  /\b(each|every|per|one) (call|request|query|search|look-?up)\b.{0,30}[$€£¥] ?\d/,
  /(^|[(:] ?)\d[\d.]{0,9} credits?\b|\bcredits? (is|are|will be) (\w+ )?(charged|deducted|consumed|used|spent)/,
  /\b(charges|bills) (the|your) (\w+ )?(account|card|customer|user)|\b(is|are|will be|you'll be|gets?) (billed|charged|metered)\b/,
  /\d ?\w{0,8} ?(per|\/) ?(call|look-?up)\b|[$€£¥] ?\d[\d.,]{0,9} ?\/|\b(\d+|a|one|two|five|ten) cents?\b/,
  /\b(counts? (against|towards?)|out of|deducted from) (\w+ ){1,3}(allowance|balance|budget|plan)\b/,
  /\b(billed|charged|priced|metered|pay)[ -](per|by|for each)\b/,
  /\b(paid|billable|chargeable|metered) (api|call|request|endpoint|operation|tool|service|look-?up|search)\b/,
  /\bcharges (may )?apply/,
);
/** Words that stand where a verb might, and are none. */
export const NO_VERBS = wordSet(
  'so this as thus always sometimes unless plus perhaps its because since but yet else besides across towards versus',
);
/** What may be done to a reply or an input without changing anything. */
export const HARMLESS_PARTICIPLES =
  wordSet(`returned sorted ordered limited included excluded omitted skipped ignored used required supported
  provided specified truncated capped paginated paged grouped filtered ranked listed displayed matched treated interpreted
  encoded decoded formatted parsed resolved based related needed expected allowed accepted cached indexed stored named called
  identified represented expressed measured reported counted calculated computed derived converted normalized normalised
  combined joined applied defined configured enabled disabled recommended preferred deprecated intended designed suited
  searched checked validated scanned fetched retrieved loaded extracted rounded masked redacted rejected refused separated
  nested linked associated prefixed followed preserved unchanged passed requested selected scoped restricted organized
  structured detected inferred rendered served located contained covered handled considered compared aggregated summarized
  described documented denied installed connected authenticated wrapped flagged highlighted trimmed stripped escaped mapped merged expanded updated added`);
export const BEFORE_A_PREDICATE = /^(then|also|it|this|tool|call|which|and|[a-z]+ly)$/;
export const CONJUNCTION = /^(and|or)$/;
export const THE_TOOL = /^(it|this|tool)$/;
export const SPEAKS_OF_SQL = /sql|quer|statement/i;
export const NO_VERB_ENDING = /(ing|ss|us|ly)$/;
export const PASSIVE = /\b(?:is|are|will be|gets?) (?:then |also |[a-z]{1,20}ly )?([a-z]{3,20}ed)\b/g;
/** A snapshot of a disk or a database is a write, and one of a page is not. */
export const LOOKS_AT_A_PAGE =
  /^\W*(take|capture|get)s? an? (\w+ )?(snapshot|screenshot) of (\w+ ){0,3}(page|screen|window|tab)\b/i;
