// Words for tools that write, and for what they answer.
import { wordSet } from '../base/words.js';

/** Things of which there is usually one, so that saving one overwrites the user's. */
export const SINGLETONS = wordSet('profile config configuration setting preference account state option');
/** A creator with such a verb may replace what is there. */
export const OVERWRITES = /^(save|write|put|store|import)$/;
export const UPSERTS = /^(set|upsert)$/;
export const UPDATES = /^(update|edit|modify|patch|change|set)$/;
export const MOVES = /^(move|rename)$/;
/** These rightly do nothing to a record that is new. */
export const UNDOES = /^(un|re|de|dis|enable|activate)/;
/** Inputs that say where a record goes. A value of the user's for any other key names a record of theirs. */
export const PLACES = /^(project|parent|owner|workspace|team|org|repo|folder)/;
/** The input that takes what is to be moved or replaced, and the one that takes what it becomes. */
export const OLD_VALUE = /^(old|source|src|from|find|search)\b/;
export const NEW_VALUE = /^(new|destination|dest|dst|target|to|replace|replacement)\b/;
export const STATE_FIELD = /status|state|done|complet|closed|archiv|progress|percent|active|enabled|publish|type|kind/i;
export const DRY_RUN = /^(dry run|preview)$/;
export const NAMES_A_TIME = /\b(date|time|timestamp|due|deadline|at|start|end)\b/;
export const PROSE_INPUT = /^(value|notes?|bio|details|data)$/i;

export const SAYS_TAKEN =
  /already|exist|unchanged|skip|duplicate|ignored|no change|not (saved|created|changed|stored)|"(created|saved|stored|changed)": ?false/i;
export const SAYS_OVERWRITTEN = /^(updated|overwr|replaced)/;
export const SPEAKS_OF_DUPLICATES = /\b(already|existing|duplicate)/i;
export const SAYS_KEPT = /ignor|skip|exclud|omit|unchanged|kept|keeps/i;
export const SAYS_CUT = /truncat|shorten|\bcut\b|preview|excerpt|snippet/i;
export const SAYS_REPLACES = /\b(replaces?|overwrites?)\b/i;
export const SAYS_DELETED = /deleted|removed|success|\bok\b/i;
export const ADMITS_NOTHING = /nothing|already|\bno \w+|\bfalse\b|\b0\b|\[\s*\]|if it existed/i;
export const KEEPS_RECORDS = /\b(soft|trash|archiv|recycle|restor|recover|undo|marks?\b.{0,30}\bas\b)/i;
export const OPENS_WITH_NONE = /^\W*(no |nothing|not found)/i;
export const GOES_BY_POSITION = /number|position|index/i;
export const MAY_REPLACE = /\b(replac|overwrit|upsert)/i;
export const NAMES_THE_FUTURE = /\b(due|deadline|expir\w+|remind\w*|schedul\w+)\b/;
