// Plain JavaScript with no dependencies, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** @type {(path: string) => number} */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @type {(command: string) => void} */
function run(command) {
  // All output goes to stderr, so that stdout holds the report alone.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies…');
  run('npm ci --include=dev --no-audit --no-fund --loglevel=error');
}
const sources = [
  'package-lock.json',
  'scripts/build.ts',
  'scripts/prebuilt.ts',
  ...readdirSync('src', { recursive: true }).map((name) => join('src', String(name))),
];
if (sources.some((path) => changedAt(path) > changedAt('dist/types/index.d.ts'))) run('npm run --silent build');
