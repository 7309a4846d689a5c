import { loadConfig } from '../../config/load.js';
import type { Evidence } from '../../grade/evidence/types.js';
import { fix } from '../../overrides/fix.js';
import { Workbench } from '../../overrides/workbench.js';
import { judgingOf } from '../../project/judging.js';
import { newestResult } from '../../project/project.js';
import { keepResult } from '../../project/results.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { namesTarget, overridesPath, resolveProject } from '../options/target.js';
import { say } from '../output/output.js';
import { withProgress } from '../output/progress.js';

/** Opens the overrides for the target. With none at hand, the listing that was last seen will do. */
export async function workbenchFor(operands: Operands, flags: TargetFlags & { keep?: boolean }): Promise<Workbench> {
  const options = { ...(await judgingOf(flags.config)), overrides: overridesPath(flags), adopt: flags.keep };
  const hasTarget = namesTarget(operands, flags) > 0 || (await loadConfig(flags.config)).config.target !== undefined;
  const last = hasTarget ? null : newestResult(flags.config);
  if (last) return Workbench.open(last.evidence, options.overrides, options);

  const { target, timeout } = await resolveProject(operands, flags);
  const seen: Evidence[] = [];
  const onEvidence = (evidence: Evidence): void => void seen.push(evidence);
  const workbench = await withProgress((onProgress) => fix(target, { ...options, timeout, onEvidence, onProgress }));
  for (const evidence of seen)
    keepResult(flags.config, workbench.lint(null), { ...evidence, calls: null, apps: null }, say);
  return workbench;
}
