// A server of any size. Its arguments are the number of tools, the wait of each call in milliseconds, and the bytes of a reply.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [count = 0, wait = 0, bytes = 0] = process.argv.slice(2).map(Number);
/** @type {(number: number) => string} */
const wordOf = (number) =>
  `${number.toString(26).replace(/./g, (digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))}et`;
/** @type {(type: string, description: string, more?: object) => object} */
const input = (type, description, more) => ({ type, description, ...more });

/** Each kind of record has a list, and a tool that gets one by the ID that the list gives. */
const tools = Array.from({ length: count }, (_, at) => {
  const noun = wordOf(Math.floor(at / 2));
  const [name, properties] =
    at % 2 === 0
      ? [
          `list_${noun}s`,
          { status: input('string', 'Only these.', { enum: ['open', 'done'] }), limit: input('integer', 'How many.') },
        ]
      : [`get_${noun}`, { id: input('string', `The ID of the ${noun}.`) }];
  const inputSchema = { type: 'object', properties, required: at % 2 === 0 ? [] : ['id'] };
  return {
    name,
    description: `Returns what the store has of each ${noun}.`,
    inputSchema,
    annotations: { readOnlyHint: true },
  };
});
const byName = new Map(tools.map((tool) => [tool.name, tool]));

let [waited, calls] = [0, 0];
process.on('exit', () => process.env.WAITS_FILE && writeFileSync(process.env.WAITS_FILE, String(waited)));

/** @param {{ name: string, arguments?: { id?: string, status?: string, limit?: number } }} params */
async function call({ name, arguments: { id = '', status = 'open', limit = 9 } = {} }) {
  waited += wait;
  if (wait > 0) await sleep(wait);
  /** @type {(text: string, isError: boolean) => object} */
  const say = (text, isError) => ({ content: [{ type: 'text', text }], isError });
  const isValid =
    ['open', 'done'].includes(status) && Number.isInteger(limit) && (name.startsWith('list') || /^r-\d+$/.test(id));
  if (!byName.has(name) || !isValid)
    return say('Invalid arguments: id, status or limit must be as the schema says.', true);
  // No two replies are alike, so that none can be shared in memory.
  /** @type {(at: number) => object} */
  const row = (at) => ({
    id: `r-${at}`,
    title: `Entry ${at} of call ${bytes ? ++calls : 0}`,
    status,
    note: 'Seen and checked.',
  });
  return say(
    JSON.stringify({
      of: id || undefined,
      rows: Array.from({ length: Math.max(3, bytes / 92) }, (_, at) => row(at + 1)),
    }),
    false,
  );
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  const greeting = {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {} },
    serverInfo: { name: 'load', version: '1' },
  };
  /** @type {Record<string, object>} */
  const fixed = { initialize: greeting, 'tools/list': { tools }, ping: {} };
  const result = method === 'tools/call' ? await call(params) : fixed[method];
  const body = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...body })}\n`);
});
