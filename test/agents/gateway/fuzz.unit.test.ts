import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { complaintIn } from '../../../src/agents/gateway/refusals.js';
import { readModelReply } from '../../../src/agents/gateway/reply.js';
import { lastResult, textsOf } from '../../../src/agents/gateway/request.js';
import { WIRES } from '../../../src/agents/gateway/wires/index.js';

const RUNS = { seed: 8, numRuns: 200 };
const tool = { name: 'find', kind: 'function' };
const speechOf = (text, input) => ({
  id: 'a',
  model: 'm',
  text,
  calls: [{ tool, input }],
  usage: { inputTokens: 30, outputTokens: 4 },
});
const content = [
  { type: 'text', text: 'Hi' },
  { type: 'tool_use', id: 'c', name: 'find', input: {} },
  { type: 'tool_result', tool_use_id: 'c', content: 'Found' },
];
const call = { id: 'c', function: { name: 'find', arguments: '{}' } };
const parts = [{ text: 'Hi' }, { functionCall: { name: 'find' } }, { functionResponse: { response: { a: 'b' } } }];
const REQUESTS = {
  anthropic: { model: 'm', system: 'Be brief.', messages: [{ role: 'user', content }], tools: [{ type: 'bash' }] },
  chat: { model: 'm', messages: [{ tool_calls: [call] }, { role: 'tool', content }], tools: [{ function: tool }] },
  responses: {
    model: 'm',
    input: [{ content }, { type: 'function_call', name: 'find' }, { type: 'function_call_output', output: content }],
    tools: [{ type: 'namespace', name: 'lab', tools: [{ type: 'custom', name: 'find' }] }],
  },
  gemini: { contents: [{ role: 'user', parts }], tools: [{ functionDeclarations: [tool] }] },
};

const odd = fc.oneof(
  fc.constantFrom({ toString: 1 }, 'constructor', 2 ** 32 - 2, -1, null),
  fc.jsonValue({ maxDepth: 2 }),
);

/** A valid value, some of whose parts are swapped for any JSON. */
function damaged(value) {
  const inner = Array.isArray(value)
    ? fc.tuple(...value.map(field))
    : fc.record(Object.fromEntries(Object.entries(value).map(([key, child]) => [key, field(child)])));
  return inner.map((one) => JSON.parse(JSON.stringify(one)));
}
function field(value) {
  const kept = value && typeof value === 'object' ? damaged(value) : fc.constant(value);
  return fc.oneof({ arbitrary: kept, weight: 7 }, { arbitrary: odd, weight: 1 });
}

describe.each(Object.entries(WIRES))('%s', (name, wire) => {
  const sample = wire.events(speechOf('Hi', { a: 1 })).join('');

  it('reads any request', () => {
    const reads = (body) => {
      const request = wire.parse(body, '/models/m:generateContent');
      lastResult(request);
      for (const text of [request.model, ...textsOf(request)]) expect(text).toBeTypeOf('string');
      for (const { kind } of request.tools) expect(['function', 'text', 'search']).toContain(kind);
    };
    fc.assert(fc.property(damaged(REQUESTS[name]), reads), RUNS);
  });

  it('reads any stream, cut anywhere', () => {
    const reads = (events, cut) => {
      const text = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
      const { messages } = readModelReply(text.slice(0, text.length - cut), true);
      for (const message of messages) complaintIn(message);
      for (const count of Object.values(wire.hear(messages).usage ?? {})) expect(count).toBeGreaterThanOrEqual(0);
    };
    fc.assert(fc.property(damaged(readModelReply(sample, true).messages), fc.nat(300), reads), RUNS);
  });

  it('hears what was said, with any line ending', () => {
    const hears = (text, word, ending) => {
      const stream = wire.events(speechOf(text, { word })).join(': ping\n\n').replaceAll('\n', ending);
      const { messages, isWhole } = readModelReply(stream, true);
      expect(isWhole).toBe(true);
      expect(wire.hear(messages)).toMatchObject({
        parts: [{ text }, { name: 'find', input: { word } }],
        usage: { inputTokens: 30, outputTokens: 4 },
      });
    };
    const words = fc.string({ unit: 'binary', minLength: 1 });
    fc.assert(fc.property(words, words, fc.constantFrom('\n', '\r\n', '\r'), hears), RUNS);
  });
});
