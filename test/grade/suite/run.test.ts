import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { test } from '../../../src/index.js';
import { CLI, cli, paste, start } from '../../support/cli.js';
import { file, findingOf, folder, integer, object, server, string, tool, writer } from '../../support/fixtures.js';
import { SHOP_TESTS, shop } from '../../support/shop.js';

const run = (target, text, options) => test(target, { tests: [file('shop.tests.yaml', text)], ...options });
const names = (target) => target.calls().map(({ name }) => name);
const outcomes = ({ tests }) => tests.map(({ name, outcome }) => `${outcome} ${name}`);
const own = (target, text, more) =>
  folder({ 'mcp-assay.config.json': { target: target.line }, 'shop.tests.yaml': text, ...more });
const readsDesk = (expectation = '{}') =>
  `setup: [tool: open_store]\ntests:\n  - name: desk\n    steps:\n      - { tool: get_order, arguments: { id: A-9 }, expect: ${expectation} }\n`;

it('runs steps as written, proves their tools, and makes no writer safe to call', async () => {
  const target = shop();
  const report = await run(target, SHOP_TESTS, { probes: true });
  expect(outcomes(report)).toEqual(['pass a new order can be read back']);
  expect(report.tools.map(({ state }) => state)).toEqual(['proved', 'proved', 'proved', 'held']);
  expect(names(target).filter((name) => /store|create/.test(name))).toEqual(['open_store', 'create_order']);
});

it('shows a failure with its line and a diff in every format, and exits 1', async () => {
  const cwd = own(shop({ item: 'chair' }), SHOP_TESTS);
  const { code, stdout } = await cli(['test', '--junit', 'j', '--sarif', 's', '--markdown', 'm', '--html', 'h'], {
    cwd,
  });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /FAIL {2}a new order can be read back {2}shop.tests.yaml:9\n.*\n +- data.item: "lamp"\n +\+ data.item: "chair"/,
  );
  const [junit, sarif, markdown, html] = ['j', 's', 'm', 'h'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect(junit).toMatch(/mcp-assay.test" name="a new order can be read back"><failure/);
  expect(JSON.parse(sarif).runs[0].results.at(-1).locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: 'shop.tests.yaml' },
    region: { startLine: 9 },
  });
  for (const text of [markdown, html, (await cli(['test', '--brief'], { cwd })).stdout])
    expect(text).toContain('a new order can be read back');
});

it.each([
  ['{ data: { price: 12.50, tags: [oak] }, maxTokens: 100, maxMs: 20000 }', null],
  ['{ error: true }', /did not answer with an error/],
  ['{ maxTokens: 3 }', /tokens, and the most is 3/],
  ['{ maxMs: 0.001 }', /took .* ms/],
  ['{ text: { $not: desk } }', /another text/],
])('judges the expectation %s', async (expectation, message) => {
  const [result] = (await run(shop(), readsDesk(expectation))).tests;
  expect(result).toMatchObject(
    message ? { outcome: 'fail', message: expect.stringMatching(message) } : { outcome: 'pass' },
  );
});

it.each([
  ['{ data: { $not: { status: failed } } }', /no JSON/],
  ['{ text: "{{first.data.note}}" }', /cannot be judged/],
])('does not let %s pass on any text', async (expectation, message) => {
  const target = server([
    tool('get_note', { run: () => json({ note: '' }) }),
    tool('get_word', { run: () => text('hi') }),
  ]);
  const steps = `[{ tool: get_note, as: first }, { tool: get_word, expect: ${expectation} }]`;
  expect((await run(target, `tests: [{ name: one, steps: ${steps} }]`)).tests[0].message).toMatch(message);
});

it('does not take a crash for the error that a step expects', async () => {
  const target = server([tool('get_order', { run: () => process.exit(1) })]);
  const text = 'tests: [{ name: refuses, steps: [{ tool: get_order, expect: { error: true } }] }]';
  expect(outcomes(await run(target, text))).toEqual(['fail refuses']);
});

