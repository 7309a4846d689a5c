import { Readable, Writable } from 'node:stream';
import {
  client,
  type InitializeRequest,
  type McpServer,
  methods,
  type NewSessionRequest,
  ndJsonStream,
  PROTOCOL_VERSION,
  type SessionUpdate,
} from '@agentclientprotocol/sdk';
import { AppError, messageOf } from '../../base/errors.js';
import { objectOr, stringOr } from '../../base/json.js';
import { VERSION } from '../../base/package.js';
import { within } from '../../base/process/wait.js';
import type { Endpoint } from '../apps/harness.js';
import type { Running } from '../sandbox/process.js';
import type { Send, Stage } from './agent.js';
import { brokeDown } from './staging.js';

const EXIT_WAIT_MS = 500;

const entryOf = ([name, endpoint]: [string, Endpoint]): McpServer =>
  endpoint.kind === 'stdio'
    ? { name, command: endpoint.command, args: endpoint.args, env: [] }
    : { name, type: endpoint.kind, url: endpoint.url, headers: [] };

/** Follows a session's updates. The reply is what the agent says after its last tool call. */
class Listener {
  reply = '';
  private readonly calls = new Map<string, { name: string; input: unknown }>();

  constructor(private readonly stage: Stage) {}

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      this.reply += update.content.text;
    if (update.sessionUpdate !== 'tool_call' && update.sessionUpdate !== 'tool_call_update') return;
    const { toolCallId: id, title, rawInput, rawOutput, status } = update;
    const known = this.calls.get(id);
    if (!known) this.reply = '';
    const call = { name: known?.name ?? title ?? 'tool', input: rawInput ?? known?.input };
    this.calls.set(id, call);
    if (status !== 'completed' && status !== 'failed') return;
    const output = stringOr(rawOutput, JSON.stringify(rawOutput ?? update.content ?? ''));
    this.stage.onOwnTool({ name: call.name, input: objectOr(call.input), output, ok: status === 'completed' });
  }
}

/** Opens one session with an agent that speaks the Agent Client Protocol, and approves whatever it asks to do. */
export async function openAcp(
  agent: Running,
  endpoints: Record<string, Endpoint>,
  stage: Stage,
  label: string,
  authMethod?: string,
): Promise<Send> {
  const listener = new Listener(stage);
  const stream = ndJsonStream(Writable.toWeb(agent.stdin), Readable.toWeb(agent.stdout) as ReadableStream<Uint8Array>);
  const connection = client({ name: 'mcp-assay' })
    .onRequest(methods.client.session.requestPermission, ({ params: { options } }) => {
      const allowing =
        options.find(({ kind }) => kind === 'allow_once') ?? options.find(({ kind }) => kind === 'allow_always');
      return { outcome: allowing ? { outcome: 'selected', optionId: allowing.optionId } : { outcome: 'cancelled' } };
    })
    .onNotification(methods.client.session.update, ({ params }) => listener.hear(params.update))
    .connect(stream);
  stage.defer(() => connection.close());

  const explained = <T>(step: string, request: Promise<T>): Promise<T> =>
    Promise.race([request, agent.ended.then(() => Promise.reject(new Error('it ended')))]).catch(async (error) => {
      const ending = await within(EXIT_WAIT_MS, agent.ended);
      throw ending
        ? brokeDown(label, ending)
        : new AppError(
            `${label} refused ${step}: ${messageOf(error)}.`,
            'Check its settings and its key.',
            (await agent.stop()).lastLines,
          );
    });
  const peer = connection.agent;
  const hello: InitializeRequest = {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo: { name: 'mcp-assay', version: VERSION },
  };
  const greeting = peer.request(methods.agent.initialize, hello);
  const { agentCapabilities } = await explained('the handshake', greeting);
  const lacking = Object.values(endpoints).find(
    ({ kind }) => kind !== 'stdio' && !agentCapabilities?.mcpCapabilities?.[kind],
  );
  if (lacking) throw new AppError(`${label} takes no MCP server over ${lacking.kind}.`, 'Give it a stdio server.');
  if (authMethod)
    await explained('to authenticate', peer.request(methods.agent.authenticate, { methodId: authMethod }));
  const wanted: NewSessionRequest = { cwd: stage.workspace.work, mcpServers: Object.entries(endpoints).map(entryOf) };
  const opening = peer.request(methods.agent.session.new, wanted);
  const { sessionId } = await explained('a session', opening);
  return async (text) => {
    listener.reply = '';
    await explained(
      'the prompt',
      peer.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: 'text', text }] }),
    );
    return stage.gateway ? null : listener.reply;
  };
}
