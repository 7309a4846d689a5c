// Single HTTP requests to the server's own URL, for checks that look at a status or a header.

import { type JsonObject, objectOr, parseJson } from '../../../../base/json.js';
import type { Connection } from '../../../../mcp/client/connection.js';
import { isEventStream, readBody } from '../../../../mcp/client/http-body.js';
import type { HttpEndpoint } from '../../../../mcp/client/http-endpoint.js';
import { GATEWAY_STATUSES } from '../../../../mcp/protocol/reply.js';
import { statelessHeaders, statelessParams } from '../../../../mcp/protocol/versions.js';
import type { Read } from './define.js';

const PATIENCE_MS = 5000;
const MAX_BODY = 2 ** 20;

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpAnswer {
  status: number;
  headers: Headers;
  /** Empty for an event stream, which is not read. */
  body: string;
  error: JsonObject;
}

/** A request as this connection would send it. By default it is the one that asks for the least. */
export function usualRequest(connection: Connection, method?: string, params: JsonObject = {}): HttpRequest {
  const { stateless, sessionHeaders } = connection;
  const name = method ?? (stateless ? 'server/discover' : 'ping');
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const id = name.startsWith('notifications/') ? undefined : `mcp-assay-${crypto.randomUUID()}`;
  return {
    method: 'POST',
    headers: { ...headers, ...(stateless ? statelessHeaders(name, params) : sessionHeaders) },
    body: JSON.stringify({ jsonrpc: '2.0', id, method: name, params: stateless ? statelessParams(params) : params }),
  };
}

export function callRequest(connection: Connection, { tool, call }: Read): HttpRequest {
  const params = { name: tool.name, arguments: call.arguments };
  const mirrored = connection.stateless ? statelessHeaders('tools/call', params, tool.inputSchema) : {};
  return withHeaders(usualRequest(connection, 'tools/call', params), mirrored);
}

/** The least request that shows whether a client gets in, over either transport. */
export const openingRequest = (connection: Connection): HttpRequest =>
  connection.transport === 'sse'
    ? { method: 'GET', headers: { accept: 'text/event-stream' } }
    : usualRequest(connection);

/** `null` takes a header away. */
export function withHeaders(request: HttpRequest, changes: Record<string, string | null>): HttpRequest {
  const entries = Object.entries({ ...request.headers, ...changes });
  return {
    ...request,
    headers: Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== null)),
  };
}

/** `null` when no answer came from the server itself, or it was busy. */
export async function exchange(endpoint: HttpEndpoint, request: HttpRequest): Promise<HttpAnswer | null> {
  try {
    const response = await endpoint.fetch({ ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    const { status, headers } = response;
    const body = isEventStream(response) ? ((await response.body?.cancel()) ?? '') : await readBody(response, MAX_BODY);
    const error = objectOr(objectOr(parseJson(body)).error);
    return status === 429 || GATEWAY_STATUSES.includes(status) ? null : { status, headers, body, error };
  } catch {
    return null;
  }
}

export const isServed = (answer: HttpAnswer | null): boolean => answer !== null && answer.status < 300;

/** Sends variations of a request. `null` if the request is not served as it is, so that a refusal would show nothing. */
export async function varying(
  connection: Connection,
): Promise<{ usual: HttpAnswer; send(request: HttpRequest): Promise<HttpAnswer | null> } | null> {
  const { endpoint, transport } = connection;
  if (!endpoint || transport !== 'http') return null;
  const usual = await exchange(endpoint, usualRequest(connection));
  return usual && isServed(usual) ? { usual, send: (request) => exchange(endpoint, request) } : null;
}
