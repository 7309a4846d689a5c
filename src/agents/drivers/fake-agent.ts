import { AppError } from '../../base/errors.js';
import { resultText } from '../../mcp/protocol/reply.js';
import type { ProxyClient } from '../../mcp/proxy/client.js';
import type { FakeStep, HarnessSpec } from '../specs/harnesses.js';
import type { Agent, Send, Stage } from './agent.js';
import { connectAll } from './direct-agent.js';

function intendedSteps({ intended }: Stage, clients: Map<string, ProxyClient>): FakeStep[] {
  return intended.flatMap((call) => {
    const [server] = [...clients].find(([, { tools }]) => tools.some(({ name }) => name === call.tool)) ?? [];
    return server ? { mcp: `${server}/${call.tool}`, arguments: call.arguments } : [];
  });
}

async function open({ script }: HarnessSpec, stage: Stage): Promise<Send> {
  const clients = await connectAll(stage);
  let turn = 0;
  return async () => {
    const steps = script ? script[turn++] : intendedSteps(stage, clients);
    if (!steps)
      throw new AppError(`The fake harness has no script for turn ${turn}.`, 'Add a list of steps for each message.');
    let reply = '';
    for (const step of steps) {
      if ('reply' in step) {
        reply = step.reply;
        continue;
      }
      const [server = '', tool = ''] = step.mcp.split(/\/(.*)/s);
      const client = clients.get(server);
      if (!client)
        throw new AppError(
          `The script calls ${step.mcp}, and this environment has no server ${server}.`,
          'Run only the environments that have it.',
        );
      const result = await client.call(tool, step.arguments ?? {});
      if (!script) reply = resultText(result);
    }
    return reply;
  };
}

export function fakeAgent(spec: HarnessSpec, label: string): Agent {
  return {
    label,
    spec,
    kind: 'fake',
    model: undefined,
    provider: null,
    prepare: async () => ({ version: null, open: (stage) => open(spec, stage) }),
  };
}
