import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { split } from 'shlex';
import { onTestFinished } from 'vitest';
import { serve } from '../../src/index.js';
import { statelessHeaders, statelessParams } from '../../src/mcp/protocol/versions.js';
import { cli } from './cli.js';

export const request = (id, method, params = {}) => ({ jsonrpc: '2.0', id, method, params });
export const notification = (method, params) => ({ jsonrpc: '2.0', method: `notifications/${method}`, params });
export const statelessRequest = (id, method, params = {}) =>
  request(id, method, { ...params, _meta: { ...statelessParams({})._meta, ...params._meta } });

/** The proxy on a pair of streams. `next` resolves to the next message that it writes. */
export async function overStreams(target, options) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  onTestFinished((await serve(target, { input, output, ...options })).close);
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();
  return {
    send: (message) => input.write(`${JSON.stringify(message)}\n`),
    next: async () => JSON.parse((await lines.next()).value),
  };
}

/** Posts a message with the headers that its era asks for. */
export function post(url, message, { headers, signal } = {}) {
  const standard = message.params?._meta ? statelessHeaders(message.method, message.params) : {};
  return fetch(url, { method: 'POST', headers: { ...standard, ...headers }, body: JSON.stringify(message), signal });
}

/** Shakes hands, and resolves to the session's header. */
export async function openSession(url) {
  const response = await post(url, request(0, 'initialize', { protocolVersion: '2025-03-26' }));
  await response.text();
  return { 'mcp-session-id': response.headers.get('mcp-session-id') };
}

/** The messages of a response, whether it is one body or an event stream. */
export async function messagesOf(response) {
  const lines = (await response.text()).match(/(?<=^|^data: )[[{].*/gm) ?? [];
  return lines.map((line) => JSON.parse(line));
}

/** The command that `serve` tells a user to give Claude Code. */
export async function printedCommand(cwd, ...target) {
  const { stdout } = await cli(['serve', ...target, '--print-config'], { cwd });
  const [command, ...args] = split(/claude mcp add \S+ -- (.*)/.exec(stdout)[1]);
  return { command, args };
}
