import { stemsOf } from '../../../base/words.js';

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
  /(?:\b(?:in|to|of|on|under|for) (?<owner>[a-z]+) )?#(?<id>\w[\w-]*)/gi,
  /[[(](?<id>[\w-]*\d[\w-]*)[\])]/g,
  /^(?<id>[\w-]*\d[\w-]*)(?=$|\s*[:|\t]|\s[-–—]\s|\s\s)/g,
  /\b(?<id>[a-z]+[-_][\w-]*\d\w*|[a-z]{1,3}\d+|[\da-f]{8}-[\da-f-]{27})\b/gi,
  /\b(?:id|number|as|(?:created|added|saved)(?: [a-z]+)?) (?<id>\d+)\b/gi,
];

export function valuesInLine(line: string): TextValue[] {
  const pairs = [...line.matchAll(PAIR)].map(([, key = '', value = '']) => ({
    value,
    field: stemsOf(key),
    labelled: !/\s/.test(value),
  }));
  const ids = ID_SHAPES.flatMap((shape) => [...line.matchAll(shape)]).map(({ groups = {} }) => ({
    value: groups.id ?? '',
    field: [...stemsOf(groups.owner ?? ''), 'id'],
    labelled: false,
  }));
  const [opening = ''] = line.split(/\s*[:|\t(]|\s[-–—]\s|\s\s/);
  const isName =
    opening.split(' ').length <= 5 &&
    !/^(no|found|total|showing)\b|^#|[.!]$|[。！，]/i.test(opening) &&
    !/^(id|name|title)$/i.test(opening);
  return [...pairs, ...ids, ...(isName ? [{ value: opening, field: [], labelled: false }] : [])];
}

/** The rows of a Markdown table, as records. */
export function tableRecords(lines: string[]): Record<string, string>[] {
  const cells = (line = ''): string[] =>
    line
      .trim()
      .replace(/^\||\|$/g, '')
      .split('|')
      .map((cell) => cell.replace(/[*`]/g, '').trim());
  const rule = lines.findIndex((line) => /^[\s|:-]+$/.test(line) && line.includes('|') && line.includes('-'));
  if (rule < 1) return [];
  const titles = cells(lines[rule - 1]);
  const rows = lines.slice(rule + 1).filter((line) => line.includes('|'));
  return rows.map((row) => Object.fromEntries(cells(row).map((cell, column) => [titles[column] ?? '', cell])));
}
