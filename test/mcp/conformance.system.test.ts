import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { serve } from '../../src/index.js';
import { ROOT, start } from '../support/cli.js';

const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance');
const support = (name) => join(ROOT, 'test/support', name);

describe.each(['2025-11-25', '2026-07-28'])(
  'the official conformance suite for %s',
  { timeout: 180_000 },
  (revision) => {
    const required = parse(readFileSync(join(SUITE, `requirements/${revision}.yaml`), 'utf8'));

    /** The required scenarios that pass, with no warning either. */
    async function passed(side, ...flags) {
      const args = ['--import', support('without-glob-sync.mjs'), join(SUITE, 'dist/index.js'), side, ...flags];
      const { stdout } = await start(process.execPath, [...args, '--requirements', revision]).done;
      return required[side].filter((name) => new RegExp(`^✓ ${name}: \\d+ passed, 0 failed$`, 'm').test(stdout));
    }

    it('passes our client in each required scenario', async () => {
      const command = `${process.execPath} ${support('conformance-client.mjs')}`;
      expect(await passed('client', '--command', command, '--timeout', '120000')).toEqual(required.client);
    });

    it('passes serve wherever it passes the server behind it', async () => {
      const { child } = start(process.execPath, [support('conformance-server.mjs')]);
      onTestFinished(() => child.kill());
      const url = (await once(child.stdout, 'data'))[0].trim();
      const proxy = await serve(url, { port: 0 });
      onTestFinished(proxy.close);
      const direct = await passed('server', '--url', url);
      expect(direct.length).toBeGreaterThan(15);
      expect(await passed('server', '--url', proxy.url)).toEqual(expect.arrayContaining(direct));
    });
  },
);
