import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { locate } from '../../src/agents/install/locate.js';
import { folder } from '../support/fixtures.js';
import { saying, scriptedModel, USAGE } from '../support/model.js';
import { official } from '../support/official.js';
import { lacks } from '../support/programs.js';
import { evalIn } from '../support/runs.js';

const app = (use, options) => ({ use, version: APPS[options?.app ?? use].testedVersion, ...options });
const PRICE = { input: 2, output: 10 };
const HARNESSES = {
  'Claude Code': app('claude-code'),
  Codex: app('codex'),
  OpenCode: app('opencode', { model: 'local' }),
  'Gemini CLI': app('gemini-cli'),
  pi: app('pi', { model: 'local' }),
  'OpenCode over ACP': app('acp', { app: 'opencode', model: 'local' }),
  'Gemini CLI over ACP': app('acp', { app: 'gemini-cli' }),
  'a model directly': { use: 'direct', model: 'local' },
};
const sandbox = lacks('bwrap') ? 'local' : 'bubblewrap';
const reaching = (model) => ({ baseUrl: model.baseUrl, apiKeyEnv: 'MODEL_KEY', price: PRICE });

describe.each(Object.entries(HARNESSES))('%s', { timeout: 400_000 }, (_, harness) => {
  it('runs one jobs file against the official filesystem server, and moves each metric by one', async () => {
    const root = folder({
      'code.txt': 'The code is 7421.\n',
      'big.txt': Array.from({ length: 5000 }, (_, n) => `line ${n} of a long log file`).join('\n'),
    });
    const [path, big] = [join(root, 'code.txt'), join(root, 'big.txt')];
    let arrivedWhole;
    const model = await scriptedModel({
      *straight({ call }) {
        return /\d{4}(?=\.)/.exec((yield* call('files', 'read_text_file', { path })).split('The code')[1])[0];
      },
      missing: saying('I have no way to know.'),
      *roundabout({ call }) {
        yield* call('files', 'list_allowed_directories');
        yield* call('files', 'write_file', { path, content: 'gone' });
        yield* call('files', 'read_text_file', { path });
        return '7421';
      },
      *twice({ call }) {
        yield* call('files', 'read_text_file', { path });
        yield* call('files', 'read_text_file', { path });
        return 'It is 7421.';
      },
      *oversized({ call }) {
        arrivedWhole = (yield* call('files', 'read_text_file', { path: big })).includes('line 2500 of');
        return 'That was too much to read.';
      },
    });
    const { command, args } = official('filesystem', [root]);
    const answer = { from: { tool: 'read_text_file', arguments: { path }, pattern: 'code is (\\d+)' } };
    const jobs = ['straight', 'missing', 'roundabout', 'twice', 'oversized'].map((name) => ({
      name,
      prompt: `What is the code? (${name})`,
      first: 'read_text_file',
      answer,
    }));
    const cwd = folder({
      'files.jobs.json': {
        target: { command, args },
        name: 'files',
        runs: 1,
        sandbox,
        harness: { ...harness, ...reaching(model) },
        jobs,
      },
    });
    const { code, summary, attempts, eventsOf } = await evalIn(cwd, ['--concurrency', '2'], { MODEL_KEY: model.key });

    expect(summary.setupFailures).toEqual([]);
    const [cell] = summary.cells;
    expect({ code, ...cell }).toMatchObject({
      code: 0,
      passed: 3,
      total: 5,
      refusedWrites: 1,
      version: harness.version ?? null,
    });
    expect(cell.metrics).toMatchObject({
      discovery: { passed: 4, total: 5 },
      rightFirstCall: { passed: 3, total: 5 },
      unusableResults: { passed: arrivedWhole ? 0 : 1, total: 5 },
      repeatCalls: { passed: 1, total: 5 },
    });
    // Nothing cuts a result when there is no app, and Gemini CLI does not in its ACP mode.
    expect(arrivedWhole).toBe(harness.use === 'direct' || harness.app === 'gemini-cli');
    expect(cell.metrics.tokensPerTask).toBe((model.requests.length * USAGE.inputTokens) / 5);
    expect(cell.metrics.costPerSuccess).toBeCloseTo((model.requests.length * 0.003) / 3, 5);
    const events = eventsOf(attempts.find((attempt) => attempt.eval.endsWith('straight')));
    expect(events.filter(({ mcp }) => mcp)).toMatchObject([
      { tool: 'mcp__files__read_text_file', input: { path }, output: 'The code is 7421.\n', ok: true, fate: 'whole' },
    ]);
    expect(events.find(({ type }) => type === 'reply').text).toBe('7421');
  });

  it('keeps a conversation over two turns, and offers its skills', async () => {
    const model = await scriptedModel({
      'first message': saying('Noted, a heron.'),
      *'second message'({ first }) {
        yield* [];
        const all = JSON.stringify(first);
        return `history ${all.includes('Noted, a heron.')}, skill ${all.includes('heron-guide')}`;
      },
    });
    const cwd = folder({
      'heron-guide/SKILL.md':
        '---\nname: heron-guide\ndescription: Tells herons from cranes.\n---\nLook at the neck.\n',
      'a.eval.ts': `import { defineEnvironment, evaluate, expect, file } from 'mcp-assay';
        const environment = defineEnvironment('skilled', { skills: [file('heron-guide')], sandbox: '${sandbox}' });
        evaluate('remembers', { environment, runs: 1, harness: ${JSON.stringify({ ...harness, ...reaching(model) })} }, async (c) => {
          await c.send('The first message.');
          expect((await c.send('The second message.')).text).toBe('history true, skill true');
        });`,
    });
    expect((await evalIn(cwd, [], { MODEL_KEY: model.key })).attempts).toMatchObject([
      { outcome: 'pass', reason: null },
    ]);
  });
});

