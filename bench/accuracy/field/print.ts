export type Cell = string | number | undefined;

const LINE_CHARS = 240;

/** What was not measured is a dash. */
export function printTable(rows: Cell[][]): void {
  const texts = rows.map((row) => row.map((cell) => String(cell ?? '-')));
  const width = (column: number): number => Math.max(...texts.map((row) => row[column]?.length ?? 0));
  const lines = texts.map((row) =>
    row.map((text, at) => (at === 0 ? text.padEnd(width(0)) : text.padStart(width(at)))),
  );
  console.log(`\n${lines.map((cells) => cells.join('  ')).join('\n')}`);
}

export function printList(heading: string, lines: string[]): void {
  if (lines.length === 0) return;
  console.log(`\n${heading}\n${lines.map((line) => `  ${line.replace(/\s+/g, ' ').slice(0, LINE_CHARS)}`).join('\n')}`);
}
