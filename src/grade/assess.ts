import { UsageError } from '../base/errors.js';
import type { ConnectOptions } from '../mcp/client/connect.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { withoutCalls } from './evidence/builders.js';
import type { Evidence } from './evidence/types.js';
import type { CallOptions } from './explore/call-plan.js';
import { gather } from './explore/gather.js';
import type { JudgeOptions } from './score/judge.js';
import type { Report } from './score/types.js';

export interface LintOptions extends ConnectOptions, JudgeOptions {
  /** A tool that the server must list. If it does not, the run ends before any call. */
  tool?: string;
  /** Receives the evidence, for example to save it. */
  onEvidence?: (evidence: Evidence) => void;
}

/** Loaded late, so that the rules are read while the server starts. */
const loadScoring = (): Promise<typeof import('./score/judge.js')> => import('./score/judge.js');

/** Grades recorded evidence. It touches no server, and the same evidence always gives the same report. */
export async function judge(evidence: Evidence, options: JudgeOptions = {}): Promise<Report> {
  // What is worked out about evidence is cached by identity, and a caller may have changed theirs since.
  return (await loadScoring()).reportOf(structuredClone(evidence), options);
}

/** Grades a server's definitions and calls none of its tools. Rejects with a `ServerError` if it cannot be listed. */
export async function lint(target: Target | string, options: LintOptions = {}): Promise<Report> {
  const [gathered, { reportOf }] = await Promise.all([gather(toTarget(target), options), loadScoring()]);
  const evidence = withoutCalls(gathered);
  options.onEvidence?.(evidence);
  return reportOf(evidence, options);
}

/** Lints a server, calls the tools that are safe or allowed, and grades it all. Saved evidence is graded again offline. */
export async function test(
  target: Target | string,
  options: LintOptions & CallOptions = {},
  collect: typeof gather = gather,
): Promise<Report> {
  const gathering = collect(toTarget(target), { ...options, calls: options });
  const [evidence, { reportOf }] = await Promise.all([gathering, loadScoring()]);
  if (evidence.calls === null) {
    throw new UsageError(
      'That file holds a listing only, and its tools cannot be called.',
      'Use lint on it, or give test the command or URL of the server.',
    );
  }
  options.onEvidence?.(evidence);
  return reportOf(evidence, options);
}
