import type { SourceLocation } from '../evidence/code.js';
import type { TestResult } from '../evidence/types.js';

export const locationText = ({ file, line }: SourceLocation): string => `${file}:${line}`;
export const withOutcome = (tests: TestResult[] | null | undefined, outcome: TestResult['outcome']): TestResult[] =>
  (tests ?? []).filter((test) => test.outcome === outcome);

export function testSummary(tests: TestResult[]): string {
  const [passed, failed, skipped] = (['pass', 'fail', 'skipped'] as const).map((one) => withOutcome(tests, one).length);
  return `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`;
}
