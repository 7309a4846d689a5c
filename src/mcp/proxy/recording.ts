import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { requireFormat } from '../../base/files.js';
import { type Json, objectOr } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { printableJson } from '../../base/text.js';
import { cannotWrite, endsMidLine } from '../../base/write.js';
import { replyOf } from '../client/rpc.js';
import { addArguments } from '../target/target-secrets.js';
import { isReply, messagesIn } from './messages.js';
import type { RecordedMessage, Sender } from './recorded-message.js';

const OPENING = /^\{"format":(\d+),"at":/;

function openingOf(file: number): string {
  const buffer = Buffer.alloc(32);
  return buffer.toString('utf8', 0, readSync(file, buffer, 0, buffer.length, 0));
}

/** A file of JSON lines that is only ever added to, since an app may start the proxy many times. */
export class Recording {
  private file: number | null;

  constructor(
    private readonly path: string,
    private readonly secrets: Secrets,
    private readonly onFailure: (error: UsageError) => void,
  ) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      this.file = openSync(path, 'a+', 0o600);
    } catch (error) {
      throw cannotWrite(path, error);
    }
    if (fstatSync(this.file).size === 0) return;
    const [, format] = OPENING.exec(openingOf(this.file)) ?? [];
    if (format === undefined) {
      this.close();
      throw new UsageError(
        `${path} exists and is not a recording.`,
        'Name a new file, or an earlier recording to add to.',
      );
    }
    requireFormat(format, path);
    if (endsMidLine(this.file)) this.append('\n');
  }

  /** Records the messages of one more client. */
  connect(): (from: Sender, message: Json) => void {
    const connection = randomUUID().slice(0, 8);
    return (from, message) => {
      const line: RecordedMessage = {
        format: 1,
        at: new Date().toISOString(),
        connection,
        from,
        message: this.masked(message),
      };
      this.append(`${printableJson(line)}\n`);
    };
  }

  close(): void {
    if (this.file !== null) closeSync(this.file);
    this.file = null;
  }

  private masked(value: Json): Json {
    for (const message of messagesIn(value)) {
      if (isReply(message)) this.secrets.leaksIn(replyOf(message));
      else addArguments(this.secrets, objectOr(objectOr(message.params).arguments));
    }
    return this.secrets.maskAll(value);
  }

  private append(text: string): void {
    try {
      if (this.file !== null) appendFileSync(this.file, text);
    } catch (error) {
      // A full disk ends the recording, and the client's work goes on.
      this.close();
      this.onFailure(cannotWrite(this.path, error));
    }
  }
}
