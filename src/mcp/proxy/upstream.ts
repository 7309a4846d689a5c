import { objectOr, stringOr } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { HttpEndpoint } from '../client/http-endpoint.js';
import { StdioTransport } from '../client/stdio.js';
import { Overlay } from '../overlay/overlay.js';
import type { Stale } from '../overlay/types.js';
import { respond, type ToolServer, toolError } from '../protocol/responder.js';
import type { Listing } from '../protocol/types.js';
import type { ServerTarget, Target } from '../target/target.js';
import { HttpLink } from './http-link.js';
import type { Upstream } from './link.js';
import { messagesIn } from './messages.js';
import { type RecordedCall, recordedAnswer } from './mocks.js';
import { overridden } from './overridden.js';

/** Each link to a stdio server is a process of its own, as it would be with no proxy. Links to a URL share one sign-in. */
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

/** Stands in for a server, from its saved listing and any saved calls. */
export function savedUpstream(evidence: { listing: Listing; calls: RecordedCall[] | null }): Upstream {
  const { name, version } = objectOr(evidence.listing.serverInfo);
  const server: ToolServer = {
    ...evidence.listing,
    serverInfo: { name: stringOr(name, 'server'), version: stringOr(version, '0') },
    call: async (tool, args) =>
      recordedAnswer(evidence.calls ?? [], tool, args) ??
      toolError('This is a saved copy of the server, and it holds no reply to this call.'),
  };
  return (events) => ({
    async send(_text, value) {
      for (const message of messagesIn(value)) {
        const reply = await respond(server, message);
        if (reply) events.onText(JSON.stringify(reply));
      }
    },
    close: async () => {},
    abort: async () => {},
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
