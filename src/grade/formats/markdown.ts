import { markdownTable, markdownText } from '../../base/output/markup.js';
import { textOfCell } from '../../base/output/page.js';
import { percent } from '../../base/text.js';
import { lostName } from '../score/baseline.js';
import type { Report } from '../score/types.js';
import { appRows } from './apps.js';
import { baselineSummary, isAdded, movedMetrics } from './baseline.js';
import { coverageText, gradeLabel, ruleChangesText } from './grade.js';
import { metricCells } from './metrics.js';
import { partsText } from './terminal.js';
import { locationText, testSummary, withOutcome } from './test-summary.js';

/** A job summary may hold 1 MiB. */
const MAX_ROWS = 200;

const section = (title: string, blocks: string[]): string[] => (blocks.length === 0 ? [] : [`### ${title}`, ...blocks]);

function appBlocks({ apps }: Report): string[] {
  if (!apps) return [];
  const [titles = [], ...rows] = appRows(apps).map((row) => row.map(textOfCell));
  const failures = apps.flatMap(({ problem }) => (problem ? markdownText(`${problem.message} ${problem.cure}`) : []));
  return [...markdownTable(titles.map(markdownText), rows), ...failures];
}

function testBlocks({ tests }: Report): string[] {
  const rows = (['fail', 'skipped', 'pass'] as const)
    .flatMap((outcome) => withOutcome(tests, outcome))
    .slice(0, MAX_ROWS)
    .map((test) => [test.outcome, test.name, locationText(test), [test.message ?? '', ...test.diff].join(' ')]);
  return tests?.length ? [`${testSummary(tests)}.`, ...markdownTable(['Outcome', 'Test', 'Where', 'Why'], rows)] : [];
}

/** The report for a pull request or a job summary. */
export function formatMarkdown(report: Report): string {
  const { server, grade, score, quality, problem, findings, probes, baseline } = report;
  const name = markdownText([server.name ?? 'MCP server', server.version].filter(Boolean).join(' '));
  const findingRows = findings
    .slice(0, MAX_ROWS)
    .map(({ severity, key, message, evidence, fix, source }) => [
      severity + (isAdded(baseline, key) ? ' (new)' : ''),
      key,
      source ? `${message} (${locationText(source)})` : message,
      evidence,
      fix,
    ]);
  const summary =
    report.tools.length === 0
      ? []
      : [
          `${score === null ? '' : `Score ${percent(score)}: ${partsText(report)}. `}Quality ${quality?.toFixed(1)}/10.`,
          `Coverage: ${coverageText(report.coverage)}.`,
          ...(ruleChangesText(report) ? [`Rules: ${markdownText(ruleChangesText(report))}.`] : []),
        ];
  const blocks = [
    `## ${name}: ${grade === null ? (report.incomplete ? 'incomplete' : 'no grade') : `grade ${gradeLabel(report)}`}`,
    ...(report.incomplete ? [markdownText(report.incomplete)] : []),
    ...(problem
      ? [
          markdownText(`${problem.message} ${problem.cure}`),
          ...markdownTable(
            ['Last lines on stderr'],
            problem.stderr.map((line) => [line]),
          ),
        ]
      : []),
    ...summary,
    ...(report.overrides
      ? [
          `With the ${report.overrides.version} overrides.`,
          ...report.overrides.stale.map(({ message }) => markdownText(message)),
        ]
      : []),
    ...(baseline
      ? section('Against the baseline', [
          baselineSummary(baseline),
          ...markdownTable(
            ['No longer shown to work', 'Why'],
            (baseline.lost ?? []).slice(0, MAX_ROWS).map((lost) => [lostName(lost), lost.reason]),
          ),
          ...markdownTable(['Figure', 'Before', 'Now'], movedMetrics(baseline)),
        ])
      : []),
    ...section('Tests', testBlocks(report)),
    ...section('Apps', appBlocks(report)),
    ...section('Findings', markdownTable(['Severity', 'Key', 'What is wrong', 'Seen', 'Fix'], findingRows)),
    ...(findings.length > MAX_ROWS ? [`${findings.length - MAX_ROWS} more findings are in the JSON report.`] : []),
    ...section(
      'Probes',
      markdownTable(
        ['Probe', 'Tool', 'Verdict', 'Confidence', 'Detail'],
        (probes ?? [])
          .filter(({ observed }) => !observed)
          .slice(0, MAX_ROWS)
          .map((one) => [
            one.probe,
            one.tool,
            one.verdict,
            one.confidence,
            [one.message, one.settle].filter(Boolean).join(' '),
          ]),
      ),
    ),
    ...section(
      'Tools',
      markdownTable(
        ['Tool', 'State', 'Why', 'What it needs'],
        report.tools
          .slice(0, MAX_ROWS)
          .flatMap(({ name, state, reason, settle }) => (state ? [[name, state, reason ?? '', settle ?? '']] : [])),
      ),
    ),
    ...section(
      'Not checked',
      markdownTable(
        ['Rule', 'Why'],
        report.unchecked.map(({ rule, reason }) => [rule, reason]),
      ),
    ),
    ...section(
      'Left behind',
      markdownTable(
        ['Made by', 'Record'],
        report.leftBehind.map(({ tool, key, deleted }) => [tool, deleted ? `${key} (deleted but still shown)` : key]),
      ),
    ),
    ...section(
      'Metrics',
      markdownTable(['Metric', 'Value', 'Budget'], report.tools.length === 0 ? [] : metricCells(report)),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
