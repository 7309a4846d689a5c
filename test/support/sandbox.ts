import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Authority } from '../../src/agents/sandbox/certificates.js';
import { folder, isRunning } from './fixtures.js';

/** A folder for PATH with a stand-in for an engine in it. */
export function standInEngine(name = 'docker') {
  const root = folder({
    [name]: readFileSync(new URL('./engine.mjs', import.meta.url)),
    'package.json': { type: 'module' },
  });
  chmodSync(join(root, name), 0o755);
  return {
    root,
    commands: () =>
      readFileSync(join(root, 'commands.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

/** An HTTPS server on loopback. `trust` is the file of the authority that signed it. */
export async function listenSecurely(handle) {
  const authority = new Authority();
  const server = createServer(authority.issue('localhost'), handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return {
    host: `localhost:${server.address().port}`,
    trust: join(folder({ 'ca.pem': authority.certificate }), 'ca.pem'),
  };
}

/** The live processes with this text on their command line. */
export function processesWith(marker) {
  return readdirSync('/proc').filter((name) => {
    try {
      return readFileSync(`/proc/${name}/cmdline`, 'utf8').includes(marker) && isRunning(Number(name));
    } catch {
      return false;
    }
  });
}

/** All the text in the files under a folder. */
export const textUnder = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
