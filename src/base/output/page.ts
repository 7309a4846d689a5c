import { styleText } from 'node:util';
import stringWidth from 'fast-string-width';
import { sum } from '../lists.js';
import { visible, withoutCiCommands } from '../text.js';

export interface FormatOptions {
  color?: boolean;
  /** Columns to wrap at. */
  width?: number;
  /** Show every finding and every tool. */
  verbose?: boolean;
}

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan';
export type TableCell = string | { text: string; style?: Style };

const DEFAULT_WIDTH = 100;
const MIN_WIDTH = 40;
const MAX_WIDTH = 120;
const GRID_CELL = 15;
/** A name that is too long for a cell breaks after a hyphen. */
const longName = (width: number): RegExp => new RegExp(`(?=\\S{${width + 1}})\\S{1,${width - 1}}-`, 'g');

/** Foreign text on one line, with nothing in it that a terminal would obey. */
const plain = (text: string): string => visible(text).replace(/[\n\t]/g, ' ');
const cellOf = (cell: TableCell): { text: string; style?: Style } =>
  typeof cell === 'string' ? { text: plain(cell) } : { ...cell, text: plain(cell.text) };

function wrapped(text: string, width: number): string[] {
  const rows = [''];
  for (const word of text.split(' ')) {
    const row = rows.at(-1) ?? '';
    if (row !== '' && stringWidth(`${row} ${word}`) > width) rows.push(word);
    else rows[rows.length - 1] = row === '' ? word : `${row} ${word}`;
  }
  return rows;
}

export const textOfCell = (cell: TableCell): string => (typeof cell === 'string' ? cell : cell.text);

/** Collects the lines of a report. All text passes through here, so none can reach the terminal unescaped. */
export class Page {
  readonly width: number;
  private readonly lines: string[] = [];

  constructor(private readonly options: FormatOptions) {
    this.width = Math.min(Math.max(options.width ?? DEFAULT_WIDTH, MIN_WIDTH), MAX_WIDTH);
  }

  gap(): void {
    if (this.lines.length > 0 && this.lines.at(-1) !== '') this.lines.push('');
  }

  /** One line that is never wrapped, as a command must not be. */
  line(...cells: TableCell[]): void {
    this.lines.push(
      cells
        .map((cell) => this.paint(cellOf(cell)))
        .join('')
        .trimEnd(),
    );
  }

  /** Text wrapped under its own start, after a label. */
  wrap(label: TableCell, text: string, style?: Style): void {
    const indent = stringWidth(cellOf(label).text);
    for (const [index, row] of wrapped(plain(text), this.width - indent).entries())
      this.line(index === 0 ? label : ' '.repeat(indent), { text: row, style });
  }

  /** `align` has an `l` or an `r` for each column. */
  /** With `wrapsLast`, the last column goes on in further lines where it would pass the page's edge. */
  table(rows: TableCell[][], align: string, indent = '', wrapsLast = false): void {
    const cells = rows.map((row) => row.map(cellOf));
    const widths = [...align].map((_, column) =>
      cells.reduce((most, row) => Math.max(most, stringWidth(row[column]?.text ?? '')), 0),
    );
    const room = Math.max(GRID_CELL, this.width - sum(widths.slice(0, -1).map((width) => width + 2)) - indent.length);
    const linesOf = (row: (typeof cells)[number]): typeof cells => {
      const [lead, last] = [row.slice(0, align.length - 1), row[align.length - 1]];
      if (!wrapsLast || !last?.text) return [row];
      return wrapped(last.text, room).map((text, at) => [
        ...(at === 0 ? lead : lead.map(() => cellOf(''))),
        { ...last, text },
      ]);
    };
    for (const row of cells.flatMap(linesOf)) {
      const padded = row.flatMap((cell, column): TableCell[] => {
        const padding = ' '.repeat((widths[column] ?? 0) - stringWidth(cell.text));
        return align[column] === 'r' ? [padding, cell, '  '] : [cell, padding, '  '];
      });
      this.line(indent, ...padded);
    }
  }

  /** A table whose first column holds titles. Cells wrap, and columns that do not fit go into a further table. */
  grid(rows: TableCell[][], cellWidth: number = GRID_CELL): void {
    const lines = rows.flatMap((row) => {
      const cells = row.map(cellOf).map(({ text, style }) =>
        wrapped(text.length > cellWidth ? text.replace(longName(cellWidth), '$& ') : text, cellWidth).map((part) => ({
          text: part.replaceAll('\u00a0', ' '),
          style,
        })),
      );
      const height = Math.max(...cells.map((parts) => parts.length));
      return Array.from({ length: height }, (_, index) => cells.map((parts): TableCell => parts[index] ?? ''));
    });
    const widthOf = (column: number): number =>
      Math.max(...lines.map((line) => stringWidth(textOfCell(line[column] ?? '')))) + 2;
    const groups: number[][] = [[0]];
    for (let column = 1; column < (rows[0]?.length ?? 0); column++) {
      const group = groups.at(-1) ?? [];
      if (group.length > 1 && sum([...group, column].map(widthOf)) - 2 > this.width) groups.push([0, column]);
      else group.push(column);
    }
    for (const group of groups) {
      const part = lines.map((line) => group.map((column) => line[column] ?? ''));
      this.gap();
      this.table(
        part.filter((line) => line.some((cell) => textOfCell(cell) !== '')),
        'l'.repeat(group.length),
      );
    }
  }

  toString(): string {
    return withoutCiCommands(`${this.lines.join('\n').trimEnd()}\n`);
  }

  private paint({ text, style }: { text: string; style?: Style }): string {
    // Newer versions of Node would otherwise decide by stdout, whatever the text is for.
    return this.options.color && style && text ? styleText(style, text, { validateStream: false }) : text;
  }
}

export const bold = (text: string): TableCell => ({ text, style: 'bold' });
export const dim = (text: string): TableCell => ({ text, style: 'dim' });
