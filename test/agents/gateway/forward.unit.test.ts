import { describe, expect, it, onTestFinished } from 'vitest';
import { forwardingGateway } from '../../../src/agents/gateway/forward.js';
import { costOf } from '../../../src/agents/gateway/prices.js';
import { causeOf, mayPass, waitBefore } from '../../../src/agents/gateway/refusals.js';
import { WIRES } from '../../../src/agents/gateway/wires/index.js';
import { listenOnLoopback } from '../../../src/base/loopback.js';

const PATHS = {
  anthropic: 'messages',
  responses: 'responses',
  chat: 'chat/completions',
  gemini: 'models/m:streamGenerateContent',
};
const SSE = { 'content-type': 'text/event-stream' };
const streamOf = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const sending = (text) => (response) => response.writeHead(200, SSE).end(text);
const OPENING = { type: 'message_start', message: { usage: { input_tokens: 70 } } };

/** What the tap is told when the API gives these answers in turn. */
async function told(wire, ...answers) {
  const api = await listenOnLoopback((_, response) => void answers.shift()(response));
  const log = [];
  const gateway = await forwardingGateway(
    { wire, baseUrl: api.origin, headers: {}, secrets: [] },
    {
      onRequest() {},
      onReply: () => log.push('reply'),
      onFailure: (_, { cause }) => log.push(cause),
      onDropped: (_, usage) => log.push(`paid for ${usage?.inputTokens ?? 'an unknown count'}`),
      onRetry: () => log.push('retry'),
    },
  );
  onTestFinished(api.close);
  onTestFinished(gateway.close);
  await fetch(`${gateway.url}/v1/${PATHS[wire]}?key=${gateway.key}`, { method: 'POST', body: '{}' })
    .then((response) => response.text())
    .catch(() => {});
  return log;
}

