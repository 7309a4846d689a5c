import type { WriteStream } from 'node:tty';
import type { Problem } from '../../base/errors.js';
import type { FormatOptions } from '../../base/output/page.js';
import { printableJson } from '../../base/text.js';
import { formatProblem } from '../../grade/formats/terminal.js';

export function formatFor(stream: WriteStream, verbose = false): FormatOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const color = FORCE_COLOR ? FORCE_COLOR !== '0' : !NO_COLOR && TERM !== 'dumb' && stream.isTTY === true;
  return { color, verbose, width: stream.columns || undefined };
}

export function printJson(document: unknown): void {
  process.stdout.write(`${printableJson(document, 2)}\n`);
}

export function printProblem(problem: Problem): void {
  process.stderr.write(formatProblem(problem, formatFor(process.stderr)));
}
