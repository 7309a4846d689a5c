import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../../../src/index.js';
import { guardedServer, listen, sdkHandler } from '../../support/http.js';
import { messagesOf, post, request, statelessRequest } from '../../support/proxy.js';

async function inFrontOf(url) {
  const proxy = await serve(url, { port: 0 });
  onTestFinished(proxy.close);
  return proxy.url;
}

it.each([
  ['Oslo', 200],
  [`=?base64?${btoa('Oslo')}?=`, 200],
  ['Bergen', 400],
  [undefined, 400],
])('answers the header %s for the argument Oslo with %i', async (region, status) => {
  const url = await inFrontOf(await listen(sdkHandler()));
  await messagesOf(await post(url, statelessRequest(1, 'tools/list')));
  const call = statelessRequest(2, 'tools/call', { name: 'get_weather', arguments: { region: 'Oslo' } });
  expect((await post(url, call, { headers: region && { 'mcp-param-region': region } })).status).toBe(status);
});

it('names the cure when the server wants a sign-in, and opens no session', async () => {
  const response = await post(
    await inFrontOf((await guardedServer()).url),
    request(0, 'initialize', { protocolVersion: '2025-11-25' }),
  );
  expect([response.headers.get('mcp-session-id'), await response.text()]).toEqual([
    null,
    expect.stringContaining('--oauth'),
  ]);
});
