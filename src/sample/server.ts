import { createInterface } from 'node:readline';
import { type JsonObject, objectOr, parseJson } from '../base/json.js';
import { INVALID_PARAMS } from '../mcp/protocol/error-codes.js';
import { replyTo, respond, type ToolServer } from '../mcp/protocol/responder.js';
import { CAPABILITIES_KEY, statelessVersionOf } from '../mcp/protocol/versions.js';
import type { Bug } from './bugs.js';
import { sampleHandlers } from './notes.js';
import { sampleTools } from './tools.js';

const NO_CAPABILITIES = { error: { code: INVALID_PARAMS, message: `_meta lacks ${CAPABILITIES_KEY}.` } };

const lacksCapabilities = ({ id, params }: JsonObject): boolean =>
  id !== undefined && statelessVersionOf(params) !== null && !objectOr(objectOr(params)._meta)[CAPABILITIES_KEY];

/** Serves the sample over stdio, in both protocol eras, until stdin ends. */
export function serveSample(bugs: ReadonlySet<Bug>): void {
  const handlers = sampleHandlers(bugs);
  const server: ToolServer = {
    serverInfo: { name: 'notes', version: '1.1.0' },
    instructions: 'Keeps short notes. Find a note with list_notes or search_notes, then read it with get_note.',
    tools: sampleTools(bugs),
    async call(name, args) {
      const handler = handlers.get(name);
      if (!handler) return { error: { code: INVALID_PARAMS, message: `Unknown tool: ${name}` } };
      const result = await handler(args);
      return result && { result };
    },
  };

  if (bugs.has('stdout-log')) process.stdout.write('notes server ready\n');
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const message = objectOr(parseJson(line));
    const reply = lacksCapabilities(message) ? replyTo(message, NO_CAPABILITIES) : await respond(server, message);
    if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
  });
}
