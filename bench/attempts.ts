import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { APPS } from '../src/agents/apps/index.js';
import { startGateway } from '../src/agents/gateway/gateway.js';
import { loadRun } from '../src/eval/store/runs.js';
import { CLI, compare, HOME, node, peakMegabytes, type Side, saved, verdict } from './measure.js';

const JOB = { prompt: 'Which notes do I have?', first: 'list_notes', answer: 'Groceries' };
const jobsFile = (settings: object, job: object): string =>
  saved('bench.jobs.yaml', { target: { sample: true }, name: 'notes', ...settings, jobs: [job] });

export async function benchManyAttempts(): Promise<void> {
  // A saved listing stands in for the server, whose own start would take most of the time and none of our memory.
  const listing = saved('tools.json', { tools: [{ name: 'list_notes', inputSchema: { type: 'object' } }] });
  const mocks = [{ tool: 'list_notes', result: 'Groceries' }];
  const file = jobsFile({ harness: 'fake', target: listing, mode: 'mock', mocks }, JOB);
  const peakOf = (runs: number): Promise<number> =>
    peakMegabytes([CLI, 'eval', file, '--runs', String(runs), '--fail-under', '1']);
  const [few, many] = [await peakOf(200), await peakOf(2000)];
  verdict(
    'peak memory of 2,000 fake attempts, to 200',
    `${many.toFixed(0)} MB against ${few.toFixed(0)} MB`,
    many / few,
    1.25,
    'x',
  );
}

/** The model's delay sets how long the attempt is, and so how large the sandbox's share of it. */
async function sandboxShare(delayMs: number, most: number): Promise<void> {
  const model = await startGateway(() => sleep(delayMs, { text: 'Groceries' }));
  const harness = {
    use: 'claude-code',
    version: APPS['claude-code'].testedVersion,
    baseUrl: `${model.url}/v1`,
    apiKeyEnv: 'MODEL_KEY',
  };
  const file = jobsFile({ harness }, { prompt: JOB.prompt, answer: JOB.answer });
  const attemptIn =
    (sandbox: string): Side =>
    async () => {
      const summary = await node([CLI, 'eval', file, '--runs', '1', '--sandbox', sandbox, '--json'], {
        MODEL_KEY: model.key,
      });
      const [attempt] = loadRun(resolve(HOME, JSON.parse(summary).directory)).attempts;
      if (attempt?.outcome !== 'pass') throw new Error(`The attempt did not pass: ${attempt?.reason}`);
      return attempt.milliseconds;
    };
  try {
    await compare(
      `Claude Code in bubblewrap, to no sandbox, with a model that takes ${delayMs} ms`,
      attemptIn('bubblewrap'),
      attemptIn('local'),
      most,
      5,
    );
  } finally {
    model.close();
  }
}

export async function benchSandbox(): Promise<void> {
  await sandboxShare(2000, 1.1);
  await sandboxShare(0, 1.4);
}
