import type { Parsed } from './form.js';

const RULE = /^[\s|+:=-]*-{2}[\s|+:=-]*$|^[\s|:-]*-[\s:-]*\|[\s|:-]*$/;
const BORDER = /^[\s+─━┌┐└┘├┤┬┴┼=-]+$/;

function tableOf(
  lines: string[],
  head: number,
  isRow: (line: string) => boolean,
  cellsOf: (line: string) => string[],
): Parsed {
  const titles = cellsOf(lines[head] ?? '');
  const [rows, frame]: [string[], string[]] = [[], lines.slice(0, head)];
  for (const line of lines.slice(head + 1))
    if (!RULE.test(line) && !BORDER.test(line)) (isRow(line) ? rows : frame).push(line);
  const value = rows
    .map(cellsOf)
    // A second table of the same kind repeats the titles.
    .filter((cells) => cells.join() !== titles.join())
    .map((cells) => Object.fromEntries(cells.map((cell, column) => [titles[column] ?? '', cell])));
  return { value, frame: frame.join('\n') };
}

/** Markdown, and the tables that database shells draw. */
function withBars(lines: string[]): Parsed | null {
  const isRule = (line = ''): boolean => RULE.test(line) || BORDER.test(line);
  const hasBar = (line: string): boolean => /[|│]/.test(line);
  const head = lines.findIndex((line, at) => hasBar(line) && !isRule(line) && isRule(lines[at + 1]));
  const cellsOf = (line: string): string[] =>
    line
      .trim()
      .replace(/^[|│]|[|│]$/g, '')
      .split(/[|│]/)
      .map((cell) => cell.replace(/[*`]/g, '').trim());
  return head === -1 ? null : tableOf(lines, head, hasBar, cellsOf);
}

/** Columns that are set apart by spaces, under titles in capitals or over a rule. A cell may be empty. */
function aligned(lines: string[]): Parsed | null {
  const isHead = (line: string, at: number): boolean =>
    /\S {2,}\S/.test(line) && (/^[A-Z][A-Z\d ()%_/.-]+$/.test(line) || /^[ -]*--[ -]*$/.test(lines[at + 1] ?? ''));
  const head = lines.slice(0, 4).findIndex(isHead);
  const starts = [...(lines[head] ?? '').matchAll(/\S+(?: \S+)*/g)].map(({ index }) => index);
  const isAligned = (line: string): boolean => starts.slice(1).every((start) => (line[start - 1] ?? ' ') === ' ');
  const cellsOf = (line: string): string[] =>
    isAligned(line)
      ? starts.map((start, column) => line.slice(start, starts[column + 1]).trim())
      : line.trim().split(/ {2,}/);
  return head === -1 ? null : tableOf(lines, head, (line) => /\S {2,}\S/.test(line), cellsOf);
}

/** CSV and TSV, where every line has as many cells as the titles. */
function separated(lines: string[]): Parsed | null {
  const [titles = ''] = lines;
  const mark = ['\t', ','].find((one) => new RegExp(`^"?[a-z_][\\w ]*"?(${one}"?[a-z_][\\w ]*"?)+$`, 'i').test(titles));
  if (!mark || lines.length < 2) return null;
  const cell = new RegExp(`(?:^|${mark})(?:"((?:[^"]|"")*)"|([^${mark}]*))`, 'g');
  const cellsOf = (line: string): string[] =>
    [...line.matchAll(cell)].map(([, quoted, plain = '']) => quoted?.replaceAll('""', '"') ?? plain);
  const width = cellsOf(titles).length;
  return lines.every((line) => cellsOf(line).length === width) ? tableOf(lines, 0, () => true, cellsOf) : null;
}

export function tableIn(text: string): Parsed | null {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('```'));
  const table = withBars(lines) ?? aligned(lines) ?? separated(lines);
  // One table in a long page of prose is not the reply's data.
  return table && table.frame.split('\n').length <= Math.max(12, lines.length / 2) ? table : null;
}
