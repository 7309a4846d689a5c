// Fetches the frameworks that recipes are tested against, so that the tests themselves need no network.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CACHE = resolve('node_modules/.cache/frameworks');
const PACKAGES = {
  node: ['@modelcontextprotocol/sdk@1.32.3', '@modelcontextprotocol/server@2.6.0', 'zod@4.6.7', '@types/node@20.19.43'],
  python: ['mcp[cli]==2.4.1', 'fastmcp==4.2.11'],
  go: ['github.com/modelcontextprotocol/go-sdk/mcp@v1.9.1'],
};
const [ready, wanted] = [join(CACHE, 'ready'), JSON.stringify(PACKAGES)];
const env = {
  ...process.env,
  GOMODCACHE: join(CACHE, 'go-modules'),
  GOCACHE: join(CACHE, 'go-builds'),
  GOFLAGS: '-modcacherw',
};

/** @type {(folder: string, program: string, ...args: string[]) => void} */
function run(folder, program, ...args) {
  mkdirSync(join(CACHE, folder), { recursive: true });
  execFileSync(program, args, { cwd: join(CACHE, folder), env, stdio: ['ignore', 2, 2] });
}

if (!existsSync(ready) || readFileSync(ready, 'utf8') !== wanted) {
  run('node', 'npm', 'install', '--prefix', '.', '--ignore-scripts', '--no-audit', '--no-fund', ...PACKAGES.node);
  run('.', 'python3', '-m', 'venv', 'python');
  run('.', 'python/bin/pip', 'install', '--quiet', ...PACKAGES.python);
  if (!existsSync(join(CACHE, 'go/go.mod'))) run('go', 'go', 'mod', 'init', 'example.com/shop');
  run('go', 'go', 'get', ...PACKAGES.go);
  run('go', 'go', 'build', 'github.com/modelcontextprotocol/go-sdk/mcp');
  writeFileSync(ready, wanted);
}
