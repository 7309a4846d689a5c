import { fstatSync, writeFileSync } from 'node:fs';
import { codeOf } from '../../base/errors.js';
import { reasonOf } from '../../base/files.js';
import { withoutCiCommands } from '../../base/text.js';
import { EXIT } from './exit-codes.js';

/** The reader, such as `head`, has had enough. */
const READER_LEFT = ['EPIPE', 'ECONNRESET'];

let hasFailed = false;

export const hasFailedWrite = (): boolean => hasFailed;

function reportFailure(error: Error | null | undefined): void {
  if (!error || hasFailed || READER_LEFT.includes(codeOf(error) ?? '')) return;
  hasFailed = true;
  process.stderr.write(
    `error: Cannot write to stdout: ${reasonOf(error)}.\nThe output is incomplete. Make room for it, or send it elsewhere.\n`,
  );
  // The command goes on to write its files, and would then set a code of its own.
  process.on('exit', () => {
    process.exitCode = EXIT.usage;
  });
}

/** Node takes a write that a filling disk cut short for a success. `writeFileSync` goes on, and meets the error. */
function writeWhole(chunk: Buffer, _encoding: BufferEncoding, done: (error?: Error) => void): void {
  try {
    writeFileSync(process.stdout.fd, chunk);
  } catch (error) {
    done(error as Error);
    return;
  }
  done();
}

/** Done on the stream itself, so that no command can forget it. */
function defuse(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (chunk: unknown, ...rest: unknown[]) => boolean;
  stream.write = (chunk: unknown, ...rest: unknown[]): boolean =>
    write(typeof chunk === 'string' ? withoutCiCommands(chunk) : chunk, ...rest);
}

/** Makes a failed write to stdout an error, and keeps a server's text from commanding a CI runner. */
export function guardStreams(): void {
  if (fstatSync(process.stdout.fd).isFile()) process.stdout._write = writeWhole;
  process.stdout.on('error', reportFailure);
  // There is nowhere left to tell of it, and the exit code should still be the command's.
  process.stderr.on('error', () => {});
  for (const stream of [process.stdout, process.stderr]) defuse(stream);
}

export function exitOnceWritten(): void {
  process.stdout.write('', (error) => {
    reportFailure(error);
    process.stderr.write('', () => process.exit());
  });
}
