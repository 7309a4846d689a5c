import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { Connection } from '../../../src/mcp/client/connection.js';
import { event, openStream, rawServer, sendResult } from '../../support/raw-http.js';

const done = { content: [{ type: 'text', text: 'all done' }] };
const answered = { kind: 'result', result: expect.objectContaining(done) };

async function callOn({ url }) {
  const connection = new Connection({ kind: 'url', url }, new Secrets(), 30);
  onTestFinished(() => connection.abort());
  await connection.open();
  return connection.request('tools/call', { name: 'get_notes' });
}

describe("a silence past the limit of Node's fetch", () => {
  const silence = () => sleep(2500);

  it.each([
    ['before the headers', (response, id) => silence().then(() => sendResult(response, id, done))],
    [
      'in an event stream',
      async (response, id) => {
        openStream(response);
        await silence();
        response.end(event({ id, result: done }));
      },
    ],
  ])('%s does not end a call', async (_where, answer) => {
    const usual = getGlobalDispatcher();
    // Half a second stands in for the 300.
    setGlobalDispatcher(new Agent({ headersTimeout: 500, bodyTimeout: 500 }));
    onTestFinished(() => setGlobalDispatcher(usual));
    const server = await rawServer({ 'tools/call': ({ id }, response) => answer(response, id) });
    expect(await callOn(server)).toEqual(answered);
  });
});

describe('an event stream with no reply in it', () => {
  /** The client's answer to a ping shows that it has read this far. */
  const ping = event({ id: 'p', method: 'ping' });

  it('is resumed from its last ID when its socket breaks', async () => {
    let call;
    const server = await rawServer({
      'tools/call': ({ id }, response) => {
        call = { id, response };
        openStream(response);
        response.write(`id: 6\nretry: 10\ndata:\n\nid: 7\n${ping}`);
      },
      POST: (_answer, response) => {
        response.writeHead(202).end();
        call.response.destroy();
      },
      GET: (_message, response) => {
        openStream(response);
        response.end(event({ id: call.id, result: done }));
      },
    });
    expect(await callOn(server)).toEqual(answered);
    expect(server.sent('GET')).toMatchObject([{ headers: { 'last-event-id': '7', 'mcp-session-id': '1' } }]);
    expect(server.sent('tools/call')).toHaveLength(1);
  });

  it.each([
    ['its only ID is empty', 'id:\ndata:\n\n'],
    ['an empty ID clears the one before', 'id: 7\ndata:\n\nid:\ndata:\n\n'],
  ])('is not resumed when %s', async (_when, body) => {
    const server = await rawServer({
      'tools/call': (_message, response) => {
        openStream(response);
        response.end(body);
      },
    });
    expect(await callOn(server)).toMatchObject({ kind: 'closed', detail: 'ended its event stream without a reply' });
    expect(server.sent('GET')).toEqual([]);
  });
});

it.each([
  ['2025-11-25', false, 1],
  ['2026-07-28', true, 0],
])("under %s, answers a server's request only if the revision has responses", async (_version, stateless, answers) => {
  const server = await rawServer(
    {
      'tools/call': ({ id }, response) => {
        openStream(response);
        response.end(event({ id: 'p', method: 'ping' }) + event({ id, result: done }));
      },
    },
    { stateless },
  );
  const posted = vi.spyOn(globalThis, 'fetch');
  onTestFinished(() => posted.mockRestore());
  expect(await callOn(server)).toEqual(answered);
  expect(posted.mock.calls.filter(([, { body }]) => JSON.parse(body).id === 'p')).toHaveLength(answers);
});
