import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { generatedFiles } from '../scripts/generated-files.js';
import { RULE_GROUPS } from '../src/grade/rules/index.js';
import { ROOT } from './support/cli.js';
import { folder } from './support/fixtures.js';
import { asFolders, asSiblings, cyclesIn, importGraph } from './support/imports.js';

const SOURCE = join(ROOT, 'src');

/** Each folder imports only those before it. */
const LAYERS = 'base mcp agents grade apps serve pin config overrides eval project sample studio index.ts cli'.split(
  ' ',
);

describe('the imports of the source', () => {
  const imports = importGraph(SOURCE);
  const layerOf = (path) => LAYERS.indexOf(path.split('/')[0]);

  it('run one way, in the order that the architecture gives', () => {
    expect(readdirSync(SOURCE).sort()).toEqual(LAYERS.toSorted());
    expect(imports.filter(({ from, to }) => layerOf(from) < layerOf(to))).toEqual([]);
  });

  it('close no cycle among files or folders', () => {
    expect([...cyclesIn(imports, asSiblings), ...cyclesIn(imports, asFolders)]).toEqual([]);
  });

  it.each([
    ['a re-export', { 'a.ts': "export { b } from './b.js';", 'b.ts': "export * from './a.js';" }],
    ['a .tsx file', { 'a.tsx': "import './b.js';", 'b.ts': "import {\n  a,\n} from './a.js';" }],
    ['a type', { 'a.ts': "import type { B } from './b.js';", 'b.ts': "await import('./a.js');" }],
    ['two folders', { 'a/1.ts': "import '../b/1.js';", 'a/2.ts': '', 'b/1.ts': '', 'b/2.ts': "import '../a/2.js';" }],
    ['a subfolder', { 'a.ts': "import './c/c.js';", 'b.ts': '', 'c/c.ts': "import '../b.js';" }],
  ])('would show a cycle through %s', (_, files) => {
    const graph = importGraph(folder(files));
    expect([...cyclesIn(graph, asSiblings), ...cyclesIn(graph, asFolders)]).not.toEqual([]);
  });
});

it('keeps each test in a folder that the source has too', () => {
  const tests = readdirSync(join(ROOT, 'test'), { recursive: true }).filter((path) => path.endsWith('.test.ts'));
  expect(tests.filter((path) => !existsSync(join(SOURCE, dirname(path))))).toEqual([]);
});

it('has one file for each rule, named after it', () => {
  for (const [group, rules] of Object.entries(RULE_GROUPS)) {
    expect(readdirSync(join(SOURCE, 'grade/rules', group)).sort()).toEqual(rules.map(({ id }) => `${id}.ts`).sort());
  }
});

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
