import { join } from 'node:path';
import { expect, it } from 'vitest';
import { APPS } from '../../../src/agents/apps/index.js';
import { ACP_PRESETS } from '../../../src/agents/drivers/acp-agent.js';
import { waitBefore } from '../../../src/agents/gateway/refusals.js';
import { withoutShim } from '../../../src/agents/install/shim.js';
import { inWorkspace } from '../../../src/agents/sandbox/workspace.js';

it('finds the program behind a .cmd shim', () =>
  inWorkspace(async (workspace) => {
    workspace.writeHome({
      'lib/cli.js': '#!/usr/bin/env node\n',
      'lib/app.exe': 'MZ',
      'script.CMD': 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\lib\\cli.js" %*\r\n',
      'binary.cmd': '"%dp0%\\lib\\app.exe"   %*\r\n',
      'other.cmd': 'python app.py %*\r\n',
    });
    const at = (name) => join(workspace.home, name);
    expect(withoutShim(at('script.CMD'))).toEqual([expect.stringMatching(/node(\.exe)?$/i), at('lib/cli.js')]);
    expect(withoutShim(at('binary.cmd'))).toEqual([at('lib/app.exe')]);
    expect(withoutShim(at('other.cmd'))).toEqual([at('other.cmd')]);
  }));

it("names Grok Build's model where its agent mode reads it", () => {
  expect(ACP_PRESETS['grok-build'].command('m').slice(-4)).toEqual(['agent', '--model', 'm', 'stdio']);
});

it("has Gemini CLI outwait the gateway's longest run of retries", () => {
  const { files } = APPS['gemini-cli'].launch({ gateway: {}, servers: {}, prompt: '' });
  const longestWait = waitBefore(1, new Headers({ 'retry-after': '3600' }));
  expect(files['.gemini/settings.json'].model.requestTimeoutMs).toBeGreaterThan(6 * longestWait);
});
