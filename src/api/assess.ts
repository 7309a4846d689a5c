import { UsageError } from '../base/errors.js';
import type { Evidence } from '../evidence/types.js';
import type { CallOptions } from '../gather/calls.js';
import { type ConnectOptions, gather } from '../gather/gather.js';
import { parseTarget, type Target } from '../mcp/target.js';
import type { JudgeOptions } from '../score/judge.js';
import type { Report } from '../score/types.js';

export interface LintOptions extends ConnectOptions, JudgeOptions {
  /** Receives the evidence before it is judged, for example to save it. */
  onEvidence?: (evidence: Evidence) => void;
}

export interface TestOptions extends LintOptions, CallOptions {}

export const toTarget = (target: Target | string): Target =>
  typeof target === 'string' ? parseTarget(target) : target;

/** The tokenizer and the meta-schemas take about as long to load as a server takes to start, so the two overlap. */
async function loadJudge(): Promise<typeof import('../score/judge.js').judge> {
  const [{ judge }, { prepareMetaSchemas }] = await Promise.all([
    import('../score/judge.js'),
    import('../schema/validity.js'),
  ]);
  prepareMetaSchemas();
  return judge;
}

/** Grades recorded evidence. It touches no server, and the same evidence always gives the same report. */
export async function judge(evidence: Evidence, options: JudgeOptions = {}): Promise<Report> {
  return (await loadJudge())(evidence, options);
}

/** Grades a server's definitions and calls none of its tools. Rejects with a `ServerError` if it cannot be listed. */
export async function lint(target: Target | string, options: LintOptions = {}): Promise<Report> {
  const gathered = await gather(toTarget(target), { ...options, meanwhile: loadJudge });
  const evidence = { ...gathered, calls: null, skipped: [], marker: null };
  options.onEvidence?.(evidence);
  return judge(evidence, options);
}

/** Lints a server, calls the tools that are safe or allowed, and grades it all. Saved evidence is graded again offline. */
export async function test(target: Target | string, options: TestOptions = {}): Promise<Report> {
  const evidence = await gather(toTarget(target), { ...options, calls: options, meanwhile: loadJudge });
  if (evidence.calls === null) {
    throw new UsageError(
      'That file holds a listing only, and its tools cannot be called.',
      'Use lint on it, or give test the command or URL of the server.',
    );
  }
  options.onEvidence?.(evidence);
  return judge(evidence, options);
}
