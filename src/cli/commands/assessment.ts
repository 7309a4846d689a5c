import { AppError, problemOf, ServerError } from '../../base/errors.js';
import type { LintOptions } from '../../grade/assess.js';
import { judge } from '../../grade/assess.js';
import { saveEvidence } from '../../grade/evidence/stored.js';
import type { Evidence } from '../../grade/evidence/types.js';
import { formatBrief } from '../../grade/formats/brief.js';
import { formatFindings, formatReport } from '../../grade/formats/terminal.js';
import { formatTool, narrowToTool } from '../../grade/formats/tool.js';
import { DEFAULT_BUDGETS } from '../../grade/rules/core/settings.js';
import { baselineFailure, withBaseline } from '../../grade/score/baseline.js';
import { emptyReport } from '../../grade/score/empty-report.js';
import { gateFailure, parseGate, provedFailure, testsFailure } from '../../grade/score/gate.js';
import { loadReport } from '../../grade/score/stored-report.js';
import type { Report } from '../../grade/score/types.js';
import { judgingOf } from '../../project/judging.js';
import type { ResultKind } from '../../project/result-types.js';
import { keepResult } from '../../project/results.js';
import type { ReportFlags } from '../options/flags.js';
import { refuseOverwritingTarget } from '../options/outputs.js';
import type { Project } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { writeHtml } from '../output/html.js';
import { formatFor, printJson, printResult, say } from '../output/output.js';
import { withProgress } from '../output/progress.js';
import { writeReportFiles } from '../output/report-files.js';

function printReport(report: Report, flags: ReportFlags): void {
  const { tool } = flags;
  if (tool === undefined || report.tools.length === 0)
    printResult(report, flags.brief ? formatBrief : formatReport, flags);
  else if (flags.json) printJson(narrowToTool(report, tool));
  else process.stdout.write(formatTool(report, tool, formatFor(process.stdout, flags.verbose)));
}

interface Hooks {
  print?(report: Report, evidence: Evidence): void;
  keepAs?: ResultKind;
  /** Told once the report is printed. */
  onReport?(report: Report): void;
}

/** What `lint`, `test` and `apps` share: assess, print, save, and apply the gate. */
export async function runAssessment(
  { config, timeout, target }: Project,
  flags: ReportFlags,
  assess: (options: LintOptions) => Promise<Report>,
  { print: printOwn, keepAs, onReport }: Hooks = {},
): Promise<ExitCode> {
  refuseOverwritingTarget(target, flags);
  const threshold = flags.failUnder ?? config.failUnder;
  const gate = threshold === undefined ? null : parseGate(String(threshold));
  const judging = await judgingOf(flags.config, config);
  const recorded: Evidence[] = [];
  const options: LintOptions = {
    ...judging,
    timeout,
    tool: flags.tool,
    profiles: flags.profile ?? config.profiles,
    onEvidence: (evidence) => recorded.push(evidence),
  };

  const before = flags.baseline ? await loadReport(flags.baseline) : null;

  const publish = async (report: Report, print: boolean): Promise<void> => {
    if (printOwn && recorded[0]) printOwn(report, recorded[0]);
    else if (print) printReport(report, flags);
    if (flags.save) for (const evidence of recorded) saveEvidence(flags.save, evidence);
    await writeReportFiles(report, target, flags);
  };
  const assessed = await withProgress((onProgress) => assess({ ...options, onProgress })).catch(async (error) => {
    if (error instanceof ServerError || error instanceof AppError) {
      const { isTurnedAway } = await import('../../grade/explore/turned-away.js');
      const findings = isTurnedAway(error) ? (await judge(error.evidence, options)).findings : [];
      const report = { ...emptyReport(problemOf(error), { ...DEFAULT_BUDGETS, ...config.budgets }), findings };
      await publish(report, flags.json === true);
      if (findings.length > 0 && !flags.json) process.stdout.write(formatFindings(findings, formatFor(process.stdout)));
    }
    throw error;
  });
  const report = before ? withBaseline(assessed, before) : assessed;
  await publish(report, true);
  onReport?.(report);
  // A part of a run must not take the place of the last whole one.
  for (const evidence of report.stopped ? [] : recorded) keepResult(flags.config, report, evidence, say, keepAs);

  await writeHtml(flags);
  if (report.stopped === 'interrupted') return EXIT.interrupted;
  const failedTests = testsFailure(report);
  if (failedTests) say(failedTests);
  if (report.problem || report.apps?.some(({ problem }) => problem))
    return failedTests ? EXIT.gateFailed : EXIT.notAssessed;
  const failures = [
    gate === null ? null : gateFailure(report, gate),
    flags.minProved === undefined ? null : provedFailure(report, flags.minProved),
    baselineFailure(report),
  ].filter((failure) => failure !== null);
  const isGated = gate !== null || flags.minProved !== undefined || before !== null || Boolean(report.tests);
  if (report.stopped && isGated) failures.splice(0, failures.length, `The result is incomplete. ${report.incomplete}`);
  for (const failure of failures) say(failure);
  return failures.length > 0 || failedTests ? EXIT.gateFailed : EXIT.done;
}
