import { junitXml } from '../../base/output/junit.js';
import { markdownTable, markdownText } from '../../base/output/markup.js';
import { textOfCell } from '../../base/output/page.js';
import { plural } from '../../base/text.js';
import type { RunSummary } from '../stats/types.js';
import { rateText, spentText } from './rates.js';
import { cellRows, judgedEvals, placeText, runNotes } from './run.js';

/** A run's `summary.md`. */
export function formatRunMarkdown(summary: RunSummary): string {
  const { startedAt, finished, planned, cells, evals, gateFailures } = summary;
  const spent = spentText(summary);
  const [titles = [], ...rows] = cellRows(cells).map((row) => row.map(textOfCell));
  const notes = [...gateFailures.map((failure) => ['Gate', failure]), ...runNotes(summary)];
  const blocks = [
    `# Run of ${markdownText(startedAt)}`,
    `${finished} of ${plural(planned, 'attempt')}${spent && `, ${markdownText(spent)}`}. Ranges are 95% Wilson intervals.`,
    ...markdownTable(titles.map(markdownText), rows),
    ...(notes.length > 0
      ? [notes.map(([label, text = '']) => `- **${label}:** ${markdownText(text)}`).join('\n')]
      : []),
    '## Evals',
    ...markdownTable(
      ['Eval', 'Cell', 'Verdict', 'Passed', 'First failure'],
      evals.map((one) => [one.id, placeText(one, summary), one.verdict ?? '-', rateText(one), one.reason ?? '']),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** A case for each eval in each cell but the baselines, and for each missed gate. A flaky eval is a failure. */
export function formatRunJUnit(summary: RunSummary): string {
  const ofEvals = judgedEvals(summary).map((one) => {
    const setup = summary.setupFailures.find(({ harness }) => harness === one.harness);
    const unmeasured = {
      element: setup ? ('error' as const) : ('skipped' as const),
      message: setup?.reason ?? 'no attempt counted',
    };
    const failure = {
      element: 'failure' as const,
      message: `${one.verdict}: ${rateText(one)}`,
      detail: one.reason ?? '',
    };
    return {
      group: placeText(one, summary),
      name: one.id,
      result: one.verdict === 'pass' ? undefined : one.verdict ? failure : unmeasured,
    };
  });
  const ofGates = summary.gateFailures.map((message) => ({
    group: 'gate',
    name: message,
    result: { element: 'failure' as const, message },
  }));
  return junitXml('eval', [...ofEvals, ...ofGates]);
}
