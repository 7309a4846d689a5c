import { unique } from '../../base/lists.js';
import { bold, type FormatOptions, Page } from '../../base/output/page.js';
import { listOf } from '../../base/text.js';
import type { Report } from '../score/types.js';
import { gradeLabel } from './grade.js';

const faultsOf = ({ findings, tests }: Report): string[] =>
  unique([
    ...(tests ?? []).filter(({ outcome }) => outcome === 'fail').map(({ name }) => `the test "${name}"`),
    ...findings.flatMap(({ places }) => places.map(({ key }) => key)),
  ]);

/** What was fixed and what broke between two runs of `test --watch`. */
export function formatChanges(before: Report, after: Report, options: FormatOptions = {}): string {
  const page = new Page(options);
  const [was, is] = [faultsOf(before), faultsOf(after)];
  const stateOf = ({ tools }: Report, name: string): string | null =>
    tools.find((tool) => tool.name === name)?.state ?? null;
  const lost = after.tools.filter(({ name, state }) => state === 'unproved' && stateOf(before, name) === 'proved');
  const skipped = (after.tests ?? [])
    .filter(({ outcome }) => outcome === 'skipped')
    .map(({ name }) => `the test "${name}"`);
  const fixed = was.filter((fault) => !is.includes(fault) && !skipped.includes(fault));
  const broke = [
    ...is.filter((fault) => !was.includes(fault)),
    ...lost.map(({ name }) => `${name} is no longer proved`),
  ];
  const grades = unique([before, after].map(gradeLabel)).join(' → ');
  page.line(
    bold('Since the last run'),
    `  grade ${grades}${fixed.length + broke.length === 0 ? ', and nothing was fixed or broke' : ''}`,
  );
  if (fixed.length > 0) page.wrap({ text: 'Fixed  ', style: 'green' }, listOf(fixed, 8));
  if (broke.length > 0) page.wrap({ text: 'Broke  ', style: 'red' }, listOf(broke, 8));
  return `\n${page}`;
}
