import { createInterface } from 'node:readline';
import { objectOr, parseJson } from '../base/json.js';
import { INVALID_PARAMS } from '../mcp/protocol/error-codes.js';
import { respond, type ToolServer } from '../mcp/protocol/responder.js';
import type { Bug } from './bugs.js';
import { sampleHandlers } from './notes.js';
import { sampleTools } from './tools.js';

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
    const reply = await respond(server, objectOr(parseJson(line)));
    if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
  });
}
