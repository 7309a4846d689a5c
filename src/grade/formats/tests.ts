import { groupBy } from '../../base/lists.js';
import { bold, dim, type Page } from '../../base/output/page.js';
import { listOf } from '../../base/text.js';
import type { TestResult } from '../evidence/types.js';
import type { Report } from '../score/types.js';
import { locationText, withOutcome } from './test-summary.js';

const TOP_FAILURES = 5;
const TOP_SKIPS = 2;

export function writeFailedTests(page: Page, tests: Report['tests'], verbose: boolean): void {
  const failed = withOutcome(tests, 'fail');
  for (const test of verbose ? failed : failed.slice(0, TOP_FAILURES)) {
    page.line({ text: 'FAIL  ', style: 'red' }, bold(test.name), dim(`  ${locationText(test)}`));
    page.wrap('      ', test.message ?? '');
    for (const line of test.diff)
      page.line({ text: `      ${line}`, style: line[0] === '-' ? 'green' : line[0] === '+' ? 'red' : 'dim' });
    page.gap();
  }
  if (!verbose && failed.length > TOP_FAILURES)
    page.line(dim(`--verbose shows ${failed.length - TOP_FAILURES} more that failed.`));
  page.gap();
}

/** The tests that were skipped or wrote a snapshot, and with `verbose` those that passed. */
export function writeOtherTests(page: Page, tests: Report['tests'], verbose: boolean): void {
  const groups = (outcome: TestResult['outcome']): [string | null, TestResult[]][] => [
    ...groupBy(withOutcome(tests, outcome), ({ message }) => message),
  ];
  const write = (title: string, [message, group]: [string | null, TestResult[]]): void =>
    page.wrap(
      dim(title.padEnd(14)),
      `${listOf(
        group.map(({ name }) => `"${name}"`),
        verbose ? 200 : 2,
      )}${message ? `: ${message}` : ''}`,
    );
  const skipped = groups('skipped');
  for (const group of verbose ? skipped : skipped.slice(0, TOP_SKIPS)) write('Skipped', group);
  if (!verbose && skipped.length > TOP_SKIPS) page.line(dim('Skipped'.padEnd(14)), 'and more (see --verbose)');
  for (const group of groups('pass')) if (verbose || group[0]) write('Passed', group);
}
