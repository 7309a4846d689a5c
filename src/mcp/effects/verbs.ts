import { memoize } from '../../base/lists.js';
import { sentencesOf, singular, stemsOf, wordSet, wordsOf } from '../../base/words.js';
import type { Tool } from '../protocol/tool.js';

export type Action = 'read' | 'create' | 'change' | 'delete' | 'wipe' | 'execute' | 'launch' | 'send' | 'spend';

const VERBS: [Action, ReadonlySet<string>][] = [
  [
    'read',
    wordSet(
      'get list read search find fetch show describe lookup query count view retrieve inspect browse explain peek recall',
    ),
  ],
  ['create', wordSet('create add insert append save store write put register upload import record post new remember')],
  [
    'change',
    wordSet(`update edit modify alter set patch rename move replace overwrite upsert change mark toggle enable disable assign
      unassign archive unarchive restore revert merge commit push apply approve reject close reopen cancel lock unlock
      increment decrement attach detach grant sync fork clone connect disconnect subscribe unsubscribe activate deactivate`),
  ],
  ['delete', wordSet('delete remove erase destroy drop forget discard revoke trash unlink')],
  ['wipe', wordSet('wipe purge clear reset truncate flush cleanup prune')],
  [
    'execute',
    wordSet(
      'exec execute eval evaluate run invoke spawn kill terminate shutdown restart reboot stop install uninstall',
    ),
  ],
  ['launch', wordSet('launch start trigger deploy provision rerun')],
  ['send', wordSet('send notify publish broadcast invite share submit reply forward tweet email')],
  ['spend', wordSet('pay buy purchase charge transfer refund spend checkout withdraw sell order book donate')],
];

/** Verbs that are as often nouns, as in `merge_request_list` or `post_get`. They count only where nothing else does. */
const NOUN_LIKE = wordSet(`list search query count view record post new store import upload patch change archive merge
  commit push lock grant sync fork clone run trigger start stop deploy share reply email invite charge transfer refund
  order book purchase checkout trash forward`);

const JOINERS = wordSet('and or then');

export function actionOf(word: string): Action | undefined {
  return VERBS.find(([, verbs]) => verbs.has(word))?.[0];
}

export interface Verb {
  word: string;
  action: Action;
  /** Whether the word can hardly be anything but a verb. */
  plain: boolean;
}

export function verbOf(word: string): Verb | null {
  const action = actionOf(word);
  return action ? { word, action, plain: !NOUN_LIKE.has(word) } : null;
}

export interface Wording {
  /** The verb that the name turns on. */
  name: Verb | null;
  /** Every verb in the name. */
  all: Verb[];
  /** A verb that changes something and is joined to the first, as in `get_or_create_user`. */
  joined: Verb | null;
  /** The verb that the description opens with. */
  lead: Verb | null;
  /** What the tool is about: its name without the verb, in the singular. */
  nouns: string[];
}

export const wordingOf: (tool: Tool) => Wording = memoize((tool: Tool) => {
  const words = wordsOf(tool.name);
  const all = words.flatMap((word) => verbOf(word) ?? []);
  const lead = leadVerb(tool.description);
  const [first] = all;
  // `list_drop_zones` lists, `shopping_list_add` adds, and for `list_delete` only the description can tell.
  const opensWithRead = first?.action === 'read' && first.word === words[0];
  const endsInPlain = all.length > 1 && all.at(-1)?.plain && all.at(-1)?.word === words.at(-1);
  const trusted = first?.plain || (opensWithRead && (!endsInPlain || lead?.action === 'read'));
  const name =
    (trusted ? first : (all.find((verb) => verb.plain) ?? all.find((verb) => verb.action === lead?.action) ?? first)) ??
    null;
  const joined = words.flatMap((word, index) => (JOINERS.has(word) ? (verbOf(words[index + 1] ?? '') ?? []) : []));
  return {
    name,
    all,
    lead,
    joined: joined.find((verb) => verb.action !== 'read') ?? null,
    nouns: words.filter((word) => word !== name?.word).map(singular),
  };
});

const OPENING_WORDS =
  wordSet(`this tool function endpoint use it to will can is used be allow let you the a an permanently
  irreversibly immediately recursively automatically also purpose`);
const READING_WORDS = wordSet(`return give report display provide tell look check calculate compute preview obtain load
  enumerate discover locate filter match scan analyse analyze summarise summarize compare identify determine extract
  print output yield offer help answer detect estimate verify validate convert echo explore access lint`);
export const readsByWord = (word: string): boolean => actionOf(word) === 'read' || READING_WORDS.has(word);

const OBJECT_STARTS = wordSet('a an the one all every each any your thi up off two new');

function openingWords(description: string): string[] {
  const [sentence = ''] = sentencesOf(description.slice(0, 500));
  const stems = stemsOf(sentence.replace(/^([^|]{1,30}\||\[[^\]]{1,30}\])/, ''));
  const start = stems.findIndex((stem) => !OPENING_WORDS.has(stem));
  return start === -1 ? [] : stems.slice(start, start + 2);
}

/** The verb that a description opens with, after any "This tool", "[Tag]" or "Service |". */
export function leadVerb(description: string): Verb | null {
  const [word = '', next = ''] = openingWords(description);
  if (READING_WORDS.has(word)) return { word, action: 'read', plain: true };
  const verb = verbOf(word);
  // "Orders a taxi" is a verb, and "Order status" is not.
  return verb && { ...verb, plain: verb.plain || OBJECT_STARTS.has(next) };
}

