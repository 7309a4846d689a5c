import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { placeholderFor } from '../../../src/base/schema/placeholder.js';
import { OUT_OF_TIME } from '../../../src/base/schema/time-budget.js';
import { cli } from '../../support/cli.js';
import { file, object, server, string, tool } from '../../support/fixtures.js';
import { listen } from '../../support/http.js';

const capped = (...args) => cli(args, { env: { NODE_OPTIONS: '--max-old-space-size=400' } });
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

async function expectRefusal(target, limit, code = 3) {
  const run = await capped('lint', target);
  expect(`${run.stdout}${run.stderr}`.replace(/\s+/g, ' ')).toContain(limit);
  expect(run.code).toBe(code);
}

function expectGrade(run) {
  expect(run.stderr).not.toMatch(/heap|stack/i);
  expect(run.json()).toMatchObject({ quality: expect.any(Number), problem: null });
  // On a busy machine a check may meet its time limit, which is no failure.
  expect(run.json().unchecked.filter(({ reason }) => !reason.includes(OUT_OF_TIME))).toEqual([]);
}

describe('a listing', () => {
  it.each([
    ['64 MiB', () => ({ tools: [], padding: 'x'.repeat(65 * 2 ** 20) })],
    ['200 levels', () => ({ tools: [JSON.parse(`${'{"not":'.repeat(300)}{}${'}'.repeat(300)}`)] })],
    ['20,000 tools', () => ({ tools: Array.from({ length: 20_001 }, (_, index) => ({ name: `t${index}` })) })],
    ['2,000 pages', ({ cursor = '0' }) => ({ tools: [], nextCursor: String(Number(cursor) + 1) })],
    ['64 KiB', () => ({ tools: [], nextCursor: 'x'.repeat(70_000) })],
    [
      '32 MiB',
      ({ cursor = 't' }) => ({ tools: [{ name: cursor, description: 'x'.repeat(2 ** 22) }], nextCursor: `${cursor}t` }),
    ],
    ['20,000 subschemas', () => ({ tools: [{ name: 't', inputSchema: { anyOf: Array(20_001).fill({}) } }] })],
  ])('is refused past %s', (limit, list) => expectRefusal(server({ tools: [], list }).line, limit));

  it('has the same limits in a file', () =>
    expectRefusal(
      file(
        'tools.json',
        times(20_001, (index) => ({ name: `t${index}` })),
      ),
      '20,000 tools',
      2,
    ));
});

describe('a flood', () => {
  const notice = '{"jsonrpc":"2.0","method":"notifications/message"}';

  it.each([
    ['notifications', `'${notice}'`, '50,000 notifications'],
    ['stray lines', `'working'`, '50,000 notifications or stray lines'],
    ['requests', `'{"jsonrpc":"2.0","id":1,"method":"ping"}'`, '1,000 requests'],
    ['large requests', `JSON.stringify({ jsonrpc: '2.0', id: 'x'.repeat(2 ** 20), method: 'ping' })`, 'stdin unread'],
  ])('of %s from a server that never reads is refused', (_kind, line, limit) => {
    const script = `const line = ${line} + '\\n';
      const block = line.repeat(Math.ceil(10000 / line.length));
      const write = () => process.stdout.write(block, () => setImmediate(write));
      write();`;
    return expectRefusal(`'${process.execPath}' '${file('flood.mjs', script)}'`, limit);
  });

  it('on an event stream is refused', async () => {
    const headers = { 'content-type': 'text/event-stream' };
    const origin = await listen(() => new Response(`data: ${notice}\n\n`.repeat(60_000), { headers }));
    await expectRefusal(`${origin}/mcp`, '50,000 notifications');
  });
});

