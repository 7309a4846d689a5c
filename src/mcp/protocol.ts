import { type Json, type JsonObject, objectOr } from '../base/json.js';
import { VERSION } from '../base/package.js';
import { headerParams } from '../schema/header-params.js';

export const STATELESS_VERSION = '2026-07-28';
/** The revisions that open with `initialize`, newest first. */
export const HANDSHAKE_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;
export const CLIENT_INFO: JsonObject = { name: 'mcp-assay', version: VERSION };

/**
 * We declare no capability. Some servers list more tools for a client that does, and one that is offered roots may
 * work in them instead of in the folder that the user chose.
 */
export const CLIENT_CAPABILITIES: JsonObject = {};

export function statelessParams(params: JsonObject): JsonObject {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': STATELESS_VERSION,
    'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    'io.modelcontextprotocol/clientCapabilities': CLIENT_CAPABILITIES,
  };
  return { ...params, _meta };
}

/** The parts of a stateless request that must be repeated as HTTP headers. */
export function statelessHeaders(
  method: string,
  params: JsonObject,
  inputSchema: JsonObject = {},
): Record<string, string> {
  const headers: Record<string, string> = { 'mcp-protocol-version': STATELESS_VERSION, 'mcp-method': method };
  if (typeof params.name === 'string') headers['mcp-name'] = headerValue(params.name);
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
