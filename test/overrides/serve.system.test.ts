import { expect, it, onTestFinished } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { launch } from '../../src/agents/drivers/launch.js';
import { discover } from '../../src/agents/gateway/access/index.js';
import { startGateway } from '../../src/agents/gateway/gateway.js';
import { lastResult } from '../../src/agents/gateway/request.js';
import { perform } from '../../src/agents/gateway/script.js';
import { locate } from '../../src/agents/install/locate.js';
import { inWorkspace } from '../../src/agents/sandbox/workspace.js';
import { cli } from '../support/cli.js';
import { folder, object, server, string, tool } from '../support/fixtures.js';
import { printedCommand } from '../support/proxy.js';

it('gives real Claude Code a tool that it dropped before the fix, and the server its own parameter', {
  timeout: 200_000,
}, async () => {
  const target = server([
    tool('list_items', { inputSchema: object({ 'filter[name]': string() }), run: () => text('Green tea.') }),
    tool('get_total'),
  ]);
  const cwd = folder();
  const copy = await locate({ harness: APPS['claude-code'], version: APPS['claude-code'].testedVersion });
  const endpoint = { kind: 'stdio', ...(await printedCommand(cwd, target.line)) };
  const ask = async () => {
    const { model, outcome } = perform(function* (first) {
      const found = (yield* discover(first, 'shop', [])).tools.find(({ name }) => name.endsWith('list_items'));
      return found ? lastResult(yield { calls: [found.call({ filter_name: 'tea' })] }).text : 'dropped';
    });
    const gateway = await startGateway(model);
    onTestFinished(gateway.close);
    await inWorkspace(
      (workspace) => launch(copy, workspace, { gateway, servers: { shop: endpoint }, prompt: 'Any tea?' }).ended,
    );
    return outcome;
  };

  await cli(['fix', target.line, '--accept-all'], { cwd });
  expect(await ask()).toBe('dropped');
  await cli(['publish', '--yes'], { cwd });
  expect(await ask()).toContain('Green tea.');
  expect(target.calls().map((call) => call.arguments)).toEqual([{ 'filter[name]': 'tea' }]);
});
