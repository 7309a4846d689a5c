import { basename, dirname } from 'node:path';
import { expect, it } from 'vitest';
import { targetDifference } from '../../src/mcp/target/same-target.js';
import { CLI, cli } from '../support/cli.js';
import { file, folder } from '../support/fixtures.js';

const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
const NODE = basename(process.execPath);

async function planned(target, words) {
  const cwd = folder({
    'mcp-assay.config.json': { target, allowWrites: true },
    'server.cjs': `process.argv = ['', '', 'sample']; require(${JSON.stringify(CLI)});`,
  });
  const { stdout, stderr } = await cli(['test', '--dry-run', ...words], { cwd, env: { PATH } });
  return { writes: stdout.includes('7 of 7'), stderr };
}

const withStore = { command: NODE, args: ['server.cjs'], env: { STORE: 'test' } };

it.each([
  [`${NODE} server.cjs`, [`${NODE}  "./server.cjs"`]],
  [{ command: NODE, args: ['server.cjs'] }, ['--', process.execPath, 'server.cjs']],
  [withStore, [`STORE=test ${NODE} server.cjs`]],
  [`${NODE} server.cjs`, [`${NODE} server.cjs`, '--env', 'LEVEL=debug']],
  ['mcp-assay sample', ['--sample']],
])('keeps the settings of the target %j when it is named as %j', async (target, words) => {
  expect(await planned(target, words)).toEqual({ writes: true, stderr: '' });
});

it.each([
  [`${NODE} server.cjs`, [`${NODE} server.cjs --live`], 'in its command'],
  [withStore, [`${NODE} server.cjs`], 'in its variables'],
  [{ ...withStore, env: {}, cwd: '..' }, [`${NODE} server.cjs`], 'differs'],
  ['http://127.0.0.1:1/mcp', ['--sample'], 'differs'],
  [`${NODE} \${UNSET_HERE}`, ['--sample'], 'cannot be worked out'],
])('drops the settings of the target %j for %j, and says so', async (target, words, reason) => {
  const { writes, stderr } = await planned(target, words);
  expect(writes).toBe(false);
  expect(stderr).toMatch(new RegExp(`^Not using allowWrites from the config, since .*${reason}.*\\n$`));
});

it.each([
  [{ url: 'HTTP://Shop.test:80/mcp/', headers: { 'x-tenant': 'test' }, transport: 'http' }, null],
  [{ url: 'http://shop.test/mcp' }, 'headers'],
  [{ url: 'http://shop.test/mcp?db=live', headers: { 'X-Tenant': 'test' } }, 'address'],
])('compares the URL target %j', (other, difference) => {
  const own = { kind: 'url', url: 'http://shop.test/mcp', headers: { 'X-Tenant': 'test' } };
  expect(targetDifference(own, { kind: 'url', ...other })).toBe(difference);
});

it('takes a jobs file by name whatever the case of its ending', async () => {
  const path = file('x.jobs.YAML', 'target: { sample: true }\njobs:\n  - prompt: List the notes.\n');
  expect(await cli(['eval', path, '--harness', 'fake', '--dry-run'])).toMatchObject({ code: 0 });
});
