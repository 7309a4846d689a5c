import type { WriteStream } from 'node:tty';
import type { Problem } from '../../base/errors.js';
import type { FormatOptions } from '../../base/output/page.js';
import { printableJson, visible } from '../../base/text.js';
import { formatProblem } from '../../grade/formats/terminal.js';

export function formatFor(stream: WriteStream, verbose = false): FormatOptions {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const color = FORCE_COLOR ? FORCE_COLOR !== '0' : !NO_COLOR && TERM !== 'dumb' && stream.isTTY === true;
  return { color, verbose, width: stream.columns || undefined };
}

export function printJson(document: unknown): void {
  process.stdout.write(`${printableJson(document, 2)}\n`);
}

/** Prints a command's result: as JSON with `--json`, and otherwise as `format` lays it out. */
export function printResult<T>(
  result: T,
  format: (result: T, options: FormatOptions) => string,
  { json, verbose }: { json?: boolean; verbose?: boolean },
): void {
  if (json) printJson(result);
  else process.stdout.write(format(result, formatFor(process.stdout, verbose)));
}

/** One line on stderr, which may hold a server's text. */
export const say = (line: string): void => void process.stderr.write(`${visible(line)}\n`);

export function printProblem(problem: Problem): void {
  process.stderr.write(formatProblem(problem, formatFor(process.stderr)));
}
