import { readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { median } from '../src/base/lists.js';
import { FORMAT_NAMES, flagOf } from '../src/grade/formats/index.js';
import { CLI, compare, HOME, node, nodeRun, peakMegabytes, timed, verdict } from './measure.js';

const WAITS_FILE = join(HOME, 'waits');

function testOf(tools: number, wait: number, bytes: number, ...flags: string[]): string[] {
  const server = [process.execPath, resolve('bench/load-server.mjs'), tools, wait, bytes].map(String);
  return [CLI, 'test', ...flags, '--env', `WAITS_FILE=${WAITS_FILE}`, '--', ...server];
}

/** A run that left tools out would be quick and small. */
function requireAllProved(report: string): void {
  const { proved, tools } = JSON.parse(report).coverage;
  if (proved !== tools) throw new Error(`Only ${proved} of ${tools} tools were proved.`);
}

export async function benchScale(): Promise<void> {
  const shares: number[] = [];
  for (let run = 0; run < 3; run++) {
    const milliseconds = await timed(async () => requireAllProved(await node(testOf(30, 100, 0, '--json'))));
    shares.push(milliseconds / Number(readFileSync(WAITS_FILE, 'utf8')));
  }
  const detail = `the server waits for ${readFileSync(WAITS_FILE, 'utf8')} ms, 3 runs`;
  verdict(
    'test on 30 tools at 100 ms a call, to the sum of the waits',
    detail,
    median(shares) ?? Number.NaN,
    0.35,
    'x',
  );

  requireAllProved(await node(testOf(3000, 0, 0, '--json')));
  await compare('test on 3,000 tools, to 300', nodeRun(testOf(3000, 0, 0)), nodeRun(testOf(300, 0, 0)), 11, 3);

  const flags = [...FORMAT_NAMES.map(flagOf), '--save', '--html'];
  const pathOf = (flag: string): string => join(HOME, `large${flag}`);
  const peak = await peakMegabytes(testOf(100, 0, 1_500_000, ...flags.flatMap((flag) => [flag, pathOf(flag)])));
  requireAllProved(readFileSync(pathOf('--report'), 'utf8'));
  const written = flags.filter((flag) => statSync(pathOf(flag)).size > 0);
  verdict('test on 100 tools with replies of 1.5 MB', `peak memory, ${written.length} files written`, peak, 400, ' MB');
}
