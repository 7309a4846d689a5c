import { basename, dirname, resolve } from 'node:path';
import { groupBy, unique } from '../base/lists.js';
import { listOf } from '../base/text.js';
import { readReply } from '../mcp/protocol/reply.js';
import { readRecordedCalls } from '../serve/recorded-calls.js';
import { stepsFor } from './steps.js';
import { testsText } from './tests-text.js';

/** The text of a tests file at `path`, with one test for each connection of a recording. It calls nothing. */
export async function testsFromRecording(recording: string, path: string): Promise<{ text: string; count: number }> {
  const calls = (await readRecordedCalls(recording)).filter(({ reply }) =>
    ['ok', 'refused'].includes(readReply(reply).status),
  );
  const tests = [...groupBy(calls, ({ connection }) => connection).values()].map((group, at) => ({
    name: `${at + 1}. ${listOf(unique(group.map(({ tool }) => tool)))}`,
    steps: stepsFor(group, resolve(dirname(path)), 'values'),
  }));
  const heading = `From ${basename(recording)}. Read it before you run it, since its steps run as written.`;
  return { text: testsText({ tests }, heading), count: tests.length };
}
