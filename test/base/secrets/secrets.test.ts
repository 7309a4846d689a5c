import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { test } from '../../../src/index.js';
import { secretsOf, targetWords } from '../../../src/mcp/target/target-secrets.js';
import { cli } from '../../support/cli.js';
import { folder, object, rulesOf, server, string, tool } from '../../support/fixtures.js';

const SECRET = 'p4ss/w0rd"Zq81x';
const traces = /p4ss|Zq81x/;

it('reaches no report, saved evidence, reply or error, however the server echoes it', async () => {
  const { line } = server({
    onStart: () => console.log(`key ${process.env.SHOP_KEY}`),
    tools: [
      tool('get_env', { run: () => both({ env: process.env, url: `?k=${encodeURIComponent(process.env.SHOP_KEY)}` }) }),
      tool('get_crash', { run: () => console.error(process.env.SHOP_KEY) ?? process.exit(1) }),
    ],
  });
  const cwd = folder();
  const env = ['--env', `SHOP_KEY=${SECRET}`];
  const runs = await Promise.all([
    cli(['test', line, ...env, '--verbose', '--save', 'run.json'], { cwd }),
    cli(['test', line, ...env, '--json']),
    cli(['call', line, 'get_env', ...env]),
    cli(['call', line, 'get_crash', '--json', ...env]),
    cli(['lint', ...env, '--', 'node', '-e', 'console.error(process.env.SHOP_KEY)']),
  ]);
  for (const text of [
    ...runs.map(({ stdout, stderr }) => stdout + stderr),
    readFileSync(join(cwd, 'run.json'), 'utf8'),
  ]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toMatch(traces);
  }
});

it.each([
  [
    { kind: 'stdio', command: 'srv', args: ['--api-key', 'abc12345', '--token=def12345', '--port', '80'] },
    ["srv --api-key '[redacted]' '--token=[redacted]' --port 80"],
  ],
  [{ kind: 'stdio', command: 'srv', args: ['postgres://ann:hunter2@db/x'] }, ["srv 'postgres://ann:[redacted]@db/x'"]],
  [
    { kind: 'stdio', command: 'srv', env: { STORE: '/data/a.json', PIN_KEY: '12', OTHER: 'a1b2c3d4e5f6g7' } },
    ['srv', '--env', 'STORE=/data/a.json', '--env', 'PIN_KEY', '--env', 'OTHER'],
  ],
  [
    { kind: 'url', url: 'http://h/mcp?apiKey=abc12345&v=2', headers: { Authorization: 'Bearer x' } },
    ['http://h/mcp?apiKey=[redacted]&v=2', '--header', 'Authorization: [redacted]'],
  ],
])('leaves secrets out of the words that repeat %j', (target, words) => {
  expect(targetWords(target, secretsOf(target))).toEqual(words);
});

it('masks a variable passed by name, a connection string, a given argument and each line of a key', async () => {
  const env = {
    PGPASSWORD: 'Tr0ub4dor',
    DB: 'Server=db;Password=Fake!Pass99',
    PLAIN: 'quiet',
    SIGNER_SECRET: 'first-line-of-the-key\nsecond-line-of-the-key',
  };
  const run = ({ api_key }) =>
    console.error(api_key, process.env.PGPASSWORD, process.env.DB, process.env.SIGNER_SECRET) ?? process.exit(1);
  const { line } = server([tool('get_report', { inputSchema: object({ api_key: string() }, ['api_key']), run })]);
  const cwd = folder();
  const flags = [...Object.keys(env).flatMap((name) => ['--env', name]), '--arg', 'api_key=fakeKey1234567890'];
  const outputs = await Promise.all([
    cli(['test', line, ...flags, '--save', 'run.json'], { cwd, env }),
    cli(['call', line, 'get_report', '--json', ...flags], { env }),
  ]);
  for (const text of [...outputs.map(({ stdout }) => stdout), readFileSync(join(cwd, 'run.json'), 'utf8')]) {
    expect(text).toContain('[redacted]');
    expect(text).not.toMatch(/Tr0ub|Pass99|quiet|line-of-the-key|fakeKey/);
  }
});

it('does not take a setting for a credential', async () => {
  const target = server([
    tool('get_project', { run: () => json({ key: process.env.PROJECT_KEY, nextPageToken: 'a1b2c3d4e5f6g7h8' }) }),
  ]);
  expect(rulesOf(await test({ ...target, env: { PROJECT_KEY: 'PLATFORM2' } }))).toEqual([]);
});

it('raises no alarm through its own masking', async () => {
  const outputSchema = object({ engine: string({ enum: ['postgres'] }) });
  const target = server([tool('get-postgres', { outputSchema, run: () => both({ engine: 'postgres' }) })]);
  const report = await test({ ...target, env: { DB_PASSWORD: 'postgres' } });
  expect(rulesOf(report)).toEqual([]);
  expect(report.tools[0].name).toBe('get-postgres');
});
