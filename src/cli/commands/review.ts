import { UsageError } from '../../base/errors.js';
import { Page } from '../../base/output/page.js';
import { folderOf } from '../../base/state-folder.js';
import { excerpt, plural } from '../../base/text.js';
import { formatTranscript } from '../../eval/formats/transcript.js';
import { concludeRun } from '../../eval/run-evals.js';
import { requireAttempt, reviewAttempt, reviewQueue } from '../../eval/runs.js';
import { outcomeOf } from '../../eval/stats/summary.js';
import type { Review } from '../../eval/store/attempt.js';
import { findRun, loadRun, readTranscript } from '../../eval/store/runs.js';
import type { StoredRun } from '../../eval/store/types.js';
import type { Operands } from '../options/flags.js';
import { openAsker } from '../output/ask.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor } from '../output/output.js';
import { reportRun } from '../output/run-output.js';

interface ReviewFlags {
  run?: string;
  config?: string;
  list?: boolean;
  verdict?: Review['outcome'];
  reason?: string;
  verbose?: boolean;
}

type QueuedAttempt = StoredRun['attempts'][number];

async function walk(stored: StoredRun, show: (attempt: QueuedAttempt) => void): Promise<void> {
  const queue = reviewQueue(stored);
  const { ask, close } = openAsker();
  let overturned = 0;
  for (const [index, attempt] of queue.entries()) {
    process.stdout.write(`\n${index + 1} of ${queue.length}\n`);
    show(attempt);
    const other = attempt.outcome === 'pass' ? 'fail' : 'pass';
    let answer = '?';
    while (!/^([oq].*)?$/.test(answer))
      answer = (await ask(`Enter keeps the ${attempt.outcome}, o overturns it, q quits:`))?.toLowerCase() ?? 'q';
    if (answer.startsWith('q')) break;
    const reason = answer.startsWith('o') ? await ask(`Why is it a ${other}?`) : null;
    if (!reason) continue;
    reviewAttempt(stored.directory, attempt.id, { outcome: other, reason });
    overturned++;
  }
  close();
  process.stdout.write(
    queue.length === 0 ? 'There is nothing to review.\n' : `\n${plural(overturned, 'verdict')} overturned.\n\n`,
  );
  if (overturned > 0) reportRun(concludeRun(stored.directory), {});
}

export async function run({ words: [id] }: Operands, flags: ReviewFlags): Promise<ExitCode> {
  const stored = loadRun(findRun(folderOf(flags.config), flags.run));
  const format = formatFor(process.stdout, flags.verbose);
  const show = (attempt: QueuedAttempt): void =>
    void process.stdout.write(formatTranscript(attempt, readTranscript(stored.directory, attempt.id), format));
  if (flags.verdict ?? flags.reason) {
    if (!id || !flags.verdict || flags.reason === undefined)
      throw new UsageError(
        'A verdict needs an attempt and a reason.',
        'Write review ATTEMPT --verdict pass --reason "…".',
      );
    reportRun(reviewAttempt(stored.directory, id, { outcome: flags.verdict, reason: flags.reason }), {});
  } else if (flags.list) {
    const page = new Page(format);
    page.table(
      stored.attempts.map((attempt) => [
        attempt.id,
        outcomeOf(attempt),
        attempt.harness,
        attempt.environment,
        excerpt(attempt.reviews[0] ? `reviewed: ${attempt.reviews.at(-1)?.reason}` : (attempt.reason ?? ''), 50),
      ]),
      'lllll',
    );
    process.stdout.write(page.toString());
  } else if (id) show(requireAttempt(stored, id));
  else await walk(stored, show);
  return EXIT.done;
}
