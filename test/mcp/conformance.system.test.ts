import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { serve } from '../../src/index.js';
import { ROOT, start } from '../support/cli.js';

const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance');
const support = (name) => join(ROOT, 'test/support', name);
const suite = (...args) =>
  start(process.execPath, ['--import', support('without-glob-sync.mjs'), join(SUITE, 'dist/index.js'), ...args]).done;

describe.each(['2025-11-25', '2026-07-28'])(
  'the official conformance suite for %s',
  { timeout: 180_000 },
  (revision) => {
    const required = parse(readFileSync(join(SUITE, `requirements/${revision}.yaml`), 'utf8'));

    /** The required scenarios that a server passes, with no warning either. */
    async function passedBy(url) {
      const { stdout } = await suite('server', '--url', url, '--requirements', revision);
      return required.server.filter((name) => new RegExp(`^✓ ${name}: \\d+ passed, 0 failed$`, 'm').test(stdout));
    }

    // One at a time: the suite would start all at once, and its servers drop a connection that idles for five seconds.
    it.each(required.client)('passes our client in %s', async (scenario) => {
      const client = ['--command', `${process.execPath} ${support('conformance-client.mjs')}`, '--timeout', '120000'];
      const { stdout, stderr } = await suite('client', ...client, '--scenario', scenario, '--spec-version', revision);
      expect(stdout + stderr).toMatch(/^Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings$/m);
    });

    it('passes serve wherever it passes the server behind it', async () => {
      const { child } = start(process.execPath, [support('conformance-server.mjs')]);
      onTestFinished(() => child.kill());
      const url = (await once(child.stdout, 'data'))[0].trim();
      const proxy = await serve(url, { port: 0 });
      onTestFinished(proxy.close);
      const direct = await passedBy(url);
      expect(direct.length).toBeGreaterThan(15);
      expect(await passedBy(proxy.url)).toEqual(expect.arrayContaining(direct));
    });
  },
);
