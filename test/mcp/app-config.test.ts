import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parseTarget, readAppConfig } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { file, folder, server, tool } from '../support/fixtures.js';

const variables = { KEY: 'k1', 'api-key': 'k1' };
const local = { kind: 'stdio', command: 'node', args: ['s.js'], env: { KEY: 'k1' }, alias: 'notes' };
const remote = { kind: 'url', url: 'http://localhost:1/mcp', headers: { Authorization: 'Bearer k1' }, alias: 'notes' };
const node = { command: 'node', args: ['s.js'] };
const bearer = (key) => ({ url: remote.url, headers: { Authorization: `Bearer ${key}` } });

it.each([
  ['claude_desktop_config.json', { mcpServers: { notes: { ...node, env: { KEY: 'k1' } } } }, local],
  [
    '.mcp.json',
    { mcpServers: { notes: { command: '${UNSET_RUNNER:-node}', args: ['s.js'], env: { KEY: '${KEY}' } } } },
    local,
  ],
  ['.mcp.json', { mcpServers: { notes: { type: 'sse', ...bearer('${KEY}') } } }, { ...remote, transport: 'sse' }],
  [
    '.claude.json',
    {
      projects: {
        [process.cwd()]: { mcpServers: { notes: { type: 'http', ...bearer('k1') } } },
        '/other': { mcpServers: { other: node } },
      },
    },
    remote,
  ],
  ['.cursor/mcp.json', { mcpServers: { notes: bearer('${env:KEY}') } }, remote],
  [
    '.vscode/mcp.json',
    '{ // mine\n"servers": {"notes": {"type": "stdio", "command": "node", "args": ["s.js",], "env": {"KEY": "${input:api-key}"}}}, "inputs": []}',
    local,
  ],
  ['.vscode/settings.json', { mcp: { servers: { notes: { type: 'http', ...bearer('k1') } } } }, remote],
  [
    '.codex/config.toml',
    '[mcp_servers.notes]\ncommand = "node"\nargs = ["s.js"]\nenv_vars = ["KEY", "UNSET_KEY"]',
    local,
  ],
  ['.codex/config.toml', `[mcp_servers.notes]\nurl = "${remote.url}"\nbearer_token_env_var = "KEY"`, remote],
  [
    'opencode.jsonc',
    { mcp: { notes: { type: 'local', command: ['node', 's.js'], environment: { KEY: '{env:KEY}' } } } },
    local,
  ],
  ['opencode.json', { mcp: { notes: { type: 'remote', ...bearer('{env:KEY}') } } }, remote],
  [
    '.gemini/settings.json',
    { mcp: { allowed: ['notes'] }, mcpServers: { notes: { ...node, env: { KEY: '$KEY' } } } },
    local,
  ],
  [
    '.gemini/settings.json',
    { mcpServers: { notes: { httpUrl: remote.url, headers: { Authorization: 'Bearer $KEY' } } } },
    remote,
  ],
])('reads %s', async (name, content, target) => {
  expect(await readAppConfig(file(name, content), { variables })).toMatchObject(target);
});

it("resolves the workspace and an env file from the config's place", async () => {
  const root = folder({
    '.env': 'KEY=k2',
    '.vscode/mcp.json': { servers: { notes: { command: 'node', args: ['${workspaceFolder}/s.js'], envFile: '.env' } } },
  });
  expect(await readAppConfig(join(root, '.vscode/mcp.json'))).toMatchObject({
    cwd: root,
    args: [`${root}/s.js`],
    env: { KEY: 'k2' },
  });
});

it('names a variable that is not set, but only for the chosen server', async () => {
  const path = file('mcp.json', { mcpServers: { notes: node, other: bearer('${UNSET_KEY}') } });
  expect(await readAppConfig(path, { server: 'notes' })).toMatchObject(node);
  await expect(readAppConfig(path, { server: 'other' })).rejects.toThrow(/needs UNSET_KEY/);
});

it('lists several servers and starts none, until --server picks one', async () => {
  const [ants, bees] = [server([tool('list_ants')]), server([tool('list_bees')])];
  const entry = ({ command, args }) => ({ command, args });
  const cwd = dirname(file('mcp.json', { mcpServers: { ants: entry(ants), bees: entry(bees) } }));
  expect(await cli(['test', '--mcp-config', 'mcp.json'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/ants and bees[\s\S]*--server/),
  });
  expect([...ants.pids(), ...bees.pids()]).toEqual([]);
  expect(
    (await cli(['test', '--mcp-config', 'mcp.json', '--server', 'bees', '--json'], { cwd })).json().tools,
  ).toMatchObject([{ name: 'list_bees' }]);
});

it.each([
  ['node "my server.js" $HOME *', { command: 'node', args: ['my server.js', '$HOME', '*'] }],
  ['PORT=1 A=b=c node s.js', { command: 'node', env: { PORT: '1', A: 'b=c' } }],
  ['node s.js --config c.json', { kind: 'stdio' }],
  ['tools.json', { kind: 'file' }],
  ['https://example.invalid/mcp.json?a=1&b=2', { kind: 'url' }],
])('reads the target %s', (text, target) => {
  expect(parseTarget(text)).toMatchObject(target);
});
