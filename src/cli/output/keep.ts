import { folderOf } from '../../base/state-folder.js';
import { visible } from '../../base/text.js';
import type { Evidence } from '../../grade/evidence/types.js';
import type { Report } from '../../grade/score/types.js';
import type { ResultKind } from '../../project/result-types.js';
import { keepResult } from '../../project/results.js';

/** Stores a result in the project of this config, and says so if it could not. */
export function keepOrWarn(
  configPath: string | undefined,
  report: Report,
  evidence: Evidence,
  only?: ResultKind,
): void {
  const warning = keepResult(folderOf(configPath), report, evidence, only);
  if (warning) process.stderr.write(`${visible(warning)}\n`);
}
