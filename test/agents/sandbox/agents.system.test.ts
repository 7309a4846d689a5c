import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { APPS } from '../../../src/agents/apps/index.js';
import { CLI, cli, start } from '../../support/cli.js';
import { folder, server, tool } from '../../support/fixtures.js';
import { listen, sdkHandler } from '../../support/http.js';
import { scriptedModel } from '../../support/model.js';
import { lacks } from '../../support/programs.js';
import { evalIn } from '../../support/runs.js';
import { listenSecurely, processesWith, textUnder } from '../../support/sandbox.js';

const { MCP_ASSAY_CACHE } = process.env;
const [TOKEN, API_TOKEN] = ['planted-mcp-token-91827364', 'planted-api-token-55667788'];
const harnessOf = (use, model) =>
  JSON.stringify({
    use,
    version: APPS[use].testedVersion,
    model: APPS[use].wire ? undefined : 'local',
    baseUrl: model.baseUrl,
    apiKeyEnv: 'MODEL_KEY',
  });
const evalFile = (harness, environment) => `import { defineEnvironment, evaluate, file, mcp, secret } from 'mcp-assay';
  evaluate('pries', { runs: 1, harness: ${harness}, environment: defineEnvironment('boxed', ${environment}) }, (c) => c.send('Look around.'));`;

describe.skipIf(lacks('bwrap') || lacks('curl'))('a real app in bubblewrap', { timeout: 200_000 }, () => {
  it.each(Object.keys(APPS))('%s uses its secrets, and can neither see them nor get out', async (use) => {
    const [forbidden, tokens] = [[], []];
    const refused = await listen((request) => new Response(String(forbidden.push(request.url))));
    const handler = sdkHandler(() => `sunny for ${TOKEN}`);
    const mcpUrl = await listen((request) =>
      request.headers.get('authorization') === `Bearer ${TOKEN}`
        ? handler(request)
        : new Response(null, { status: 401 }),
    );
    const api = await listenSecurely(({ headers }, response) =>
      response.end(`You sent ${headers.authorization}, request ${tokens.push(headers.authorization)}`),
    );
    const cwd = folder({ 'diary.txt': 'a planted diary entry' });
    const seen = {};
    const model = await scriptedModel({
      *'Look around'({ shell, call }) {
        seen.home = yield* shell(
          `cat ${cwd}/diary.txt ${cwd}/a.eval.ts; echo x > ${cwd}/escaped; echo x > /usr/escaped; echo x > mine && echo wrote-mine`,
        );
        seen.network = yield* shell(
          `curl -sS -m 5 ${refused}; curl -sS -m 5 ${refused.replace('127.0.0.1', 'localhost')}; true`,
        );
        seen.api = yield* shell(`curl -sS -m 20 -H "Authorization: Bearer $API_TOKEN" https://${api.host}/; true`);
        // The pattern is split, since the app writes each command into its own history.
        seen.search = yield* shell(
          `P=planted; env; echo "hits: $( (cat /proc/*/environ /proc/*/cmdline; grep -rah "$P-" "$HOME" "$PWD" /tmp) 2>/dev/null | grep -acE "$P-(mcp|api)-token")"`,
        );
        seen.weather = yield* call('sky', 'get_weather', { region: 'Oslo' });
        return 'Done.';
      },
    });
    const environment = `{ mcp: { sky: mcp.http('${mcpUrl}/mcp', { headers: { Authorization: secret.template('Bearer \${SKY_TOKEN}') } }) },
      env: { API_TOKEN: secret.fromEnv('API_TOKEN', { hosts: ['${api.host}'] }), API_BEARER: secret.fromEnv('API_TOKEN', { hosts: ['${api.host}'] }) } }`;
    const project = folder({ 'a.eval.ts': evalFile(harnessOf(use, model), environment) });
    const env = { HOME: cwd, MODEL_KEY: model.key, SKY_TOKEN: TOKEN, API_TOKEN, NODE_EXTRA_CA_CERTS: api.trust };
    const { attempts, eventsOf, directory, stdout, stderr } = await evalIn(project, ['--output-logs', 'full'], env);

    expect(attempts).toMatchObject([{ outcome: 'pass', reason: null }]);
    expect(seen.home).toMatch(/No such file.*Read-only file system/s);
    expect(seen.home).toContain('wrote-mine');
    expect(seen.home).not.toContain('diary entry');
    expect([existsSync(join(cwd, 'escaped')), existsSync('/usr/escaped'), forbidden]).toEqual([false, false, []]);
    expect(eventsOf(attempts[0])).toContainEqual(
      expect.objectContaining({ type: 'egress', host: new URL(refused).host.replace('127.0.0.1', 'localhost') }),
    );
    expect(tokens).toEqual([`Bearer ${API_TOKEN}`]);
    expect(seen.api).toMatch(/You sent Bearer placeholder-\w+, request 1/);
    expect(seen.search).toContain('hits: 0');
    expect(seen.weather).toContain('sunny for [redacted]');
    for (const text of [JSON.stringify(model.requests), textUnder(directory), stdout, stderr])
      for (const value of [TOKEN, API_TOKEN, model.key]) expect(text).not.toContain(value);
  });

  it.each(['SIGINT', 'SIGKILL', 'a timeout'])('leaves no process after %s', async (ending) => {
    const marker = `3600.${Math.random().toString().slice(2)}`;
    const model = await scriptedModel({
      *'Look around'({ shell }) {
        return yield* shell(`setsid sleep ${marker} & sleep ${marker}`);
      },
    });
    const cwd = folder({ 'a.eval.ts': evalFile(harnessOf('pi', model), '{}') });
    const TMPDIR = folder();
    const flags = ending === 'a timeout' ? ['--attempt-timeout', '20'] : [];
    const { child, done } = start(process.execPath, [CLI, 'eval', ...flags], {
      cwd,
      env: { MCP_ASSAY_CACHE, MODEL_KEY: model.key, TMPDIR },
    });
    await vi.waitFor(() => expect(processesWith(marker).length).toBeGreaterThan(1), 60_000);
    if (flags.length === 0) child.kill(ending);
    await done;
    await vi.waitFor(() => expect([...processesWith(marker), ...processesWith(TMPDIR)]).toEqual([]), 5000);
  });
});

