import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Stage } from '../../agents/drivers/agent.js';
import { installOf } from '../../agents/sandbox/bubblewrap.js';
import { findOnPath } from '../../agents/sandbox/process.js';
import type { Sandbox } from '../../agents/sandbox/sandbox.js';
import { within } from '../../base/process/wait.js';
import { EXIT_GRACE_SECONDS } from '../../mcp/client/stdio.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../../mcp/client/transport.js';
import { LineReader } from '../../mcp/protocol/lines.js';
import type { Upstream } from '../../mcp/proxy/link.js';

/** Starts a stdio server in a sandbox of its own for each client. */
export function sandboxedUpstream(
  [command = '', ...args]: string[],
  sandbox: Sandbox,
  start: Stage['start'],
): Upstream {
  const [program] =
    !sandbox.isolates || sandbox.hasOwnSystem
      ? []
      : isAbsolute(command)
        ? [command].filter(existsSync)
        : findOnPath(command);
  const job = {
    words: [program ? realpathSync(program) : command, ...args],
    mounts: program ? installOf(program) : [],
    env: {},
    doors: [],
    piped: true,
  };
  return (events) => {
    const { stdin, stdout, ended, stop } = start(job);
    const lines = new LineReader(
      MAX_MESSAGE_BYTES,
      (line) => events.onText(line),
      () => events.onEnd(TOO_LARGE),
    );
    stdout.on('data', (chunk: Buffer) => lines.push(chunk));
    void ended.then(({ detail, startError, lastLines }) => {
      lines.flush();
      for (const line of lastLines) events.onStderr?.(line);
      events.onEnd({ kind: 'closed', detail, startError, stderr: lastLines });
    });
    return {
      send: async (text) => void (stdin.writable && stdin.write(`${text}\n`)),
      async close() {
        stdin.end();
        await within(EXIT_GRACE_SECONDS * 1000, ended);
        await stop();
      },
      abort: async () => void (await stop()),
    };
  };
}