it.each([
  ['get_order\n        arguments: { id: nope', 'get_ordr\n        arguments: { id: nope', /:10 names get_ordr/],
  ['{ id: nope }', '{ idd: nope }', /:11 names the input idd/],
])('refuses the misspelling of %s before any call', async (right, wrong, message) => {
  const target = shop();
  await expect(run(target, SHOP_TESTS.replace(right, wrong))).rejects.toThrow(message);
  expect(target.calls()).toEqual([]);
});

it('picks tests by name, and keeps to --skip', async () => {
  const cwd = own(shop(), `${SHOP_TESTS}  - { name: desk, steps: [{ tool: get_order, arguments: { id: A-9 } }] }`);
  const result = (...flags) => cli(['test', '--json', ...flags], { cwd });
  expect(outcomes((await result('--test-name', 'DESK')).json())).toEqual(['pass desk']);
  expect(outcomes((await result('--skip', 'create_order')).json())).toEqual([
    'skipped a new order can be read back',
    'pass desk',
  ]);
  expect((await result('--no-tests')).json().tests).toBeNull();
  expect(await result('--test-name', 'dusk')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean desk'),
  });
  expect((await cli(['test', '--dry-run'], { cwd })).stdout).toMatch(/Would run your tests first\n +setup +open_store/);
});

describe('against a target that is not the config’s', () => {
  const text = `${SHOP_TESTS.replace('setup:\n  - tool: open_store\n', '')}  - { name: desk, steps: [{ tool: get_order, arguments: { id: A-9 } }] }
  - { name: command, steps: [run: echo > ran] }`;

  it.each([
    [[], ['skipped', 'pass', 'skipped']],
    [['--allow-writes'], ['pass', 'pass', 'skipped']],
    [
      ['--tests', 'shop.tests.yaml'],
      ['pass', 'pass', 'pass'],
    ],
  ])('with %j the tests end as %j', async (flags, expected) => {
    const [cwd, other] = [own(shop(), text), shop({ isOpen: true })];
    const { tests } = (await cli(['test', other.line, '--json', ...flags], { cwd })).json();
    expect(tests.map(({ outcome }) => outcome)).toEqual(expected);
    expect([names(other).includes('create_order'), existsSync(join(cwd, 'ran'))]).toEqual([
      flags.length > 0,
      flags.length > 1,
    ]);
  });

  it('sends it no variable, and takes no snapshot from it', async () => {
    const steps = (step) => `[{ tool: get_order, ${step} }]`;
    const cwd = own(
      shop(),
      `tests:
  - { name: key, steps: ${steps('arguments: { id: "{{env.SHOP_KEY}}" }')} }
  - { name: desk, steps: ${steps('arguments: { id: A-9 }, expect: { snapshot: true }')} }`,
    );
    const other = shop({ isOpen: true });
    const { json } = await cli(['test', other.line, '--json', '--allow-writes'], {
      cwd,
      env: { SHOP_KEY: 'k7Qm2xVb' },
    });
    expect(outcomes(json())).toEqual(['skipped key', 'fail desk']);
    expect(JSON.stringify(other.calls())).not.toContain('k7Qm2xVb');
    expect(existsSync(join(cwd, 'shop.tests.snap.yaml'))).toBe(false);
  });

  it.each([
    ['expect: { data', 'expct: { data'],
    ['tool: create_order', 'tool: create_ordr'],
    ['{ id: nope }', '{ idd: nope }'],
  ])('fails a file with %s misspelt, and still grades the server', async (right, wrong) => {
    const cwd = folder({ 'shop.tests.yaml': text.replace(right, wrong) });
    const { code, json } = await cli(['test', shop({ isOpen: true }).line, '--json'], { cwd });
    expect([code, outcomes(json()), json().tools.length]).toEqual([1, ['fail shop.tests.yaml'], 4]);
  });

  it('is not stopped by a file of another server or another program', async () => {
    const cwd = folder({ 'shop.tests.yaml': SHOP_TESTS, 'other.tests.yaml': 'cases: []' });
    const { code, json } = await cli(['test', server([tool('get_kite')]).line, '--json'], { cwd });
    expect([code, json().tests.map(({ outcome }) => outcome)]).toEqual([0, ['skipped', 'skipped']]);
  });
});

