import { onTestFinished } from 'vitest';
import { discover } from '../../src/agents/gateway/access/index.js';
import { pairByName } from '../../src/agents/gateway/access/naming.js';
import { startGateway } from '../../src/agents/gateway/gateway.js';
import { lastResult, textsOf } from '../../src/agents/gateway/request.js';
import { perform } from '../../src/agents/gateway/script.js';

export const USAGE = { inputTokens: 1000, outputTokens: 100 };

/** What a script can do: call a server's tool however the app offers it, or use the app's shell. */
function abilities(first) {
  const found = new Map();
  const answerTo = function* (call) {
    return lastResult(yield { calls: [call] }).text;
  };
  return {
    first,
    *call(server, name, args = {}) {
      const listed = [{ name, description: '' }];
      if (!found.has(server)) found.set(server, (yield* discover(first, server, listed)).tools);
      return yield* answerTo(pairByName(listed, found.get(server), server).get(listed[0]).call(args));
    },
    *shell(command) {
      const tool = first.tools.find(({ name }) => /^(bash|run_shell_command)$/i.test(name));
      const code = `text(await tools.exec_command({ cmd: ${JSON.stringify(command)} }))`;
      const call = tool
        ? { tool, input: { command, description: 'Runs a check.' } }
        : { tool: first.tools.find(({ name }) => name === 'exec'), input: code };
      return yield* answerTo(call);
    },
  };
}

/**
 * A model API on loopback. Each key of `scripts` is a text in a prompt, and its generator returns the reply. It follows
 * one conversation for each key at a time.
 */
export async function scriptedModel(scripts) {
  const playing = new Map();
  const requests = [];
  const gateway = await startGateway((request) => {
    requests.push(request);
    const said = request.messages
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts.filter(({ type }) => type === 'text'));
    const key = Object.keys(scripts).findLast((one) => said.some(({ text }) => text.includes(one)));
    if (!key) return { text: '{}', usage: USAGE };
    const isSide = request.tools.length === 0 && textsOf(request).join('').length > 1500;
    if (!playing.has(key) && !isSide) {
      const { model } = perform(function* (first) {
        const text = yield* scripts[key](abilities(first));
        playing.delete(key);
        yield { text };
      });
      playing.set(key, model);
    }
    // A model with no app is offered no tool when it has no server.
    const asked =
      request.tools.length === 0 && !isSide ? { ...request, tools: [{ name: 'none', description: '' }] } : request;
    return { ...(playing.get(key)?.(asked) ?? { text: '{}' }), usage: USAGE };
  });
  onTestFinished(gateway.close);
  return { ...gateway, requests, baseUrl: `${gateway.url}/v1` };
}

/** A script that only replies. */
export const saying = (text) =>
  function* () {
    yield* [];
    return text;
  };
