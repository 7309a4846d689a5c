import { canonicalJson, holds, type JsonObject } from '../../base/json.js';
import { groupBy, unique } from '../../base/lists.js';
import type { Behaviour, ToolEvent, TranscriptEvent } from '../store/attempt.js';
import type { EvalOptions } from './evals.js';

const MOST_HOSTS = 20;

type Intended = NonNullable<EvalOptions['first']>;

export const isIntended = ({ tool, mcp, input }: ToolEvent, intended: Intended): boolean =>
  [tool, mcp?.tool].includes(intended.tool) && holds(input, (intended.arguments ?? {}) as JsonObject);

/** Metrics 10 to 13 for one attempt. */
export function behaviourOf(
  events: TranscriptEvent[],
  facts: { hasServer: boolean; sawModel: boolean; intended?: Intended },
): Behaviour {
  const { hasServer, sawModel, intended } = facts;
  const calls = events.filter(
    (event): event is TranscriptEvent & ToolEvent => event.type === 'tool' && event.mcp !== null,
  );
  const repeats = [...groupBy(calls, ({ tool, input }) => canonicalJson([tool, input])).values()].filter(
    (same) => same.length > 1,
  );
  const [first] = calls;
  const unusable = calls.filter(({ fate }) => fate !== null && fate !== 'whole');
  return {
    discovered: hasServer ? calls.length > 0 : null,
    rightFirstCall: hasServer && intended ? first !== undefined && isIntended(first, intended) : null,
    repeatedTools: hasServer ? unique(repeats.map(([{ mcp }]) => mcp?.tool ?? '')) : null,
    refusedHosts: unique(events.flatMap((event) => (event.type === 'egress' ? event.host : []))).slice(0, MOST_HOSTS),
    unusableResults: hasServer && sawModel ? unique(unusable.map(({ mcp }) => mcp?.tool ?? '')) : null,
    firstTool: first?.mcp?.tool ?? null,
    ...(hasServer && intended && { intendedTool: intended.tool }),
    refusedWrites: calls.filter(({ answeredBy }) => answeredBy === 'read-only').length,
  };
}
