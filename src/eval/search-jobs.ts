import type { SearchJob } from '../apps/search.js';
import { UsageError } from '../base/errors.js';
import { leaves, textOf } from '../base/json.js';
import type { Config } from '../config/schema.js';
import type { Overrides } from '../mcp/overlay/types.js';
import { checksOf, firstOf } from './authoring/jobs-schema.js';
import { truthsOf } from './plan/job-verdict.js';
import { asServed, readJobs, titleOf } from './plan/jobs.js';
import { fileIn, idOf, includedFiles, isCode } from './plan/load.js';

/** The jobs of a project that name a tool, as their first or for their ground truth. A file with a mistake is left out, and `warn` is told. */
export async function searchJobsIn(
  folder: string,
  config: Config,
  overrides: Overrides | null,
  warn: (line: string) => void,
): Promise<SearchJob[]> {
  const found: SearchJob[] = [];
  for (const path of (await includedFiles(folder, config)).filter((one) => !isCode(one))) {
    const file = await readJobs(path).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      warn(`A jobs file is left out: ${error.message}`);
    });
    for (const job of (file?.jobs ?? []).map((written) => asServed(written, overrides))) {
      const [first, name] = [firstOf(job) ?? truthsOf(checksOf(job))[0]?.[0], titleOf(job)];
      if (!first) continue;
      found.push({
        id: idOf({ file: fileIn(folder, path), titles: [name] }),
        name,
        prompt: job.prompt,
        tool: first.tool,
        keywords: job.keywords === undefined ? undefined : [job.keywords].flat(),
        values: leaves(first.arguments).map(({ value }) => textOf(value)),
      });
    }
  }
  return found;
}
