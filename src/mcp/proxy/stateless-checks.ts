import type { IncomingHttpHeaders } from 'node:http';
import { isObject, type JsonObject, objectOr, textOf } from '../../base/json.js';
import { headerParams } from '../../base/schema/header-params.js';
import { HEADER_MISMATCH, INVALID_PARAMS } from '../protocol/error-codes.js';
import { CAPABILITIES_KEY, statelessHeaders, statelessVersionOf } from '../protocol/versions.js';
import { errorReply } from './messages.js';

/** A client may put any name in base64, also one that has no need of it. */
function decodedName(value: string | string[] | undefined): typeof value {
  const [, encoded] = /^=\?base64\?([A-Za-z\d+/]*={0,2})\?=$/.exec(String(value)) ?? [];
  return encoded === undefined ? value : Buffer.from(encoded, 'base64').toString();
}

function mismatchedHeader(
  headers: IncomingHttpHeaders,
  { method, params }: JsonObject,
  inputSchema?: JsonObject,
): string | undefined {
  const expected = Object.fromEntries(new Headers(statelessHeaders(textOf(method), objectOr(params), inputSchema)));
  // Only an extension asks for a task's name, and the SDK's client does not send it.
  if (textOf(method).startsWith('tasks/') && headers['mcp-name'] === undefined) delete expected['mcp-name'];
  const isSame = (name: string): boolean => {
    if (name === 'mcp-method' || name === 'mcp-protocol-version') return headers[name] === expected[name];
    const [got, wanted] = [decodedName(headers[name]), decodedName(expected[name])];
    return got === wanted || (name !== 'mcp-name' && /^-?\d+\.0+$/.test(String(got)) && String(Number(got)) === wanted);
  };
  const unset = headerParams(inputSchema ?? {}).flatMap(({ header, fault }) =>
    fault ? [] : `mcp-param-${header}`.toLowerCase(),
  );
  return [...Object.keys(expected), ...unset].find((name) => !isSame(name));
}

/** The error for a stateless request that must be refused with status 400. */
export function statelessRefusal(
  headers: IncomingHttpHeaders,
  request: JsonObject,
  inputSchema?: JsonObject,
): JsonObject | null {
  const { id, params } = request;
  if (!statelessVersionOf(params) || !isObject(objectOr(objectOr(params)._meta)[CAPABILITIES_KEY]))
    return errorReply(id, INVALID_PARAMS, "Put the protocol version and the client's capabilities in _meta.");
  const header = mismatchedHeader(headers, request, inputSchema);
  return header ? errorReply(id, HEADER_MISMATCH, `The header ${header} does not match the body.`) : null;
}
