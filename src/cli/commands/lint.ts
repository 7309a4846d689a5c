import { lint } from '../../api/assess.js';
import { runAssessment } from '../assessment.js';
import type { ExitCode } from '../exit-codes.js';
import type { Operands, ReportFlags } from '../flags.js';
import { resolveProject } from '../project.js';

export async function run(operands: Operands, flags: ReportFlags): Promise<ExitCode> {
  const project = await resolveProject(operands, flags);
  return runAssessment(project, flags, (options) => lint(project.target, options));
}