describe('a chain of $refs', () => {
  const chain = (length, link, last = string()) => ({
    ...object({ value: { $ref: '#/$defs/0', default: 1 } }, ['value']),
    $defs: { ...times(length, (index) => link({ $ref: `#/$defs/${index + 1}` })), [length]: last },
  });
  const shapes = [
    ['doubles through properties', 40, (next) => object({ a: next, b: next }, ['a', 'b'])],
    ['doubles through allOf', 40, (next) => ({ allOf: [next, next] })],
    ['doubles through anyOf', 40, (next) => ({ anyOf: [next, next] })],
    ['is just within the limit', 990, (next) => ({ allOf: [next] })],
  ];

  it.each(shapes)('that %s is linted, tested and compared', async (_name, length, link) => {
    const [before, after] = [string(), string({ maxLength: 3 })].map((last) => [
      tool('get_notes', { inputSchema: chain(length, link, last) }),
    ]);
    const saved = file('before.json', before);
    expectGrade(await capped('lint', saved, '--json'));
    expectGrade(await capped('test', server(before).line, '--json'));
    const diff = await capped('diff', saved, file('after.json', after));
    expect(diff.stdout).toContain('1 change, 1 breaking');
    expect(diff.stdout).not.toContain('too large');
  });

  it('counts as a breaking change when there are too many pairs to compare', async () => {
    const union = (length) => ({ anyOf: times(length, (index) => ({ const: index })) });
    const saved = (length) =>
      file('tools.json', [tool('get_notes', { inputSchema: object({ value: union(length) }) })]);
    const diff = await capped('diff', saved(450), saved(451));
    expect(diff.stdout.replace(/\s+/g, ' ')).toMatch(/1 breaking.*past our limit of 200,000/);
  });

  it.each([1001, 9000])('is refused at a length of %i', (length) =>
    expectRefusal(
      server([tool('get_notes', { inputSchema: chain(length, (next) => ({ allOf: [next] })) })]).line,
      'more than 1,000 $refs for one value in a schema of "get_notes"',
    ),
  );

  it('gives a placeholder of a bounded size', () => {
    const names = times(30, String);
    const schema = object(Object.fromEntries(names.map((name) => [name, { $ref: '#' }])), names);
    expect(JSON.stringify(placeholderFor(schema)).length).toBeLessThan(50_000);
  });
});

it('lists a tool as not called if its arguments would take more than 2,000 values', async () => {
  const needing = (count) =>
    object(
      Object.fromEntries(times(count, (at) => [`v${at}`, string()])),
      times(count, (at) => `v${at}`),
    );
  const target = server([
    tool('get_few', { inputSchema: needing(1990) }),
    tool('get_many', { inputSchema: needing(2001) }),
  ]);
  expect((await capped('test', target.line, '--json')).json().skipped.map(({ tool }) => tool)).toEqual(['get_many']);
});

describe('a pattern that backtracks for ever', () => {
  const code = string({ pattern: '^(a+)+$' });
  const limit = expect.stringContaining('past our limit of 2 seconds');

  it('in many tools is given up, and passes no gate', async () => {
    const inputSchema = object({ code: { ...code, default: `${'a'.repeat(60)}!` } }, ['code']);
    const tools = times(100, (index) => tool(`get_${index}`, { inputSchema }));
    const run = await capped('test', server(tools).line, '--json', '--fail-under', 'D');
    const { unchecked, skipped } = run.json();
    expect(unchecked).toEqual([{ rule: 'default-invalid', reason: limit }]);
    expect(skipped).toHaveLength(100);
    expect(skipped[0].reason).toEqual(limit);
    expect(run).toMatchObject({ code: 1, stderr: limit });
  });

  it('in a result is reported as not checked, in every report', async () => {
    const run = () => both({ code: `${'a'.repeat(60)}!` });
    const [markdown, junit] = [file('report.md', ''), file('report.xml', '')];
    const { line } = server([tool('get_code', { outputSchema: object({ code }), run })]);
    const { stdout } = await capped('test', line, '--markdown', markdown, '--junit', junit);
    for (const text of [stdout, readFileSync(markdown, 'utf8'), readFileSync(junit, 'utf8')])
      expect(text.replace(/\s+/g, ' ')).toEqual(limit);
  });
});
