import { expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, server, tool } from '../support/fixtures.js';

const env = { MCP_ASSAY_CACHE: process.env.MCP_ASSAY_CACHE };

async function cardAfter(...commands) {
  const cwd = folder();
  for (const words of commands) await cli(words, { cwd, env });
  return (await cli(['scorecard', '--json'], { cwd })).json();
}

it('keeps what probes found when apps runs later', { timeout: 120_000 }, async () => {
  const target = ['--sample', '--bug', 'silent-skip'];
  const card = await cardAfter(['test', ...target, '--probes', '--allow-writes'], ['apps', ...target, '--app', 'pi']);
  expect(card).toMatchObject({ grade: 'C', sources: { apps: expect.any(String) } });
  expect(card.findings.map(({ rule }) => rule)).toContain('probe-silent-noop');
});

it("is held back by an app's error when test runs later", { timeout: 120_000 }, async () => {
  const { line } = server([tool('list_birds', { run: () => json([{ name: 'Wren' }]) })]);
  expect((await cardAfter(['test', line])).grade).toBe('A');
  expect((await cardAfter(['apps', line, '--app', 'gemini-cli'], ['test', line])).grade).toBe('C');
});
