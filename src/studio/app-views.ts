import { sum } from '../base/lists.js';
import type { TableCell } from '../base/output/page.js';
import { formatNumber, listOf } from '../base/text.js';
import { type Stretch, stretchesOf } from '../base/text-overlap.js';
import type { Evidence } from '../grade/evidence/types.js';
import { appRows } from '../grade/formats/apps.js';
import { poorSearches, searchRows, searchText } from '../grade/formats/search.js';
import { appResultsOf, isCut, titleAmong } from '../grade/infer/apps/app-results.js';
import { deliveryOf } from '../grade/infer/apps/result-fate.js';
import type { Delivery } from '../grade/infer/apps/types.js';
import { readReply, resultText } from '../mcp/protocol/reply.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import type { Reply } from '../mcp/protocol/types.js';
import type { AppColumn, AppsView } from './types.js';

const MOST_STRETCHES = 30;
const MOST_CALLS = 12;

export const clipped = (text: string, most: number): string =>
  text.length <= most
    ? text
    : `${text.slice(0, most / 2)}\n… ${formatNumber(text.length - most)} more characters …\n${text.slice(-most / 2)}`;

/** The first stretches, and the rest as one, so that no part of the source goes unshown. */
function marked(source: string, got: string): Stretch[] {
  const all = stretchesOf(source, got);
  const rest = all.splice(MOST_STRETCHES);
  const shown = all.map(({ text, lost }) => ({ text: clipped(text, 400), lost }));
  const count = (lost: boolean): string =>
    formatNumber(sum(rest.filter((one) => one.lost === lost).map(({ text }) => text.length)));
  const summary = {
    text: `\n… of the rest, ${count(false)} characters arrived and ${count(true)} did not`,
    lost: false,
  };
  return rest.length > 0 ? [...shown, summary] : shown;
}

const HALF_NAMES = { text: 'text', structured: 'structured content' };

/** What the findings about apps would say of it, or `null` if nothing was lost. */
function lossOf({ fate, withheld, dropped, keptChars, sentChars }: Delivery): string | null {
  if (withheld && fate === 'whole') return `The model did not get the ${HALF_NAMES[withheld]}.`;
  if (fate === 'whole') return null;
  const blocks = dropped.length > 0 && `The ${listOf(dropped)} blocks were lost.`;
  const chars =
    keptChars < sentChars && `The model got ${formatNumber(keptChars)} of ${formatNumber(sentChars)} characters.`;
  return [chars, blocks].filter(Boolean).join(' ') || 'The model got none of it.';
}

function sentOf(reply: Reply, { fate, half, withheld }: Delivery, got: string): Stretch[] {
  const { structured } = readReply(reply);
  const isData = (withheld ?? half) === 'structured' && structured !== undefined;
  const source = isData ? JSON.stringify(structured) : resultText(reply);
  if (fate === 'whole' && !withheld) return [{ text: clipped(source, 400), lost: false }];
  return fate === 'refused' || fate === 'empty' ? [{ text: clipped(source, 400), lost: true }] : marked(source, got);
}

const cellsOf = (rows: TableCell[][]): AppsView['rows'] =>
  rows.map((row) =>
    row.map((cell) =>
      typeof cell === 'string' ? { text: cell, tone: '' } : { text: cell.text, tone: cell.style ?? '' },
    ),
  );

export function appsView(evidence: Evidence): AppsView {
  const apps = appResultsOf(evidence);
  const lossy = new Set(
    apps.flatMap(({ tools, results }) => [
      ...(tools ?? [])
        .filter((tool) => tool.seenAs === null || isCut(tool) || tool.schemaChanges.length > 0)
        .map(({ name }) => name),
      ...results.filter(({ fate, withheld }) => fate !== 'whole' || withheld).map(({ tool }) => tool),
    ]),
  );
  return {
    rows: cellsOf(appRows(apps)),
    searchRows: cellsOf(searchRows(apps, 80)),
    searches: poorSearches(apps).map((search) => `${search.job}: ${searchText(search)}`),
    problems: apps.flatMap(({ problem }) => (problem ? `${problem.message} ${problem.cure}` : [])),
    tools: toolsOf(evidence.listing)
      .map(({ name }) => ({ name, hasLoss: lossy.has(name) }))
      .sort((a, b) => Number(b.hasLoss) - Number(a.hasLoss)),
  };
}

/** One tool as each app's model got it, with what was lost marked in what the server sent. */
export function appColumns(evidence: Evidence, name: string): AppColumn[] {
  const results = appResultsOf(evidence);
  return (evidence.apps ?? []).map((view, index) => {
    const tool = view.tools?.find((one) => one.name === name);
    const changes = results[index]?.tools?.find((one) => one.name === name)?.schemaChanges ?? [];
    const calls = view.calls.flatMap((replayed): AppColumn['calls'] => {
      const [call, { reply, got }] = [evidence.calls?.[replayed.call], replayed];
      if (call?.tool !== name) return [];
      const delivery = reply && deliveryOf(replayed, reply);
      return [
        {
          arguments: clipped(JSON.stringify(call.arguments), 200),
          fate: delivery?.fate ?? null,
          loss: delivery && lossOf(delivery),
          sent: reply && delivery ? sentOf(reply, delivery, got.text) : [],
          got: clipped(got.text, 2000),
        },
      ];
    });
    const isLossy = ({ loss }: AppColumn['calls'][number]): number => Number(loss !== null);
    return {
      title: titleAmong(view, results),
      seenAs: tool?.seen?.name ?? null,
      problem: view.tools === null,
      description: tool ? marked(tool.description, tool.seen?.description ?? '') : [],
      schemaChanges: changes.map(({ path, keyword, change }) => `${keyword} of ${path || 'the root'} is ${change}`),
      calls: calls.sort((a, b) => isLossy(b) - isLossy(a)).slice(0, MOST_CALLS),
    };
  });
}
