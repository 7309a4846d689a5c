// Reads overlap, a run can be stopped, and large replies are abridged.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { judge, test } from '../../../src/index.js';
import { CLI, cli, start } from '../../support/cli.js';
import { findingOf, isRunning, object, rulesOf, server, string, tool } from '../../support/fixtures.js';
import { library } from './probes/library.js';

const many = (count, overrides) => Array.from({ length: count }, (_, at) => tool(`list_kind${at}`, overrides));
const evidenceOf = async (target, options) => {
  const saved = [];
  await test(target, { ...options, onEvidence: (evidence) => saved.push(evidence) });
  return saved[0];
};

it.each([
  [undefined, 4],
  [2, 2],
  [1, 1],
])('with a concurrency of %s has at most %i calls in flight', async (concurrency, most) => {
  const run = async (_, state) => {
    state.most = Math.max(state.most, ++state.open);
    await new Promise((done) => setTimeout(done, 100));
    state.open--;
    return json({ most: state.most });
  };
  const { calls } = await evidenceOf(server({ state: { open: 0, most: 0 }, tools: many(9, { run }) }), { concurrency });
  expect(
    Math.max(...calls.flatMap(({ reply }) => (reply.result ? JSON.parse(reply.result.content[0].text).most : []))),
  ).toBe(most);
});

it.each([null, 'total', 'wrong-record'])(
  'makes the same calls and findings as one at a time, with the fault %s',
  async (bug) => {
    const runs = [];
    for (const concurrency of [1, 4]) {
      const evidence = await evidenceOf(library(bug), { probes: true, concurrency });
      const { findings, tools } = await judge(evidence);
      runs.push([
        evidence.calls.map((call) => [call.tool, call.arguments]),
        evidence.probes,
        findings.map(({ key }) => key),
        tools.map(({ state }) => state),
      ]);
    }
    expect(runs[1]).toEqual(runs[0]);
  },
);

it.each([
  ['fails', () => refuse('Internal error')],
  ['throws', () => refuse("TypeError: Cannot read properties of undefined (reading 'rows')")],
  ['dies', () => process.exit(1)],
])('blames nothing on a server that %s only when calls overlap', async (_, trouble) => {
  const run = async (_, state) => {
    if (state.open++ > 0) return state.open-- && state.trouble();
    await new Promise((done) => setTimeout(done, 30));
    return state.open-- && json([{ id: 1 }]);
  };
  const report = await test(server({ state: { open: 0, trouble }, tools: many(6, { run }) }), { probes: true });
  expect([rulesOf(report), report.coverage.proved]).toEqual([[], 6]);
});

describe('a run that is stopped', () => {
  const stuck = () =>
    server([tool('list_ants', { run: () => json([{ id: 1 }]) }), tool('list_bees', { run: () => undefined })]);

  it('by --max-time says what is known, has no letter, and fails every gate', async () => {
    const target = stuck();
    const run = await cli(['test', target.line, '--max-time', '4', '--min-proved', '0.1', '--json']);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('time limit') });
    expect(run.json()).toMatchObject({
      grade: null,
      stopped: 'max-time',
      findings: [],
      tools: [{ state: 'proved' }, { state: 'unproved' }],
    });
    expect(target.pids().filter(isRunning)).toEqual([]);
  });

  it('by Ctrl-C prints what is known, and exits with 130', async () => {
    const target = stuck();
    const { child, done } = start(process.execPath, [CLI, 'test', target.line]);
    while (target.calls('list_bees').length === 0) await sleep(20);
    child.kill('SIGINT');
    expect(await done).toMatchObject({ code: 130, stdout: expect.stringMatching(/interrupted[\s\S]*list_bees/) });
    expect(target.pids().filter(isRunning)).toEqual([]);
  });
});

describe('a large reply', () => {
  const outputSchema = object(
    { rows: { type: 'array', minItems: 5000, items: object({ note: string() }, ['note']) } },
    ['rows'],
  );
  const ledger = (last) =>
    server({
      state: { last },
      tools: [
        tool('list_rows', {
          outputSchema,
          run: (_, { last }) =>
            both({
              rows: [...Array.from({ length: 9000 }, (_, id) => ({ id, note: `row ${id} of the ledger` })), last],
            }),
        }),
      ],
    });

  it('is kept as its measures and an excerpt, and judged by the whole', async () => {
    const evidence = await evidenceOf(ledger({ note: 'end' }));
    const [{ whole, reply }] = evidence.calls;
    expect(whole.characters).toBeGreaterThan(700_000);
    expect(JSON.stringify(reply).length).toBeLessThan(60_000);
    const report = await judge(evidence);
    expect(rulesOf(report)).toEqual(['result-too-large']);
    expect(report.metrics.defaultResponseTokens).toBeGreaterThan(100_000);
  });

  it('is still checked to its end, against its schema and for secrets', async () => {
    const target = { ...ledger({ key: 'tok-4f9a8b7c6d5e' }), env: { SHOP_TOKEN: 'tok-4f9a8b7c6d5e' } };
    const report = await test(target);
    expect(findingOf(report, 'output-schema-broken').evidence).toMatch(/note/);
    expect(rulesOf(report)).toContain('secret-in-result');
  });
});
