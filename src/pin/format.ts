import type { TestCase } from '../base/output/junit.js';
import { junitXml } from '../base/output/junit.js';
import { markdownTable } from '../base/output/markup.js';
import { bold, dim, type FormatOptions, Page } from '../base/output/page.js';
import { formatNumber, plural } from '../base/text.js';
import type { Diff } from './diff.js';
import type { Change } from './types.js';

function headline({ changes, tokens: { before, after } }: Diff): [changes: string, tokens: string] {
  if (changes.length === 0) return ['No change.', ''];
  const breaking = changes.filter((change) => change.breaking).length;
  const moved = `Tokens as JSON: ${formatNumber(before)} → ${formatNumber(after)} (${after < before ? '-' : '+'}${formatNumber(Math.abs(after - before))}).`;
  return [`${plural(changes.length, 'change')}, ${breaking || 'none'} breaking.`, moved];
}

export function formatDiff(diff: Diff, options: FormatOptions = {}): string {
  const page = new Page(options);
  const [changes, tokens] = headline(diff);
  page.line(bold(changes), dim(` ${tokens}`));
  page.gap();
  for (const { tool, kind, breaking, message } of diff.changes) {
    const label = breaking ? 'breaking' : kind === 'capability' || kind === 'added' ? 'new' : 'changed';
    page.wrap(
      { text: label.padEnd(10), style: breaking ? 'red' : label === 'new' ? 'yellow' : 'dim' },
      tool === null ? message : `${tool}: ${message}`,
    );
  }
  return page.toString();
}

export function formatDiffMarkdown(diff: Diff): string {
  const rows = diff.changes.map(({ tool, breaking, message }) => [breaking ? 'yes' : 'no', tool ?? '', message]);
  return `${['## Changes to the tools', headline(diff).join(' ').trim(), ...markdownTable(['Breaking', 'Tool', 'Change'], rows)].join('\n\n')}\n`;
}

/** A failure for each change that `fails`, and a pass for any other. */
export function formatDiffJUnit({ changes }: Diff, fails: (change: Change) => boolean): string {
  const cases = changes.map(
    (change): TestCase => ({
      group: 'lock',
      name: [change.tool, change.message].filter(Boolean).join(': '),
      result: fails(change)
        ? { element: 'failure', message: change.breaking ? 'a breaking change' : 'a change from the lock' }
        : undefined,
    }),
  );
  return junitXml('lock', cases.length > 0 ? cases : [{ group: 'lock', name: 'unchanged' }]);
}
