import type { Exposure } from '../../agents/specs/apps.js';
import { FATES } from '../../agents/specs/apps.js';
import { groupBy, unique } from '../../base/lists.js';
import { bold, dim, type FormatOptions, type Page, type TableCell } from '../../base/output/page.js';
import { formatNumber, listOf, plural } from '../../base/text.js';
import { isCut, lostAll, titleAmong } from '../infer/apps/app-results.js';
import type { AppResult } from '../infer/apps/types.js';
import { writeProblem } from './problem.js';
import { writeSearches } from './search.js';

const EXPOSURE_NAMES: Record<Exposure, string> = { upfront: 'up front', search: 'by search', code: 'by script' };
const UNMEASURED = dim('-');
const good = (text: string): TableCell => ({ text, style: 'green' });
const poor = (text: string): TableCell => ({ text, style: 'yellow' });
const bad = (text: string): TableCell => ({ text, style: 'red' });

function toolsCell({ tools, problem }: AppResult): TableCell {
  if (!tools) return problem ? bad('failed') : UNMEASURED;
  const arrived = tools.filter(({ seenAs }) => seenAs !== null).length;
  return (arrived === tools.length ? good : bad)(`${arrived} of ${tools.length}`);
}

function countCell(app: AppResult, count: number, what: string): TableCell {
  if (!app.tools || lostAll(app)) return UNMEASURED;
  return count === 0 ? good('whole') : poor(`${count} ${what}`);
}

function instructionsCell(app: AppResult): TableCell {
  if (!app.instructions || lostAll(app)) return UNMEASURED;
  const { sent, upFront, onLookUp } = app.instructions;
  if (upFront === sent) return good('whole');
  if (onLookUp < sent) return poor(onLookUp === 0 ? 'none' : `${formatNumber(onLookUp)} of ${formatNumber(sent)}`);
  return upFront === 0 ? 'on look-up' : `${formatNumber(upFront)}, rest on look-up`;
}

function resultsCell({ results }: AppResult): TableCell {
  if (results.length === 0) return UNMEASURED;
  const byFate = groupBy(results, ({ fate }) => fate);
  const text = FATES.flatMap((fate) => (byFate.has(fate) ? `${byFate.get(fate)?.length}\u00a0${fate}` : [])).join(' ');
  return (byFate.has('refused') || byFate.has('empty') ? bad : byFate.size === 1 && byFate.has('whole') ? good : poor)(
    text,
  );
}

/** Only a result with two halves shows which one an app prefers. */
function halfCell({ results }: AppResult): TableCell {
  const halves = unique(results.flatMap(({ half, twoHalves }) => (twoHalves && half ? half : [])));
  const telling = halves.length > 1 ? halves.filter((half) => half !== 'either') : halves;
  return telling.length === 0 ? UNMEASURED : telling.map((half) => (half === 'either' ? 'one copy' : half)).join(', ');
}

const ROWS: [title: string, cell: (app: AppResult) => TableCell][] = [
  ['Version', ({ version }) => version ?? UNMEASURED],
  ['Model', ({ model }) => model ?? UNMEASURED],
  ['Tools shown', ({ exposure }) => (exposure ? EXPOSURE_NAMES[exposure] : UNMEASURED)],
  ['Up-front tokens', ({ upFrontTokens }) => (upFrontTokens === null ? UNMEASURED : formatNumber(upFrontTokens))],
  ['Tools arrived', toolsCell],
  ['Descriptions', (app) => countCell(app, app.tools?.filter(isCut).length ?? 0, 'cut')],
  [
    'Schemas',
    (app) => countCell(app, app.tools?.filter(({ schemaChanges }) => schemaChanges.length > 0).length ?? 0, 'changed'),
  ],
  ['Instructions', instructionsCell],
  ['Results', resultsCell],
  ['Result form', halfCell],
  ['Stopped by app', ({ stopped }) => (stopped.length === 0 ? UNMEASURED : plural(stopped.length, 'call'))],
];

/** The apps side by side, titles first. A row that says nothing of any app is left out. */
export function appRows(apps: AppResult[]): TableCell[][] {
  const rows = ROWS.map(([title, cell]) => [title, ...apps.map(cell)]);
  const titles = ['', ...apps.map((app) => bold(titleAmong(app, apps)))];
  return [titles, ...rows.filter(([, ...cells]) => cells.some((cell) => cell !== UNMEASURED))];
}

export function writeApps(page: Page, apps: AppResult[], options: FormatOptions): void {
  page.gap();
  page.grid(appRows(apps));
  page.gap();
  for (const app of apps) {
    const { exposure, usualExposure, problem } = app;
    if (exposure && usualExposure && exposure !== usualExposure) {
      const usual = `The version that we test shows them ${EXPOSURE_NAMES[usualExposure]}`;
      page.wrap(
        dim('Check  '),
        `${titleAmong(app, apps)} showed the tools ${EXPOSURE_NAMES[exposure]}. ${usual}, so this may come from the stand-in URL.`,
      );
    }
    const changed = (app.tools ?? []).flatMap(({ name, schemaChanges }) =>
      schemaChanges.map(({ path, keyword }) => `${keyword} of ${[name, path].filter(Boolean).join('.')}`),
    );
    if (options.verbose && changed.length > 0) page.wrap(dim(`${titleAmong(app, apps)} changed `), listOf(changed, 12));
    if (problem) writeProblem(page, problem);
    if (problem || options.verbose) page.gap();
  }
  writeSearches(page, apps, options);
}
