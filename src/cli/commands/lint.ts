import { lint } from '../../grade/assess.js';
import type { Operands, ReportFlags } from '../options/flags.js';
import { resolveProject } from '../options/target.js';
import type { ExitCode } from '../output/exit-codes.js';
import { runAssessment } from './assessment.js';

export async function run(operands: Operands, flags: ReportFlags): Promise<ExitCode> {
  const project = await resolveProject(operands, flags);
  return runAssessment(project, flags, (options) => lint(project.target, options));
}
