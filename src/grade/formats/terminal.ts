import type { Problem } from '../../base/errors.js';
import { groupBy } from '../../base/lists.js';
import { bold, dim, type FormatOptions, Page, type Style, type TableCell } from '../../base/output/page.js';
import { excerpt, formatNumber, percent } from '../../base/text.js';
import type { ToolState } from '../infer/states.js';
import { lostName } from '../score/baseline.js';
import { shortfallOf } from '../score/coverage.js';
import type { Parts, Report, ToolReport } from '../score/types.js';
import type { Grade } from '../score/weights.js';
import { writeApps } from './apps.js';
import { baselineSummary, movedMetrics } from './baseline.js';
import { writeFindings } from './findings.js';
import { allClearText, CAPS, coverageText, isDefinitionsOnly, PART_NAMES, ruleChangesText } from './grade.js';
import { costSummary, writeMetrics } from './metrics.js';
import { writeOpenEnds } from './open-ends.js';
import { probeSummary, writeProbes } from './probes.js';
import { serverTitle, writeOverrides, writeProblem } from './problem.js';
import { testSummary, withOutcome } from './test-summary.js';
import { writeFailedTests, writeOtherTests } from './tests.js';

const TOP_FINDINGS = 3;
const SMALL_SERVER = 8;
const MAX_NAME = 60;
const GRADE_STYLES: Record<Grade, Style> = { A: 'green', B: 'green', C: 'yellow', D: 'red', F: 'red' };
const STATE_STYLES: Record<ToolState, Style> = { proved: 'green', failed: 'red', unproved: 'yellow', held: 'dim' };

const label = (text: string): TableCell => dim(text.padEnd(10));

/** A report as the CLI prints it: one screen, or everything with `verbose`. */
export function formatReport(report: Report, options: FormatOptions = {}): string {
  const page = new Page(options);
  const verbose = options.verbose ?? false;
  writeSummary(page, report, verbose);
  if (report.apps) writeApps(page, report.apps, options);
  page.gap();
  writeFailedTests(page, report.tests, verbose);
  if (report.findings.length > 0) writeFindings(page, report.findings, report.baseline, verbose, TOP_FINDINGS);
  else if (!report.problem && withOutcome(report.tests, 'fail').length === 0) page.line(allClearText(report));
  writeOpenEnds(page, report, verbose);
  writeOtherTests(page, report.tests, verbose);
  if (verbose) writeServerChecks(page, report);
  writeProbes(page, report, verbose);
  if (verbose && report.tools.length > 0) {
    page.gap();
    writeMetrics(page, report);
  }
  if (report.tools.length > 0 && (verbose || report.tools.length <= SMALL_SERVER)) writeTools(page, report);
  return page.toString();
}

function writeServerChecks(page: Page, { serverChecks = [] }: Report): void {
  const passed = [...groupBy(serverChecks, ({ check }) => check)].filter(([, all]) =>
    all.every(({ verdict }) => verdict === 'pass'),
  );
  if (serverChecks.length > 0) page.gap();
  if (passed.length > 0) page.wrap(label('Passed'), passed.map(([check]) => check).join(', '));
  for (const { subject, message } of serverChecks.filter(({ verdict }) => verdict === 'unknown'))
    page.wrap(label('Unknown'), subject?.kind === 'tool' ? `${subject.name} ${message}` : message);
}

export function formatFindings(findings: Report['findings'], options: FormatOptions): string {
  const page = new Page(options);
  writeFindings(page, findings, null, true, TOP_FINDINGS);
  return `${page}\n`;
}

export function formatProblem(problem: Problem, options: FormatOptions = {}): string {
  const page = new Page(options);
  writeProblem(page, problem);
  return page.toString();
}

