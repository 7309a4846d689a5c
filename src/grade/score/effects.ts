import { mean } from '../../base/lists.js';
import { excerpt } from '../../base/text.js';
import { readReply } from '../../mcp/protocol/reply.js';
import type { Evidence } from '../evidence/types.js';
import type { Judgement } from '../rules/findings.js';
import type { ProbeResult } from './types.js';
import { WARNED_CALL_CREDIT } from './weights.js';

/** The share of settled probes that passed. An unknown, a mere observation, or a failure that the user dismissed, does not count. */
export function effectsScore({ probes }: Evidence, { causes }: Judgement): number | null {
  const hits = causes.flatMap(({ occurrences }) => occurrences);
  const credits = (probes ?? []).flatMap(({ verdict, rule, tool, observed }) => {
    if (verdict === 'pass') return observed ? [] : 1;
    const hit = hits.find((one) => one.rule.id === rule && one.tool === tool);
    return hit ? { error: 0, warning: WARNED_CALL_CREDIT, note: 1 }[hit.severity] : [];
  });
  return mean(credits);
}

export function probeResults({ probes, calls }: Evidence): ProbeResult[] | null {
  return (
    probes?.map((probe) => ({
      ...probe,
      message: `${probe.tool} ${probe.message}`,
      calls: probe.calls
        .flatMap((position) => calls?.[position] ?? [])
        .map(({ tool, arguments: args, reply }) => ({
          tool,
          arguments: args,
          ok: readReply(reply).status === 'ok',
          reply: excerpt(readReply(reply).text, 300),
        })),
    })) ?? null
  );
}
