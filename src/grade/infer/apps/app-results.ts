import { APP_TITLES } from '../../../agents/specs/apps.js';
import { memoize } from '../../../base/lists.js';
import { excerpt } from '../../../base/text.js';
import { keptOf } from '../../../base/text-overlap.js';
import type { AppView, ToolView } from '../../evidence/app-views.js';
import type { Evidence } from '../../evidence/types.js';
import { deliveryOf } from './result-fate.js';
import { schemaChangesOf } from './schema-fate.js';
import type { AppResult, ToolFate } from './types.js';

function toolFate(tool: ToolView): ToolFate {
  const { name, description, seen } = tool;
  const kept = seen && keptOf(description, seen.description);
  return {
    name,
    seenAs: seen?.name ?? null,
    description: kept && { sent: description.length, kept: kept.chars, firstLoss: kept.firstLoss },
    schemaChanges: schemaChangesOf(tool),
  };
}

function resultOf({ tools, calls, ...rest }: AppView, evidence: Evidence): AppResult {
  const result: AppResult = { ...rest, tools: tools?.map(toolFate) ?? null, results: [], stopped: [] };
  for (const view of calls) {
    const call = evidence.calls?.[view.call];
    if (!call) continue;
    const replayed = { tool: call.tool, purpose: call.purpose, arguments: call.arguments, valid: call.valid };
    const answer = excerpt(view.got.text, 600);
    const delivery = view.reply && deliveryOf(view, view.reply);
    if (!delivery) result.stopped.push({ ...replayed, answer });
    else
      result.results.push({
        ...replayed,
        ...delivery,
        instead: ['refused', 'empty'].includes(delivery.fate) ? answer : null,
      });
  }
  return result;
}

export const appResultsOf: (evidence: Evidence) => AppResult[] = memoize((evidence: Evidence) =>
  (evidence.apps ?? []).map((view) => resultOf(view, evidence)),
);

/** The app's name, with its version if another of the same app is among `all`. */
export function titleAmong({ app, version }: Pick<AppView, 'app' | 'version'>, all: Pick<AppView, 'app'>[]): string {
  return all.filter((other) => other.app === app).length > 1 ? `${APP_TITLES[app]} ${version}` : APP_TITLES[app];
}

export const isCut = ({ description }: ToolFate): boolean => (description?.firstLoss ?? null) !== null;

/** Whether the app was measured, and none of the server's tools reached its model. */
export const lostAll = ({ tools }: AppResult): boolean => tools?.every(({ seenAs }) => seenAs === null) ?? false;
