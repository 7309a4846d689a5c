import { APP_NAMES, APP_TITLES } from '../agents/specs/apps.js';
import { unique } from '../base/lists.js';
import { bold, dim, type FormatOptions, Page, type TableCell } from '../base/output/page.js';
import { listOf, plural } from '../base/text.js';
import { writeApps } from '../grade/formats/apps.js';
import { countFindings, writeFindings } from '../grade/formats/findings.js';
import { serverTitle, writeOverrides } from '../grade/formats/problem.js';
import { poorSearches } from '../grade/formats/search.js';
import type { Report } from '../grade/score/types.js';

export interface AppsFormat extends FormatOptions {
  /** Say how to get the apps that were not run. */
  hintOthers?: boolean;
}

/** What `apps` prints: the table, then what the apps proved. */
export function formatApps(report: Report, options: AppsFormat = {}): string {
  const page = new Page(options);
  const { apps, findings, tools, skipped, coverage } = report;
  page.line(bold(serverTitle(report)), dim(`  ${plural(tools.length, 'tool')}, as each app's model gets them`));
  if (report.problem) page.wrap('', `${report.problem.message} ${report.problem.cure}`, 'yellow');
  writeOverrides(page, report);
  if (!apps?.length) return page.toString();
  writeApps(page, apps, options);
  const measured = findings.filter(({ measuredBy }) => measuredBy === 'apps');
  if (measured.length > 0) writeFindings(page, measured, report.baseline, options.verbose ?? false, 5);
  else if (apps.some((app) => app.tools) && poorSearches(apps).length === 0)
    page.line('The apps showed nothing to fix.');

  page.gap();
  const label = (text: string): TableCell => dim(text.padEnd(14));
  const replayed = new Set(apps.flatMap(({ results }) => results.map(({ tool }) => tool)));
  const unseen = unique(tools.map(({ name }) => name)).filter((name) => !replayed.has(name));
  const why =
    coverage.calls === null
      ? 'a listing cannot be called'
      : unseen.every((name) => skipped.some(({ tool }) => tool === name))
        ? 'only read tools are called'
        : 'only reads that arrive and answer are replayed';
  if (unseen.length > 0 && apps.some((app) => app.tools)) page.wrap(label('No result'), `${listOf(unseen)} (${why})`);
  const unsettled = report.inconclusive.filter(({ settle }) => settle !== null);
  if (unsettled[0])
    page.wrap(
      label('Only errors'),
      `${listOf(unsettled.map(({ tool }) => tool))} (give real values, as in ${unsettled[0].settle})`,
    );
  const explained = measured.flatMap(({ because }) => because);
  const serious = findings.filter(
    ({ measuredBy, severity, places }) =>
      !measuredBy && severity !== 'note' && !places.every(({ key }) => explained.includes(key)),
  );
  if (serious.length > 0)
    page.wrap(
      label('Besides'),
      `test finds ${countFindings(serious)} that need no app: ${listOf(
        serious.map(({ key }) => key),
        2,
      )}`,
    );
  const ignored = report.ignored.filter(({ measuredBy }) => measuredBy === 'apps');
  if (ignored.length > 0) page.wrap(label('Ignored'), listOf(ignored.map(({ key }) => key)));
  const others = options.hintOthers ? APP_NAMES.filter((name) => !apps.some(({ app }) => app === name)) : [];
  if (others.length > 0)
    page.wrap(
      label('Not found'),
      `${listOf(
        others.map((name) => APP_TITLES[name]),
        5,
      )} (--install fetches them)`,
    );
  page.line(dim('--show TOOL prints what each model got.'));
  return page.toString();
}
