import { type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { VERSION } from '../../base/package.js';
import { headerParams } from '../../base/schema/header-params.js';
import { APP_MIME_TYPE, APPS_EXTENSION } from './extensions.js';

export const STATELESS_VERSION = '2026-07-28';
/** The revisions that open with `initialize`, newest first. */
export const HANDSHAKE_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;
export const CLIENT_INFO: JsonObject = { name: 'mcp-assay', version: VERSION };

/**
 * Elicitation and tasks are declared only where they are needed, since some servers list more tools for a client that
 * has them. Roots never are, since a server may work in them instead of in the folder that the user chose.
 */
export const CLIENT_CAPABILITIES: JsonObject = { extensions: { [APPS_EXTENSION]: { mimeTypes: [APP_MIME_TYPE] } } };

export const SERVER_INFO_KEY = 'io.modelcontextprotocol/serverInfo';
export const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** By method, the parameter that the header `Mcp-Name` repeats. */
const NAMED_BY = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

/** The revision that a stateless request names. `null` for a request of the handshake era. */
export const statelessVersionOf = (params: Json | undefined): string | null =>
  stringOr(objectOr(objectOr(params)._meta)[VERSION_KEY], null);

export function statelessParams(params: JsonObject, capabilities: JsonObject = CLIENT_CAPABILITIES): JsonObject {
  const _meta = {
    [VERSION_KEY]: STATELESS_VERSION,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    [CAPABILITIES_KEY]: capabilities,
  };
  return { ...params, _meta };
}

/** What follows a handshake over HTTP names the revision that was agreed, if that can be put in a header. */
export const versionHeader = (version: string | null): Record<string, string> =>
  version && /^[\w-]+$/.test(version) ? { 'mcp-protocol-version': version } : {};

/** The parts of a stateless request that must be repeated as HTTP headers. */
export function statelessHeaders(
  method: string,
  params: JsonObject,
  inputSchema: JsonObject = {},
): Record<string, string> {
  const version = statelessVersionOf(params) ?? STATELESS_VERSION;
  const headers: Record<string, string> = { 'mcp-protocol-version': version, 'mcp-method': method };
  const name = params[NAMED_BY.get(method) ?? ''];
  if (typeof name === 'string') headers['mcp-name'] = headerValue(name);
  for (const { header, keys, fault } of headerParams(inputSchema)) {
    const value = keys.reduce<Json | undefined>((current, key) => objectOr(current)[key], params.arguments);
    if (!fault && value !== undefined && typeof value !== 'object')
      headers[`mcp-param-${header}`] = headerValue(String(value));
  }
  return headers;
}

function headerValue(text: string): string {
  const plain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}