describe('the engine', () => {
  it('starts from the arguments of a test', async () => {
    const run = ({ shelf }) => (shelf === 'K/77' ? json([1, 2, 3, 4].map((id) => ({ id }))) : refuse('No such shelf'));
    const target = () =>
      server([tool('list_jars', { inputSchema: object({ shelf: string(), limit: integer() }, ['shelf']), run })]);
    const tests = [
      file('a.tests.yaml', 'tests: [{ name: jars, steps: [{ tool: list_jars, arguments: { shelf: K/77 } }] }]'),
    ];
    expect(findingOf(await test(target(), { probes: true }), 'probe-bound')).toBeUndefined();
    expect(findingOf(await test(target(), { probes: true, tests }), 'probe-bound').severity).toBe('error');
  });

  it('repeats no step whose arguments act', async () => {
    const target = server([tool('get_mail', { inputSchema: object({ delete_after: { type: 'boolean' } }) })]);
    await run(target, 'tests: [{ name: takes, steps: [{ tool: get_mail, arguments: { delete_after: true } }] }]', {
      probes: true,
    });
    expect(target.calls().filter((call) => call.arguments.delete_after === true)).toHaveLength(1);
  });

  it('copies no switch of a test into a write of its own', async () => {
    const inputs = { title: string(), notify: { type: 'boolean' }, status: string({ enum: ['draft', 'published'] }) };
    const target = server([writer('create_post', 'Creates a post.', object(inputs, Object.keys(inputs)))]);
    const step = '{ tool: create_post, arguments: { title: Hi, notify: true, status: published } }';
    await run(target, `tests: [{ name: posts, steps: [${step}] }]`, { allowWrites: true });
    const own = target
      .calls()
      .slice(1)
      .map((call) => call.arguments);
    expect(own.length).toBeGreaterThan(0);
    expect(own.filter(({ notify, status }) => notify === true || status === 'published')).toEqual([]);
  });

  it('probes a child record under the parent of a test, once writes are allowed', async () => {
    const issue_id = integer();
    const target = server({
      state: { comments: [] },
      tools: [
        writer('add_comment', 'Adds a comment.', object({ issue_id, body: string() }, ['issue_id', 'body']), {
          run: (sent, { comments }) =>
            sent.issue_id === 41
              ? comments.push({ ...sent, body: sent.body.slice(0, 99) }) && text('Added.')
              : refuse('Issue not found'),
        }),
        tool('list_comments', {
          inputSchema: object({ issue_id }, ['issue_id']),
          run: (sent, { comments }) => (sent.issue_id === 41 ? json(comments) : refuse('Issue not found')),
        }),
      ],
    });
    const text = 'tests: [{ name: adds, steps: [{ tool: add_comment, arguments: { issue_id: 41, body: hi } }] }]';
    const report = await run(target, text, { probes: true, allowWrites: true });
    expect(findingOf(report, 'probe-round-trip').message).toMatch(/cuts long text/);
  });

  it('sets up each fresh process, and prints commands that do too', async () => {
    const target = shop({}, [tool('get_crash', { run: () => process.exit(1) })]);
    const cwd = own(target, readsDesk());
    const report = (await cli(['test', '--json'], { cwd })).json();
    expect(target.pids().length).toBeGreaterThan(1);
    expect(target.calls('open_store')).toHaveLength(target.pids().length);
    expect((await paste(findingOf(report, 'crash-on-valid-input').reproduce, { cwd })).stdout).toContain(
      'crash-on-valid-input',
    );
  });
});

