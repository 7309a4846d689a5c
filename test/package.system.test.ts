import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { publint } from 'publint';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT, start } from './support/cli.js';
import { folder } from './support/fixtures.js';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** What npm would publish. It is asked in a copy without scripts, since it would build anew under the other tests. */
let packed;
function published() {
  if (packed) return packed;
  const cwd = folder({ 'package.json': { ...manifest, scripts: {} } });
  for (const part of ['README.md', 'LICENSE', 'dist', 'schemas', 'docs', 'src'])
    cpSync(join(ROOT, part), join(cwd, part), { recursive: true });
  const env = { PATH: process.env.PATH, HOME: cwd };
  [packed] = Object.values(JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json', '--offline'], { cwd, env })));
  return packed;
}

/** A project with a copy of what is published and of its dependencies, and none of our dev dependencies. */
function consumer(files = {}) {
  const cwd = folder(files);
  const installed = join(cwd, 'node_modules/mcp-assay');
  for (const { path } of published().files) cpSync(join(ROOT, path), join(installed, path));
  for (const name of Object.keys(manifest.dependencies))
    cpSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name), { recursive: true });
  return { cwd, installed, bin: join(installed, manifest.bin['mcp-assay']) };
}

it('installs in under 60 MB, and grades a server, runs a keyless eval and serves the studio', async () => {
  const { cwd, bin } = consumer({
    'mcp-assay.config.ts':
      "import { defineConfig } from 'mcp-assay';\nexport default defineConfig({ target: { sample: true } });",
  });
  const run = (...words) => start(process.execPath, [bin, ...words], { cwd });
  expect(Number.parseInt(execFileSync('du', ['-sk', 'node_modules'], { cwd }), 10)).toBeLessThan(60_000);
  expect((await run('test', '--json').done).json().grade).toBe('B');
  await run('eval', 'init').done;
  expect((await run('eval', '--harness', 'fake', '--runs', '1', '--json').done).json().cells[0].passed).toBeGreaterThan(
    0,
  );

  const { child } = run('studio', '--no-open');
  onTestFinished(() => child.kill());
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  expect(await (await fetch(/http\S+/.exec(line)[0])).text()).toContain('<script');
});

it('passes publint', async () => {
  expect((await publint({ pkgDir: consumer().installed, pack: false, level: 'warning' })).messages).toEqual([]);
});

it.each([
  ['nodenext', 'nodenext'],
  ['preserve', 'bundler'],
])('has types for every entry point, with the module setting %s', async (module, moduleResolution) => {
  const entries = Object.keys(manifest.exports).filter((entry) => manifest.exports[entry].types);
  const typeRoots = [join(ROOT, 'node_modules/@types')];
  const { cwd } = consumer({
    'use.mts': entries
      .map((entry, index) => `export * as entry${index} from '${join('mcp-assay', entry)}';`)
      .join('\n'),
    'tsconfig.json': {
      compilerOptions: {
        module,
        moduleResolution,
        target: 'es2023',
        strict: true,
        noEmit: true,
        typeRoots,
        types: ['node'],
      },
    },
  });
  const { code, stdout } = await start(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')], { cwd }).done;
  expect([entries.length, stdout, code]).toEqual([3, '', 0]);
});

it('gives the same report before and after it has cached its code', async () => {
  const { cwd, bin } = consumer();
  const run = () => start(process.execPath, [bin, 'lint', '--sample'], { cwd }).done;
  const [cold, warm] = [await run(), await run()];
  expect(cold.stdout).toContain('Grade A');
  expect(warm.stdout).toBe(cold.stdout);
});
