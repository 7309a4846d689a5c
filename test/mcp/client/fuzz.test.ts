import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareSchemas } from '../../../src/base/schema/compare.js';
import { fit } from '../../../src/base/schema/fit.js';
import { headerParams } from '../../../src/base/schema/header-params.js';
import { placeholderFor } from '../../../src/base/schema/placeholder.js';
import { buildArguments, nearestNumber, sized } from '../../../src/base/schema/sample.js';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { formatTranscript } from '../../../src/eval/formats/transcript.js';
import { readTranscript, transcriptPath } from '../../../src/eval/store/runs.js';
import { evidenceOfListing } from '../../../src/grade/evidence/builders.js';
import { formatReport } from '../../../src/grade/formats/terminal.js';
import { reportOf } from '../../../src/grade/score/judge.js';
import { readEvents } from '../../../src/mcp/client/http-body.js';
import { RpcClient } from '../../../src/mcp/client/rpc.js';
import { WireWatch } from '../../../src/mcp/client/wire-watch.js';
import { LineReader } from '../../../src/mcp/protocol/lines.js';
import { folder, tool } from '../../support/fixtures.js';

// For a longer search: FUZZ_RUNS=5000 FUZZ_SEED=2 npm test -- test/mcp/fuzz.test.ts
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) });

const CONTROL = /(?!\n)[\p{Cc}\u202e]/u;
const oneOf = (words) => fc.constantFrom(...words.split(' '));
const text = fc.oneof(
  oneOf(
    'object string array integer null text image resource # #/$defs/a #/properties/a #a % ( a constructor __proto__',
  ),
  oneOf('\u001b[2J \u009b31m a\rb \u0007 \u202e \ud800'),
  fc.string({ unit: 'binary', maxLength: 8 }),
);
const leaf = fc.oneof(text, fc.constantFrom(null, true, false, 0, -1, 1.5, 1e308));

/** JSON whose keys are mostly those that the reader looks at. Parsed, so that it has ordinary prototypes. */
const jsonWith = (keys) =>
  fc
    .letrec((tie) => ({
      value: fc.oneof({ maxDepth: 4 }, leaf, fc.array(tie('value'), { maxLength: 3 }), tie('object'), tie('object')),
      object: fc.dictionary(fc.oneof({ arbitrary: oneOf(keys), weight: 8 }, text), tie('value'), { maxKeys: 5 }),
    }))
    .object.map((value) => JSON.parse(JSON.stringify(value)));

const KEYWORDS =
  'a type properties properties required items prefixItems enum const default examples description title $ref $defs $id $schema $anchor anyOf oneOf allOf not pattern format minimum maximum minItems maxItems maxLength multipleOf additionalProperties x-mcp-header toString';
const inputOf = (keys) =>
  fc
    .oneof(
      jsonWith(keys),
      fc.record({
        type: fc.constant('object'),
        properties: fc.dictionary(text, jsonWith(keys), { maxKeys: 3 }),
        required: fc.array(text, { maxLength: 2 }),
      }),
    )
    .map((value) => JSON.parse(JSON.stringify(value)));
const cuts = fc.array(fc.nat(200), { maxLength: 6 });

function chunksOf(whole, places) {
  const bytes = Buffer.from(whole);
  const edges = [0, ...places.toSorted((a, b) => a - b), Number.POSITIVE_INFINITY];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

function expectSound(tools, extra = {}) {
  const listing = {
    protocolVersion: null,
    serverInfo: tools[0] ?? null,
    capabilities: null,
    instructions: null,
    tools,
  };
  const report = reportOf({ ...evidenceOfListing(listing, ['tools.json']), ...extra });
  expect(report.unchecked).toEqual([]);
  expect(formatReport(report, { verbose: true }).replaceAll('\t', '')).not.toMatch(CONTROL);
}

it('reads the same lines however they are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.json()), oneOf('\n \r\n \n\n'), cuts, (lines, end, places) => {
      const read = [];
      const reader = new LineReader(2 ** 20, (line) => read.push(line), expect.unreachable);
      for (const chunk of chunksOf(lines.join(end), places)) reader.push(chunk);
      reader.flush();
      expect(read).toEqual(lines);
    }),
  );
});

it('reads the same events however they are cut', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.json()), oneOf('\n \r\n'), cuts, async (all, end, places) => {
      const stream = all.map((data) => `: alive${end}data: ${data}${end}${end}`).join('');
      const read = [];
      await readEvents(new Response(ReadableStream.from(chunksOf(stream, places))), ({ data }) => read.push(data));
      expect(read).toEqual(all);
    }),
  ));

