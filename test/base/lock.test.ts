import { once } from 'node:events';
import { mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { withLock } from '../../src/base/lock.js';

it('tells its holder when another process has taken the lock over', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'lock-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const reason = await withLock(folder, 'Wait.', async (lost) => {
    const later = new Date(Date.now() + 60_000);
    utimesSync(join(folder, '.lock'), later, later);
    // The lock's own timer does not keep a process alive.
    const alive = setInterval(() => {}, 100);
    await once(lost, 'abort');
    clearInterval(alive);
    return lost.reason;
  });
  expect(reason.message).toBe(`Another process has taken ${folder} over.`);
});