function writeSummary(page: Page, report: Report, verbose: boolean): void {
  const { server, grade, score, quality, cap, problem, incomplete, coverage } = report;
  page.line(
    bold(serverTitle(report)),
    dim(server.protocolVersion ? `  MCP ${excerpt(server.protocolVersion, 20)}` : ''),
  );
  const rated = quality === null ? '' : `  quality ${quality.toFixed(1)}/10`;
  if (grade === null || score === null)
    page.line({ text: incomplete ? 'Incomplete' : 'No grade', style: 'yellow' }, rated);
  else {
    const remarks = [
      isDefinitionsOnly(report) && 'definitions only',
      cap && CAPS[cap],
      shortfallOf(coverage) && 'too little is proved',
    ];
    const remark = remarks.filter(Boolean).join('; ');
    page.line(
      { text: `Grade ${grade}`.padEnd(10), style: GRADE_STYLES[grade] },
      `score ${percent(score)}`,
      remark && ` (${remark})`,
      rated,
    );
  }
  const why = incomplete ?? (grade && shortfallOf(coverage));
  if (why) page.wrap(label('Why'), why);
  if (problem) page.wrap(label('Why'), `${problem.message} ${problem.cure}`);
  if (report.tools.length === 0 && !coverage.features) return;

  writeOverrides(page, report);
  if (ruleChangesText(report)) page.wrap(label('Rules'), ruleChangesText(report));
  page.wrap(label('Parts'), partsText(report));
  page.wrap(label('Coverage'), coverageText(coverage));
  if (report.tools.length > 0) page.wrap(label('Cost'), costSummary(report));
  if (report.tests?.length) page.wrap(label('Tests'), testSummary(report.tests));
  if (report.probes) page.wrap(label('Probes'), probeSummary(report.probes));
  if (report.baseline) {
    const moved = movedMetrics(report.baseline).map(([name, before, after]) => `${name} ${before} → ${after}`);
    page.wrap(label('Baseline'), `${baselineSummary(report.baseline)} ${moved.join(', ') || 'No figure changed.'}`);
    for (const lost of report.baseline.lost?.slice(0, verbose ? undefined : TOP_FINDINGS) ?? [])
      page.wrap(label('Lost'), `${lostName(lost)}: ${lost.reason}`);
  }
}

export function partsText({ parts }: Report): string {
  const measured = Object.entries(PART_NAMES).flatMap(([part, name]) => {
    const value = parts[part as keyof Parts];
    return value === null ? [] : `${name} ${percent(value)}`;
  });
  return measured.join(', ');
}

function callCells({ calls, latencyMs, defaultResponseTokens }: ToolReport): TableCell[] {
  if (calls === null) return [dim('-'), dim('-'), dim('-')];
  const cases = `${calls.passed}/${calls.passed + calls.failed}${calls.inconclusive > 0 ? ` +${calls.inconclusive}?` : ''}`;
  return [
    { text: cases, style: calls.failed > 0 ? 'red' : undefined },
    latencyMs === null ? dim('-') : `${latencyMs < 10 ? latencyMs.toFixed(1) : formatNumber(latencyMs)} ms`,
    defaultResponseTokens === null ? dim('-') : formatNumber(defaultResponseTokens),
  ];
}

function writeTools(page: Page, { tools, coverage }: Report): void {
  const tested = coverage.calls !== null;
  const titles = [
    'Tool',
    'Class',
    ...(tested ? ['State'] : []),
    'Quality',
    'Tokens',
    ...(tested ? ['Passed', 'Latency', 'Default reply'] : []),
  ];
  const rows = tools.map((tool) => [
    excerpt(tool.name, MAX_NAME),
    tool.class,
    ...(tested ? [tool.state ? { text: tool.state, style: STATE_STYLES[tool.state] } : ''] : []),
    tool.quality?.toFixed(1) ?? '-',
    formatNumber(tool.modelTokens),
    ...(tested ? callCells(tool) : []),
  ]);
  page.gap();
  page.table([titles.map(bold), ...rows], tested ? 'lllrrrrr' : 'llrr');
  if (tested) page.line(dim('"Default reply" is in tokens, for a call with no arguments.'));
  if (tools.some(({ calls }) => calls?.inconclusive)) page.line(dim('"+1?" is one more call that proved nothing.'));
}
