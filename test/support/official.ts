import { join } from 'node:path';
import { ROOT } from './cli.js';
import { folder } from './fixtures.js';

export function official(name, args = [], env = {}) {
  const script = join(ROOT, 'node_modules/@modelcontextprotocol', `server-${name}`, 'dist/index.js');
  return { kind: 'stdio', command: process.execPath, args: [script, ...args], env: { HOME: folder(), ...env } };
}
