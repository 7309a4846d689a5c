import { UsageError } from '../base/errors.js';
import { mapStrings } from '../base/json.js';
import { visible } from '../base/text.js';
import { writtenTarget } from '../config/write-target.js';
import { aliasFor } from '../grade/evidence/server-name.js';
import type { CallOptions } from '../grade/explore/call-plan.js';
import { gather } from '../grade/explore/gather.js';
import type { ConnectOptions } from '../mcp/client/connect.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { suggestedJobs } from './authoring/suggest.js';

export interface SuggestOptions extends ConnectOptions, Pick<CallOptions, 'args' | 'skip' | 'skipIfListed' | 'seed'> {
  /** Where the file will lie, which its paths start from. */
  folder?: string;
  /** Leave the target to the config. */
  omitTarget?: boolean;
}

const HEADING = `# Jobs for mcp-assay eval. A job with an answer passes when the reply gives it.
# One without passes when the first call is the intended one.
`;

/**
 * The text of a starter jobs file. It needs no model. `unanswered` names the read tools that gave no answer to ask for.
 * A live server's read tools are called, to find real values.
 */
export async function suggestJobs(
  given: Target | string,
  options: SuggestOptions = {},
): Promise<{ text: string; count: number; hasAnswers: boolean; unanswered: string[] }> {
  const { args, skip, skipIfListed, seed, folder = '.', omitTarget } = options;
  const target = toTarget(given);
  const evidence = await gather(target, { ...options, calls: { args, skip, skipIfListed, seed } });
  const { stringify } = await import('yaml');
  const name = aliasFor(evidence);
  const { jobs, unanswered } = mapStrings(suggestedJobs(evidence, name), visible, visible);
  if (jobs.length === 0)
    throw new UsageError(
      'The server has no tool that is known to only read.',
      'Write the jobs by hand: see docs/evals.md.',
    );
  // A listing has no results to give, so its calls can only be checked.
  const mode = evidence.calls === null ? 'dry' : 'read-only';
  const file = { format: 1, target: omitTarget ? undefined : writtenTarget(target, folder), name, mode, runs: 5, jobs };
  return {
    text: HEADING + stringify(file, { lineWidth: 0, aliasDuplicateObjects: false }),
    count: jobs.length,
    hasAnswers: jobs.some(({ answer }) => answer),
    unanswered,
  };
}
