import { request } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { openEgress } from '../../../src/agents/sandbox/egress.js';
import { isPrivateAddress, matchesHost, parseHost } from '../../../src/agents/sandbox/hosts.js';
import { Workspace } from '../../../src/agents/sandbox/workspace.js';
import { swapStream } from '../../../src/base/secrets/swap.js';
import { listen } from '../../support/http.js';

async function proxyWith(options) {
  const [workspace, refused] = [new Workspace(), []];
  const egress = await openEgress(
    { policy: 'deny-all', alsoAllowed: [], secrets: [], onRefused: (host) => refused.push(host), ...options },
    workspace,
  );
  onTestFinished(() => [egress.close(), workspace.remove()] && undefined);
  const get = (path, headers) =>
    new Promise((resolve) =>
      request(egress.env.HTTP_PROXY, { path, headers }, (response) => resolve(text(response))).end(),
    );
  return { get, refused };
}

it('keeps this machine out of allow-all, and lets a listed port through', async () => {
  const [listed, unlisted] = await Promise.all([
    listen(() => new Response('hello')),
    listen(() => new Response('private')),
  ]);
  const all = await proxyWith({ policy: 'allow-all' });
  for (const url of [unlisted, unlisted.replace('127.0.0.1', 'localhost')])
    expect(await all.get(url)).toContain('refuses');
  const some = await proxyWith({ policy: [new URL(listed).host] });
  expect([await some.get(listed), await some.get(unlisted), some.refused]).toEqual([
    'hello',
    expect.stringContaining('refuses'),
    [new URL(unlisted).host],
  ]);
});

it('puts a secret into a query and Basic credentials, and masks a compressed echo', async () => {
  const seen = [];
  const url = await listen(({ url, headers }) => {
    seen.push(new URL(url).searchParams.get('key'), atob(headers.get('authorization').slice(6)), headers.get('host'));
    return new Response(gzipSync(`${seen[0]} ${headers.get('authorization')}`), {
      headers: { 'content-encoding': 'gzip' },
    });
  });
  const { host } = new URL(url);
  const { get } = await proxyWith({ secrets: [{ placeholder: 'stand-in', value: 'real+value/1', hosts: [host] }] });
  const authorization = `Basic ${btoa('me:stand-in')}`;
  expect(await get(`${url}/?key=stand-in`, { authorization, host: 'other.example' })).toBe(`stand-in ${authorization}`);
  expect(seen).toEqual(['real+value/1', 'me:real+value/1', host]);
});

it('outlives odd headers, and masks an echo inside longer Base64 or escaped JSON', async () => {
  const value = 'real/secret/0123456789';
  const url = await listen(
    ({ url }) =>
      new Response(`${btoa(`Bearer ${value}`)} ${value.replaceAll('/', '\\/')}`, {
        headers: url.endsWith('odd') ? { 'content-encoding': 'constructor' } : {},
      }),
  );
  const { get } = await proxyWith({ secrets: [{ placeholder: 'stand-in', value, hosts: [new URL(url).host] }] });
  expect(await get(`${url}/odd`)).toContain('cannot be masked');
  expect(await get(url, { trailer: 'x', 'transfer-encoding': 'chunked' })).toMatch(
    /^QmVhcmVyI\w{0,2}stand-in\S{0,4} stand-in$/,
  );
});

it('masks a secret however it falls over the chunks', async () => {
  const pieces = fc.array(fc.constantFrom('sec', 'ret', 'secret', 's', 'é', ' '));
  const property = fc.asyncProperty(
    pieces,
    async (chunks) =>
      (await text(Readable.from(chunks.map((chunk) => Buffer.from(chunk))).pipe(swapStream([['secret', 'X']])))) ===
      chunks.join('').replaceAll('secret', 'X'),
  );
  await expect(fc.assert(property, { seed: 3 })).resolves.toBeUndefined();
});

it.each([
  ['api.example.com', 'API.example.com.:443', true],
  ['*.example.com', 'a.b.example.com:443', true],
  ['*.example.com', 'badexample.com:443', false],
  ['api.example.com', 'api.example.com.example.net:443', false],
  ['example.com:443', 'example.com:80', false],
  ['localhost:3000', '127.0.0.1:3000', true],
])('matches %s with %s: %s', (pattern, host, expected) => {
  expect(matchesHost([pattern], parseHost(host))).toBe(expected);
});

it('knows private addresses in any spelling', () => {
  const isPrivate = (host) => isPrivateAddress(parseHost(host).host);
  expect(
    ['2130706433', '[::ffff:127.0.0.1]', '[::1]', '0.0.0.0', '10.1.2.3', '[fd00::1]', '203.0.113.9'].map(isPrivate),
  ).toEqual([true, true, true, true, true, true, false]);
});
