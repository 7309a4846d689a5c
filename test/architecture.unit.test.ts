import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { RULE_GROUPS } from '../src/grade/rules/index.js';
import { ROOT } from './support/cli.js';
import { folder } from './support/fixtures.js';
import { asFolders, asSiblings, cyclesIn, importGraph } from './support/imports.js';

const SOURCE = join(ROOT, 'src');

/** Each folder imports only those before it. */
const LAYERS =
  'base lexicon mcp agents grade apps serve pin config init overrides eval project sample studio index.ts cli'.split(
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
    if (group === 'effects' || group === 'server') continue;
    const files = [...rules.map(({ id }) => `${id}.ts`), 'index.ts'];
    expect(readdirSync(join(SOURCE, 'grade/rules', group)).sort()).toEqual(files.sort());
  }
});
