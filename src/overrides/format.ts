import { markdownText } from '../base/output/markup.js';
import { bold, dim, type FormatOptions, Page } from '../base/output/page.js';
import { listOf, plural } from '../base/text.js';
import { SEVERITY_STYLES } from '../grade/formats/findings.js';
import { serverTitle } from '../grade/formats/problem.js';
import type { DescribedEdit } from './describe.js';
import { scoreChange } from './score-change.js';
import type { FixReport } from './workbench.js';

const SHOWN = 6;

export function formatFixes(report: FixReport, options: FormatOptions = {}): string {
  const { original, draft, unpublished, stale, suggestions, beyondReach } = report;
  const page = new Page(options);
  const label = (text: string) => dim(text.padEnd(10));
  page.line(bold(serverTitle(report)), dim('  by its definitions alone'));
  page.wrap(label(unpublished ? 'Draft' : 'Served'), scoreChange(original, draft));
  for (const { tool, message } of stale)
    page.wrap(
      { text: 'Changed'.padEnd(10), style: 'yellow' },
      `${message} Add ${tool === null ? '--instructions again' : `--tool ${tool} with --keep or --reset`}.`,
    );
  const automatic = suggestions.filter(({ mechanical }) => mechanical);
  const ranked = [...automatic, ...suggestions.filter(({ mechanical }) => !mechanical)];
  const shown = options.verbose ? ranked : ranked.slice(0, SHOWN);
  page.gap();
  for (const [index, { key, severity, message, does, after, questions }] of shown.entries()) {
    page.line(`${index + 1}.`.padEnd(3), { text: severity, style: SEVERITY_STYLES[severity] }, '  ', bold(key));
    page.wrap('   ', message);
    page.wrap('   Fix:   ', questions.length === 0 ? does : `Needs your words. ${does}`);
    if (after) page.wrap(dim('   Gives: '), scoreChange(draft, after), 'dim');
  }
  if (ranked.length === 0) page.line('No finding is left that an override can fix.');
  if (shown.length < ranked.length) page.line(dim(`--verbose shows ${ranked.length - shown.length} more.`));
  page.gap();
  if (beyondReach.length > 0) page.wrap(label('No fix'), `${listOf(beyondReach)} (see mcp-assay lint)`);
  const mechanical = automatic.length;
  if (ranked.length > 0)
    page.wrap(
      label('Next'),
      `--accept KEY stages one${mechanical > 0 ? `, and --accept-all the ${plural(mechanical, 'mechanical one')}` : ''}.`,
    );
  if (unpublished)
    page.wrap(
      label(ranked.length > 0 ? '' : 'Next'),
      'test, apps and eval try the draft with --draft. mcp-assay publish serves it.',
    );
  return page.toString();
}

/** A checklist for whoever owns the server's source. */
export const EXPORT_TITLE = '# Changes to make in the server';

export function formatEditsMarkdown(edits: DescribedEdit[]): string {
  const sections = edits.map(
    ({ tool, steps }) =>
      `## ${markdownText(tool ?? 'The server')}\n\n${steps.map((step) => `- [ ] ${markdownText(step)}`).join('\n')}`,
  );
  return `${[EXPORT_TITLE, ...(sections.length > 0 ? sections : ['Nothing is staged.'])].join('\n\n')}\n`;
}
