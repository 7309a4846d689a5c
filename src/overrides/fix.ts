import { checked } from '../base/checked.js';
import { UsageError } from '../base/errors.js';
import { readData } from '../base/files.js';
import type { LintOptions } from '../grade/assess.js';
import type { Evidence } from '../grade/evidence/types.js';
import { gather } from '../grade/explore/gather.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { secretsOf } from '../mcp/target/target-secrets.js';
import { type Changes, changesSchema } from './schemas.js';
import { Workbench } from './workbench.js';

export interface FixOptions extends LintOptions {
  /** The file of overrides. */
  overrides?: string;
  /** Take over overrides that were written when the server had another name. */
  adopt?: boolean;
}

/** Lists a server, and opens its overrides for editing. It calls no tool. */
export async function fix(target: Target | string, options: FixOptions = {}): Promise<Workbench> {
  const evidence: Evidence = await gather({ ...toTarget(target), overrides: undefined }, options);
  if (evidence.listing.tools.length === 0)
    throw new UsageError('The server lists no tools, so there is nothing to fix.', 'Check its flags and variables.');
  options.onEvidence?.(evidence);
  const secrets = secretsOf(toTarget(target));
  const mask = <T>(value: T): T => secrets.maskDefinitions(value);
  return Workbench.open(evidence, options.overrides, { ...options, mask });
}

/** Reads a file of edits, as `fix --apply` does. */
export async function readChanges(path: string): Promise<Changes> {
  return checked(changesSchema, (await readData(path)) ?? {}, path, 'overrides');
}
