import { describe, expect, it, vi } from 'vitest';
import { lint, test } from '../../../src/index.js';
import { CLI, cli, start } from '../../support/cli.js';
import { file, isRunning, object, rulesOf, server, string, tool } from '../../support/fixtures.js';

const passed = (report) =>
  report.tools.filter(({ calls }) => calls?.passed > 0 && calls.failed === 0).map(({ name }) => name);
const allEnded = (target) => vi.waitFor(() => expect(target.pids().filter(isRunning)).toEqual([]), { timeout: 10_000 });

describe('one bad tool', () => {
  const around = (run) =>
    server([
      tool('list_ants'),
      tool('get_poster', { inputSchema: object({ size: string({ enum: ['s', 'm'] }) }), run }),
      tool('list_bees'),
    ]);

  it('that crashes costs no other tool its pass', async () => {
    const report = await test(around(() => process.exit(1)));
    expect(passed(report)).toEqual(['list_ants', 'list_bees']);
    expect(report).toMatchObject({ grade: 'C', findings: [{ rule: 'crash-on-valid-input', tools: ['get_poster'] }] });
  });

  it('that blocks the whole process is tried once more, and the rest on a fresh one', async () => {
    const target = around(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
    const report = await test(target, { timeout: 3 });
    expect(passed(report)).toEqual(['list_ants', 'list_bees']);
    expect(rulesOf(report)).toEqual(['call-timeout']);
    // Once among other calls, and twice alone.
    expect(target.calls('get_poster')).toHaveLength(3);
    await allEnded(target);
  });

  it('that jams the process after its reply does not get the next tool blamed', async () => {
    const jam = () =>
      send({ jsonrpc: '2.0', id: globalThis.lastId, result: text('ok') }) &&
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    const intercept = ({ id }) => !Object.assign(globalThis, { lastId: id });
    const report = await test(server({ intercept, tools: [tool('list_ants', { run: jam }), tool('list_bees')] }), {
      timeout: 3,
    });
    expect(report.findings).toMatchObject([
      { rule: 'crash-after-call', message: expect.stringMatching(/stopped answering.*list_ants/) },
    ]);
    expect(passed(report)).toContain('list_bees');
  });

  it('is not made up when the server dies on a second listing', async () => {
    const list = (_, tools, state) => (state.listed++ > 0 ? process.exit(1) : { tools });
    expect(
      passed(await test(server({ list, state: { listed: 0 }, tools: [tool('list_ants'), tool('list_bees')] }))),
    ).toHaveLength(2);
  });

  it('that floods stdout past the limit is cut off', async () => {
    const report = await test(around(() => void process.stdout.write('x'.repeat(65 * 2 ** 20))));
    expect(passed(report)).toEqual(['list_ants', 'list_bees']);
    expect(report.findings).toMatchObject([{ rule: 'result-too-large', severity: 'error' }]);
  });
});

describe('no process outlives us', () => {
  const stubborn = (tools) =>
    server({
      tools,
      onStart: (log) => {
        process.on('SIGTERM', () => {});
        setInterval(() => {}, 1000);
        const { pid } = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], {
          stdio: 'ignore',
          detached: process.argv.includes('escape'),
        });
        appendFileSync(log, `{"started":${pid}}\n`);
      },
    });

  it('behind npx, with a child that left the process group', async () => {
    const target = stubborn([tool('list_ants')]);
    const { code, stdout } = await cli(['test', '--', 'npx', '--offline', '-c', `node '${target.script}' escape`]);
    expect([code, stdout]).toEqual([0, expect.stringContaining('never-exits')]);
    expect(target.pids()).toHaveLength(2);
    await allEnded(target);
  });

  it('when a usage error ends the run while the server is being listed again', async () => {
    const target = server([tool('list_ants'), tool('list_bees')]);
    expect((await cli(['test', target.line, '--skip', 'nope'])).code).toBe(2);
    expect(target.pids()).toHaveLength(1);
    await allEnded(target);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 130],
    ['SIGKILL', null],
  ])('after %s in the middle of a call', async (signal, code) => {
    const target = stubborn([tool('get_poster', { run: () => undefined })]);
    const { child, done } = start(process.execPath, [CLI, 'test', '--', 'sh', '-c', `${target.line}; true`]);
    await vi.waitFor(() => expect(target.calls()).not.toEqual([]), { timeout: 30_000 });
    child.kill(signal);
    expect((await done).code).toBe(code);
    await allEnded(target);
  });
});

