import { stemsOf } from '../../../../base/words.js';
import { FRAME_LINE, ID_AFTER_HASH, ID_AFTER_WORD, IDENTIFYING_FIELD } from '../../../../lexicon/records.js';

/** A value in a line of plain text. */
export interface TextValue {
  value: string;
  field: string[];
  /** Whether the line gives the field's name, so that it was not guessed. */
  labelled: boolean;
}

const PAIR =
  /(?:^|[,;|([]\s*|\s)([A-Za-z][\w-]{0,30}(?: (?:ID|id))?)\s*[:=]\s*"?([^,;|()[\]"=]+?)"?(?=\s*(?:$|[,;|()[\]]|\s[\w-]+[:=]|\s[-–—]\s))/g;
/** An ID is written with a mark, opens its line, or has a shape that prose does not. */
const ID_SHAPES = [
  ID_AFTER_HASH,
  /[[(](?<id>[\w-]*\d[\w-]*)[\])]/g,
  /^(?<id>[\w-]*\d[\w-]*)(?=$|\s*[:|\t]|\s[-–—]\s|\s\s)/g,
  /\b(?<id>(?:[a-z]+[-_][\w-]*\d\w*|[a-z]{1,3}\d+)(?:\.\d+)*|[\da-f]{8}-[\da-f-]{27})\b/gi,
  ID_AFTER_WORD,
];
/** A line such as `order:432:status` is one key. */
export const WHOLE_KEY = /^[\p{L}\d@][\p{L}\d_:./@-]*$/u;
const NAME = /^[\p{L}\d@][\p{L}\p{M}\d _:./@'&+-]*$/u;

export function valuesInLine(line: string): TextValue[] {
  if (WHOLE_KEY.test(line) && /[:./]/.test(line)) return [{ value: line, field: [], labelled: false }];
  const pairs = [...line.matchAll(PAIR)].map(([, key = '', value = '']) => ({
    value: value.replace(/^'(.*)'$/, '$1'),
    field: stemsOf(key),
    labelled: !/\s/.test(value),
  }));
  const ids = ID_SHAPES.flatMap((shape) => [...line.matchAll(shape)]).map(({ groups = {} }) => ({
    value: groups.id ?? '',
    field: [...stemsOf(groups.owner ?? ''), 'id'],
    labelled: false,
  }));
  const [start = ''] = line.split(/\s*(?::(?!\w)|[|\t(])|\s[-–—]\s|\s\s/);
  const opening = start.replace(/^(["'])(.+)\1$/, '$2');
  const isName =
    opening.split(' ').length <= 5 &&
    NAME.test(opening) &&
    !opening.endsWith('.') &&
    !FRAME_LINE.test(opening) &&
    !IDENTIFYING_FIELD.test(opening);
  return [...pairs, ...ids, ...(isName ? [{ value: opening, field: [], labelled: false }] : [])];
}

/** A long line is mostly prose, so only an ID among its first three words is taken from it. */
export const openingIds = (line: string): TextValue[] =>
  valuesInLine(/^(\S{1,40} ){1,3}/.exec(line)?.[0] ?? '').filter(({ field }) => field.at(-1) === 'id');
