import { UsageError } from '../../base/errors.js';
import { arrayOr, isObject, type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { quote } from '../../base/text.js';
import type { Listing } from '../../mcp/protocol/types.js';
import { refuseOtherFormats } from './other-formats.js';
import { asSent, isPythonDump } from './python-dump.js';
import { isMessage } from './saved-messages.js';

const isPage = (value: Json): boolean => Array.isArray(objectOr(value).tools) && !('name' in objectOr(value));
const isSavedReply = (value: Json): boolean => isMessage(value) || isObject(objectOr(value).result);
const hasMore = ({ nextCursor }: JsonObject): boolean => Boolean(nextCursor);

/** What came off the wire is taken as it is, so that a server's own faults are never fixed or excused here. */
function pageIn(document: JsonObject, path: string): JsonObject {
  if (isSavedReply(document)) return objectOr(document.result);
  if ('findings' in document)
    throw new UsageError(
      `${path} is a report, which holds no definitions.`,
      'Save a run with --save FILE to grade it again.',
    );
  const isFromServer = ('serverInfo' in document || 'protocolVersion' in document) && !('environment' in document);
  if (isFromServer) return document;
  if (Array.isArray(document.tools) && isPythonDump(document)) return asSent(document);
  refuseOtherFormats(document, path);
  return document;
}

function withoutTools(documents: JsonObject[], path: string): UsageError {
  const refusal = objectOr(documents.findLast(({ error }) => isObject(error))?.error).message;
  if (typeof refusal === 'string')
    return new UsageError(
      `${path} holds the error ${quote(refusal)} in place of a "tools" list.`,
      'Give the command or URL of the server, and mcp-assay will ask it for the list.',
    );
  const isAppConfig = documents.some((document) => ['mcpServers', 'servers', 'mcp'].some((key) => key in document));
  return new UsageError(
    `${path} has no "tools" list.`,
    isAppConfig ? `It looks like an app's config: use --mcp-config ${path}` : 'Save the result of tools/list in it.',
  );
}

/** The listing in a file's data: tools, a page of them, a reply, or all the pages or messages of a session. */
export function listingIn(data: Json, path: string): Listing {
  const isSession = Array.isArray(data) && data.length > 0 && data.every((item) => isSavedReply(item) || isPage(item));
  const documents = isSession ? data.map(objectOr) : [Array.isArray(data) ? { tools: data } : objectOr(data)];
  const results = documents.map((document) => pageIn(document, path));
  const pages = results.filter(({ tools }) => Array.isArray(tools));
  const last = pages.at(-1);
  if (!last) throw withoutTools(documents, path);
  if (hasMore(last))
    throw new UsageError(
      `${path} holds only a part of a listing: its last page has a nextCursor.`,
      'Give the command or URL of the server, or add the replies for the other pages. To grade this part alone, remove nextCursor.',
    );
  // A session may have listed the tools more than once, and then the last time counts.
  const start = pages.slice(0, -1).findLastIndex((page) => !hasMore(page)) + 1;
  const greeting = results.findLast((result) => 'serverInfo' in result || 'capabilities' in result) ?? last;
  return {
    protocolVersion: stringOr(greeting.protocolVersion, null),
    serverInfo: greeting.serverInfo ?? greeting.server ?? null,
    capabilities: greeting.capabilities ?? null,
    instructions: stringOr(greeting.instructions, null),
    tools: pages.slice(start).flatMap(({ tools }) => arrayOr(tools)),
  };
}