describe('a server that cannot be assessed', () => {
  it('gets exit 3, its stderr, the cure and no grade', async () => {
    const script = file(
      'server.mjs',
      'console.error("starting"); throw new Error("SHOP_API_KEY environment variable is required");',
    );
    const { code, stdout, stderr } = await cli(['test', `node ${script}`]);
    expect([code, stdout]).toEqual([3, '']);
    expect(stderr).toMatch(
      /Could not start.*exited with code 1[\s\S]*SHOP_API_KEY environment[\s\S]*--env SHOP_API_KEY/,
    );
    const asJson = await cli(['test', `node ${script}`, '--json', '--fail-under', 'B']);
    expect([asJson.code, asJson.json()]).toMatchObject([
      3,
      { grade: null, score: null, quality: null, metrics: { toolListTokens: null } },
    ]);
  });

  it.each([
    ['a missing program', () => 'no-such-program-anywhere', /was not found/],
    ['a program below a file', () => `${process.execPath}/server`, /was not found/],
    ['a whole line as the command', () => ({ kind: 'stdio', command: 'node server.js' }), /move the rest to "args"/],
    ['a file as its folder', () => ({ kind: 'stdio', command: 'node', cwd: process.execPath }), /folder .* is a file/],
    [
      'a variable past the limit',
      () => ({ kind: 'stdio', command: 'node', env: { A: 'x'.repeat(3e6) } }),
      /longer than the system takes/,
    ],
    [
      'a NUL in a variable',
      () => ({ kind: 'stdio', command: 'node', env: { A: 'private\0' } }),
      /^(?!.*private).*Take it out/s,
    ],
    ['a missing script', () => 'node no-such-file.js', /file or package is missing/],
    ['a hang at the handshake', () => server({ tools: [], intercept: () => true }), /speaks MCP/],
    ['an exit while listing', () => server({ tools: [], list: () => process.exit(2) }), /Run the command yourself/],
    [
      'a listing that is no list',
      () => server({ tools: [], list: () => ({ tools: 'none' }) }),
      /Run the command yourself/,
    ],
    [
      'a listing with no end',
      () =>
        server({ tools: [], list: ({ cursor = 'a' }) => ({ tools: [{ name: cursor }], nextCursor: `${cursor}a` }) }),
      /last page/,
    ],
  ])('is explained after %s', async (_, target, cure) => {
    await expect(lint(target(), { timeout: 2 })).rejects.toMatchObject({
      name: 'ServerError',
      cure: expect.stringMatching(cure),
    });
  });

  it.each([
    ['lists no tools', { tools: [] }],
    [
      'has no tools at all',
      {
        tools: [],
        intercept: ({ id, method }) =>
          method === 'tools/list' && send({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No' } }),
      },
    ],
  ])('gets no grade when it %s', async (_, spec) => {
    const { code, json } = await cli(['test', server(spec).line, '--json']);
    expect([code, json()]).toMatchObject([3, { grade: null, quality: null, findings: [], coverage: { tools: 0 } }]);
  });

  it.each([
    [() => refuse('Your session has expired. Run `acme login`.'), /credentials/],
    [() => refuse('connect ECONNREFUSED 127.0.0.1:5432'), /cannot reach/],
  ])('gets no grade when its set-up lets no call through (%#)', async (run, message) => {
    expect(await test(server([tool('list_ants', { run })]))).toMatchObject({
      grade: null,
      findings: [],
      problem: { message: expect.stringMatching(message) },
    });
  });

  it.each([
    () => json({ topics: ['Install', 'Authenticate', 'Sign in first'] }),
    () => refuse('Invalid token symbol: example'),
    () => refuse(`Unexpected token 'E', "Example text" is not valid JSON`),
  ])('is not one that merely speaks of tokens (%#)', async (run) => {
    const report = await test(server([tool('get_topic', { inputSchema: object({ text: string() }, ['text']), run })]));
    expect(report).toMatchObject({
      problem: null,
      findings: [],
      inconclusive: [{ reason: expect.not.stringContaining('credentials') }],
    });
  });

  it('gets no grade and no blame when every call wants a sign-in, and the replies are shown', async () => {
    const locked = { unchecked: true, run: () => refuse('Please sign in first.') };
    const target = server([
      tool('list_ants', locked),
      tool('get_ant', { ...locked, inputSchema: object({ id: string() }, ['id']) }),
    ]);
    const { code, stdout } = await cli(['test', target.line]);
    expect(code).toBe(3);
    expect(stdout).toMatch(/No grade[\s\S]*not assessed[\s\S]*Please sign in first[\s\S]*mcp-assay call .* list_ants/);
    expect(stdout).not.toMatch(/error|warning/);
  });
});
