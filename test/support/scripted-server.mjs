// A stdio MCP server with no SDK in it, so that a test can make it break any rule.
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

export const text = (value) => ({ content: [{ type: 'text', text: value }] });
export const json = (value) => text(JSON.stringify(value));
export const both = (value) => ({ ...json(value), structuredContent: value });
export const refuse = (message) => ({ ...text(message), isError: true });
export const send = (message) => process.stdout.write(`${JSON.stringify(message)}\n`);

function faultIn({ properties = {}, required = [] }, args) {
  const missing = required.find((name) => args[name] === undefined);
  if (missing) return `${missing} is required`;
  for (const [name, value] of Object.entries(args)) {
    const { type, enum: choices } = properties[name] ?? {};
    const actual = Array.isArray(value) ? 'array' : typeof value;
    if (type && actual !== type.replace('integer', 'number')) return `${name} must be of type ${type}`;
    if (choices && !choices.includes(value)) return `${name} must be one of ${choices.join(', ')}`;
  }
}

async function call(spec, { name, arguments: args = {} }, state) {
  const tool = spec.tools.find((candidate) => candidate.name === name);
  if (!tool)
    return spec.unknownTool
      ? { result: spec.unknownTool() }
      : { error: { code: -32602, message: `Unknown tool ${name}` } };
  const fault = tool.unchecked ? undefined : faultIn(tool.inputSchema, args);
  if (fault) return { result: (tool.onInvalid ?? refuse)(fault) };
  const result = await (tool.run ?? (() => text('done')))(args, state);
  return result === undefined ? undefined : { result };
}

export function serve(spec, log) {
  const state = { calls: [], ...spec.state };
  const tools = spec.tools.map(({ run, unchecked, onInvalid, ...definition }) => definition);
  const methods = {
    initialize: () => ({
      result: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'fixture', version: '1.0.0' },
        ...spec.greeting,
      },
    }),
    ping: () => ({ result: {} }),
    'tools/list': (params) => ({ result: spec.list ? spec.list(params, tools, state) : { tools } }),
    'tools/call': (params) => {
      state.calls.push(params.name);
      return call(spec, params, state);
    },
    ...spec.methods,
  };
  appendFileSync(log, `${JSON.stringify({ started: process.pid })}\n`);
  spec.onStart?.(log);
  createInterface({ input: process.stdin }).on('line', async (line) => {
    appendFileSync(log, `${line}\n`);
    const request = JSON.parse(line);
    if (request.id === undefined) spec.onNotification?.(request);
    if (!request.method) state.onAnswer?.(request);
    if (request.id === undefined || !request.method || spec.intercept?.(request, state)) return;
    const body = await (methods[request.method] ?? (() => ({ error: { code: -32601, message: 'Method not found' } })))(
      request.params ?? {},
      state,
    );
    if (body) send({ jsonrpc: '2.0', id: request.id, ...body });
  });
}
