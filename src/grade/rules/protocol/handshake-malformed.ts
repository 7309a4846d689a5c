import { objectOr } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { HANDSHAKE_VERSIONS } from '../../../mcp/protocol/versions.js';
import { defineRule, liveServer, type ToolHit } from '../core/rule.js';

/** The official clients also take the draft before the first revision. */
const KNOWN_VERSIONS: string[] = [...HANDSHAKE_VERSIONS, '2024-10-07'];

export const handshakeMalformed = defineRule({
  id: 'handshake-malformed',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    "The reply to `initialize` lacks a protocol version that MCP defines, or the server's name and version. Clients that validate it do not connect.",
  fix: 'Answer initialize with a protocolVersion that MCP defines, and a serverInfo with a name and a version.',
  clients: ['apps built on the official SDKs'],
  check: liveServer(({ discover }, { evidence: { listing } }) => {
    if (discover === 'answered') return null;
    const hits: ToolHit[] = [];
    const { name, version } = objectOr(listing.serverInfo);
    if (!KNOWN_VERSIONS.includes(listing.protocolVersion ?? '')) {
      hits.push({
        path: 'protocolVersion',
        message: 'The server names no real protocol version.',
        evidence: excerpt(JSON.stringify(listing.protocolVersion)),
      });
    }
    if (typeof name !== 'string' || typeof version !== 'string') {
      hits.push({
        path: 'serverInfo',
        message: 'The server does not give both its name and its version.',
        evidence: excerpt(JSON.stringify(listing.serverInfo)),
      });
    }
    return hits;
  }),
});
