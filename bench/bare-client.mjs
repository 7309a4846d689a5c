// The floor: start a server, shake hands, list its tools and let it exit. Plain JavaScript, so that it pays for no loader.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const [command = '', ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });

/** @type {(message: object) => void} */
const send = (message) => void server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

process.exitCode = 1;
send({
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bare', version: '1' } },
});
createInterface({ input: server.stdout }).on('line', (line) => {
  const { id, result } = JSON.parse(line);
  if (id === 1) {
    send({ method: 'notifications/initialized' });
    send({ id: 2, method: 'tools/list' });
  } else if (id === 2) {
    process.exitCode = result.tools.length > 0 ? 0 : 1;
    server.stdin.end();
  }
});
