import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, it } from 'vitest';
import { generatedFiles } from '../scripts/generated-files.js';
import { RULE_GROUPS } from '../src/rules/index.js';
import { ROOT } from './support/cli.js';

const SOURCE = join(ROOT, 'src');

/** What each folder may import, besides `base`. After `type:` come folders whose types alone it may import. */
const MAY_IMPORT = {
  base: '',
  schema: '',
  evidence: 'schema',
  mcp: 'schema evidence',
  authoring: 'type:evidence type:mcp',
  overrides: 'schema evidence mcp rules type:score',
  statement: 'schema',
  proxy: 'schema evidence statement mcp overrides type:authoring',
  gateway: 'evidence type:authoring',
  sandbox: 'mcp type:authoring',
  harness: 'evidence mcp authoring proxy gateway sandbox',
  gather: 'schema evidence mcp overrides proxy gateway harness sandbox',
  rules: 'schema evidence',
  store: 'evidence score',
  score: 'evidence rules store',
  pin: 'schema evidence',
  report: 'evidence rules score type:pin type:api type:overrides',
  config: 'mcp rules store type:evidence type:overrides authoring index.js type:score type:gather',
  eval: 'evidence mcp overrides authoring proxy gateway sandbox harness store config',
  sample: 'mcp',
  api: 'schema evidence mcp proxy gateway sandbox harness gather rules store score pin report config eval overrides type:authoring',
  studio: 'api evidence mcp score store report config overrides type:eval',
};

it('keeps the import directions of the architecture', () => {
  const wrong = readdirSync(SOURCE, { recursive: true }).flatMap((path) => {
    const [from] = path.split(sep);
    if (!path.endsWith('.ts') || from === 'cli' || from === 'index.ts') return [];
    const allowed = [from, 'base', ...MAY_IMPORT[from].split(' ')];
    const imports = readFileSync(join(SOURCE, path), 'utf8').matchAll(/import(?: (type )?[^;']*?from |\()'(\.[^']+)'/g);
    return [...imports].flatMap(([, typeOnly, specifier]) => {
      const [to] = relative(SOURCE, join(SOURCE, dirname(path), specifier)).split(sep);
      return allowed.includes(to) || (typeOnly && allowed.includes(`type:${to}`)) ? [] : `${path} imports ${specifier}`;
    });
  });
  expect(wrong).toEqual([]);
});

it('has one file for each rule, named after it', () => {
  for (const [group, rules] of Object.entries(RULE_GROUPS)) {
    expect(readdirSync(join(SOURCE, 'rules', group)).sort()).toEqual(rules.map(({ id }) => `${id}.ts`).sort());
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