describe('a refusal', () => {
  it.each([
    [409, {}, '', true, 'service'],
    [520, {}, '', true, 'service'],
    [503, {}, 'upstream timed out: POST /v1/responses', true, 'service'],
    [500, { 'x-should-retry': 'false' }, '', false, 'service'],
    [400, { 'x-should-retry': 'true' }, '', true, 'request'],
    [429, {}, '{"code":"rate_limit_exceeded"}', true, 'service'],
    [429, {}, '{"quotaId":"RequestsPerMinute"}', true, 'service'],
    [429, {}, '{"quotaId":"RequestsPerDay"}', false, 'account'],
    [429, {}, '{"quotaId":"DailyRequests"}', false, 'account'],
    [429, {}, '{"error_code":"enforced_spend_limit_reached"}', false, 'account'],
    [429, {}, '{"code":"credit_balance_exhausted"}', false, 'account'],
    [429, {}, '{"code":"project_spend_limit_exceeded"}', false, 'account'],
    [429, {}, '{"code":"organization_usage_limit_exceeded"}', false, 'account'],
    [400, {}, 'You have reached your specified API usage limits.', false, 'account'],
    [400, {}, 'Invalid schema for ratePerDay', false, 'content'],
  ])('%i %j %s', (status, headers, body, passes, cause) => {
    expect(mayPass(new Response(null, { status, headers }), body)).toBe(passes);
    expect(causeOf(status, body)).toBe(cause);
  });

  it.each([
    [{ 'retry-after-ms': '250', 'retry-after': '3' }, '', 250],
    [{ 'retry-after-ms': 'soon', 'retry-after': '3' }, '', 3000],
    [{ 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, '', 60_000],
    [{}, '{"retryDelay": "1.5s"}', 1500],
    [{}, '{"retryDelay": "90ms"}', 90],
    [{}, 'Please retry in 7.5s.', 7500],
  ])('names its wait: %j %s', (headers, body, wait) => {
    expect(waitBefore(1, new Headers(headers), body)).toBe(wait);
  });
});

describe('a stream', () => {
  const speech = { id: 'a', model: 'm', text: 'Hi', calls: [], usage: { inputTokens: 1, outputTokens: 1 } };
  const whole = (wire) => sending(WIRES[wire].events(speech).join(''));

  it.each(Object.keys(PATHS))('of %s is a reply once it has ended', async (wire) => {
    expect(await told(wire, whole(wire))).toEqual(['reply']);
  });

  it('is asked for again when the connection is lost before it', async () => {
    expect(await told('chat', (response) => response.destroy(), whole('chat'))).toEqual(['retry', 'reply']);
  });

  it('has not ended because the model says so', async () => {
    const text = streamOf({ choices: [{ delta: { content: '[DONE] message_stop' }, finish_reason: null }] });
    expect(await told('chat', sending(text))).toEqual(['paid for an unknown count', 'service']);
  });

  it('is paid for when it fails or is cut', async () => {
    const failing = sending(streamOf(OPENING, { type: 'error', error: { message: 'Overloaded' } }));
    const cut = (response) => {
      response.writeHead(200, SSE).write(streamOf(OPENING));
      setTimeout(() => response.destroy(), 300);
    };
    for (const answer of [failing, cut]) expect(await told('anthropic', answer)).toEqual(['paid for 70', 'service']);
  });

  it('shows its headers to the app before its first event', async () => {
    const api = await listenOnLoopback((_, response) => response.writeHead(200, SSE).flushHeaders());
    const provider = { wire: 'chat', baseUrl: api.origin, keyVariable: null };
    const gateway = await forwardingGateway(
      { ...provider, headers: {}, secrets: [] },
      { onRequest() {}, onFailure() {} },
    );
    onTestFinished(api.close);
    onTestFinished(gateway.close);
    const answer = await fetch(`${gateway.url}/v1/${PATHS.chat}?key=${gateway.key}`, { method: 'POST', body: '{}' });
    expect(answer.status).toBe(200);
    await answer.body.cancel();
  });

  it('tells a blocked prompt from an outage', async () => {
    expect(await told('gemini', sending(streamOf({ promptFeedback: { blockReason: 'SAFETY' } })))).toEqual(['filter']);
  });
});

it("reads OpenAI's cache writes and refusals", () => {
  const details = { cached_tokens: 20, cache_write_tokens: 30 };
  const expected = {
    parts: [{ type: 'text', text: 'No.' }],
    stop: null,
    usage: { inputTokens: 100, outputTokens: 0, cacheReadTokens: 20, cacheWriteTokens: 30 },
  };
  const choices = [{ message: { content: null, refusal: 'No.' } }];
  const output = [{ type: 'message', content: [{ type: 'refusal', refusal: 'No.' }] }];
  expect(WIRES.chat.hear([{ choices, usage: { prompt_tokens: 100, prompt_tokens_details: details } }])).toEqual(
    expected,
  );
  expect(WIRES.responses.hear([{ output, usage: { input_tokens: 100, input_tokens_details: details } }])).toEqual(
    expected,
  );
});

it("prices Anthropic's one-hour cache at twice the input", () => {
  const cost = (usage) => costOf('claude-sonnet-4-5', WIRES.anthropic.hear([{ usage }]).usage);
  const cache_creation = { ephemeral_1h_input_tokens: 1000 };
  expect(cost({ input_tokens: 0, cache_creation_input_tokens: 1000, cache_creation })).toBeCloseTo(
    2 * cost({ input_tokens: 1000 }),
    8,
  );
});

describe("a user's price", () => {
  const usage = {
    inputTokens: 10_000,
    outputTokens: 500,
    cacheReadTokens: 4000,
    cacheWriteTokens: 3000,
    cacheHourTokens: 1000,
  };

  it('costs what the list does when it has the same rates', () => {
    const price = { input: 3, output: 15, cachedInput: 0.3 };
    expect(costOf('mine', usage, { price })).toBeCloseTo(costOf('claude-sonnet-4-5', usage), 8);
  });

  it('may name its own rates for cache writes', () => {
    expect(costOf('mine', usage, { price: { input: 0, output: 0, cacheWrite: 100, cacheWriteHour: 1000 } })).toBe(1.2);
  });

  it('is never negative', () => {
    const price = { input: 1, output: 1, cachedInput: 0 };
    expect(costOf('mine', { inputTokens: 1, outputTokens: 0, cacheReadTokens: 9 }, { price })).toBe(0);
  });
});
