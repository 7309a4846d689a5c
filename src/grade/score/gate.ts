import { UsageError } from '../../base/errors.js';
import { listOf, percent, plural, quote } from '../../base/text.js';
import { openTools, provedShare, shortfallOf } from './coverage.js';
import type { Report } from './types.js';
import { GRADES, type Grade } from './weights.js';

/** The least grade, or the least quality from 0 to 10. */
export type Gate = Grade | number;

export function parseGate(text: string): Gate {
  const grade = GRADES.find((letter) => letter === text.toUpperCase());
  if (grade) return grade;
  // 0.9 is far more likely meant as a score, and as a quality it would never fail.
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 10 && (Number(text) >= 1 || Number(text) === 0))
    return Number(text);
  throw new UsageError(
    `${text} is neither a grade nor a quality.`,
    'Give --fail-under a letter from A to D, or a quality from 1 to 10.',
  );
}

/** Why the report does not reach the gate, or `null` if it does. What was not measured never reaches one. */
export function gateFailure(
  { grade, quality, unchecked, coverage, stopped, incomplete }: Report,
  gate: Gate,
): string | null {
  if (stopped) return `The result is incomplete. ${incomplete}`;
  if (unchecked[0]) return `The rule ${unchecked[0].rule} could not be run: ${unchecked[0].reason}`;
  if (typeof gate === 'number') {
    if (quality === null) return 'Quality was not measured.';
    return quality >= gate ? null : `Quality ${quality.toFixed(1)} is under ${gate}.`;
  }
  // An error keeps its letter on thin evidence, and must not get a server past a gate that it would otherwise fail.
  const shortfall = shortfallOf(coverage);
  if (shortfall) return `The result is incomplete. ${shortfall}`;
  if (grade === null) return 'There is no grade.';
  return GRADES.indexOf(grade) <= GRADES.indexOf(gate) ? null : `Grade ${grade} is under ${gate}.`;
}

/** Why too small a share of the tools that are not held is proved, or `null` if `least` is reached. */
export function provedFailure({ coverage }: Report, least: number): string | null {
  const share = provedShare(coverage) ?? 0;
  if (share >= least) return null;
  const open = openTools(coverage) ?? coverage.tools ?? 0;
  return `${coverage.proved ?? 0} of the ${open} tools that are not held are proved, which is under ${percent(least)}.`;
}

/** Which of the user's own tests failed, or `null` if none did. */
export function testsFailure({ tests }: Report): string | null {
  const failed = (tests ?? []).filter(({ outcome }) => outcome === 'fail').map(({ name }) => quote(name, 60));
  return failed.length === 0 ? null : `${plural(failed.length, 'test')} failed: ${listOf(failed)}.`;
}
