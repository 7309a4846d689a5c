// What a person could ask of a reply, with the check that a right answer passes.

import { type Json, leaves, parseJson, stringOr, textOf, valuesAt } from '../../base/json.js';
import { groupBy, unique } from '../../base/lists.js';
import { MASK } from '../../base/secrets/secrets.js';
import { escapeRegExp } from '../../base/text.js';
import { wordsOf } from '../../base/words.js';
import type { Call } from '../../grade/evidence/types.js';
import { contentsOf, recordsIn } from '../../grade/infer/replies/records.js';
import { ONLY_SAYS_OK, REMARKS } from '../../lexicon/answers.js';
import {
  ADVICE_FIELD,
  MOVING_FIELD,
  NAME_FIELD,
  NEXT_CURSOR,
  SECRET_FIELD,
  SIZE_FIELD,
  TIMING_FIELD,
} from '../../lexicon/records.js';
import { readReply, resultText, withoutClocks } from '../../mcp/protocol/reply.js';
import type { Job, Truth } from './jobs-schema.js';

const MOST_VALUES = 10;
const LONGEST_VALUE = 80;
/** A smaller number or a shorter word is in a reply by chance. */
const LEAST = { number: 10, letters: 3 };

export interface Askable {
  /** The name of the field, in words. */
  what: string;
  values: string[];
  isList: boolean;
  answer: NonNullable<Job['answer']>;
}

function isTelling(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) >= LEAST.number && Math.abs(value) < 1e9;
  if (typeof value !== 'string' || value.includes('\n') || value.includes(MASK)) return false;
  const fits = value.length >= LEAST.letters && value.length <= LONGEST_VALUE;
  // An agent would reword a time, may not repeat a flag, and says "done" of anything.
  const isStock = /^(true|false|null|none|yes|done\W*)$/i.test(value) || ONLY_SAYS_OK.test(value);
  return fits && withoutClocks(value).length === value.length && !isStock;
}

/** A count moves too, but the server is asked for it again at each attempt. */
const isAskedFor = (what: string): boolean =>
  what !== '' &&
  (SIZE_FIELD.test(what) || !MOVING_FIELD.test(what)) &&
  ![SECRET_FIELD, TIMING_FIELD, ADVICE_FIELD, NEXT_CURSOR].some((field) => field.test(what));

const again = ({ tool, arguments: args }: Call): Truth => ({
  tool,
  ...(Object.keys(args).length > 0 && { arguments: args }),
});

function inJson(call: Call, data: Json): Askable[] {
  const plain = leaves(data).filter(({ path }) => path.every((step) => !/[.[*]/.test(String(step))));
  const picks = groupBy(plain, ({ path }) => path.map((step) => (typeof step === 'number' ? '*' : step)).join('.'));
  return [...picks].flatMap(([wide, [{ path }]]): Askable[] => {
    const what = wordsOf(String(path.findLast((step) => typeof step === 'string') ?? 'item')).join(' ');
    const isLong = valuesAt(data, wide).length > MOST_VALUES;
    const pick = isLong ? path.join('.') : wide;
    const values = valuesAt(data, pick);
    const isRemark = path.length === 1 && REMARKS.test(what) && what !== 'status';
    if (!isAskedFor(what) || isRemark || values.length === 0 || !values.every(isTelling)) return [];
    const from = { ...again(call), pick };
    return [
      {
        what: isLong ? `first ${what}` : what,
        values: unique(values.map(textOf)),
        isList: pick.includes('*'),
        answer: { from },
      },
    ];
  });
}

/** Of each line, the part that tells it from the others. An agent drops a mark such as [FILE], and sets its own emphasis. */
function repeatedParts(lines: string[]): string[] {
  const split = lines.map((line) =>
    line.split(/\*\*|`/).map((part) => part.replace(/^(\[\w+\]|[^\p{L}\p{N}/.])+/u, '').trim()),
  );
  const uses = groupBy(split.flatMap(unique), (part) => part);
  const rarity = (part: string): number => (part === '' ? 0 : 1 / (uses.get(part)?.length ?? 1));
  return split.map((parts) => parts.toSorted((a, b) => rarity(b) - rarity(a) || b.length - a.length)[0] ?? '');
}

/** No path leads into a text, so a pattern names the values that it had. */
function inText(call: Call): Askable[] {
  const { rows } = recordsIn(call);
  const written = (what: string, all: Json[], isList: boolean): Askable[] => {
    const isLong = all.length > MOST_VALUES;
    const values = unique((isLong ? all.slice(0, 1) : all).map(textOf));
    const pattern = values
      .toSorted((a, b) => b.length - a.length)
      .map(escapeRegExp)
      .join('|');
    const isSound = isAskedFor(what) && values.length > 0 && (isLong ? all.slice(0, 1) : all).every(isTelling);
    if (!isSound || !values.every((value) => resultText(call.reply).includes(value))) return [];
    return [
      {
        what: isLong ? `first ${what}` : what,
        values,
        isList: isList && !isLong,
        answer: { from: { ...again(call), pattern } },
      },
    ];
  };
  const fields = groupBy(
    rows.flatMap((row) => Object.entries(row.fields)),
    ([name]) => name,
  );
  const labelled = [...fields].flatMap(([name, pairs]) =>
    written(
      wordsOf(name).join(' '),
      pairs.map(([, value]) => value ?? null),
      pairs.length > 1,
    ),
  );
  if (fields.size > 0) return labelled;
  const lines = repeatedParts(rows.map(({ text }) => stringOr(parseJson(text), text)));
  const isProse = lines.some((line) => wordsOf(line).length > 6);
  return isProse ? written('first line', lines.slice(0, 1), false) : written('line', lines, true);
}

/** The names of records come first, then other words, then numbers and IDs. */
function rankOf({ what, values }: Askable): number {
  if (NAME_FIELD.test(what.split(' ').at(-1) ?? '')) return 0;
  return /\bid\b/.test(what) ? 3 : values.some((value) => /\d/.test(value)) ? 2 : 1;
}

export function askablesIn(call: Call): Askable[] {
  const [data] = contentsOf(call).data;
  const isJson = data !== undefined && readReply(call.reply).data.includes(data);
  return (isJson ? inJson(call, data) : inText(call)).sort((a, b) => rankOf(a) - rankOf(b));
}
