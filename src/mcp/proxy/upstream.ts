import type { JsonObject } from '../../base/json.js';
import { objectOr, stringOr } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { Connection } from '../client/connection.js';
import { HttpEndpoint } from '../client/http-endpoint.js';
import { StdioTransport } from '../client/stdio.js';
import { Overlay } from '../overlay/overlay.js';
import type { Stale } from '../overlay/types.js';
import { INTERNAL_ERROR } from '../protocol/error-codes.js';
import { replyText } from '../protocol/reply.js';
import type { Answer } from '../protocol/responder.js';
import { respond, type ToolServer, toolError } from '../protocol/responder.js';
import type { Listing } from '../protocol/types.js';
import type { ServerTarget, Target } from '../target/target.js';
import { HttpLink } from './http-link.js';
import type { Upstream } from './link.js';
import { messagesIn } from './messages.js';
import { type RecordedCall, recordedAnswer } from './mocks.js';
import { overridden } from './overridden.js';

/** Each link to a stdio server is a process of its own, as it would be with no proxy. Links to a URL share one login. */
export function liveUpstream(
  target: ServerTarget,
  secrets: Secrets,
  timeoutSeconds: number,
  signedIn?: HttpEndpoint | null,
): Upstream {
  if (target.kind === 'url') {
    const endpoint = signedIn ?? new HttpEndpoint(target, secrets);
    return (events) => new HttpLink({ endpoint, transport: target.transport, secrets, timeoutSeconds }, events);
  }
  return (events) => {
    const transport = new StdioTransport(target, events);
    return {
      send: async (text) => transport.write(text),
      close: () => transport.close(),
      abort: () => transport.abort(),
    };
  };
}

function standIn(listing: Listing, answers: Pick<ToolServer, 'call' | 'features'>): Upstream {
  const { name, version } = objectOr(listing.serverInfo);
  const serverInfo = { name: stringOr(name, 'server'), version: stringOr(version, '0') };
  const server: ToolServer = { ...listing, ...answers, serverInfo };
  return (events) => ({
    async send(_text, value) {
      for (const message of messagesIn(value))
        void respond(server, message).then((reply) => reply && events.onText(JSON.stringify(reply)));
    },
    close: async () => {},
    abort: async () => {},
  });
}

/** Stands in for a server, from its saved listing and any saved calls. */
export const savedUpstream = (evidence: { listing: Listing; calls: RecordedCall[] | null }): Upstream =>
  standIn(evidence.listing, {
    call: async (tool, args) =>
      recordedAnswer(evidence.calls ?? [], tool, args) ??
      toolError('This is a saved copy of the server, and it holds no reply to this call.'),
  });

/** Every link goes through this one open connection, and so meets the state that it has built up. */
export function sharedUpstream(connection: Connection, listing: Listing): Upstream {
  const answer = async (method: string, { _meta, ...params }: JsonObject): Promise<Answer> => {
    const reply = await connection.request(method, params);
    if (reply.kind === 'result') return { result: objectOr(reply.result) };
    return {
      error: reply.kind === 'error' ? objectOr(reply.error) : { code: INTERNAL_ERROR, message: replyText(reply) },
    };
  };
  const declared = ['resources', 'prompts'].filter((name) => objectOr(listing.capabilities)[name]);
  return standIn(listing, {
    call: (name, args) => answer('tools/call', { name, arguments: args }),
    features: { capabilities: Object.fromEntries(declared.map((name) => [name, {}])), answer },
  });
}

/** The same way to a server, with the overrides of its target if it has any. */
export function withOverlay(
  upstream: Upstream,
  target: Target,
  secrets: Secrets,
  onStale?: (stale: Stale) => void,
): Upstream {
  const { overrides } = target.overrides ?? {};
  return overrides ? overridden(upstream, () => new Overlay(overrides, secrets, onStale)) : upstream;
}
