import { Page } from '../../base/output/page.js';
import { excerpt, listOf } from '../../base/text.js';
import { lostName } from '../score/baseline.js';
import type { Finding, Report } from '../score/types.js';
import { coverageText, gradeLabel } from './grade.js';
import { locationText, testSummary, withOutcome } from './test-summary.js';

const MAX_ITEMS = 20;
const MAX_PLACES = 6;

function writeFinding(
  page: Page,
  { severity, key, source, message, evidence, fix, recipe, places, reproduce }: Finding,
): void {
  const others = places
    .slice(1)
    .flatMap(({ tool, source: at }) =>
      tool === null || tool === places[0]?.tool ? [] : `${tool}${at ? ` ${locationText(at)}` : ''}`,
    );
  page.gap();
  page.line(`${severity} ${key}${source ? ` ${locationText(source)}` : ''}`);
  page.line(excerpt(message, 300));
  page.line(`seen: ${excerpt(evidence, 200)}`);
  if (others.length > 0) page.line(`also: ${listOf([...new Set(others)], MAX_PLACES)}`);
  page.line(`fix: ${[fix, recipe?.cause].filter(Boolean).join(' ')}`);
  for (const line of recipe?.code.split('\n') ?? []) page.line(`  ${line}`);
  if (reproduce.startsWith('mcp-assay call ') && reproduce.length <= 300) page.line(`repeat: ${reproduce}`);
}

/** The report for a coding agent: what to change and where, with no table, wrapping or figure that it cannot act on. */
export function formatBrief(report: Report): string {
  const { findings, tests, tools, problem, incomplete, coverage, baseline } = report;
  const page = new Page({});
  page.line(`grade: ${gradeLabel(report)}. ${coverageText(coverage)}.${tests ? ` Tests: ${testSummary(tests)}.` : ''}`);
  if (problem ?? incomplete) page.line(problem ? `${problem.message} ${problem.cure}` : (incomplete ?? ''));
  for (const test of withOutcome(tests, 'fail').slice(0, MAX_ITEMS)) {
    page.gap();
    for (const line of [`FAIL "${test.name}" ${locationText(test)}`, test.message ?? '', ...test.diff]) page.line(line);
  }
  for (const finding of findings.slice(0, MAX_ITEMS)) writeFinding(page, finding);
  if (findings.length > MAX_ITEMS)
    page.line(`${findings.length - MAX_ITEMS} more findings will show once these are fixed.`);
  const skipped = withOutcome(tests, 'skipped');
  const gaps = [
    ...(baseline?.lost ?? []).map((lost) => `lost ${lostName(lost)}: ${lost.reason}`),
    ...skipped.map((test) => `skipped "${test.name}" ${locationText(test)}: ${test.message}`),
    ...tools
      .filter(({ state, name }) => state === 'unproved' && !skipped.some((test) => test.name.split(' ').includes(name)))
      .map(({ name, reason }) => `unproved ${name}: ${reason}`),
  ];
  page.gap();
  for (const gap of gaps.slice(0, MAX_ITEMS * 2)) page.line(excerpt(gap, 300));
  const held = tools.filter(({ state }) => state === 'held').map(({ name }) => name);
  if (held.length > 0) page.line(`held, so called only by a test: ${listOf(held, MAX_ITEMS)}`);
  return page.toString();
}
