import { ServerError } from '../../base/errors.js';
import { arrayOr, objectOr, textOf } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt, listOf } from '../../base/text.js';
import { UNSUPPORTED_VERSION } from '../protocol/error-codes.js';
import { errorOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import { HANDSHAKE_VERSIONS, STATELESS_VERSION } from '../protocol/versions.js';

/** The revisions that a server names when it refuses ours. `null` for any other reply. */
export function versionsOffered(reply: Reply): string[] | null {
  const { code, data } = errorOf(reply);
  return code === UNSUPPORTED_VERSION ? arrayOr(objectOr(data).supported).map(textOf) : null;
}

export function requireCommonVersion(reply: Reply, secrets: Secrets): void {
  const [offered, ours] = [versionsOffered(reply), [STATELESS_VERSION, ...HANDSHAKE_VERSIONS]];
  if (offered?.length && !offered.some((version) => ours.includes(version)))
    throw new ServerError(
      `The server speaks only MCP ${excerpt(secrets.mask(listOf(offered)), 100)}, and mcp-assay speaks ${listOf(ours, 5)}.`,
      'Update mcp-assay, or have the server offer one of those too.',
    );
}