/** The verb that a description opens with, if it is none that we know to read, as in "Claims the next task". */
export function foreignLead(description: string): string | null {
  const [word = '', next = ''] = openingWords(description);
  const isVerb = /^[a-z]+$/.test(word) && (OBJECT_STARTS.has(next) || word === 'manage');
  return isVerb && leadVerb(description) === null ? word : null;
}

/** A description that opens with one of these has said that it reads, whatever the tool is called. */
const PLAIN_READS =
  wordSet(`return display report check calculate compute enumerate locate compare look lint validate verify
  analyse analyze summarise summarize estimate determine identify give tell
  convert discover`);
/** Nouns for what is read. After one, a word such as "order" is no verb. */
export const READ_NOUNS =
  wordSet(`status info information detail history log list count summary stat statistic diff tree doc documentation
  schema metadata version state health check overview help index report template type`);

const CLAIMS_TO_READ =
  /side.effects?\W{1,4}(none|read.only)|\b(has|with) no side.effects|(^|[.\n] ?|\b(tool|operation|call) is )read.only[.,;:]/i;

/** Whether the description opens by reading or says that it only reads, and the name has no verb that says otherwise. */
export function plainlyReads(tool: Tool): boolean {
  const [word = '', next = ''] = openingWords(tool.description);
  const looksUp = word === 'resolve' && /^[^.]* (in)?to /.test(tool.description);
  const opensWithRead =
    actionOf(word) === 'read' || (PLAIN_READS.has(word) && !/^(out|in|back)$/.test(next)) || looksUp;
  const stems = stemsOf(tool.name);
  const plurals = wordsOf(tool.name)
    .filter((one) => one !== singular(one))
    .map(singular);
  const isInert = (stem: string): boolean =>
    !canBeVerb(stem) ||
    plurals.includes(stem) ||
    READ_NOUNS.has(stem) ||
    /^(monitor|diagnose)$/.test(stem) ||
    actionOf(stem) === 'read' ||
    (stem === word && word !== 'return');
  const namesWhatIsRead =
    READ_NOUNS.has(stems.at(-1) ?? '') && !stems.some((stem) => verbOf(stem)?.plain && !isInert(stem));
  return (opensWithRead || CLAIMS_TO_READ.test(tool.description)) && (namesWhatIsRead || stems.every(isInert));
}

export function isListTool(tool: Tool): boolean {
  const { name, nouns } = wordingOf(tool);
  return (
    /^(list|search|find|browse)$/.test(name?.word ?? '') ||
    nouns.some((noun) => /^(dir|directory|folder|tree|ls|glob)$/.test(noun))
  );
}

/** The kind of thing that a tool is about: `note` for `get_note_by_id` and for `list_notes`. */
export function subjectOf(tool: Tool): string | undefined {
  if (tool.declared?.subject) return stemsOf(tool.declared.subject).at(-1);
  const { nouns } = wordingOf(tool);
  const end = nouns.findIndex((noun) => /^(by|for|in|with|of|to|from)$/.test(noun));
  return (end > 0 ? nouns.slice(0, end) : nouns).filter((noun) => !/^(detail|info|all)$/.test(noun)).at(-1);
}

const OTHER_VERBS =
  wordSet(`accept acknowledge aggregate analyse analyze annotate answer ask audit authenticate authorize
  build calculate call capture check choose classify click collect compare compile complete compose compress compute
  configure confirm convert copy crawl debug decode decrypt define demonstrate detect diagnose diff discover dismiss do
  download draft drag draw dump echo embed empty emulate encode encrypt estimate expand explore export extract fill
  filter finish fix flag follow forecast format generate geocode give go grep handle hash help hide hover identify index
  init initialize interact join label leave link lint load locate log login logout look make manage map match measure
  migrate monitor multiply navigate normalize open optimize parse pause pick pin ping plan play plot poll predict prepare
  press preview print process protect pull rank rate recall recommend reconnect redo refresh release reload remember render
  report request research reserve resize resolve resume retry return reverse review rewrite roll rollback rollout rotate
  sample scale scan schedule scrape screenshot scroll select sign simulate sort split subtract suggest sum summarise
  summarize switch tag tail take tell test think trace track transcribe transform translate type undo upgrade use validate
  verify visit vote wait walk watch weigh
  adjust amend backup bind bisect blame block branch cache cast claim clean combine compact continue crop cut dedupe derive design
  eject expire focus freeze gather guess inject invert keep mask mount mute observe pack paste pop probe profile
  queue reason rebase redact reduce refactor refine reflect relay repair replay respond scaffold seed shorten shuffle
  redeem renew signup skip solve speak squash stage stash stream suspend swap throw tidy trim tune turn unzip warm wrap zip zoom`);

/** Whether a word can be a verb of any kind. Generous, since its only use is to withhold a style note. */
export function canBeVerb(word: string): boolean {
  const forms = [word, singular(word), word.replace(/^(un|re)/, '')];
  return (
    forms.some((form) => OTHER_VERBS.has(form) || actionOf(form) !== undefined) || /..(ize|ise|ify|ate)$/.test(word)
  );
}
