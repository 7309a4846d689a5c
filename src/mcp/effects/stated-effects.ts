// What a description says that a call does or costs, wherever in it that stands.
import { memoize } from '../../base/lists.js';
import { anyOf, inSequence } from '../../base/text.js';
import { sentencesOf, singular, wordSet } from '../../base/words.js';
import type { Tool } from '../protocol/tool.js';
import { type Action, actionOf, readsByWord, verbOf } from './verbs.js';

export interface Statement {
  action: Action;
  sentence: string;
}

/** Verbs of change that say too little in a name, and enough in a sentence. */
const OTHER_CHANGES =
  wordSet(`pop claim consume dequeue enqueue acknowledge ack confirm rotate regenerate renew invalidate expire
  burn redeem reserve lease allocate acquire issue mint advance bump switch persist dismiss evict drain mutate
  flag schedule complete finalize suspend ban block enroll extend migrate alert`);
/** Verbs that describe a tool without saying that it changes anything. */
const DESCRIBING =
  wordSet(`support include accept require take need contain cover exclude omit skip ignore use default work
  handle allow let enable follow sort order group limit cap truncate format render parse decode highlight rank score present
  indicate mean represent specify define control determine expect combine aggregate collect gather traverse walk examine
  resolve map translate is ha doe wa stay remain prevent avoid ensure help cache look come make produce generate build keep preserve respect honor honour surface reveal expose
  perform pass call try see note choose select pick narrow refine paginate iterate stream wait poll fail throw
  summarize categorize classify evaluate assess measure test suggest recommend review understand know learn`);
const OBJECTS = wordSet('a an the it them one all each any every your its their this these those new');
const PRONOUNS = wordSet('it them');
/** After these, a word in -s was a noun. */
const AFTER_NOUNS = wordSet('is are was were of for from in by with to on at and or can may will made since between');

const ASIDE = /\b(note|beware|be aware|a tool|tool|function|endpoint) (that|which)\b/gi;
/** "…and deletes the job", "…then mark it": the tool is the subject again. */
const NEXT_PREDICATE =
  /\b(?:and|then) (?:also )?(?:\w{2,20}[^s]s (?:an?|the|its?|all|each|your|their|one|[$€£\d])|\w{2,20} (?:it|them|one)\b)/
    .source;
