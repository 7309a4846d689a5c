import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLI, cli, start } from '../support/cli.js';
import { folder, server, tool } from '../support/fixtures.js';

const tools = Array.from({ length: 300 }, (_, index) => tool(`get_${index}`));
const inShell = (line, cwd, input) =>
  start('sh', ['-c', `assay() { '${process.execPath}' '${CLI}' "$@"; }; ${line}`], { cwd, input }).done;

describe.runIf(existsSync('/dev/full'))('a stdout that cannot be written', () => {
  const ping = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`;

  it.each([
    'lint tools.json --json',
    'test --sample --dry-run',
    'diff tools.json tools.json',
    'pin tools.json',
    'serve --sample',
    'sample',
    'studio',
    '--help',
  ])('fails %s with the cause', async (words) => {
    const { code, stderr } = await inShell(`assay ${words} > /dev/full`, folder({ 'tools.json': tools }), ping);
    expect(stderr).toMatch(/^error: Cannot write to stdout: the disk is full\.\n.*\n$/);
    expect(code).toBe(2);
  });

  it('fails when only a part of the output fits', async () => {
    const run = await inShell(
      'ulimit -f 16; assay test tools.json --dry-run --json > out',
      folder({ 'tools.json': tools }),
    );
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot write to stdout') });
  });

  it('does not cost the report files', async () => {
    const cwd = folder({ 'tools.json': tools });
    await inShell('assay lint tools.json --junit out.xml > /dev/full', cwd);
    expect(existsSync(join(cwd, 'out.xml'))).toBe(true);
  });

  it('is no fault when the reader has had enough', async () => {
    const line = '(assay lint tools.json --json; echo "exit $?" >&2) | head -c 1';
    expect((await inShell(line, folder({ 'tools.json': tools }))).stderr).toBe('exit 0\n');
  });
});

describe("a CI command in a server's text", () => {
  const TEXT = '::error::a\n  ::add-mask::b\n##[error]c ###[group]d ##vso[task.complete]e ##teamcity[f] std::vector';
  const OBEYED = /^\s*::|##(vso|teamcity)?\[/m;
  const noisy = () =>
    server({
      instructions: TEXT,
      tools: [
        tool('::warning::get_a', { description: TEXT }),
        tool('##[error]get_b'),
        tool('get_text', { run: new Function(`return () => refuse(${JSON.stringify(TEXT)})`)() }),
      ],
    }).line;

  it.each([
    ['test', '--verbose', '--fail-under', 'A'],
    ['test', '--json'],
    ['test', '--dry-run'],
    ['call', 'get_text'],
    ['fix', '--accept-all', '--export'],
    ['pin', '--json'],
    ['diff', '--sample'],
  ])('does not come out of %s %s as one', async (command, ...words) => {
    const { stdout, stderr } = await cli([command, noisy(), ...words]);
    expect(stdout).toMatch(/error/);
    expect(stdout + stderr).not.toMatch(OBEYED);
  });

  it.skipIf(process.platform === 'win32')('does not come out of a report that is sent to stdout', async () => {
    const { stdout } = await inShell(
      `assay lint "${noisy()}" --markdown /dev/stdout --junit /dev/stdout | cat`,
      folder(),
    );
    expect(stdout).toContain('<testsuite');
    expect(stdout).not.toMatch(OBEYED);
  });

  it('keeps its value in JSON', async () => {
    const run = await cli(['call', noisy(), 'get_text', '--json']);
    expect(run.stdout).not.toMatch(OBEYED);
    expect(run.json().reply.result.content[0].text).toBe(TEXT);
  });
});