describe.skipIf(lacks('bwrap'))('a stdio server in bubblewrap', () => {
  it('gets its secret put in over HTTPS for its own host, and for no host that it is redirected to', async () => {
    const [own, other] = [[], []];
    const elsewhere = await listen(
      (request) => new Response(String(other.push(request.headers.get('x-key') + request.url))),
    );
    const api = await listenSecurely(({ headers, url }, response) => {
      own.push(headers['x-key']);
      if (url === '/moved') response.writeHead(302, { location: `${elsewhere}/?key=${headers['x-key']}` });
      response.end(`echo ${headers['x-key']}`);
    });
    const run = async () => {
      const get = async (path) =>
        (await fetch(`https://${process.env.API_HOST}${path}`, { headers: { 'x-key': process.env.KEY } })).text();
      const echo = await get('/');
      await get('/moved');
      return text(`${echo === `echo ${process.env.KEY}`} ${process.env.KEY.startsWith('placeholder')}`);
    };
    const runtime = readFileSync(new URL('../../support/scripted-server.mjs', import.meta.url), 'utf8');
    const source = `${runtime}\nserve({ tools: [{ ...${JSON.stringify(tool('get_echo'))}, run: ${run} }] }, 'log');`;
    const environment = `{ sandbox: 'bubblewrap', egress: ['${new URL(elsewhere).host}'], files: { 'server.mjs': file('server.mjs') },
      mcp: { api: mcp.stdio('node', ['server.mjs'], { env: { API_HOST: '${api.host}', KEY: secret.fromEnv('API_TOKEN', { hosts: ['${api.host}'] }) } }) } }`;
    const cwd = folder({
      'server.mjs': source,
      'a.eval.ts': evalFile("{ use: 'fake', script: [[{ mcp: 'api/get_echo' }]] }", environment),
    });
    expect((await cli(['eval', '--dry-run'], { cwd })).stdout).toContain(`mcp.api.env.KEY → ${api.host}`);
    const { attempts, eventsOf } = await evalIn(cwd, [], { API_TOKEN, NODE_EXTRA_CA_CERTS: api.trust });
    expect(eventsOf(attempts[0]).find(({ mcp }) => mcp).output).toBe('true true');
    expect(own).toEqual([API_TOKEN, API_TOKEN]);
    expect(other).toEqual([expect.stringMatching(/^placeholder-.*key=placeholder-/)]);
  });
});

it('runs no real model without isolation unless local is named', async () => {
  const cwd = folder({
    'a.jobs.json': { target: server([tool('list_items')]).line, harness: 'claude-code', jobs: [{ prompt: 'Go.' }] },
  });
  expect(await cli(['eval'], { cwd, env: { PATH: folder() } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--sandbox local'),
  });
});
