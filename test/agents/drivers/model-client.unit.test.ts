import { getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import { talkTo } from '../../../src/agents/drivers/model-client.js';
import { forwardingGateway } from '../../../src/agents/gateway/forward.js';
import { startGateway } from '../../../src/agents/gateway/gateway.js';

const { signal } = new AbortController();

it.each(['anthropic', 'responses', 'chat', 'gemini'])("lifts Node's time limits on both legs of %s", async (wire) => {
  const usual = getGlobalDispatcher();
  const limits = [];
  setGlobalDispatcher({
    dispatch(request, handler) {
      limits.push([request.headersTimeout, request.bodyTimeout]);
      return usual.dispatch(request, handler);
    },
  });
  onTestFinished(() => setGlobalDispatcher(usual));
  const api = await startGateway(() => ({ text: 'At last.' }));
  const tap = { onRequest() {}, onReply() {}, onFailure() {} };
  const gateway = await forwardingGateway(
    { wire, baseUrl: `${api.url}/v1`, headers: { 'x-api-key': api.key }, secrets: [] },
    tap,
  );
  onTestFinished(api.close);
  onTestFinished(gateway.close);
  expect(await talkTo({ gateway, wire, model: 'm', signal })('Think hard.')).toBe('At last.');
  expect(limits).toEqual([
    [0, 0],
    [0, 0],
  ]);
});

it("takes no remark beside the last step's call for the reply", async () => {
  const gateway = await startGateway(({ tools: [tool] }) => ({ text: 'Let me look.', calls: [{ tool, input: {} }] }));
  onTestFinished(gateway.close);
  const tools = {
    look: { description: 'Looks.', schema: { type: 'object' }, run: async () => ({ text: 'Nothing.', images: [] }) },
  };
  await expect(talkTo({ gateway, wire: 'chat', model: 'm', tools, signal })('Find it.')).rejects.toThrow(
    'still calling tools after 40 steps',
  );
});
