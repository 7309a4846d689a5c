import { createConnection } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ServerError } from '../../base/errors.js';
import { ShellCommand } from '../../base/process/shell.js';
import { within } from '../../base/process/wait.js';
import type { UrlTarget } from '../target/target.js';
import { secretsOf } from '../target/target-secrets.js';

const POLL_MS = 50;
const CONNECT_MS = 1000;

function listens({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, '');
  const socket = createConnection({
    host,
    port: Number(port || (protocol === 'https:' ? 443 : 80)),
    timeout: CONNECT_MS,
  });
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true));
    for (const event of ['error', 'timeout']) socket.on(event, () => resolve(false));
  }).finally(() => socket.destroy());
}

/** Runs the command that starts a server, and resolves once its port is open. */
export async function startServer(target: UrlTarget, start: string, seconds: number): Promise<ShellCommand> {
  const url = new URL(target.url);
  // An older build that is still running would be graded in place of this one.
  if (await listens(url))
    throw new ServerError(
      `Something already listens on ${url.host}.`,
      'Stop it, or leave out start to use it as it is.',
    );
  const command = new ShellCommand(start, target.cwd);
  const refuse = async (what: string, cure: string): Promise<never> => {
    await command.stop();
    throw new ServerError(
      `The command that starts the server ${what}.`,
      cure,
      secretsOf(target).maskLines(command.lastLines()),
    );
  };
  for (const end = performance.now() + seconds * 1000; !(await listens(url)); await sleep(POLL_MS)) {
    const exit = await within(0, command.exit);
    // One that ends well may have left the server running in the background.
    if (exit && !exit.ok) return refuse(exit.detail, 'Run it by hand to see why.');
    if (performance.now() > end)
      return refuse(`did not open ${url.host} within ${seconds} s`, 'Check the port in the URL, or raise --timeout.');
  }
  return command;
}
