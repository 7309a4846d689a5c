import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parseTarget, readAppConfig } from '../../../src/index.js';
import { cli } from '../../support/cli.js';
import { file, folder, server, tool } from '../../support/fixtures.js';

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

const read = (name, content, options) => readAppConfig(file(name, content), { variables, ...options });
const only = (notes) => ({ mcpServers: { notes } });

it.each([
  ['.mcp.json', only, '${KEY} $KEY {env:KEY}', 'k1 $KEY {env:KEY}'],
  ['claude_desktop_config.json', only, 'pa$KEY', 'pa$KEY'],
  ['.vscode/settings.json', (notes) => ({ mcp: { servers: { notes } } }), '${env:KEY} $KEY', 'k1 $KEY'],
  ['opencode.json', (notes) => ({ mcp: { notes } }), '${UNSET_KEY} $KEY {env:KEY}', '${UNSET_KEY} $KEY k1'],
  ['.gemini/settings.json', only, '${KEY} $KEY [$UNSET_KEY]', 'k1 k1 []'],
  ['.pi/mcp.json', only, '$!${KEY} $KEY $$KEY', '!k1 k1 $KEY'],
])('fills in only the variables that the app behind %s does', async (name, wrap, written, value) => {
  expect((await read(name, wrap({ ...node, env: { A: written } }))).env.A).toBe(value);
});

it('fills in nothing for Codex', async () => {
  const config = '[mcp_servers.notes]\ncommand = "sh"\nargs = ["-c", "s ${UNSET_KEY}"]\nenv = { A = "${KEY} $KEY" }';
  expect(await read('config.toml', config)).toMatchObject({
    args: ['-c', 's ${UNSET_KEY}'],
    env: { A: '${KEY} $KEY' },
  });
});

it("leaves an argument that names one of the server's own variables to the server", async () => {
  const entry = { command: 'mcp-remote', args: ['Authorization:${OWN_HEADER}'], env: { OWN_HEADER: 'Bearer k1' } };
  expect(await read('claude_desktop_config.json', only(entry))).toMatchObject(entry);
  await expect(read('.mcp.json', only({ ...node, env: { UNSET_KEY: '${UNSET_KEY}' } }))).rejects.toThrow(
    /needs UNSET_KEY/,
  );
});

it("follows pi's paths, and runs none of its commands", async () => {
  const root = folder({ '.pi/mcp.json': only({ command: 'node', args: ['~/s.js'] }) });
  expect(await readAppConfig(join(root, '.pi/mcp.json'))).toMatchObject({ args: [`${homedir()}/s.js`], cwd: root });
  await expect(read('.pi/mcp.json', only({ ...node, env: { A: '!echo k1' } }))).rejects.toThrow(/!command/);
});

it.each(['.config/opencode/opencode.json', '.pi/agent/mcp.json', 'Code/User/mcp.json'])(
  'runs a server of %s in the current folder',
  async (name) => {
    expect((await read(name, only(node))).cwd).toBe(process.cwd());
  },
);

it("finds Claude Code's project from a folder inside its repository", async () => {
  const { command, args } = server([tool('list_ants')]);
  const root = realpathSync(folder({ '.git/HEAD': '', 'src/a.txt': '' }));
  const path = file('.claude.json', { projects: { [root]: only({ command, args }) } });
  const { json } = await cli(['test', '--mcp-config', path, '--json'], { cwd: join(root, 'src') });
  expect(json().tools).toMatchObject([{ name: 'list_ants' }]);
});

it("tells a server of Claude Code's where the project is", async () => {
  const path = file('.mcp.json', only(node));
  expect((await readAppConfig(path)).env).toEqual({ CLAUDE_PROJECT_DIR: dirname(path) });
});

it.each([
  [{ enabled: false }, {}],
  [{ disabled: true }, {}],
  [{}, { mcp: { excluded: ['old'] } }],
  [{}, { mcp: { allowed: ['notes'] } }],
  [{}, { projects: { [process.cwd()]: { disabledMcpServers: ['old'] } } }],
])('starts a server that is switched off only by name: %j %j', async (flag, rest) => {
  const old = { ...node, ...flag };
  expect((await read('a.json', { ...rest, mcpServers: { old, notes: node } })).alias).toBe('notes');
  await expect(read('a.json', { ...rest, mcpServers: { old } })).rejects.toThrow(/switched off old/);
  expect((await read('a.json', { ...rest, mcpServers: { old } }, { server: 'old' })).alias).toBe('old');
});

const client = { browser: true, clientId: 'id', clientSecret: 'k1', scope: 'a b' };

it.each([
  [{ auth: { CLIENT_ID: 'id', CLIENT_SECRET: '${env:KEY}', scopes: ['a', 'b'] } }, client],
  [{ oauth: { client_id: 'id', client_secret: 'k1' }, scopes: ['a', 'b'] }, client],
  [{ oauth: { callbackPort: 8080, scopes: 'a b' } }, { browser: true, port: 8080, scope: 'a b' }],
  [{ scopes: ['a'] }, { browser: true, scope: 'a' }],
  [{ oauth: {} }, { browser: true }],
  [{ oauth: { enabled: false, clientId: 'id' } }, undefined],
  [{ oauth: false }, undefined],
  [{ auth: { provider: 'mine' } }, undefined],
])('reads the sign-in %j', async (settings, oauth) => {
  expect((await read('mcp.json', only({ url: remote.url, ...settings }))).oauth).toEqual(oauth);
});

it.each([
  [{ env: ['KEY=1'] }, /"env" .* does not map names to values/],
  [{ env: { KEY: { inner: '1' } } }, /"env.KEY" .* is not a text/],
])('refuses %j', async (settings, message) => {
  await expect(read('mcp.json', only({ ...node, ...settings }))).rejects.toThrow(message);
});

it("does not take another app's settings for those of Gemini CLI", async () => {
  const env = { KEY: 'pa$sword' };
  expect((await read('cline_mcp_settings.json', only({ ...node, env }))).env).toEqual(env);
});

it.each([
  ['mcp.json', only, ['--mcp-config', 'mcp.json']],
  ['mcp-assay.config.json', (target) => ({ target }), []],
])('masks a secret that %s puts among the arguments', async (name, wrap, flags) => {
  const { command, args } = server([
    { ...tool('get_words'), run: () => ({ content: [{ type: 'text', text: `key ${process.argv.at(-1)}` }] }) },
  ]);
  const cwd = folder({ [name]: wrap({ command, args: [...args, '-k', '${SHOP_API_KEY}'] }) });
  const { stdout } = await cli(['call', ...flags, 'get_words'], { cwd, env: { SHOP_API_KEY: 'open-sesame-now' } });
  expect(stdout).toContain('key [redacted]');
});

it('names a transport that it lacks', async () => {
  await expect(read('.mcp.json', only({ type: 'ws', url: 'ws://localhost:1' }))).rejects.toThrow(/over ws:/);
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
