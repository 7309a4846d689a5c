import { type Json, type JsonObject, objectOr, stringOr } from '../base/json.js';
import type { Stale } from '../evidence/override-types.js';
import { loadEvidence } from '../evidence/stored.js';
import type { Tool } from '../evidence/tool.js';
import type { Evidence } from '../evidence/types.js';
import { HttpEndpoint } from '../mcp/http-endpoint.js';
import { type Answer, respond, type ToolServer, toolError } from '../mcp/responder.js';
import type { Secrets } from '../mcp/secrets.js';
import { StdioTransport } from '../mcp/stdio.js';
import type { ServerTarget, Target } from '../mcp/target.js';
import type { TransportEvents } from '../mcp/transport.js';
import { Overlay } from '../overrides/overlay.js';
import { HttpLink } from './http-link.js';
import { messagesIn } from './messages.js';
import { recordedAnswer } from './mocks.js';
import { overridden } from './overridden.js';
import type { Call } from './policy.js';

/** One client's way to the server. */
export interface Link {
  /** Whether `send` can do with the called tool's schema. */
  readonly needsSchemas?: boolean;
  /** Resolves when the next message may follow. `inputSchema` is that of the tool being called. */
  send(text: string, value: Json | undefined, inputSchema?: JsonObject): Promise<void>;
  close(): Promise<unknown>;
  abort(): Promise<void>;
}

export interface LinkEvents extends TransportEvents {
  /** A link that makes calls of its own for the client's `request` asks before each. An answer takes the call's place. */
  onMappedCall?(request: JsonObject, call: Call, tools: Tool[]): Promise<Answer | null>;
}

export type Upstream = (events: LinkEvents) => Link;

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
export function savedUpstream(evidence: Evidence): Upstream {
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

interface Extras {
  signedIn?: HttpEndpoint | null;
  onStale?(stale: Stale): void;
}

/** The way to any target, with its overrides. */
export async function upstreamOf(
  target: Target,
  secrets: Secrets,
  timeoutSeconds: number,
  { signedIn, onStale }: Extras = {},
): Promise<Upstream> {
  const own =
    target.kind === 'file'
      ? savedUpstream(await loadEvidence(target.path))
      : liveUpstream(target, secrets, timeoutSeconds, signedIn);
  const { overrides } = target.overrides ?? {};
  return overrides ? overridden(own, () => new Overlay(overrides, secrets, onStale)) : own;
}
