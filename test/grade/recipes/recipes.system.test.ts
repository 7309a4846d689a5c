import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { COOKBOOKS, TOPICS } from '../../../src/grade/recipes/index.js';
import { cli } from '../../support/cli.js';
import { rulesOf } from '../../support/fixtures.js';
import { DRAFTS, project } from '../../support/frameworks.js';

it.each(DRAFTS)(
  'takes a careless draft in %s %d to an A by its printed recipes alone',
  { timeout: 240_000 },
  async (framework, version, { careless, files }) => {
    const place = project(files(careless));
    expect(await cli(['init'], place)).toMatchObject({ code: 0 });
    const grade = async () => (await cli(['test', '--no-tests', '--probes', '--json'], place)).json();
    const parts = { ...careless };
    let report = await grade();
    expect(report.grade).not.toBe('A');
    const { file, line } = report.findings.find(({ rule }) => rule === 'description-missing').source;
    expect(readFileSync(join(place.cwd, file), 'utf8').split('\n')[line - 1]).toContain('get_order');

    for (let round = 0; round < 3 && report.findings.some(({ recipe }) => recipe); round++) {
      for (const { rule, recipe } of report.findings.filter(({ recipe }) => recipe)) parts[TOPICS[rule]] = recipe.code;
      for (const [name, text] of Object.entries(files(parts)))
        if (name !== 'package.json') writeFileSync(join(place.cwd, name), text);
      report = await grade();
    }
    const { dialect, ...usual } = COOKBOOKS[framework].recipes;
    const recipes = Object.entries(dialect && version === 1 ? { ...usual, dialect } : usual);
    expect(parts).toEqual(Object.fromEntries(recipes.map(([topic, { code }]) => [topic, code])));
    expect([report.grade, rulesOf(report), report.findings.filter(({ recipe }) => recipe)]).toEqual(['A', [], []]);
  },
);
