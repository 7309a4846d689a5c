import { arrayOr, type JsonObject, objectOr } from '../../base/json.js';
import { within } from '../../base/process/wait.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { Reply } from '../protocol/types.js';
import {
  CLIENT_INFO,
  HANDSHAKE_VERSIONS,
  STATELESS_VERSION,
  statelessHeaders,
  statelessParams,
} from '../protocol/versions.js';
import { requireCommonVersion, versionsOffered } from './common-version.js';
import { capabilitiesFor } from './requests.js';

/** How long a process may take over `server/discover` before it is also sent `initialize`. */
const DISCOVER_PATIENCE_MS = 2000;
/** How long after `initialize` a reply to the earlier `server/discover` may still come. */
const OUT_OF_ORDER_MS = 300;
const LAST_TRY_SECONDS = 10;

/** What a negotiation needs of its connection. */
interface Channel {
  readonly secrets: Secrets;
  readonly timeoutSeconds: number;
  readonly watch: { stateless: boolean };
  readonly requests: { offersElicitation: boolean };
  send(
    method: string,
    params: JsonObject,
    seconds: number,
    headers?: Record<string, string>,
    isIdempotent?: boolean,
  ): Promise<Reply>;
}

/** Finds whether a server is stateless or wants a handshake. Each way resolves to the reply that holds its greeting. */
export class Negotiation {
  discover: 'answered' | 'refused' | 'silent' | 'exited' | 'not-asked' = 'not-asked';

  constructor(
    private readonly channel: Channel,
    private readonly replaceProcess: () => Promise<void>,
  ) {}

  async overStdio(): Promise<Reply> {
    const { timeoutSeconds } = this.channel;
    const discovering = this.askDiscover();
    const prompt = await within(Math.min(DISCOVER_PATIENCE_MS, timeoutSeconds * 500), discovering);
    if (prompt && this.settleEra(prompt)) return prompt;

    // With no reply yet, the server is slow to start or ignores the method. Its answer to `initialize` tells which.
    const initialized = await this.initialize();
    const discovered = prompt ?? (await within(OUT_OF_ORDER_MS, discovering));
    if (this.settleEra(discovered)) {
      // `initialize` may have bound this process to the older era.
      await this.replaceProcess();
      return this.askDiscover();
    }
    if (['result', 'error', 'oversized'].includes(initialized.kind)) return initialized;
    if (initialized.kind === 'timeout' && this.discover === 'refused') return initialized;

    // The unknown method may have killed or wedged it. Only a fresh process that never sees it can tell.
    if (initialized.kind === 'closed') this.discover = 'exited';
    await this.replaceProcess();
    const last = await this.initialize(
      initialized.kind === 'timeout' ? Math.min(timeoutSeconds, LAST_TRY_SECONDS) : undefined,
    );
    return last.kind === 'timeout' ? initialized : last;
  }

  async overHttp(): Promise<Reply> {
    const discovered = await this.askDiscover();
    return this.settleEra(discovered) ? discovered : this.initialize();
  }

  /** Greets a fresh process or session in the era that was found. */
  repeat(): Promise<Reply> {
    return this.channel.watch.stateless ? this.askDiscover() : this.initialize();
  }

  sendDiscover(seconds: number = this.channel.timeoutSeconds, isIdempotent = true): Promise<Reply> {
    const method = 'server/discover';
    return this.channel.send(method, statelessParams({}), seconds, statelessHeaders(method, {}), isIdempotent);
  }

  async initialize(seconds: number = this.channel.timeoutSeconds): Promise<Reply> {
    const capabilities = capabilitiesFor({ elicitation: this.channel.requests.offersElicitation, tasks: false });
    const ask = (protocolVersion: string): Promise<Reply> =>
      this.channel.send('initialize', { protocolVersion, capabilities, clientInfo: CLIENT_INFO }, seconds);
    let reply = await ask(HANDSHAKE_VERSIONS[0]);
    // A server should answer with a revision of its own, but some refuse the ones that they do not know.
    for (const older of HANDSHAKE_VERSIONS.slice(1)) {
      if (reply.kind !== 'error' || !/version/i.test(JSON.stringify(reply.error))) break;
      reply = await ask(older);
    }
    return reply;
  }

  private async askDiscover(): Promise<Reply> {
    const reply = await this.sendDiscover();
    return versionsOffered(reply)?.includes(STATELESS_VERSION) ? this.sendDiscover() : reply;
  }

  /** Notes what came of `server/discover`, and returns whether the server is to be spoken to statelessly. */
  private settleEra(reply: Reply | undefined): boolean {
    const { watch, secrets } = this.channel;
    if (reply) requireCommonVersion(reply, secrets);
    const versions = reply?.kind === 'result' ? arrayOr(objectOr(reply.result).supportedVersions) : [];
    watch.stateless = versions.includes(STATELESS_VERSION);
    if (!reply || reply.kind === 'timeout') this.discover = 'silent';
    else if (reply.kind === 'closed') this.discover = 'exited';
    else this.discover = watch.stateless ? 'answered' : 'refused';
    return watch.stateless;
  }
}
