import { excerpt, visible } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import { eventText } from '../../eval/formats/event-text.js';
import { dollars } from '../../eval/formats/rates.js';
import { formatRun } from '../../eval/formats/run.js';
import { formatRunJUnit } from '../../eval/formats/run-markdown.js';
import type { RunEvent } from '../../eval/run/runner.js';
import { missingShards } from '../../eval/stats/gates.js';
import type { RunSummary } from '../../eval/stats/types.js';
import type { Slot } from '../../eval/store/slots.js';
import { EXIT, type ExitCode } from './exit-codes.js';
import { printResult } from './output.js';
import type { StatusLine } from './progress.js';

export interface RunOutputFlags {
  json?: boolean;
  junit?: string;
  html?: string;
  verbose?: boolean;
  outputLogs?: 'none' | 'failed' | 'full';
}

const LOG_CHARS = 200;
const QUIET_MS = 30_000;

const tagOf = ({ eval: { title }, repeat, cell }: Slot): string =>
  `[${excerpt(title.split(' › ').at(-1) ?? '', 24)} #${repeat} ${cell.harness} ${cell.environment}]`;
const clock = (milliseconds: number): string =>
  `+${Math.floor(milliseconds / 60_000)}:${String(Math.floor(milliseconds / 1000) % 60).padStart(2, '0')}`;

/** Shows a run as it goes, on stderr. */
export function watchRun(
  { verbose, outputLogs = 'none' }: RunOutputFlags,
  status: StatusLine,
): (event: RunEvent) => void {
  const counts = { planned: 0, done: 0, failed: 0, spent: 0 };
  const logs = new Map<Slot, string[]>();
  let lastLine = Date.now();
  const say = (slot: Slot, text: string): void => {
    lastLine = Date.now();
    status.say(visible(`${tagOf(slot)} ${text}`).replaceAll('\n', ' '));
  };
  return (event) => {
    if (event.type === 'installing') return status.show(`Installing ${event.app}`);
    if (event.type === 'begun') {
      Object.assign(counts, event);
      process.once(
        'exit',
        (code) =>
          code === EXIT.interrupted &&
          status.say(visible(`What had finished is in ${event.directory}. Go on with --resume.`)),
      );
    }
    if (event.type === 'started' && outputLogs === 'full') say(event.slot, `▶ ${event.slot.eval.id}`);
    if (event.type === 'happened') {
      const { slot, event: happened } = event;
      const line = eventText(happened, LOG_CHARS)?.join(' ');
      if (verbose && outputLogs !== 'full' && happened.type === 'tool')
        say(slot, `harness tool ${happened.tool} called`);
      if (line && outputLogs === 'full') say(slot, `${clock(happened.atMs)} ${line}`);
      if (line && outputLogs === 'failed')
        logs.set(slot, [...(logs.get(slot) ?? []), `${clock(happened.atMs)} ${line}`]);
    }
    if (event.type === 'finished') {
      const { slot, spent } = event;
      const { outcome } = event.attempt;
      Object.assign(counts, { done: counts.done + 1, failed: counts.failed + Number(outcome === 'fail'), spent });
      if (outcome !== 'pass') for (const line of logs.get(slot) ?? []) say(slot, line);
      logs.delete(slot);
      // A log has no status line, and a long silence there looks like a hang.
      const isMilestone = !status.isLive && Date.now() - lastLine > QUIET_MS;
      if ((verbose && outputLogs !== 'full') || isMilestone)
        say(slot, `${outcome} (${counts.done} of ${counts.planned})`);
    }
    status.show(
      `${counts.done} of ${counts.planned} attempts, ${counts.failed} failed${counts.spent > 0 ? `, ${dollars(counts.spent)}` : ''}`,
      false,
    );
  };
}

/** Prints a run, and says how the command should exit. */
export function reportRun(summary: RunSummary, { json, junit, verbose }: RunOutputFlags, isMerged = false): ExitCode {
  printResult(summary, formatRun, { json, verbose });
  if (junit) writeAtomically(junit, formatRunJUnit(summary));
  for (const failure of summary.gateFailures) process.stderr.write(`${visible(failure)}\n`);
  const unmeasured = summary.cells.some(({ total, setupFailures }) => total === 0 && setupFailures > 0);
  if (unmeasured || (isMerged && (missingShards(summary).length > 0 || summary.finished < summary.planned)))
    return EXIT.notAssessed;
  return summary.gateFailures.length > 0 ? EXIT.gateFailed : EXIT.done;
}