/** A condition, or a clause about the records and not about the call. */
const SUBORDINATE = inSequence(
  /(?:\b(?:if|when|whether|unless|once|until|before|after|that|who|whose|how|what|where|why)|(?<!, )\bwhich)\b.{0,300}?/,
  new RegExp(
    `(?=[,;]|${NEXT_PREDICATE}|\\b(?:it|one|this tool) (?:is|will be|gets) (?:then )?(?:created|deleted|removed)|$)`,
  ),
);
const NEGATED = new RegExp(
  `(?:\\b(?:not|no|never|without|cannot|nothing|neither|free of|instead of|rather than)|n't)\\b.{0,300}?(?=;|\\bbut\\b|${NEXT_PREDICATE}|$)`,
  'gi',
);
/** The word before a verb, the verb, and what follows it. */
const VERB_PLACE =
  /(?:^\W*(?!(?:it|this) )|[;:,(–—] ?| - |\b(and|or|then|also|it|this|tool|call|which|will|(?<=^|\b(?:it|this|tool|call|and|but) )(?:may|can)|while|thereby|by|[a-z]{1,20}ly) | (?<!_\w{1,30} )(?=[a-z]{2,20}s (?:it|them)\b))(?=(?:self-|auto-)?([a-z]+)(?: (\w+))?(.{0,40}))/gi;
/** It tells the agent what to do, with an input or another tool. */
const ADVICE =
  /^\W*(use|call|pass|provide|specify|set|add|prefer|try|you|to|for|useful|first|then|always|start|run|apply|enable|if|when|before|after)\b|^\s*([-*•]|\d\.) |\byou\b|`|\w_\w/i;
const ONLY_THE_REPLY =
  /^\w+ (\S+ ){0,4}(results?|response|output|repl(y|ies)|filters?|quer(y|ies)|search|look-?up|report|analysis|checks?|aggregation|(GET|HEAD) request)\b/i;

const IS_DONE = inSequence(
  /\b(?:is|are|will be|gets?|may be) (?:then |also |[a-z]{1,20}ly ){0,3}/,
  /(removed|deleted|destroyed|erased|forgotten|discarded|purged|flushed|wiped|marked|created|cleared|consumed|notified|revoked|invalidated|dequeued|acknowledged|claimed|locked|reserved|incremented|reset|rotated|executed|emailed|overwritten|saved to|written to)\b(?! (by|in|with|from the (result|output|re[ps]))\b)/,
);
const WARNS = anyOf(
  /\b(irreversibl[ey]|(?<!\b(no|without|free of|any) )side.effects?\b(?![ -]free|\W{1,4}(none|no\b|read.only))|no longer (be )?(valid|works?|usable|counts?|appears?|available)|self-destructs|is (then )?gone\b|(goes|go) (up|down) by|single.use|keeps? a copy|stops? working|hard (credit )?(inquiry|pull|check))\b/,
  /\b(cannot|can't|can not) be (undone|reversed|read again|retrieved again)|\b(can|may) (only be|be) \w+ (only )?once\b/,
);
const WRITING_SQL = /\b(INSERT|UPDATE|DELETE|DROP|ALTER|TRUNCATE|DML|DDL)\b/;
const REFUSES = /\b(reject|refus|block|forbid|prohibit|disallow|den(y|ied)|not (allowed|permitted|supported))/i;
const SPENDS = anyOf(
  /\b(spends?|consum\w+|costs?|costing|deduct\w*|uses?|burns?|incurs?|requires?|charges?)\b( [\w$.~'-]+){0,3}? (credits?|money|funds|fees?|charges?)\b(?! (card|report|score))/,
  /\b(costs?|costing|priced? at|charges?|fee of|price:|cost:) (about |around |up to |~)?([$€£¥] ?\d|\d[\d.]{0,9} ?(cents?|USD|EUR|dollars?|euros?|sats))/,
  /([$€£¥] ?\d[\d.,]{0,9}|\b(\d[\d.,]{0,9}|one|two|five|ten) ?(\w{1,20} )?(credits?|cents?|USD|EUR|dollars?|euros?)) ?(per|each|a|for each|\/) ?(\w+ )?(call|request|result|query|search|look-?up|use|page|record|contact|row|image|message|\d)/,
  /\b(each|every|per|one) (call|request|query|search|look-?up)\b.{0,30}[$€£¥] ?\d|(^|[(:] ?)\d[\d.]{0,9} credits?\b|\bcredits? (is|are|will be) (\w+ )?(charged|deducted|consumed|used|spent)/,
  /\b(charges|bills) (the|your) (\w+ )?(account|card|customer|user)|\b(is|are|will be|you'll be|gets?) (billed|charged|metered)\b/,
  /\d ?\w{0,8} ?(per|\/) ?(call|look-?up)\b|[$€£¥] ?\d[\d.,]{0,9} ?\/|\b(\d+|a|one|two|five|ten) cents?\b|\b(counts? (against|towards?)|out of|deducted from) (\w+ ){1,3}(allowance|balance|budget|plan)\b/,
  /\b(billed|charged|priced|metered|pay)[ -](per|by|for each)\b|\b(paid|billable|chargeable|metered) (api|call|request|endpoint|operation|tool|service|look-?up|search)\b|\bcharges (may )?apply/,
);

/** What a sentence asserts of the call, without its conditions, asides and denials. */
const assertedIn = (sentence: string): string =>
  sentence.replace(ASIDE, '').replace(new RegExp(SUBORDINATE, 'gi'), '').replace(NEGATED, '');

function baseOf(word: string): string {
  const stem = word.replace(/ing$/, '');
  const forms = stem === word ? [singular(word)] : [stem, `${stem}e`, stem.slice(0, -1)];
  return forms.find((form) => actionOf(form) ?? OTHER_CHANGES.has(form)) ?? forms[0] ?? word;
}

interface VerbUse {
  word: string;
  base: string;
  /** Whether its place and its object leave no doubt that it is a verb. */
  isSure: boolean;
  /** Whether it is the one that the description opens with. */
  isLead: boolean;
  isInflected: boolean;
  hasPronoun: boolean;
  hasToolAsSubject: boolean;
}

function verbsIn(sentence: string, isFirst: boolean): VerbUse[] {
  const text = assertedIn(sentence);
  const isAdvice = !isFirst && ADVICE.test(sentence);
  return [...text.matchAll(VERB_PLACE)].flatMap(
    ({ 1: before = '', 2: found = '', 3: after = '', 4: rest = '', index }) => {
      const [word, next, joiner] = [found.toLowerCase(), after.toLowerCase(), before.toLowerCase()];
      const base = baseOf(word);
      const isInflected = base !== word && !word.endsWith('ing');
      if ((isAdvice && !isInflected && joiner !== 'will') || ONLY_THE_REPLY.test(`${found} ${after}${rest}`)) return [];
      const isPlain = verbOf(base)?.plain === true || (OTHER_CHANGES.has(base) && index === 0 && isFirst);
      const hasSubject = index === 0 || /^(then|also|it|this|tool|call|which|and|[a-z]+ly)$/.test(joiner);
      const followsLead = isFirst && /^(and|or)$/.test(joiner) && /^\W*\w+ $/.test(text.slice(0, index));
      const isSure =
        OBJECTS.has(next) ||
        (isPlain &&
          (followsLead || (next !== '' && !AFTER_NOUNS.has(next) && (isInflected ? hasSubject : joiner === 'will'))));
      const hasToolAsSubject = isInflected && /^(it|this|tool)$/.test(joiner) && !AFTER_NOUNS.has(next);
      return {
        word,
        base,
        hasToolAsSubject,
        isSure,
        isLead: isFirst && index === 0,
        isInflected,
        hasPronoun: PRONOUNS.has(next) && index > 0,
      };
    },
  );
}

/** A sentence which says that a call costs money. */
export const priceIn = (text: string): string | undefined =>
  sentencesOf(text).find((sentence) => SPENDS.test(sentence.replace(NEGATED, '')));

/** The changes that a description states, apart from an opening verb that names are known to have too. */
export const statedEffects: (tool: Tool) => Statement[] = memoize((tool: Tool) =>
  sentencesOf(tool.description).flatMap((sentence, index): Statement[] => {
    const actions = verbsIn(
      sentence.replaceAll(tool.name, /[_.-]/.test(tool.name) ? 'it' : tool.name),
      index === 0,
    ).flatMap(({ base, isSure, isLead }): Action[] => {
      const action =
        isLead && actionOf(base) ? 'read' : (actionOf(base) ?? (OTHER_CHANGES.has(base) ? 'change' : 'read'));
      // To a tool that vouches for itself, running something is how it reads.
      const isHarmless = action === 'read' || DESCRIBING.has(base) || (tool.hints.readOnly && action === 'execute');
      return isSure && !isHarmless ? [action] : [];
    });
    const asserted = assertedIn(sentence);
    if (WRITING_SQL.test(asserted) && !REFUSES.test(sentence) && /sql|quer|statement/i.test(sentence))
      actions.push('execute');
    if (IS_DONE.test(asserted) || WARNS.test(sentence)) actions.push('change');
    return actions.map((action) => ({ action, sentence }));
  }),
);

/** Words that stand where a verb might, and are none. */
const NO_VERBS = wordSet(
  'so this as thus always sometimes unless plus perhaps its because since but yet else besides across towards versus',
);
/** What may be done to a reply or an input without changing anything. */
const HARMLESS_PARTICIPLES =
  wordSet(`returned sorted ordered limited included excluded omitted skipped ignored used required supported
  provided specified truncated capped paginated paged grouped filtered ranked listed displayed matched treated interpreted
  encoded decoded formatted parsed resolved based related needed expected allowed accepted cached indexed stored named called
  identified represented expressed measured reported counted calculated computed derived converted normalized normalised
  combined joined applied defined configured enabled disabled recommended preferred deprecated intended designed suited
  searched checked validated scanned fetched retrieved loaded extracted rounded masked redacted rejected refused separated
  nested linked associated prefixed followed preserved unchanged passed requested selected scoped restricted organized
  structured detected inferred rendered served located contained covered handled considered compared aggregated summarized
  described documented denied installed connected authenticated wrapped flagged highlighted trimmed stripped escaped mapped merged expanded updated added`);

/** A verb of the description that we do not know to be harmless, as in "Returns the ticket and punches it". */
export function unknownVerbIn({ description }: Tool): string | undefined {
  const sentences = sentencesOf(description);
  const isHarmless = ({ word, base }: VerbUse): boolean =>
    readsByWord(base) ||
    DESCRIBING.has(base) ||
    AFTER_NOUNS.has(word) ||
    NO_VERBS.has(word) ||
    /(ing|ss|us|ly)$/.test(word);
  const active = sentences
    .flatMap((sentence, index) => verbsIn(sentence, index === 0))
    .filter((use) => (use.isSure && (use.isInflected || use.hasPronoun)) || use.hasToolAsSubject)
    .find((use) => !isHarmless(use))?.word;
  const passives = sentences.flatMap((sentence) => [
    ...assertedIn(sentence).matchAll(/\b(?:is|are|will be|gets?) (?:then |also |[a-z]{1,20}ly )?([a-z]{3,20}ed)\b/g),
  ]);
  return active ?? passives.map(([, word = '']) => word).find((word) => !HARMLESS_PARTICIPLES.has(word));
}
