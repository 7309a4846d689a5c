import { groupBy, unique } from '../../base/lists.js';
import { bold, dim, type FormatOptions, type Page, type TableCell } from '../../base/output/page.js';
import { excerpt, listOf } from '../../base/text.js';
import type { JobSearch, Ranking } from '../evidence/app-views.js';
import { titleAmong } from '../infer/apps/app-results.js';
import type { AppResult } from '../infer/apps/types.js';

const SHOWN_JOBS = 8;
const SHOWN_CAUSES = 3;

export interface AppSearch extends JobSearch {
  app: string;
}

/** Larger is worse. A model more often searches for key words, so those weigh more. */
export function distanceOf({ byKeywords, byPrompt }: JobSearch): number {
  const of = ({ rank, isShown }: Ranking): number => (rank ?? 100) - 1 + (isShown ? 0 : 100);
  return 10 * of(byKeywords) + of(byPrompt);
}

/** An app's name, with the model if it offers its search only to another than the one that was measured. */
const searcherOf = (app: AppResult, all: AppResult[]): string =>
  titleAmong(app, all) + (app.search && app.search.model !== app.model ? ` (${app.search.model})` : '');

/** Every app's search for every job, the worst first. */
export const searchesOf = (apps: AppResult[]): AppSearch[] =>
  apps
    .flatMap((app) => (app.search?.jobs ?? []).map((job) => ({ ...job, app: searcherOf(app, apps) })))
    .sort((a, b) => distanceOf(b) - distanceOf(a));

export function rankingText({ app, tool, byKeywords: { query, rank, isShown, above } }: AppSearch): string {
  const rivals = listOf(above.map(({ name, own }) => (own ? `its own ${name}` : name)));
  const place =
    rank === null
      ? `does not find ${tool}${rivals && `, and gives ${rivals}`}`
      : `puts ${tool} in place ${rank}${rivals && `, after ${rivals}`}${isShown ? '' : ', and does not show it'}`;
  return `A search for "${excerpt(query, 80)}" in ${app} ${place}.`;
}

const quoted = (words: string[]): string =>
  listOf(
    words.map((word) => `"${word}"`),
    6,
  );

export const lackText = ({ tool, lacks }: AppSearch): string => `The definition of ${tool} lacks ${quoted(lacks)}.`;

/** Why a search does not put a job's tool first, and what would change that. */
export function searchText(search: AppSearch): string {
  const { lacks, unread } = search;
  const sentences = [
    rankingText(search),
    lacks.length > 0 && lackText(search),
    unread.length > 0 && `This search does not see ${quoted(unread)} in its name or its inputs.`,
    lacks.length + unread.length > 0
      ? 'Put the words that fit into its description.'
      : 'It has all those words, so say in its description what sets it apart.',
  ];
  return sentences.filter(Boolean).join(' ');
}

const rankText = ({ rank, isShown }: Ranking): string =>
  rank === null ? 'none' : isShown ? String(rank) : `${rank} (hidden)`;

function rankCell(search: JobSearch | undefined): TableCell {
  if (!search) return dim('-');
  const both = [search.byKeywords, search.byPrompt];
  const style = !search.byKeywords.isShown ? 'red' : distanceOf(search) > 0 ? 'yellow' : 'green';
  return { text: both.map(rankText).join(' / '), style };
}

/** A row for each job, the worst first, under the titles. Empty if nothing was searched for. */
export function searchRows(apps: AppResult[], nameWidth: number): TableCell[][] {
  const searches = searchesOf(apps);
  const titles = unique(apps.filter(({ search }) => search).map((app) => searcherOf(app, apps)));
  const rows = [...groupBy(searches, ({ id }) => id).values()].map((group): TableCell[] => [
    excerpt(group[0].job, nameWidth),
    excerpt(group[0].tool, nameWidth),
    ...titles.map((title) => rankCell(group.find(({ app }) => app === title))),
  ]);
  return rows.length === 0 ? [] : [['Job', 'Tool', ...titles].map(bold), ...rows];
}

/** For each job whose tool is not first for its key words, the worst of its searches. */
export const poorSearches = (apps: AppResult[]): AppSearch[] =>
  [...groupBy(searchesOf(apps), ({ id }) => id).values()]
    .map(([worst]) => worst)
    .filter(({ byKeywords }) => byKeywords.rank !== 1);

export function writeSearches(page: Page, apps: AppResult[], { verbose }: FormatOptions): void {
  const rows = searchRows(apps, 28);
  if (rows.length === 0) return;
  page.gap();
  page.line(bold('Tool search'), dim("  the rank of each job's tool: for its key words / for its whole prompt"));
  page.table(verbose ? rows : rows.slice(0, SHOWN_JOBS + 1), 'l'.repeat(rows[0]?.length ?? 0));
  const poor = poorSearches(apps);
  if (poor.length > 0)
    page.line(dim('none: the search does not find it. hidden: it ranks too low for the model to be shown it.'));
  page.gap();
  for (const search of verbose ? poor : poor.slice(0, SHOWN_CAUSES))
    page.wrap('', `${search.job}: ${searchText(search)}`);
  if (!verbose && (rows.length > SHOWN_JOBS + 1 || poor.length > SHOWN_CAUSES))
    page.line(dim('--verbose shows every job.'));
  page.gap();
}
