import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai';
import { describe, expect, it, onTestFinished } from 'vitest';
import { pairByName } from '../../../src/agents/gateway/access/naming.js';
import { startGateway } from '../../../src/agents/gateway/gateway.js';
import { lastResult, textsOf } from '../../../src/agents/gateway/request.js';
import { perform } from '../../../src/agents/gateway/script.js';
import { object, string } from '../../support/fixtures.js';

const CLIENTS = {
  anthropic: ({ url, key }) => createAnthropic({ baseURL: `${url}/v1`, apiKey: key })('claude-opus-4-1'),
  responses: ({ url, key }) => createOpenAI({ baseURL: `${url}/v1`, apiKey: key })('m'),
  chat: ({ url, key }) => createOpenAICompatible({ name: 'c', baseURL: `${url}/v1`, apiKey: key })('m'),
  gemini: ({ url, key }) => createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey: key })('m'),
};

async function open(model) {
  const gateway = await startGateway(model);
  onTestFinished(gateway.close);
  return gateway;
}

describe.each(Object.entries(CLIENTS))('%s', (wire, client) => {
  it.each([generateText, streamText])('carries a tool loop for an independent client (%#)', async (ask) => {
    const { model, outcome } = perform(function* (first) {
      const next = yield {
        calls: [{ tool: first.tools[0], input: { city: 'Zürich' } }],
        usage: { inputTokens: 30, outputTokens: 4 },
      };
      return { first, result: lastResult(next) };
    });
    const weather = {
      description: 'Tells the weather.',
      inputSchema: jsonSchema(object({ city: string() })),
      execute: ({ city }) => `Sunny in ${city}`,
    };
    const answer = await ask({
      model: client(await open(model)),
      system: 'Be brief.',
      prompt: 'Weather?',
      tools: { weather },
      stopWhen: stepCountIs(3),
    });
    expect(await answer.text).toBe('Done.');
    expect(await answer.totalUsage).toMatchObject({ inputTokens: 31, outputTokens: 5 });
    const { first, result } = await outcome;
    expect(first).toMatchObject({ wire, tools: [{ name: 'weather', description: 'Tells the weather.' }] });
    expect(textsOf(first)).toEqual(expect.arrayContaining(['Be brief.', 'Weather?']));
    expect(result).toEqual({ text: expect.stringContaining('Sunny in Zürich'), media: 0, isError: false });
  });
});

it('refuses a wrong key, a web page and a body that is not JSON', async () => {
  const { url, key } = await open(() => ({ text: 'Hi' }));
  const status = async (headers, body = '{}') =>
    (await fetch(`${url}/v1/messages`, { method: 'POST', headers, body })).status;
  expect(await status({ 'x-api-key': key })).toBe(200);
  expect(await status({ 'x-api-key': 'other' })).toBe(401);
  expect(await status({ 'x-api-key': key, origin: 'https://example.com' })).toBe(403);
  expect(await status({ 'x-api-key': key }, '{')).toBe(400);
});

it("does not take an app's own tool for the server's", () => {
  const listed = { name: 'fetch', description: '' };
  const candidates = ['web_fetch', 'mcp_web_fetch'].map((name) => ({ name, description: 'Fetches a page.' }));
  expect(pairByName([listed], candidates, 'web').get(listed).name).toBe('mcp_web_fetch');
});