describe('setup and teardown', () => {
  const around = (steps) => `setup: [run: echo up >> log, tool: open_store]
teardown: [tool: close_store, run: echo down >> log]
tests: [{ name: one, steps: ${steps} }]`;
  const logOf = (cwd) => readFileSync(join(cwd, 'log'), 'utf8');

  it('run around a test that fails', async () => {
    const target = shop();
    const cwd = own(target, around('[run: exit 3]'));
    expect(await cli(['test'], { cwd })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('exited with code 3'),
    });
    expect([logOf(cwd), names(target).at(-1)]).toEqual(['up\ndown\n', 'close_store']);
  });

  it('run each command of the teardown when the server does not start', async () => {
    const cwd = own({ line: 'node missing.js' }, 'teardown: [run: echo down >> log, tool: close_store]');
    expect([(await cli(['test'], { cwd })).code, logOf(cwd)]).toEqual([3, 'down\n']);
  });

  it('end a command that Ctrl-C cuts short before the teardown, and leave a later file alone', async () => {
    const text = 'setup: [run: echo up >> log; sleep 1; echo late >> log]\nteardown: [run: sleep 2; echo down >> log]';
    const cwd = own(shop(), text, { 'z.tests.yaml': 'teardown: [run: echo other >> log]' });
    const { child, done } = start(process.execPath, [CLI, 'test'], { cwd });
    await vi.waitUntil(() => existsSync(join(cwd, 'log')), 30_000);
    child.kill('SIGINT');
    expect([(await done).code, logOf(cwd)]).toEqual([130, 'up\ndown\n']);
  });

  it('mask a variable that a command shows before any step has used it', async () => {
    const cwd = own(
      shop(),
      `setup: [run: echo $SHOP_ITEM; exit 1]\ntests: [{ name: one, steps: [{ tool: create_order, arguments: { item: "{{env.SHOP_ITEM}}" } }] }]`,
    );
    const { code, stderr } = await cli(['test'], { cwd, env: { SHOP_ITEM: 'k7Qm2xVb91zz' } });
    expect([code, stderr.includes('k7Qm2xVb91zz')]).toEqual([3, false]);
  });

  it.each(['SIGINT', 'SIGTERM'])('run after %s', async (signal) => {
    const target = shop({}, [tool('get_slow', { run: () => undefined })]);
    const cwd = own(target, around('[tool: get_slow]'));
    const { child, done } = start(process.execPath, [CLI, 'test'], { cwd });
    await vi.waitUntil(() => names(target).includes('get_slow'), 30_000);
    child.kill(signal);
    expect([(await done).code, logOf(cwd), names(target).at(-1)]).toEqual([130, 'up\ndown\n', 'close_store']);
  });

  it('skip the tests and fail the run when a call of the setup fails', async () => {
    const cwd = own(
      shop(),
      around('[tool: close_store]').replace('tool: open_store', '{ tool: get_order, arguments: { id: x } }'),
    );
    const { code, json } = await cli(['test', '--json'], { cwd });
    expect([code, outcomes(json()), logOf(cwd)]).toEqual([1, ['fail setup', 'skipped one'], 'up\ndown\n']);
  });

  it('keep a variable of the environment out of every report', async () => {
    const cwd = own(shop({ item: 'chair' }), SHOP_TESTS.replaceAll('item: lamp', 'item: "{{env.SHOP_KEY}}"'));
    const { code, stdout } = await cli(['test', '--json', '--save', 'e'], { cwd, env: { SHOP_KEY: 'k7Qm2xVb91zz' } });
    expect([code, `${stdout}${readFileSync(join(cwd, 'e'))}`.includes('k7Qm2xVb91zz')]).toEqual([1, false]);
  });
});

it('writes a snapshot, holds a later run to it, and renews it on request', async () => {
  const cwd = own(shop(), SHOP_TESTS.replace('{ data: { item: lamp } }', '{ snapshot: true }'));
  const codeOf = async (flags = [], env = {}) => (await cli(['test', ...flags], { cwd, env })).code;
  expect([await codeOf([], { CI: 'true' }), await codeOf(), await codeOf([], { CI: 'true' })]).toEqual([1, 0, 0]);
  expect(readFileSync(join(cwd, 'shop.tests.snap.yaml'), 'utf8')).toMatch(
    /id: <made.data.id>\n +item: lamp\n +at: <time>/,
  );
  writeFileSync(join(cwd, 'mcp-assay.config.json'), JSON.stringify({ target: shop({ item: 'chair' }).line }));
  expect((await cli(['test'], { cwd })).stdout).toMatch(/- item: lamp\n +\+ item: chair/);
  expect([await codeOf(['--update-snapshots']), await codeOf()]).toEqual([0, 0]);
});