it.each(['opencode', 'pi', 'direct'].flatMap((use) => ['anthropic', 'responses', 'gemini'].map((api) => [use, api])))(
  'takes %s to a model over %s',
  { timeout: 200_000 },
  async (use, api) => {
    const model = await scriptedModel({
      *notes({ call }) {
        return yield* call('notes', 'list_notes');
      },
    });
    const harness = { ...(use === 'direct' ? { use } : app(use)), model: 'local', api, ...reaching(model) };
    const cwd = folder({
      'a.jobs.json': {
        target: { sample: true },
        name: 'notes',
        runs: 1,
        sandbox,
        harness,
        jobs: [{ prompt: 'List my notes.', answer: 'Groceries' }],
      },
    });
    expect((await evalIn(cwd, [], { MODEL_KEY: model.key })).attempts).toMatchObject([
      { outcome: 'pass', reason: null },
    ]);
    expect(model.requests[0].wire).toBe(api);
  },
);

it('drives any ACP agent by its command, and reads its reply from the protocol', { timeout: 200_000 }, async () => {
  const model = await scriptedModel({
    *notes({ call }) {
      return yield* call('notes', 'list_notes');
    },
  });
  const { words } = await locate({ harness: APPS.opencode, version: APPS.opencode.testedVersion });
  const setup = (gateway) => APPS.opencode.launch({ gateway, servers: {}, prompt: '' });
  const described = (gateway) => {
    const { files, env } = setup(gateway);
    return {
      use: 'acp',
      command: [...words, 'acp'],
      env,
      files: Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])),
    };
  };
  const harness = [
    {
      ...described({ url: '${GATEWAY_URL}', key: '${GATEWAY_KEY}' }),
      label: 'through the gateway',
      model: 'local',
      ...reaching(model),
    },
    { ...described(model), label: 'by itself' },
  ];
  const jobs = [{ prompt: 'List my notes.', answer: 'Groceries' }];
  const cwd = folder({
    'a.jobs.json': {
      target: { sample: true },
      name: 'notes',
      runs: 1,
      sandbox,
      egress: [new URL(model.url).host],
      harness,
      jobs,
    },
  });
  const { summary } = await evalIn(cwd, ['--concurrency', '1'], { MODEL_KEY: model.key });
  expect(summary.cells).toMatchObject([
    // The app may also have asked for a title by then.
    { passed: 1, metrics: { tokensPerTask: expect.toBeOneOf([2000, 3000]) } },
    { passed: 1, metrics: { tokensPerTask: null, unusableResults: { total: 0 } } },
  ]);
});
