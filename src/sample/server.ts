import { createInterface } from 'node:readline';
import { isObject, type JsonObject, objectOr, parseJson } from '../base/json.js';
import { HANDSHAKE_VERSIONS, STATELESS_VERSION } from '../mcp/protocol.js';
import type { Bug } from './bugs.js';
import { sampleHandlers } from './notes.js';
import { sampleTools } from './tools.js';

const SERVER_INFO = { name: 'notes', version: '1.1.0' };
const GREETING = {
  capabilities: { tools: {} },
  instructions: 'Keeps short notes. Find a note with list_notes or search_notes, then read it with get_note.',
};
const UNCACHED = { ttlMs: 0, cacheScope: 'private' };

type Answer = { result: JsonObject } | { error: JsonObject } | null;

/** Serves the sample over stdio, in both protocol eras, until stdin ends. */
export function serveSample(bugs: ReadonlySet<Bug>): void {
  const handlers = sampleHandlers(bugs);

  const answer = async (method: unknown, params: JsonObject, stateless: boolean): Promise<Answer> => {
    switch (method) {
      case 'server/discover':
        return {
          result: {
            ...GREETING,
            ...UNCACHED,
            supportedVersions: [STATELESS_VERSION],
            _meta: { 'io.modelcontextprotocol/serverInfo': SERVER_INFO },
          },
        };
      case 'initialize': {
        const protocolVersion =
          HANDSHAKE_VERSIONS.find((version) => version === params.protocolVersion) ?? HANDSHAKE_VERSIONS[0];
        return { result: { ...GREETING, protocolVersion, serverInfo: SERVER_INFO } };
      }
      case 'ping':
        return { result: {} };
      case 'tools/list':
        return { result: { tools: sampleTools(bugs), ...(stateless ? UNCACHED : {}) } };
      case 'tools/call': {
        const handler = handlers.get(String(params.name));
        if (!handler) return { error: { code: -32602, message: `Unknown tool: ${params.name}` } };
        const result = await handler(objectOr(params.arguments));
        return result && { result };
      }
      default:
        return { error: { code: -32601, message: 'Method not found' } };
    }
  };

  if (bugs.has('stdout-log')) process.stdout.write('notes server ready\n');
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const request = parseJson(line);
    if (!isObject(request) || request.id === undefined || request.method === undefined) return;
    const params = objectOr(request.params);
    const stateless = 'io.modelcontextprotocol/protocolVersion' in objectOr(params._meta);
    const reply = await answer(request.method, params, stateless);
    if (reply === null) return;
    const body = stateless && 'result' in reply ? { result: { resultType: 'complete', ...reply.result } } : reply;
    process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: request.id, ...body })}\n`);
  });
}
