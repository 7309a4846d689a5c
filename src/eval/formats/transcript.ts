import { bold, dim, type FormatOptions, Page } from '../../base/output/page.js';
import type { TranscriptEvent } from '../store/attempt.js';
import type { StoredRun } from '../store/types.js';
import { eventText } from './event-text.js';

const BRIEF_CHARS = 400;

export function formatTranscript(
  attempt: StoredRun['attempts'][number],
  events: TranscriptEvent[],
  options: FormatOptions = {},
): string {
  const page = new Page(options);
  page.line(bold(attempt.eval));
  page.line(dim(`${attempt.harness} in ${attempt.environment}, attempt ${attempt.id}`));
  for (const event of events) {
    const isAnswer = event.type === 'reply';
    const [label, text] =
      eventText(event, options.verbose ? Number.MAX_SAFE_INTEGER : BRIEF_CHARS * (isAnswer ? 5 : 1)) ?? [];
    const style = event.type === 'verdict' ? (event.outcome === 'pass' ? 'green' : 'red') : 'dim';
    if (label) page.wrap({ text: label.padEnd(9), style }, text ?? '');
  }
  for (const { outcome, reason } of attempt.reviews)
    page.wrap({ text: 'review'.padEnd(9), style: 'cyan' }, `${outcome}: ${reason}`);
  return page.toString();
}
