import { canonicalJson } from '../base/json.js';
import { groupBy, uniqueBy } from '../base/lists.js';
import type { Call, CallPurpose } from '../grade/evidence/types.js';
import { classOfName } from '../mcp/effects/tool-class.js';
import { readReply } from '../mcp/protocol/reply.js';
import type { Tool } from '../mcp/protocol/tool.js';

export interface Replay {
  /** Among all the calls of the run. */
  position: number;
  call: Call;
}

const NEVER_REPLAYED: CallPurpose[] = ['test', 'probe', 'control', 'null-input', 'feed', 'unknown-tool'];
const SLOWEST_MS = 10_000;
/** Each call is a turn of each app. Past this many, a tool keeps only its most telling ones. */
const MOST_REPLAYS = 80;

const sizeOf = ({ whole, reply }: Call): number => whole?.characters ?? JSON.stringify(reply).length;

function mostTelling(replays: Replay[]): Replay[] {
  const bySize = replays.toSorted((a, b) => sizeOf(b.call) - sizeOf(a.call));
  const kept = [
    replays.find(({ call }) => call.purpose === 'default'),
    bySize.find(({ call }) => readReply(call.reply).status === 'ok'),
    bySize.find(({ call }) => !call.valid),
  ];
  return replays.filter((replay) => kept.includes(replay));
}

/** The calls that are safe to make again: reads that were answered in good time. */
export function replaysOf(calls: Call[], tools: Tool[], brokeServer: string[]): Replay[] {
  const safe = calls
    .map((call, position) => ({ call, position }))
    .filter(
      ({ call: { tool, purpose, reply, milliseconds } }) =>
        !NEVER_REPLAYED.includes(purpose) &&
        ['ok', 'refused'].includes(readReply(reply).status) &&
        milliseconds <= SLOWEST_MS &&
        !brokeServer.includes(tool) &&
        classOfName(tool, tools).kind === 'read',
    );
  const distinct = uniqueBy(safe, ({ call }) => canonicalJson([call.tool, call.arguments]));
  if (distinct.length <= MOST_REPLAYS) return distinct;
  return [...groupBy(distinct, ({ call }) => call.tool).values()].flatMap(mostTelling);
}