it('finds its reply after any other output', () => {
  const message = jsonWith('id method result error params toString').map((one) =>
    JSON.stringify({ jsonrpc: '2.0', ...one }),
  );
  const noise = fc.oneof(
    text,
    fc.json(),
    message,
    fc.tuple(text, message).map((parts) => parts.join('')),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(noise), async (lines) => {
      let events;
      const create = (given) => {
        events = given;
        return { kind: 'stdio', send: async () => {} };
      };
      const reply = new RpcClient(create, {
        onStrayOutput() {},
        onNotice() {},
        answer: () => null,
        watch: new WireWatch(new Secrets(), false),
      }).request('tools/list', {}, 30);
      for (const line of [...lines, '{"jsonrpc":"2.0","id":1,"result":{}}']) events.onText(line);
      expect((await reply).kind).toMatch(/result|error/);
    }),
  );
});

it('walks, samples and compares any schema', () => {
  const schema = inputOf(KEYWORDS);
  const choose = (slot) =>
    slot.type === 'string' ? sized(slot, 'a') : slot.type === 'integer' ? nearestNumber(slot, 1) : undefined;
  fc.assert(
    fc.property(schema, schema, (one, other) => {
      fit(one, buildArguments(one, { choose, include: () => true }));
      headerParams(one);
      compareSchemas(one, other);
      expect(JSON.stringify(placeholderFor(one))).toBeTypeOf('string');
    }),
  );
});

it('grades any definitions', () => {
  const schema = inputOf(KEYWORDS);
  const definition = fc.oneof(
    leaf,
    jsonWith('name version description title inputSchema outputSchema annotations readOnlyHint icons _meta'),
    fc.record({ name: text, description: text, inputSchema: schema, outputSchema: schema }),
    fc.record({ name: oneOf('get_notes delete_note'), inputSchema: schema }),
  );
  fc.assert(fc.property(fc.array(definition, { maxLength: 4 }), (tools) => expectSound(tools)));
});

it('grades any results', () => {
  const body = jsonWith(
    'content structuredContent isError resultType type text data uri resource mimeType code message error status toString',
  );
  const reply = fc.oneof(
    fc.record({
      kind: fc.constant('result'),
      result: fc.oneof(leaf, body, fc.record({ content: fc.array(body), isError: leaf })),
    }),
    fc.record({ kind: fc.constant('error'), error: fc.oneof(leaf, body) }),
    fc.record({ kind: fc.constant('http'), status: fc.constantFrom(200, 401, 500), body: text }),
    fc.record({ kind: fc.constant('closed'), detail: text, stderr: fc.array(text) }),
  );
  const base = {
    tool: 'get_notes',
    purpose: 'default',
    arguments: {},
    inputs: [],
    varied: null,
    milliseconds: 1,
    leaks: [],
  };
  fc.assert(
    fc.property(
      fc.array(fc.record({ reply, valid: fc.boolean() }), { maxLength: 3 }),
      fc.option(inputOf(KEYWORDS)),
      (calls, outputSchema) =>
        expectSound([tool('get_notes', { outputSchema })], { calls: calls.map((call) => ({ ...base, ...call })) }),
    ),
  );
});

it('shows what is left of a cut or damaged transcript', () => {
  const directory = folder();
  mkdirSync(join(directory, 'attempts'));
  const attempt = { id: 'a', eval: 'e', harness: 'h', environment: 'v', reviews: [] };
  const stamp = { turn: 1, ts: '', atMs: 0 };
  const event = fc
    .tuple(
      oneOf('tool user reply model egress judge truth verdict constructor \u001b[2J'),
      jsonWith('text tool input output host question reason when values outcome fate toString'),
    )
    .map(([type, fields]) => JSON.stringify({ ...stamp, type, ...fields }));
  fc.assert(
    fc.property(fc.array(fc.oneof(event, event, text)), fc.nat(30), (lines, lost) => {
      const rest = lines.join('\n');
      writeFileSync(
        transcriptPath(directory, 'a'),
        `${JSON.stringify({ ...stamp, type: 'user', text: 'Kept\u001b[2J' })}\n${rest.slice(0, rest.length - lost)}`,
      );
      const shown = formatTranscript(attempt, readTranscript(directory, 'a'));
      expect(shown).toContain('Kept');
      expect(shown.replaceAll('\t', '')).not.toMatch(CONTROL);
    }),
  );
});
