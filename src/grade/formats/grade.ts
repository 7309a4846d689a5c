import { groupBy } from '../../base/lists.js';
// How every format words a grade and the evidence behind it.
import { listOf, plural } from '../../base/text.js';
import type { Coverage, Parts, Report } from '../score/types.js';

type Graded = Pick<Report, 'grade' | 'incomplete'> & { coverage: Coverage | null };

export const PART_NAMES: Record<keyof Parts, string> = {
  definitions: 'definitions',
  validCalls: 'valid calls',
  invalidCalls: 'invalid calls',
  cost: 'cost',
  effects: 'effects',
};
export const CAPS = {
  error: 'capped at C by an error',
  'failed-tool': 'capped at B by a failed tool',
  'no-usable-tool': 'no tool is usable',
};

export const isDefinitionsOnly = ({ grade, coverage }: Graded): boolean => grade !== null && coverage?.calls === null;

/** "B", "A (definitions only)", "incomplete" or "not graded". */
export function gradeLabel(report: Graded): string {
  const { grade, incomplete } = report;
  if (grade === null) return incomplete ? 'incomplete' : 'not graded';
  return isDefinitionsOnly(report) ? `${grade} (definitions only)` : grade;
}

/** "12 tools: 7 proved, 1 failed, 4 held". */
export function coverageText(coverage: Coverage): string {
  const { features, called } = coverage;
  const listed = Object.entries({ resource: features?.resources, prompt: features?.prompts }).flatMap(
    ([noun, count]) => (count ? plural(count, noun) : []),
  );
  const others = listed.length > 0 && `${listOf(listed)}${called === null ? '' : `: ${features?.read} read`}`;
  return [(coverage.tools || !others) && toolsText(coverage), others].filter(Boolean).join('; ');
}

function toolsText({ tools, called, proved, failed, unproved, held }: Coverage): string {
  const all = plural(tools ?? 0, 'tool');
  if (called === null) return `the definitions of ${all}; none was called`;
  // A report of release 0.1 has no states.
  if (typeof proved !== 'number') return `${called} of ${all} called`;
  const others = Object.entries({ failed, unproved, held }).flatMap(([state, count]) =>
    count ? `${count} ${state}` : [],
  );
  return `${all}: ${[`${proved} proved`, ...others].join(', ')}`;
}

/** What to say when there is no finding. */
export function allClearText(report: Graded): string {
  const unproved = report.coverage?.unproved ?? 0;
  if (unproved > 0)
    return `No fault was found, but ${plural(unproved, 'tool')} ${unproved === 1 ? 'is' : 'are'} unproved.`;
  if (report.grade === null) return 'No fault was found, but no tool was shown to work.';
  return isDefinitionsOnly(report) ? 'Nothing to fix in the definitions.' : 'Nothing to fix.';
}

/** How the rules differ from the usual ones, so that nobody takes the grade for the usual one. `''` if they do not. */
export function ruleChangesText({ customRules = [], ruleLevels = [] }: Report): string {
  const changes = [...groupBy(ruleLevels, ({ level }) => level)].map(
    ([level, group]) =>
      `${level}: ${listOf(
        group.map(({ rule }) => rule),
        4,
      )}`,
  );
  return [...(customRules.length > 0 ? [plural(customRules.length, 'custom rule')] : []), ...changes].join('; ');
}
