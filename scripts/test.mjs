// Runs the tests with no network but loopback, where the system allows that. `--all` first fetches the agent apps and the frameworks.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

const OFFLINE = ['bwrap', '--dev-bind', '/', '/', '--unshare-net', '--die-with-parent'];
const env = { ...process.env, MCP_ASSAY_CACHE: resolve('node_modules/.cache/mcp-assay') };

/** @type {(words: string[], stdio?: 'inherit' | 'ignore') => number} */
const run = ([command = '', ...args], stdio = 'inherit') => spawnSync(command, args, { env, stdio }).status ?? 1;

const isAll = process.argv[2] === '--all';
const args = isAll ? process.argv.slice(3) : ['--project=!system', ...process.argv.slice(2)];
const wrapper = run([...OFFLINE, 'true'], 'ignore') === 0 ? OFFLINE : [];
process.exitCode =
  (isAll && run([process.execPath, 'dist/cli.cjs', 'apps', '--install'])) ||
  (isAll && run([process.execPath, 'scripts/install-frameworks.mjs'])) ||
  run([...wrapper, process.execPath, 'node_modules/vitest/vitest.mjs', 'run', ...args]);
