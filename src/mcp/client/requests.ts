import { arrayOr, type JsonObject, objectOr } from '../../base/json.js';
import { MISSING_CLIENT_CAPABILITY } from '../protocol/error-codes.js';
import { TASKS_EXTENSION } from '../protocol/extensions.js';
import { errorOf, resultOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import { CLIENT_CAPABILITIES, statelessHeaders, statelessParams } from '../protocol/versions.js';
import { type Answerer, ELICITATION, type Elicit, elicitResult, followInputRequired } from './client-input.js';
import { followTask } from './tasks.js';
import type { WireWatch } from './wire-watch.js';

type Send = (method: string, params: JsonObject, seconds: number, headers?: Record<string, string>) => Promise<Reply>;

interface Offer {
  elicitation: boolean;
  tasks: boolean;
}

export const capabilitiesFor = ({ elicitation, tasks }: Offer): JsonObject => ({
  ...(elicitation && { elicitation: { form: {} } }),
  extensions: { ...objectOr(CLIENT_CAPABILITIES.extensions), ...(tasks && { [TASKS_EXTENSION]: {} }) },
});

/** Takes a request to its last reply, through any question that the server asks and any task that it makes of it. */
export class Requests {
  /** The user's answer to any question. With none, a question is declined. */
  elicit: Elicit | undefined;
  /** Whether the handshake declares elicitation. */
  offersElicitation = false;
  /** The latest request of the server's that we turned down. Each is a new object. */
  refused: { method: string; offered: boolean } | undefined;
  private readonly taskOnly = new Set<unknown>();

  constructor(
    private readonly send: Send,
    private readonly watch: WireWatch,
  ) {}

  /** `offered` says whether the server was told that it may ask. */
  answerer(offered: boolean): Answerer {
    return (method, params) => {
      const isQuestion = method === ELICITATION;
      if (isQuestion) this.watch.elicitation(params);
      if (!isQuestion || this.elicit === undefined)
        this.refused = { method, offered: isQuestion && offered && params.mode !== 'url' };
      return isQuestion ? elicitResult(this.elicit ?? 'decline', params) : null;
    };
  }

  async make(method: string, params: JsonObject, seconds: number, inputSchema?: JsonObject): Promise<Reply> {
    if (!this.watch.stateless) return this.inSession(method, params, seconds);
    const offer = { elicitation: this.elicit !== undefined, tasks: method.startsWith('tasks/') };
    const reply = await this.statelessly(method, params, seconds, offer, inputSchema);
    const { code, data } = errorOf(reply);
    if (code !== MISSING_CLIENT_CAPABILITY) return reply;
    const { elicitation, extensions, ...others } = objectOr(objectOr(data).requiredCapabilities);
    if (!objectOr(data).requiredCapabilities)
      this.watch.note('harmless', 'asks for a capability and does not name it', errorOf(reply));
    const wider = {
      elicitation: offer.elicitation || elicitation !== undefined,
      tasks: TASKS_EXTENSION in objectOr(extensions),
    };
    const helps = Object.keys(others).length === 0 && (wider.tasks || wider.elicitation !== offer.elicitation);
    return helps ? this.statelessly(method, params, seconds, wider, inputSchema) : reply;
  }

  private async inSession(method: string, params: JsonObject, seconds: number): Promise<Reply> {
    const asTask = method === 'tools/call' && this.taskOnly.has(params.name);
    const reply = await this.send(method, asTask ? { ...params, task: {} } : params, seconds);
    if (reply.kind === 'result') this.watch.result(method, reply.result);
    const { tools, task } = resultOf(reply);
    for (const { name, execution } of method === 'tools/list' ? arrayOr(tools).map(objectOr) : [])
      if (objectOr(execution).taskSupport === 'required') this.taskOnly.add(name);
    if (!asTask || !task) return reply;
    const send = (inner: string, sent: JsonObject): Promise<Reply> => this.send(inner, sent, seconds);
    return followTask(objectOr(task), { send, answer: this.answerer(false), watch: this.watch, seconds });
  }

  private async statelessly(
    method: string,
    params: JsonObject,
    seconds: number,
    offer: Offer,
    inputSchema?: JsonObject,
  ): Promise<Reply> {
    const { watch } = this;
    const send = async (inner: string, sent: JsonObject): Promise<Reply> => {
      const headers = statelessHeaders(inner, sent, inputSchema);
      const reply = await this.send(inner, statelessParams(sent, capabilitiesFor(offer)), seconds, headers);
      if (reply.kind === 'result')
        watch.result(inner, reply.result, offer.tasks && inner === 'tools/call' ? ['task'] : []);
      return reply;
    };
    const answer = this.answerer(offer.elicitation);
    const reply = await followInputRequired((more) => send(method, { ...params, ...more }), answer);
    return resultOf(reply).resultType === 'task'
      ? followTask(resultOf(reply), { send, answer, watch, seconds })
      : reply;
  }
}
