import { createInterface } from 'node:readline';

export interface Asker {
  /** Resolves to `null` when the input has ended. */
  ask(question: string): Promise<string | null>;
  close(): void;
}

/** Asks on stderr and reads stdin, be that a terminal or a pipe. */
export function openAsker(): Asker {
  const reader = createInterface({ input: process.stdin, terminal: false });
  const lines = reader[Symbol.asyncIterator]();
  return {
    async ask(question) {
      process.stderr.write(`${question} `);
      const { done, value } = await lines.next();
      if (!process.stdin.isTTY) process.stderr.write('\n');
      return done ? null : value.trim();
    },
    close: () => reader.close(),
  };
}
