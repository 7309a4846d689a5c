import { chmodSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { lint, test } from '../../../src/index.js';
import { Connection } from '../../../src/mcp/client/connection.js';
import { cli } from '../../support/cli.js';
import { file } from '../../support/fixtures.js';
import { guardedServer } from '../../support/http.js';

const robot = { clientId: 'robot', clientSecret: 'robot-secret-1234' };
const open = (url) => void fetch(url);

it('signs in with client credentials, and keeps the secret and the token out of the report', async () => {
  const { url, grants } = await guardedServer();
  const { code, stdout, json } = await cli(['test', url, '--oauth-client-id', 'robot', '--json'], {
    env: { MCP_ASSAY_CLIENT_SECRET: robot.clientSecret },
  });
  expect([code, grants]).toEqual([0, ['client_credentials']]);
  expect(json().findings).toMatchObject([
    { rule: 'secret-in-result', message: expect.stringContaining('OAuth token') },
  ]);
  expect(stdout).not.toMatch(/robot-secret|token-[\da-f]{8}/);
});

it('signs in through the browser that BROWSER names', async () => {
  const { url, grants } = await guardedServer();
  const browser = file('browser.mjs', `#!${process.execPath}\nawait fetch(process.argv[2]);`);
  chmodSync(browser, 0o755);
  const { code, stderr } = await cli(['lint', url, '--oauth'], { env: { BROWSER: browser } });
  expect([code, grants, stderr]).toEqual([
    0,
    ['authorization_code'],
    expect.stringContaining('Log in at http://127.0.0.1'),
  ]);
});

it('refreshes a token that runs out, with no second visit to the browser', async () => {
  const { url, grants } = await guardedServer({ uses: 3 });
  expect((await test({ kind: 'url', url, oauth: { open } })).coverage.calls.inconclusive).toBe(0);
  expect(grants.slice(0, 2)).toEqual(['authorization_code', 'refresh_token']);
  expect(grants.lastIndexOf('authorization_code')).toBe(0);
});

it('turns away a redirect with the wrong state', async () => {
  const { url } = await guardedServer();
  const statuses = [];
  const meddle = async (page) => {
    statuses.push((await fetch(`${page.searchParams.get('redirect_uri')}?code=forged&state=other`)).status);
    open(page);
  };
  expect((await lint({ kind: 'url', url, oauth: { open: meddle } })).grade).toBe('A');
  expect(statuses).toEqual([400]);
});

it('explains a refusal, a wrong secret and an unexpected issuer', async () => {
  const { url, issuer, grants } = await guardedServer({ deny: true });
  const fails = (oauth) => expect(lint({ kind: 'url', url, oauth })).rejects;
  await fails({ open }).toThrow(/login failed: access_denied/);
  await fails({ ...robot, clientSecret: 'wrong-secret-1' }).toThrow(/login failed/);
  await fails({ ...robot, issuer: `${issuer}/other` }).toThrow(/login failed/);
  expect(grants).toEqual([]);
});

it('does not sign in unless asked to', async () => {
  const { url, grants } = await guardedServer();
  await expect(lint(url)).rejects.toMatchObject({ cure: expect.stringContaining('--oauth') });
  expect(grants).toEqual([]);
});

async function connect(url, oauth = {}) {
  const connection = new Connection({ kind: 'url', url, oauth: { open, ...oauth } }, new Secrets(), 30);
  onTestFinished(() => connection.abort());
  await connection.open();
  return (method = 'tools/list') => connection.request(method, {});
}

it('refuses an issuer that does not offer PKCE', async () => {
  const { url, scopes } = await guardedServer({ metadata: { code_challenge_methods_supported: undefined } });
  await expect(connect(url)).rejects.toThrow('does not offer PKCE');
  expect(scopes).toEqual([]);
});

it("does not show another issuer's error", async () => {
  const redirect = { iss: 'http://127.0.0.1/other', error_description: 'Call this number' };
  const { message } = await connect((await guardedServer({ deny: true, redirect })).url).catch((error) => error);
  expect(message).toMatch(/issuer/i);
  expect(message).not.toContain('Call this number');
});

it.each([{}, { clientId: 'mine' }])('holds the browser to the issuer that the user named, with %j', async (client) => {
  const { url, issuer, scopes } = await guardedServer();
  await expect(connect(url, { ...client, issuer: `${issuer}/other` })).rejects.toThrow('names the issuer');
  expect(scopes).toEqual([]);
  await connect(url, { ...client, issuer: `${issuer}/` });
  expect(scopes).toHaveLength(1);
});

describe('when the server moves to another issuer', () => {
  async function moved(oauth) {
    const resource = {};
    const [{ url }, next] = [await guardedServer({ uses: 1, resource }), await guardedServer()];
    const ask = await connect(url, oauth);
    resource.authorization_servers = [next.issuer];
    return { ask, grants: next.grants };
  }

  it('keeps the secret from it', async () => {
    const { ask, grants } = await moved(robot);
    await expect(ask()).rejects.toThrow('names the issuer');
    expect(grants).toEqual([]);
  });

  it('signs in there from the start', async () => {
    const { ask, grants } = await moved();
    await ask();
    expect(grants).toEqual(['authorization_code']);
  });
});

it.each([
  ['the server advised', {}, 'read'],
  ['the user chose', { scope: 'mine' }, 'mine'],
])('adds a demanded scope to the one that %s, and asks only once', async (_whose, oauth, first) => {
  const headers = { 'www-authenticate': 'Bearer error="insufficient_scope", scope="write"' };
  const { url, scopes } = await guardedServer({
    resource: { scopes_supported: ['read'] },
    intercept: (request) =>
      request.headers.get('mcp-method') === 'tools/list' ? new Response(null, { status: 403, headers }) : null,
  });
  const ask = await connect(url, oauth);
  expect([await ask(), await ask()]).toMatchObject([{ status: 403 }, { status: 403 }]);
  expect(scopes).toEqual([first, `${first} write`]);
});

it('shares one sign-in among requests side by side, and sends again only those that were turned away', async () => {
  let [served, refusals] = [0, 3];
  const { url, grants } = await guardedServer({
    intercept(request) {
      if (request.headers.get('mcp-method') !== 'tools/list') return null;
      if (refusals-- > 0) return new Response(null, { status: 401 });
      served++;
    },
  });
  const ask = await connect(url);
  const replies = await Promise.all([ask(), ask(), ask(), ask()]);
  expect(replies.map(({ kind }) => kind)).toEqual(Array(4).fill('result'));
  expect([served, grants]).toEqual([4, ['authorization_code', 'refresh_token']]);
});

it('does not sign in for each request when a new token is refused too', async () => {
  const { url, grants } = await guardedServer({
    intercept: (request) =>
      request.headers.get('mcp-method') === 'tools/list' ? new Response(null, { status: 401 }) : null,
  });
  const ask = await connect(url);
  expect([await ask(), await ask(), await ask()]).toMatchObject(Array(3).fill({ status: 401 }));
  expect(grants).toEqual(['authorization_code', 'refresh_token']);
});

it("refuses an issuer's answer past the limit", async () => {
  const { url } = await guardedServer({ metadata: { padding: 'x'.repeat(2 ** 21) } });
  await expect(connect(url)).rejects.toThrow('more than 1 MiB');
});
