import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { generatedFiles } from '../scripts/generated-files.js';
import { ROOT } from './support/cli.js';

it.each(Object.entries(generatedFiles()))('has an up-to-date %s (npm run generate)', (path, content) => {
  expect(readFileSync(join(ROOT, path), 'utf8')).toBe(content);
});

it('runs only built files that exist in its scripts and benchmarks', () => {
  const named = ['bench', 'scripts']
    .flatMap((top) => readdirSync(join(ROOT, top), { recursive: true }).map((path) => join(ROOT, top, path)))
    .filter((path) => /\.(ts|mjs)$/.test(path))
    .flatMap((path) => readFileSync(path, 'utf8').match(/(?<=['"])dist\/[\w/.-]+\.[cm]?js\b/g) ?? []);
  expect(named).toContain('dist/cli.cjs');
  expect(named.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

it('exports its API from the built package', async () => {
  const { test, sampleTarget, formatReport } = await import(join(ROOT, 'dist/index.js'));
  expect(formatReport(await test(sampleTarget()))).toContain('Grade B');
});
