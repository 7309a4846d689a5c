import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lint, loadEvidence } from '../../../src/index.js';
import { file, object, rulesOf, tool } from '../../support/fixtures.js';

const [a, b] = [tool('get_a'), tool('get_b')];
const reply = (result, id = 1) => ({ jsonrpc: '2.0', id, result });
const lines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join('');
const greeting = reply({ protocolVersion: '2025-06-18', serverInfo: { name: 'shop' }, capabilities: { tools: {} } }, 0);
const saved = (content) => file('tools.json', content);

// Written by FastMCP 4.2.10 and the Python SDK 2.4.1, for a server of one tool.
describe.each(['fastmcp-inspect', 'fastmcp-inspect-mcp', 'model-dump', 'model-dump-by-alias'])('%s', (name) => {
  const dump = JSON.parse(readFileSync(new URL(`listings/${name}.json`, import.meta.url), 'utf8'));

  it.each([dump, dump.tools])('is read as the server sends it', async (content) => {
    const [read] = (await loadEvidence(saved(content))).listing.tools;
    expect(read.annotations).toEqual({ readOnlyHint: true });
    expect(read.inputSchema.properties.note.default).toBeNull();
    expect(read.outputSchema.required).toEqual(['result']);
    expect(Object.values(read)).not.toContain(null);
    expect(rulesOf(await lint(saved(content)), ['error'])).toEqual([]);
  });

  // The other two dumps hold the tools alone.
  if (name.startsWith('fastmcp'))
    it("keeps the server's name and instructions", async () => {
      expect((await loadEvidence(saved(dump))).listing).toMatchObject({
        serverInfo: { name: 'shop', version: '1.2.0' },
        instructions: 'Search before you read.',
      });
    });

  it('is a fault when a server sends it so', async () => {
    expect(rulesOf(await lint(saved(reply({ tools: dump.tools }))), ['error'])).not.toEqual([]);
  });
});

it.each([
  ['a reply in an array', [reply({ tools: [a, b] })]],
  ['pages in an array', [{ tools: [a], nextCursor: '2' }, { tools: [b] }]],
  [
    'lines among a log',
    `starting\n${lines(greeting, { jsonrpc: '2.0', method: 'ping' }, reply({ tools: [a, b] }))}bye`,
  ],
  ['pages on lines', lines(reply({ tools: [a], nextCursor: '2' }), reply({ tools: [b] }, 2))],
  ['a listing that was made twice', lines(reply({ tools: [a] }), reply({ tools: [a, b] }, 2))],
  ['indented replies', [greeting, reply({ tools: [a, b] })].map((one) => JSON.stringify(one, null, 2)).join('\n')],
  ['an event stream', `event: message\r\ndata: ${JSON.stringify(reply({ tools: [a, b] }))}`],
  [
    'a stream after its headers',
    `HTTP/1.1 200 OK\nvary: *\n\n: ping\n\nid: 1\ndata: ${lines(reply({ tools: [a, b] }))}\n`,
  ],
  ['a reply after its headers', `HTTP/2 200\nvary: *\n\n${lines(reply({ tools: [a, b], nextCursor: null }))}`],
])('reads %s', async (_, content) => {
  expect((await loadEvidence(saved(content))).listing.tools).toEqual([a, b]);
});

it("takes the server's name from a session's greeting", async () => {
  const { server } = await lint(saved(lines(greeting, reply({ tools: [a] }))));
  expect(server).toMatchObject({ name: 'shop', protocolVersion: '2025-06-18' });
});

const named = { name: 'get_a', description: 'Gets an a.' };

it.each([
  [{ manifest_version: '0.3', name: 'shop', server: { type: 'node' }, tools: [named] }, /an MCPB manifest/],
  [{ dxt_version: '0.1', name: 'shop' }, /an MCPB manifest/],
  [{ name: 'com.example/shop', version: '1.0.0', packages: [] }, /server\.json/],
  [[{ type: 'function', function: { ...named, parameters: object() } }], /OpenAI's format/],
  [{ model: 'm', tools: [{ type: 'web_search' }, { type: 'function', ...named, parameters: object() }] }, /OpenAI's/],
  [[{ ...named, input_schema: object() }], /Anthropic's format/],
  [[{ functionDeclarations: [named] }], /Gemini's format/],
  [reply({ tools: [a], nextCursor: 'next' }), /only a part of a listing/],
  [{ tools: [{ ...named, input_schema: object() }], next_cursor: 'next' }, /only a part of a listing/],
  [`${lines(reply({ tools: [a], nextCursor: '2' }))}{"jsonrpc":"2.0","id":2,"resu`, /Message 2 .* not valid JSON/],
  [`{"jsonrpc":"2.0","id":1,"result":{"to\n${lines(reply({ tools: [b] }, 2))}`, /Message 1 .* not valid JSON/],
  [`${lines(greeting)}{"jsonrpc":"2.0","id":2,"result":{"tools":[`, /not valid JSON/],
  [{ jsonrpc: '2.0', id: 1, error: { code: -32000, message: 'No session' } }, /the error "No session"/],
  ['Components\n  Tools:        1\n\nEnvironment\n  FastMCP:      4.2.10\n', /summary of fastmcp inspect/],
  ["{'tools': [{'name': 'get_a', 'title': None}]}", /printed Python value/],
])('refuses %j by name', async (content, message) => {
  await expect(lint(saved(content))).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

it.each([
  [[a, { ...b, description: null }], 'tool-malformed'],
  [[a, { ...named, name: 'get_b', input_schema: object() }], 'input-schema-missing'],
  [[named], 'input-schema-missing'],
  [reply({ tools: [{ ...named, input_schema: object() }] }), 'input-schema-missing'],
  [{ serverInfo: { name: 'shop' }, tools: [{ ...named, parameters: object() }] }, 'input-schema-missing'],
])('still finds the fault in %j', async (content, rule) => {
  expect(rulesOf(await lint(saved(content)), ['error'])).toContain(rule);
});
