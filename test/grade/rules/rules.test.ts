import { describe, expect, it } from 'vitest';
import { RULES } from '../../../src/grade/rules/index.js';
import { judge, lint, test } from '../../../src/index.js';
import { findingOf, listing, rulesOf, server } from '../../support/fixtures.js';
import { LIBRARY_CASES, PROBE_CASES, TABLE_CASES } from '../explore/probes/cases.js';
import { APP_CASES, appEvidence } from './app-cases.js';
import { HTTP_CASES, httpTarget } from './http-cases.js';
import { LISTING_CASES } from './listing-cases.js';
import { SERVER_CASES } from './server-cases.js';

const matching = (expected) =>
  Object.fromEntries(
    Object.entries(expected).map(([key, value]) => [
      key,
      value instanceof RegExp ? expect.stringMatching(value) : value,
    ]),
  );
const lintCase = (spec, options) => lint(Array.isArray(spec) ? listing(spec) : listing(spec.tools, spec), options);
const testCase = (spec, options) => test({ ...server(spec), env: spec.env }, options);

it('has a faulty case and a correct twin for every rule', () => {
  const cases = Object.entries({ ...LISTING_CASES, ...SERVER_CASES, ...HTTP_CASES, ...APP_CASES }).filter(
    ([, { faulty, correct }]) => faulty.length > 0 && correct.length > 0,
  );
  const probed = new Set([...PROBE_CASES, ...LIBRARY_CASES, ...TABLE_CASES].map(([, , id]) => id));
  expect([...cases.map(([id]) => id), ...probed].sort()).toEqual(RULES.map(({ id }) => id).sort());
});

for (const [cases, assess] of [
  [LISTING_CASES, lintCase],
  [SERVER_CASES, testCase],
  [HTTP_CASES, async (spec) => test(await httpTarget(spec))],
  [APP_CASES, (spec) => judge(appEvidence(spec))],
]) {
  const isLive = cases === SERVER_CASES || cases === HTTP_CASES;
  describe.each(Object.entries(cases))('%s', (id, { faulty, correct }) => {
    it.for(faulty.map((row, index) => [index + 1, row]))('finds fault %i', async ([, [spec, expected, options]]) => {
      const report = await assess(spec, options);
      const filled = expect.stringMatching(/\S/);
      expect(report.findings.filter(({ rule }) => rule === id)).toMatchObject([
        { key: filled, fix: filled, evidence: filled, ...matching(expected) },
      ]);
      expect(report.unchecked).toEqual([]);
      // One fault in a live server must not be reported as several.
      if (isLive) expect(rulesOf(report).filter((rule) => rule !== id)).toEqual([]);
    });

    it.for(correct.map((spec, index) => [index + 1, spec]))('passes twin %i', async ([, spec]) => {
      const report = await assess(spec);
      expect(findingOf(report, id)).toBeUndefined();
      expect(rulesOf(report, isLive ? ['error', 'warning'] : ['error'])).toEqual([]);
      expect(report.unchecked).toEqual([]);
    });
  });
}
