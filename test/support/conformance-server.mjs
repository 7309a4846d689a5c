// A server on the official SDK with some of the tools, resources and prompts that the conformance suite asks for by name.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { completable, createMcpHandler, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import * as z from 'zod';

const text = (value) => ({ type: 'text', text: value });
const image = { type: 'image', data: btoa('not much of a picture'), mimeType: 'image/png' };
const audio = { type: 'audio', data: btoa('not much of a tune'), mimeType: 'audio/wav' };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Embedded.' } });
const said = (...contents) => ({ messages: contents.map((content) => ({ role: 'user', content })) });

async function withProgress({ mcpReq }) {
  for (const progress of [0, 50, 100]) {
    await mcpReq.notify({
      method: 'notifications/progress',
      params: { progressToken: mcpReq._meta?.progressToken, progress, total: 100 },
    });
    await sleep(20);
  }
  return { content: [text('Done.')] };
}

function build() {
  const server = new McpServer({ name: 'fixture', version: '1.0.0' }, { capabilities: { logging: {} } });
  const about = { description: 'A fixture.' };
  const results = {
    test_simple_text: { content: [text('Plain.')] },
    test_image_content: { content: [image] },
    test_audio_content: { content: [audio] },
    test_embedded_resource: { content: [embedded('test://embedded-resource')] },
    test_multiple_content_types: { content: [text('Mixed.'), image, embedded('test://mixed')] },
    test_error_handling: { content: [text('It failed.')], isError: true },
  };
  for (const [name, result] of Object.entries(results)) server.registerTool(name, about, () => result);
  server.registerTool('test_tool_with_progress', about, withProgress);
  const contents = (uri, body) => ({ contents: [{ uri: uri.href, mimeType: 'text/plain', ...body }] });
  server.registerResource('text', 'test://static-text', about, (uri) => contents(uri, { text: 'Static.' }));
  server.registerResource('binary', 'test://static-binary', about, (uri) => contents(uri, { blob: image.data }));
  const template = new ResourceTemplate('test://template/{id}/data', { list: undefined });
  server.registerResource('template', template, about, (uri, { id }) => contents(uri, { text: `Data of ${id}.` }));
  server.registerPrompt('test_simple_prompt', about, () => said(text('Hello.')));
  server.registerPrompt('test_prompt_with_image', about, () => said(image, text('Look.')));
  const argsSchema = z.object({ arg1: completable(z.string(), () => ['paris']), arg2: z.string() });
  server.registerPrompt('test_prompt_with_arguments', { ...about, argsSchema }, ({ arg1, arg2 }) =>
    said(text(`${arg1} ${arg2}`)),
  );
  return server;
}

const handler = createMcpHandler(build);
const http = createServer(async (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const body = method === 'POST' ? Buffer.concat(await incoming.toArray()) : undefined;
  const response = await handler.fetch(new Request(`http://localhost${url}`, { method, headers, body }));
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  Readable.from(response.body ?? []).pipe(outgoing);
});
await once(http.listen(0, '127.0.0.1'), 'listening');
console.log(`http://127.0.0.1:${http.address().port}/mcp`);
