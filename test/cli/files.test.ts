import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ignore, lint, loadConfig, loadEvidence, readArgsFile, readIgnores, test } from '../../src/index.js';
import { cli, ROOT } from '../support/cli.js';
import { file, folder, object, server, string, tool, writer } from '../support/fixtures.js';

const tools = [tool('get_café')];
const clean = JSON.stringify({ tools }, null, 2);

describe('a saved listing', () => {
  it.each([
    ['with a byte-order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['in UTF-16 from PowerShell', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['with a comment and a trailing comma', `// saved\n${clean.replace(/\]\n\}$/, '],\n}')}`],
    ['as a bare array', tools],
    ['as a whole reply', { jsonrpc: '2.0', id: 1, result: { tools } }],
  ])('reads like the clean one %s', async (_, content) => {
    expect((await loadEvidence(file('tools.json', content))).listing.tools).toEqual(tools);
  });

  it.each([
    ['', /is empty/],
    ['{"tools": [\n{"name" 1}]}', /not valid JSON: colon expected at line 2/],
    ['{"mcpServers": {}}', /no "tools" list/],
    ['{"format": 1, "tools": [], "findings": []}', /is a report/],
    ['{"kind": "evidence", "format": 2}', /has format 2/],
    ['{"kind": "evidence", "format": 1}', /damaged at source/],
    [`${'['.repeat(500)}${']'.repeat(500)}`, /nested more than/],
  ])('is refused with the cause when it is %.40j', async (content, message) => {
    await expect(lint(file('tools.json', content))).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringMatching(message),
    });
  });
});

describe('the config', () => {
  const shop = () =>
    server([
      tool('get_ant', {
        inputSchema: object({ id: string() }, ['id']),
        run: ({ id }) => (id === '7' ? text('ant '.repeat(50)) : refuse('Not found')),
      }),
      writer('create_ant', 'Saves a new ant.', object({ name: string() }, ['name'])),
    ]);

  it.each([
    ['json', (script) => ({ target: { command: 'node', args: [script] }, args: { id: 7 } })],
    ['yaml', (script) => `# mine\ntarget: node \${SCRIPT:-${script}}\nskip:\nargs:\n  get_ant:\n    id: 7\n`],
    [
      'ts',
      (script) =>
        `import { defineConfig } from 'mcp-assay';\nconst id: string = '7';\nexport default defineConfig({ target: 'node ${script}', args: { id } });`,
    ],
  ])('in %s gives the target and the arguments', async (extension, content) => {
    const cwd = folder({ [`mcp-assay.config.${extension}`]: content(shop().script) });
    expect((await cli(['test', '--json'], { cwd })).json()).toMatchObject({ grade: 'A', coverage: { settled: 1 } });
  });

  it('sets budgets and the gate, also from another folder', async () => {
    const path = file('ci.json', {
      target: shop().line,
      args: { id: '7' },
      budgets: { listingTokens: 10 },
      failUnder: 10,
    });
    const { code, json } = await cli(['test', '--config', path, '--json']);
    expect([code, json().findings]).toMatchObject([1, [{ rule: 'listing-too-large' }]]);
  });

  it('allows writes to its own target, and to no other', async () => {
    const [own, other] = [shop(), shop()];
    const cwd = folder({ 'mcp-assay.config.json': { target: own.line, allowWrites: true, skip: ['get_ant'] } });
    await Promise.all([cli(['test'], { cwd }), cli(['test', other.line], { cwd })]);
    expect(own.calls('create_ant')).not.toEqual([]);
    expect([...other.calls('create_ant'), ...other.calls('get_ant')]).toEqual([]);
  });

  it.each([
    ['c.yaml', 'budgets:\n  errorToken: 5', /Did you mean errorTokens/],
    ['c.json', '{"target": {"command": "node", "arg": []}}', /Did you mean args/],
    ['c.yaml', 'timeout: soon', /at timeout: expected number/],
    ['c.yaml', 'a: [', /not valid YAML.*line/],
    ['c.ts', 'export const a = 1;', /no default export/],
    ['c.ts', 'export default {', /could not be loaded/],
  ])('%s with %j is refused with the cause', async (name, content, text) => {
    const error = await loadConfig(file(name, content)).catch((thrown) => thrown);
    expect(`${error.name} ${error.message} ${error.cure}`).toMatch(new RegExp(`^UsageError .*${text.source}`));
  });
});

it.each([
  ['```yaml\nid: 7\n```\n', /``` lines/],
  ['id:\u00a07\nname: a\n', /no-break spaces/],
])('names what pasting added to %j', async (content, cure) => {
  await expect(readArgsFile(file('args.yaml', content))).rejects.toMatchObject({ cure: expect.stringMatching(cure) });
});

it('reads an arguments file in YAML', async () => {
  expect(await readArgsFile(file('args.yaml', 'get_ant.id: a7\r\nlimit: 2\r\n'))).toEqual({
    'get_ant.id': 'a7',
    limit: 2,
  });
});

it('keeps a YAML number as text where reading it as a number would change it', async () => {
  const args = await readArgsFile(file('args.yaml', 'zip: 01234\nversion: 1.10\nid: 12345678901234567890'));
  expect(args).toEqual({ zip: '01234', version: '1.10', id: '12345678901234567890' });
  expect((await loadConfig(file('c.yaml', 'timeout: 1.50'))).config.timeout).toBe(1.5);
});

it('leaves a damaged ignore file as it is', async () => {
  const path = file('ignore.json', '<<<<<<< HEAD');
  await expect(ignore('never-exits', 'known', path)).rejects.toThrow(/not valid JSON/);
  expect(readFileSync(path, 'utf8')).toBe('<<<<<<< HEAD');
});

it('opens what format 1 stored', async () => {
  const ignores = await readIgnores(join(ROOT, 'test/stored/ignore-1.json'));
  const report = await test(join(ROOT, 'test/stored/evidence-1.json'), { ignores });
  expect(report).toMatchObject({
    server: { name: 'notes' },
    coverage: { called: 6 },
    ignored: [{ key: 'hints-understated:delete_note' }],
  });
});
