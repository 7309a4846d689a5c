import { UsageError } from '../base/errors.js';
import { memoize } from '../base/lists.js';
import type { Evidence } from '../evidence/types.js';
import { withoutCalls } from '../evidence/uncalled.js';
import type { AppOptions } from '../gather/apps/index.js';
import type { CallOptions } from '../gather/call-plan.js';
import { type ConnectOptions, type GatherOptions, gather } from '../gather/gather.js';
import { parseTarget, type Target } from '../mcp/target.js';
import type { JudgeOptions } from '../score/judge.js';
import type { Report } from '../score/types.js';

export interface LintOptions extends ConnectOptions, JudgeOptions {
  /** A tool that the server must list. If it does not, the run ends before any call. */
  tool?: string;
  /** Receives the evidence, for example to save it. */
  onEvidence?: (evidence: Evidence) => void;
}

export interface TestOptions extends LintOptions, CallOptions {
  /** Also show the server to agent apps: those at hand, or those that the options choose. */
  apps?: boolean | AppOptions;
}

export const toTarget = (target: Target | string): Target =>
  typeof target === 'string' ? parseTarget(target) : target;

/** Grades recorded evidence. It touches no server, and the same evidence always gives the same report. */
export async function judge(evidence: Evidence, options: JudgeOptions = {}): Promise<Report> {
  // What is worked out about evidence is cached by identity, and a caller may have changed theirs since.
  return judgeOwn(structuredClone(evidence), options);
}

async function judgeOwn(evidence: Evidence, options: JudgeOptions): Promise<Report> {
  // Loaded late, so that a server is started before the rules are read.
  return (await import('../score/judge.js')).judge(evidence, options);
}

/** Puts the time spent waiting for the server to use. `grade` gives the report that was made meanwhile, if it still holds. */
function gradingAhead(
  options: JudgeOptions,
  graded = (evidence: Evidence): Evidence => evidence,
): GatherOptions & { grade(evidence: Evidence): Promise<Report> } {
  const grade = memoize((evidence: Evidence) => judgeOwn(graded(evidence), options));
  return {
    grade,
    whileStarting: async () => (await import('./rehearsal.js')).rehearse(),
    whileRelisting: async (listing) => (await import('./rehearsal.js')).workAhead(listing),
    whileClosing: grade,
  };
}

/** Grades a server's definitions and calls none of its tools. Rejects with a `ServerError` if it cannot be listed. */
export async function lint(target: Target | string, options: LintOptions = {}): Promise<Report> {
  const ahead = gradingAhead(options, withoutCalls);
  const evidence = await gather(toTarget(target), { ...options, ...ahead });
  options.onEvidence?.(withoutCalls(evidence));
  return ahead.grade(evidence);
}

/** Lints a server, calls the tools that are safe or allowed, and grades it all. Saved evidence is graded again offline. */
export async function test(target: Target | string, options: TestOptions = {}): Promise<Report> {
  const apps = options.apps === true ? {} : options.apps || undefined;
  const ahead = gradingAhead(options);
  const evidence = await gather(toTarget(target), { ...options, calls: options, apps, ...ahead });
  if (evidence.calls === null) {
    throw new UsageError(
      'That file holds a listing only, and its tools cannot be called.',
      'Use lint on it, or give test the command or URL of the server.',
    );
  }
  options.onEvidence?.(evidence);
  return ahead.grade(evidence);
}
