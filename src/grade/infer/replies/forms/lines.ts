import { groupBy } from '../../../../base/lists.js';
import { FOUND_NOTHING, FRAME_LINE } from '../../../../lexicon/records.js';
import type { Row } from './form.js';
import { valuesInLine } from './line-values.js';

export interface Lines {
  rows: Row[];
  /** Whether their form sets the records apart, so that no heading can have been counted as one. */
  sure: boolean;
}

export const BULLET = /^([-*•]|\d+[.)])\s+/;
const LABELLED = /^([A-Za-z][A-Za-z_ ]{0,30}): +(\S.*)$/;
const MAX_LINE = 1000;

export const withoutMarkup = (line: string): string => line.trim().replace(BULLET, '').replace(/[*`]/g, '').trim();
const labelOf = (line: string): string | undefined => LABELLED.exec(withoutMarkup(line))?.[1];

function rowOf(lines: string[], group?: string): Row {
  const pairs = lines.flatMap((raw): [string, string][] => {
    const line = withoutMarkup(raw).slice(0, MAX_LINE);
    const inLine = valuesInLine(line).filter(({ labelled }) => labelled);
    const [, label, value] = (lines.length > 1 && inLine.length < 2 && LABELLED.exec(line)) || [];
    return label && value
      ? [[label, value.replace(/^(['"])(.*)\1$/, '$2')]]
      : inLine.map(({ field, value }) => [field.join('_'), value]);
  });
  const [first = '', ...rest] = lines.map((line) => line.trim());
  return {
    text: [first.replace(BULLET, ''), ...rest].join('\n'),
    fields: Object.fromEntries(pairs),
    ...(group && { group }),
  };
}

/** Each record runs from a line that opens one to the next. `continues` tells its other lines from those around it. */
function split(lines: string[], opens: (line: string) => boolean, continues: (line: string) => boolean): Row[] {
  const records: { lines: string[]; group?: string }[] = [];
  let [group, isOpen]: [string | undefined, boolean] = [undefined, false];
  for (const line of lines) {
    if (opens(line)) records.push({ lines: [line], group });
    else if (isOpen && continues(line)) records.at(-1)?.lines.push(line);
    else group = /^(?:#+ (.+?):?|(.+):)$/.exec(line.replace(/\*/g, '').trim())?.slice(1).find(Boolean) ?? group;
    isOpen = opens(line) || (isOpen && continues(line));
  }
  return records.map((one) => rowOf(one.lines, one.group));
}

/** A heading for each record, with labelled lines under it. */
function sections(lines: string[]): Row[] | null {
  const level = lines
    .filter((line, at) => /^#+ /.test(line) && labelOf(lines[at + 1] ?? ''))
    .at(-1)
    ?.split(' ')[0];
  if (!level) return null;
  const rows = split(
    lines,
    (line) => line.startsWith(`${level} `),
    (line) => !/^#+ /.test(line) && !FRAME_LINE.test(line),
  );
  const [first = [], second = []] = rows.map(({ fields }) => Object.keys(fields));
  return first.some((label) => second.includes(label)) ? rows : null;
}

/** Records of several lines that each start with the same label, such as "ID:". */
function blocks(lines: string[]): Row[] | null {
  const body = lines.filter((line) => !FRAME_LINE.test(line.trim()));
  const labels = body.flatMap((line) => (BULLET.test(line) ? [] : (labelOf(line) ?? [])));
  const [label] = labels;
  const count = labels.filter((one) => one === label).length;
  const isBlocks = label === labelOf(body[0] ?? '') && new Set(labels).size > 1 && labels.length * 2 > body.length;
  if (!isBlocks || (count < 2 && labels.length < body.length)) return null;
  return split(
    body,
    (line) => labelOf(line) === label,
    () => true,
  );
}

/** The records of a text that has no structure but its lines. */
export function rowsInLines(text: string): Lines {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
  const ofSeveralLines = sections(lines) ?? blocks(lines);
  if (ofSeveralLines) return { rows: ofSeveralLines, sure: true };

  const firstBullet = lines.findIndex((line) => BULLET.test(line.trimStart()));
  // What follows "No tasks were found" is advice.
  if (FOUND_NOTHING.test(lines.slice(0, Math.max(0, firstBullet)).join('\n'))) return { rows: [], sure: false };
  const indentOf = (line: string): number => line.search(/\S/);
  const indent = indentOf(lines[firstBullet] ?? '');
  const opens = (line: string): boolean => indentOf(line) === indent && BULLET.test(line.trimStart());
  if (lines.some(opens) && (indent === 0 || lines.slice(0, firstBullet).every((line) => FRAME_LINE.test(line.trim()))))
    return { rows: split(lines, opens, (line) => indentOf(line) > indent), sure: true };

  const rows = split(
    lines,
    (line) => !FRAME_LINE.test(line.trim()),
    () => false,
  );
  const shapes = groupBy(rows, (row) => row.text.replace(/[\p{L}\d ]+/gu, 'a').slice(0, 3));
  return { rows, sure: rows.length === 0 || (shapes.size === 1 && !shapes.has('a')) };
}
