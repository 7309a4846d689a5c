import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Snapshot } from './types.js';

export const digest = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

/** Anything but text and bytes is written as JSON. */
export function writeFiles(folder: string, files: Record<string, string | Buffer | object>): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const raw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path, raw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** Every file under a folder, by its relative path. Links are not followed. */
export function snapshotFiles(folder: string, within = ''): Snapshot {
  const snapshot: Snapshot = {};
  for (const entry of readdirSync(join(folder, within), { withFileTypes: true })) {
    const name = join(within, entry.name);
    if (entry.isDirectory()) Object.assign(snapshot, snapshotFiles(folder, name));
    else if (entry.isSymbolicLink()) snapshot[name] = readlinkSync(join(folder, name));
    else if (entry.isFile()) snapshot[name] = digest(readFileSync(join(folder, name)));
  }
  return snapshot;
}
