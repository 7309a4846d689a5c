import { formatNumber } from '../base/text.js';
import { type Stretch, stretchesOf } from '../base/text-overlap.js';
import type { Evidence } from '../grade/evidence/types.js';
import { appRows } from '../grade/formats/apps.js';
import { appResultsOf, isCut, titleAmong } from '../grade/infer/apps/app-results.js';
import { deliveryOf } from '../grade/infer/apps/result-fate.js';
import { readReply, resultText } from '../mcp/protocol/reply.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import type { AppColumn, AppsView } from './types.js';

const MOST_STRETCHES = 30;
const MOST_CALLS = 12;

export const clipped = (text: string, most: number): string =>
  text.length <= most
    ? text
    : `${text.slice(0, most / 2)}\n… ${formatNumber(text.length - most)} more characters …\n${text.slice(-most / 2)}`;

const marked = (source: string, got: string): Stretch[] =>
  stretchesOf(source, got)
    .slice(0, MOST_STRETCHES)
    .map(({ text, lost }) => ({ text: clipped(text, 400), lost }));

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
    rows: appRows(apps).map((row) =>
      row.map((cell) =>
        typeof cell === 'string' ? { text: cell, tone: '' } : { text: cell.text, tone: cell.style ?? '' },
      ),
    ),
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
      const showsData = delivery?.half === 'structured' || delivery?.withheld === 'structured';
      const source = reply
        ? ((showsData ? JSON.stringify(readReply(reply).structured) : undefined) ?? resultText(reply))
        : '';
      const isIntact = delivery?.fate === 'whole' && !delivery.withheld;
      return [
        {
          arguments: clipped(JSON.stringify(call.arguments), 200),
          fate: delivery?.fate ?? null,
          sent: reply ? marked(source, isIntact ? source : got.text) : [],
          got: clipped(got.text, 2000),
        },
      ];
    });
    const isLossy = ({ fate }: AppColumn['calls'][number]): number => Number(fate !== 'whole' && fate !== null);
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
