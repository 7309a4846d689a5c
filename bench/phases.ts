import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { median } from '../src/base/lists.js';
import { bareArgs, testArgs } from './grading.js';
import { HOME, node } from './measure.js';

const ROUNDS = 61;
/** Each phase ends at the mark of this name. */
const PHASES = {
  started: 'Until the server is started',
  answered: 'Until it first answers',
  asked: 'Requests',
  ended: 'Until it has exited',
  done: 'Grading, printing and storing',
};

async function phasesOf(args: string[]): Promise<number[]> {
  const file = join(HOME, 'phases');
  await node(['--require', resolve('bench/phases.cjs'), ...args], { PHASES_FILE: file });
  const marks: Record<string, number> = JSON.parse(readFileSync(file, 'utf8'));
  const ends = Object.keys(PHASES).map((name) => marks[name] ?? Number.NaN);
  return ends.map((end, index) => end - (ends[index - 1] ?? 0));
}

/** Shows where `test` takes longer than a bare client, on the memory server. */
export async function benchPhases(): Promise<void> {
  const rounds: Record<'bare' | 'test', number[]>[] = [];
  for (let round = 0; round <= ROUNDS; round++)
    rounds.push({ bare: await phasesOf(bareArgs('memory')), test: await phasesOf(testArgs('memory')) });
  for (const [index, title] of Object.values(PHASES).entries()) {
    const middle = (side: 'bare' | 'test'): string =>
      median(rounds.slice(1).map((round) => round[side][index] ?? Number.NaN))?.toFixed(0) ?? '';
    console.log(`      ${title}: ${middle('test')} ms against ${middle('bare')} ms`);
  }
}
