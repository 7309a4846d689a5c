import type { LintOptions } from '../api/assess.js';
import { ServerError } from '../base/errors.js';
import { readIgnores } from '../config/ignores.js';
import { saveEvidence } from '../evidence/stored.js';
import type { Evidence } from '../evidence/types.js';
import { DEFAULT_BUDGETS } from '../rules/settings.js';
import { emptyReport } from '../score/empty-report.js';
import { gateFailure, parseGate } from '../score/gate.js';
import type { Report } from '../score/types.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import type { ReportFlags } from './flags.js';
import { withProgress } from './progress.js';
import { ignoreFileFor, type Project } from './project.js';

/** What `lint` and `test` share: assess, print, save, and apply the gate. */
export async function runAssessment(
  { config, timeout }: Project,
  flags: ReportFlags,
  assess: (options: LintOptions) => Promise<Report>,
): Promise<ExitCode> {
  const threshold = flags.failUnder ?? config.failUnder;
  const gate = threshold === undefined ? null : parseGate(String(threshold));
  const { budgets, listingMode } = config;
  const ignores = await readIgnores(ignoreFileFor(flags.config));
  const recorded: Evidence[] = [];
  const options: LintOptions = {
    timeout,
    budgets,
    listingMode,
    ignores,
    tool: flags.tool,
    profiles: flags.profile ?? config.profiles,
    onEvidence: (evidence) => recorded.push(evidence),
  };

  // The server starts first, and the code that prints is loaded while it does.
  const assessing = withProgress((onProgress) => assess({ ...options, onProgress }));
  const printing = import('./print-report.js');
  let report: Report;
  try {
    report = await assessing;
  } catch (error) {
    if (error instanceof ServerError && flags.json) {
      const problem = { message: error.message, cure: error.cure, stderr: error.stderr };
      (await printing).printReport(emptyReport(problem, { ...DEFAULT_BUDGETS, ...budgets }), { json: true });
    }
    throw error;
  }
  (await printing).printReport(report, flags);
  if (flags.save) for (const evidence of recorded) saveEvidence(flags.save, evidence);

  if (report.problem) return EXIT.notAssessed;
  const failure = gate === null ? null : gateFailure(report, gate);
  if (failure) process.stderr.write(`${failure}\n`);
  return failure ? EXIT.gateFailed : EXIT.done;
}
