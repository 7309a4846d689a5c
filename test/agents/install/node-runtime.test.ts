import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { findNode, installNode } from '../../../src/agents/install/node-runtime.js';
import { folder } from '../../support/fixtures.js';
import { listen } from '../../support/http.js';

afterEach(() => vi.unstubAllEnvs());

async function useMirror(alter = (archive) => archive) {
  const root = folder({ 'node/bin/node': '#!/bin/sh\necho v30.1.0\n' });
  chmodSync(join(root, 'node/bin/node'), 0o755);
  const archive = execFileSync('tar', ['-cz', '-C', root, 'node']);
  const sums = `${createHash('sha256').update(archive).digest('hex')}  node-v30.1.0-${process.platform}-${process.arch}.tar.gz\n`;
  vi.stubEnv(
    'NODEJS_ORG_MIRROR',
    await listen(({ url }) => new Response(url.endsWith('.txt') ? sums : alter(archive))),
  );
  vi.stubEnv('MCP_ASSAY_CACHE', folder());
}

it('fetches a newer Node once, and finds it again', async () => {
  await useMirror();
  expect(await findNode('>=30')).toBeNull();
  expect(await installNode('>=30', 'An app')).toBe(await findNode('>=30'));
});

it('keeps no download that misses its checksum', async () => {
  await useMirror((archive) => archive.subarray(1));
  await expect(installNode('>=30', 'An app')).rejects.toThrow('does not match its checksum');
  expect(await findNode('>=30')).toBeNull();
});
