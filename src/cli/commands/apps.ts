import { APP_TITLES } from '../../agents/specs/apps.js';
import { apps, installApps } from '../../apps/assess.js';
import { formatApps } from '../../apps/format.js';
import { formatShown, shownOf } from '../../apps/shown.js';
import { unique } from '../../base/lists.js';
import { listOf, visible } from '../../base/text.js';
import { loadConfig } from '../../config/load.js';
import type { Evidence } from '../../grade/evidence/types.js';
import type { Report } from '../../grade/score/types.js';
import { appOptions, callOptions } from '../options/call-options.js';
import type { AppFlags, CallFlags, Operands, ReportFlags } from '../options/flags.js';
import { namesTarget, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printJson, printProblem, say } from '../output/output.js';
import { withProgress } from '../output/progress.js';
import { runAssessment } from './assessment.js';

interface AppsFlags extends ReportFlags, CallFlags, AppFlags {
  show?: string;
}

async function installOnly(flags: AppsFlags): Promise<ExitCode> {
  const installed = await withProgress((onProgress) => installApps({ apps: flags.app, onProgress }));
  if (flags.json) printJson({ format: 1, installed });
  for (const { app, version, problem } of installed) {
    if (problem) printProblem(problem);
    else if (!flags.json) process.stdout.write(`${visible(`${APP_TITLES[app]} ${version}`)} is ready.\n`);
  }
  return installed.some(({ problem }) => problem) ? EXIT.notAssessed : EXIT.done;
}

export async function run(operands: Operands, flags: AppsFlags): Promise<ExitCode> {
  if (flags.install && !namesTarget(operands, flags) && !(await loadConfig(flags.config)).config.target)
    return installOnly(flags);
  const project = await resolveProject(operands, flags);
  const own = { ...(await callOptions(project, flags)), ...(await appOptions(project, flags, say)), tool: flags.show };
  const print = (report: Report, evidence: Evidence): void => {
    const format = formatFor(process.stdout, flags.verbose);
    const shown = flags.show === undefined || report.tools.length === 0 ? null : shownOf(evidence, flags.show);
    const strays = (own.jobs ?? []).filter(({ tool }) => !report.tools.some(({ name }) => name === tool));
    if (strays.length > 0 && report.tools.length > 0) {
      const jobs = listOf(strays.map(({ name }) => `"${name}"`));
      const tools = listOf(unique(strays.map(({ tool }) => tool)));
      say(`No search was made for ${jobs}, since the server does not list ${tools}.`);
    }
    if (flags.json) printJson(shown ?? report);
    else
      process.stdout.write(
        shown ? formatShown(shown, format) : formatApps(report, { ...format, hintOthers: !flags.app }),
      );
  };
  // It makes fewer calls than `test` may have, and must not take its place.
  return runAssessment(project, flags, (options) => apps(project.target, { ...options, ...own }), {
    print,
    keepAs: 'apps',
  });
}
