import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';
import { objectOr, stringOr } from '../../base/json.js';
import { readReply, resultText } from '../../mcp/protocol/reply.js';
import type { Reply } from '../../mcp/protocol/types.js';
import { connectThrough, type ProxyClient } from '../../mcp/proxy/client.js';
import { MODEL_ALIASES, providerOf, type Variables } from '../gateway/providers.js';
import type { HarnessSpec } from '../specs/harnesses.js';
import type { Agent, Stage } from './agent.js';
import type { ModelTool, ToolOutput } from './model-client.js';

const LONGEST_NAME = 64;

/** Connects to each of the attempt's servers, for a harness that runs in this process. */
export async function connectAll(stage: Stage): Promise<Map<string, ProxyClient>> {
  const clients = new Map<string, ProxyClient>();
  for (const [name, { proxy }] of Object.entries(stage.servers)) {
    const client = await connectThrough(proxy, name, stage.elicit);
    stage.defer(client.close);
    clients.set(name, client);
  }
  return clients;
}

/** Only the types that every API takes. */
function imagesIn(reply: Reply): ToolOutput['images'] {
  return readReply(reply).blocks.flatMap((block) => {
    const { data, blob = data, mimeType } = block.type === 'resource' ? objectOr(block.resource) : block;
    const mediaType = stringOr(mimeType, '');
    return typeof blob === 'string' && /^image\/(png|jpeg|gif|webp)$/.test(mediaType) ? { data: blob, mediaType } : [];
  });
}

function toolsFor(clients: Map<string, ProxyClient>): Record<string, ModelTool> {
  const tools: Record<string, ModelTool> = {};
  for (const [server, client] of clients) {
    for (const { name, description, inputSchema } of client.tools) {
      const plain = `mcp__${server}__${name}`.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME);
      const offered = plain in tools ? `${plain.slice(0, LONGEST_NAME - 6)}_${Object.keys(tools).length}` : plain;
      const run: ModelTool['run'] = async (input) => {
        const reply = await client.call(name, input);
        if (readReply(reply).status !== 'ok') throw new Error(resultText(reply));
        return { text: resultText(reply), images: imagesIn(reply) };
      };
      tools[offered] = { description, schema: { type: 'object', properties: {}, ...inputSchema }, run };
    }
  }
  return tools;
}

/** A model that is given every tool up front, with the servers' instructions and the skills as its system prompt. */
export function directAgent(spec: HarnessSpec, label: string, variables: Variables): Agent {
  const model = MODEL_ALIASES[spec.model ?? ''] ?? spec.model;
  if (!model) throw new UsageError('The direct harness names no model.', 'Name one, as in direct:sonnet.');
  const provider = providerOf({ ...spec, model }, variables);
  const open = async (stage: Stage) => {
    const { gateway, signal, skills } = stage;
    if (!gateway) throw new Error('a model needs a gateway');
    const [clients, { talkTo }] = await Promise.all([connectAll(stage), import('./model-client.js')]);
    const guidance = [
      ...[...clients.values()].flatMap(({ listing }) => listing.instructions ?? []),
      ...skills.map((skill) => readText(join(skill, 'SKILL.md'))),
    ];
    return talkTo({
      gateway,
      signal,
      model,
      wire: provider.wire,
      system: guidance.join('\n\n') || undefined,
      tools: toolsFor(clients),
    });
  };
  return { label, spec, kind: 'model', model, provider, prepare: async () => ({ version: null, open }) };
}
