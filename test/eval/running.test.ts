import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CLI, cli, start } from '../support/cli.js';
import { folder } from '../support/fixtures.js';
import { completion, modelProject } from '../support/model-api.js';
import { evalIn } from '../support/runs.js';

describe('a model API', () => {
  it('is tried again while it is busy, with the real key', async () => {
    const { cwd, requests } = await modelProject(
      (count) =>
        count < 3 ? new Response('{}', { status: 429, headers: { 'retry-after': '0.05' } }) : completion('Yes.'),
      {},
      1,
    );
    expect((await evalIn(cwd)).summary.cells).toMatchObject([{ passed: 1, total: 1 }]);
    expect(requests.map(({ headers }) => headers.get('authorization'))).toEqual(
      Array(3).fill('Bearer model-key-0123456789'),
    );
  });

  it('that rejects the key is asked once, blames no agent, and is tried again on resuming', async () => {
    let isRejected = true;
    const { cwd, requests } = await modelProject(() =>
      isRejected
        ? Response.json({ error: { message: 'Bad key model-key-0123456789' } }, { status: 401 })
        : completion('Yes.'),
    );
    const { code, summary, stdout } = await evalIn(cwd, ['--concurrency', '1', '--fail-under', '0.5']);
    expect([code, requests.length]).toEqual([3, 1]);
    expect(summary).toMatchObject({
      cells: [{ total: 0, setupFailures: 4 }],
      setupFailures: [{ attempts: 4, reason: expect.stringContaining('Bad key [redacted]') }],
    });
    expect(stdout).not.toContain('model-key-0123456789');
    isRejected = false;
    expect(await evalIn(cwd, ['--resume'])).toMatchObject({
      code: 0,
      summary: { cells: [{ passed: 4, total: 4, setupFailures: 0 }] },
    });
  });

  it("that refuses the server's tools fails the attempt", async () => {
    const { cwd } = await modelProject(
      () => Response.json({ error: { message: "Invalid schema for function 'x'" } }, { status: 400 }),
      {},
      1,
    );
    expect((await evalIn(cwd)).attempts).toMatchObject([
      { outcome: 'fail', reason: expect.stringContaining('Invalid schema') },
    ]);
  });

  it('is not asked again once the budget is spent, in this run or its resumption', async () => {
    const { cwd, requests } = await modelProject(() => completion('Yes.'));
    expect((await evalIn(cwd, ['--concurrency', '1', '--max-cost', '2'])).summary).toMatchObject({
      finished: 2,
      planned: 4,
      spent: 2,
    });
    expect((await evalIn(cwd, ['--concurrency', '1', '--max-cost', '3', '--resume'])).summary).toMatchObject({
      finished: 3,
      spent: 3,
    });
    expect(requests).toHaveLength(3);
  });

  it('keeps the budget of a run that is resumed, and charges a reply that broke off', async () => {
    const { cwd, requests } = await modelProject(() =>
      Response.json({
        error: { message: 'Too long', code: 'context_length_exceeded' },
        usage: { prompt_tokens: 1000 },
      }),
    );
    expect((await evalIn(cwd, ['--concurrency', '1', '--max-cost', '1'])).summary).toMatchObject({
      spent: 1,
      cells: [{ total: 0, setupFailures: 1 }],
    });
    expect((await cli(['eval', '--resume'], { cwd })).stdout).toContain('The budget of $1.00 is spent');
    expect(requests).toHaveLength(1);
    expect(await evalIn(cwd, ['--resume', '--sample'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another target'),
    });
    expect(await evalIn(cwd, ['--resume', '--shard', '1/2'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another share'),
    });
  });

  it('has the first of its parallel calls counted as first, though a refused write ends sooner', async () => {
    const tool_calls = ['list_items', 'add_item'].map((name) => ({
      id: name,
      type: 'function',
      function: { name: `mcp__server__${name}`, arguments: '{}' },
    }));
    const calling = () =>
      Response.json({
        choices: [{ index: 0, message: { role: 'assistant', tool_calls }, finish_reason: 'tool_calls' }],
      });
    const { cwd } = await modelProject((count) => (count === 1 ? calling() : completion('Yes.')), {}, 1);
    expect((await evalIn(cwd)).attempts[0].behaviour).toMatchObject({ firstTool: 'list_items', refusedWrites: 1 });
  });

  it('of unknown price has no cost, and is never asked under a budget', async () => {
    const { cwd, requests } = await modelProject(() => completion('Yes.'), { price: undefined }, 1);
    expect(await evalIn(cwd, ['--max-cost', '5'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('price of local is not known'),
    });
    expect(requests).toEqual([]);
    expect((await evalIn(cwd)).summary).toMatchObject({
      spent: null,
      cells: [{ metrics: { tokensPerTask: 1000, costPerSuccess: null } }],
    });
  });
});

/** Twelve attempts, of which those with an even number fail. Each notes that it ended. */
function numberedProject(pause = 0, gate = {}) {
  return folder({
    'a.eval.ts': `import { appendFileSync } from 'node:fs';
      import { evaluate, expect, group } from 'mcp-assay';
      group('all', { harness: 'fake', runs: 6, gate: ${JSON.stringify(gate)} }, () => {
        for (const name of ['one', 'two']) evaluate(name, async (c) => {
          await c.send('Go.');
          await new Promise((resolve) => setTimeout(resolve, ${pause}));
          appendFileSync('ended.txt', c.attempt.id + '\\n');
          expect(name === 'two' || c.attempt.repeat % 2 === 1).toBe(true);
        });
      });`,
  });
}

it.each([
  ['SIGKILL', null],
  ['SIGINT', 130],
])('goes on after %s with no attempt lost or counted twice', async (signal, exitCode) => {
  const cwd = numberedProject(150);
  const saved = () =>
    existsSync(join(cwd, 'run/attempts'))
      ? readdirSync(join(cwd, 'run/attempts')).filter((name) => name.endsWith('.json'))
      : [];
  const { child, done } = start(process.execPath, [CLI, 'eval', '--out', 'run', '--concurrency', '2'], { cwd });
  await vi.waitFor(() => expect(saved().length).toBeGreaterThan(1), { timeout: 30_000, interval: 10 });
  child.kill(signal);
  expect((await done).code).toBe(exitCode);
  const kept = saved().map((name) => name.replace('.json', ''));
  expect(kept.length).toBeLessThan(12);
  expect(existsSync(join(cwd, 'run/summary.md'))).toBe(signal === 'SIGINT');

  expect((await evalIn(cwd, ['--resume', 'run'])).summary).toMatchObject({
    finished: 12,
    cells: [{ passed: 9, total: 12 }],
  });
  const ended = readFileSync(join(cwd, 'ended.txt'), 'utf8').split('\n');
  for (const id of kept) expect(ended.filter((one) => one === id)).toHaveLength(1);
});

it('resumes neither a run that is under way nor one whose evals changed', async () => {
  const cwd = numberedProject(60_000);
  const { child, done } = start(process.execPath, [CLI, 'eval', '--out', 'run'], { cwd });
  await vi.waitFor(() => expect(existsSync(join(cwd, 'run/run.json'))).toBe(true), 30_000);
  expect(await evalIn(cwd, ['--resume', 'run'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is in use'),
  });
  child.kill('SIGKILL');
  await done;
  writeFileSync(join(cwd, 'a.eval.ts'), readFileSync(join(cwd, 'a.eval.ts'), 'utf8').replace('Go.', 'Stop.'));
  expect(await evalIn(cwd, ['--resume', 'run'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('have changed'),
  });
});

it('fails an attempt that runs out of time, and compares a run with the last', async () => {
  const cwd = numberedProject(300);
  await evalIn(cwd, ['two']);
  const { summary } = await evalIn(cwd, ['two', '--attempt-timeout', '0.05', '--since', 'latest']);
  expect(summary).toMatchObject({
    evals: [{ verdict: 'fail', reason: expect.stringContaining('within 0.05 s') }],
    since: [{ lift: -1, verdict: 'made it worse' }],
  });
});

it("blames neither the run for an eval's stray promise, nor the agent for its typo", async () => {
  const cwd = folder({
    'a.eval.ts': `import { evaluate, expect } from 'mcp-assay';
      evaluate('a stray', (c) => void c.send('Go.').then(({ text }) => expect(text).toContain('never')));
      evaluate('b typo', () => expect('x').toContian('x'));
      evaluate('c sound', () => {});`,
  });
  const { code, attempts, summary } = await evalIn(cwd, ['--harness', 'fake', '--runs', '1', '--fail-under', '0.1']);
  expect(attempts.map(({ outcome }) => outcome)).toEqual(['fail', 'setup', 'pass']);
  expect([code, summary.gateFailures]).toEqual([1, [expect.stringContaining('no counted attempt of b typo')]]);
});

describe('shards', () => {
  const figures = ({ cells, evals, effects, planned, finished, gateFailures, shards }) => ({
    cells,
    evals,
    effects,
    planned,
    finished,
    gateFailures,
    shards,
  });

  it('merge to the figures of a whole run, with one of them run twice', async () => {
    const cwd = numberedProject(0, { passRate: 0.8 });
    const whole = await evalIn(cwd);
    for (const [position, index] of [1, 2, 3, 2].entries()) {
      // On another machine the project lies in another folder.
      const shard = await cli(['eval', '--json', '--shard', `${index}/3`, '--out', join(cwd, `shards/${position}`)], {
        cwd: numberedProject(0, { passRate: 0.8 }),
      });
      expect({ code: shard.code, ...shard.json() }).toMatchObject({ code: 0, finished: 4 });
    }
    const merged = await cli(['merge', 'shards', '--json'], { cwd });
    expect(figures(merged.json())).toEqual(figures(whole.summary));
    expect([whole.code, merged.code]).toEqual([1, 1]);
    expect(await cli(['merge', 'shards/0', 'shards/1'], { cwd })).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('Missing: 3'),
    });
  });

  it('of different plans do not merge', async () => {
    const cwd = numberedProject();
    await evalIn(cwd, ['--shard', '1/2', '--out', 'a']);
    await evalIn(cwd, ['--shard', '2/2', '--out', 'b', '--runs', '2']);
    expect(await cli(['merge', 'a', 'b'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('different plans'),
    });
  });
});
