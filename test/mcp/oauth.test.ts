import { chmodSync } from 'node:fs';
import { expect, it } from 'vitest';
import { lint, test } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { file } from '../support/fixtures.js';
import { guardedServer } from '../support/http.js';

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
    expect.stringContaining('Sign in at http://127.0.0.1'),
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
  await fails({ open }).toThrow(/sign-in failed: access_denied/);
  await fails({ ...robot, clientSecret: 'wrong-secret-1' }).toThrow(/sign-in failed/);
  await fails({ ...robot, issuer: `${issuer}/other` }).toThrow(/sign-in failed/);
  expect(grants).toEqual([]);
});

it('does not sign in unless asked to', async () => {
  const { url, grants } = await guardedServer();
  await expect(lint(url)).rejects.toMatchObject({ cure: expect.stringContaining('--oauth') });
  expect(grants).toEqual([]);
});
