// Verbs and nouns in the names of tools, and at the opening of their descriptions.
import { wordSet } from '../base/words.js';

export type Action = 'read' | 'create' | 'change' | 'delete' | 'wipe' | 'execute' | 'launch' | 'send' | 'spend';

export const VERBS: [Action, ReadonlySet<string>][] = [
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
      unassign archive unarchive bury unbury snooze unsnooze
      restore revert merge commit push apply approve reject close reopen cancel lock unlock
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
export const NOUN_LIKE =
  wordSet(`list search query count view record post new store import upload patch change archive merge
  commit push lock grant sync fork clone run trigger start stop deploy share reply email invite charge transfer refund
  order book purchase checkout trash forward`);
export const JOINERS = wordSet('and or then');
export const OPENING_WORDS =
  wordSet(`this tool function endpoint use it to will can is used be allow let you the a an permanently
  irreversibly immediately recursively automatically also purpose`);
export const READING_WORDS =
  wordSet(`return give report display provide tell look check calculate compute preview obtain load
  enumerate discover locate filter match scan analyse analyze summarise summarize compare identify determine extract
  print output yield offer help answer detect estimate verify validate convert echo explore access lint`);
export const OBJECT_STARTS = wordSet('a an the one all every each any your thi up off two new');
/** A description that opens with one of these has said that it reads, whatever the tool is called. */
export const PLAIN_READS =
  wordSet(`return display report check calculate compute enumerate locate compare look lint validate verify
  analyse analyze summarise summarize estimate determine identify give tell
  convert discover filter`);
/** These read a value, but give a record a status. */
export const CONFIRMS = wordSet('verify');
/** Nouns for what is read. After one, a word such as "order" is no verb. */
export const READ_NOUNS =
  wordSet(`status info information detail history log list count summary stat statistic diff tree doc documentation
  schema metadata version state health check overview help index report template type`);
export const CLAIMS_TO_READ =
  /side.effects?\W{1,4}(none|read.only)|\b(has|with) no side.effects|(^|[.\n] ?|\b(tool|operation|call) is )read.only[.,;:]/i;
export const OTHER_VERBS =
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
  cleanup lookup setup
  adjust amend backup bind bisect blame block branch cache cast claim clean combine compact continue crop cut dedupe derive design
  eject expire focus freeze gather guess inject invert keep mask mount mute observe pack paste pop probe profile
  queue reason rebase redact reduce refactor refine reflect relay repair replay respond scaffold seed shorten shuffle
  redeem renew signup skip solve speak squash stage stash stream suspend swap throw tidy trim tune turn unzip warm wrap zip zoom`);
export const PARTICLE = /^(out|in|back)$/;
export const WATCHES = /^(monitor|diagnose)$/;
export const LISTS = /^(list|search|find|browse)$/;
export const LISTS_FILES = /^(dir|directory|folder|tree|ls|glob)$/;
export const PREPOSITION = /^(by|for|in|with|of|to|from)$/;
export const EMPTY_NOUN = /^(detail|info|all)$/;
export const VERB_ENDING = /..(ize|ise|ify|ate)$/;
export const EVERYTHING = wordSet('all everything database');
export const OUTGOING = wordSet(
  'message email mail sms tweet notification payment order charge purchase transfer invite refund',
);
export const FEED_NOUNS = wordSet('activity event log audit history feed timeline journal');
export const ACTS_ON_ALL = /^\W*\w+ (all|every|everything|the (entire|whole))\b/i;
/** As a choice, these take what they return out of its store. */
export const CONSUMES = wordSet('pop consume dequeue ack acknowledge claim drain evict take burn redeem');
