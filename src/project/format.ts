import { groupBy } from '../base/lists.js';
import { bold, dim, type FormatOptions, Page, type TableCell } from '../base/output/page.js';
import { listOf, percent, plural } from '../base/text.js';
import { coverageText, gradeLabel } from '../grade/formats/grade.js';
import { serverTitle } from '../grade/formats/problem.js';
import { causeTexts, LAYER_TITLES, measureNote, measureText, sourcesOf } from './metric-text.js';
import type { Measure, Reading, Scorecard } from './metrics.js';

function writeReading(page: Page, { subject, failed, total, causes }: Reading): void {
  page.wrap('', `${subject} failed ${failed} of ${plural(total, 'attempt')}.`);
  if (causes.length === 0) page.wrap('  ', 'Its calls show no cause. Read the answers with mcp-assay review.');
  for (const [deed, ...likely] of causes.map(causeTexts)) {
    page.wrap(dim('  because  '), deed);
    for (const text of likely) page.wrap(dim('    likely because  '), text);
  }
}

const valueCell = (measure: Measure): TableCell => ({
  text: measureText(measure),
  style: measure.met === false ? 'yellow' : undefined,
});

/** The outcome first, and then the layers that explain it. */
export function formatScorecard(card: Scorecard, options: FormatOptions = {}): string {
  const page = new Page(options);
  const { server, grade, score, metrics, readings, notes } = card;
  page.line(
    bold(server ? serverTitle({ server }) : 'Scorecard'),
    grade && score !== null
      ? `  grade ${gradeLabel(card)}, score ${percent(score)}`
      : card.incomplete
        ? '  incomplete'
        : '',
  );
  if (card.coverage?.calls) page.wrap('', `${coverageText(card.coverage)}. ${card.incomplete ?? ''}`);
  const dated = sourcesOf(card).map(([command, at]) => `${command} ${at.slice(0, 16).replace('T', ' ')}`);
  page.wrap(
    '',
    dated.length > 0 ? `From ${listOf(dated)} (UTC).` : 'Nothing has been measured in this folder yet.',
    'dim',
  );
  for (const note of notes) page.wrap('', note, 'yellow');
  page.gap();
  const rows = [...groupBy(metrics, ({ layer }) => layer)].flatMap(([layer, group]): TableCell[][] => [
    ['', bold(LAYER_TITLES[layer]), bold(layer === 1 ? 'Target' : ''), bold(layer === 1 ? 'Measured' : '')],
    ...group.flatMap(({ number, name, target, measures, command }): TableCell[][] => {
      const lead = [dim(String(number)), name, dim(target)];
      if (measures.length === 0) return [[...lead, dim('not measured'), dim(command)]];
      return measures.map((measure, index) => [
        ...(index === 0 ? lead : ['', '', '']),
        valueCell(measure),
        [measureNote(measure), measure.met === false && '(missed)'].filter(Boolean).join(' '),
      ]);
    }),
  ]);
  page.table(rows, 'rllll', '', true);
  page.gap();
  if (readings.length > 0) page.line(bold('Why attempts failed'));
  for (const reading of options.verbose ? readings : readings.slice(0, 3)) writeReading(page, reading);
  if (readings.length > 3 && !options.verbose) page.line(dim(`--verbose shows ${readings.length - 3} more.`));
  return page.toString();
}
