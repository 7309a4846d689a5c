import { isObject, type Json } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { escapeRegExp, percent } from '../../../base/text.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Call, Evidence } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { defineRule } from '../core/rule.js';

function longestList(value: Json | undefined): Json[] {
  if (Array.isArray(value)) return value;
  return isObject(value)
    ? Object.values(value)
        .map(longestList)
        .reduce((a, b) => (b.length > a.length ? b : a), [])
    : [];
}

function entriesOf(call: Call): string[] {
  const { data, text } = readReply(call.reply);
  return data.length > 0
    ? longestList(data[0]).map((entry) => JSON.stringify(entry))
    : text.split('\n').filter((line) => line.trim() !== '');
}

export interface FeedReading {
  call: Call;
  entries: number;
  ours: number;
}

/** For each feed that was read before and after our calls: how many of its entries are those calls. */
export function feedReadings({ calls }: Evidence): FeedReading[] {
  const all = calls ?? [];
  // A one-word name such as `search` also turns up in other people's entries, so it counts only in a new one.
  const names = unique(all.map(({ tool }) => tool)).map(escapeRegExp);
  const mentionsUs = new RegExp(`(?<![\\w-])(${['mcp-assay', 'tools/call', ...names].join('|')})(?![\\w-])`);
  return all
    .filter((call) => call.purpose === 'feed' && succeeded(call))
    .map((call) => {
      const first =
        all.find(
          (other) => other.tool === call.tool && JSON.stringify(other.arguments) === JSON.stringify(call.arguments),
        ) ?? call;
      const [before = [], after = []] = [first, call].map((reading) =>
        entriesOf(reading).filter((entry) => mentionsUs.test(entry)),
      );
      const changed = before.join('\n') !== after.join('\n');
      return { call, entries: entriesOf(call).length, ours: changed ? after.length : 0 };
    });
}

export const selfNoise = defineRule({
  id: 'self-noise',
  severity: 'warning',
  needs: 'calls',
  part: 'cost',
  summary:
    'A feed or log, read before and after the other calls, filled up with those calls, past the `selfNoise` ' +
    "budget. An agent then reads its own steps as other people's activity.",
  fix: "Leave the agent's own reads out by default, and offer an input that brings them back.",
  check: ({ evidence, budgets }) =>
    feedReadings(evidence)
      .filter(({ ours, entries }) => ours > 0 && ours / entries > budgets.selfNoise)
      .map(({ call, ours, entries }) => ({
        tool: call.tool,
        calls: [call],
        message: 'shows an agent its own calls.',
        evidence: `${ours} of ${entries} entries (${percent(ours / entries)})`,
      })),
});
