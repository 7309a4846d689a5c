import { excerpt } from '../../../base/text.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { ProbeRule } from '../../explore/probes/core/define.js';
import type { Rule } from './rule.js';

/** A rule that reports the probes which failed under its ID. Only one of high confidence can be an error. */
export function probeRule<Id extends string>({ evidence: shown, ...rule }: ProbeRule<Id>): Rule<Id> {
  return {
    ...rule,
    needs: 'probes',
    part: 'effects',
    check: ({ evidence }) =>
      (evidence.probes ?? [])
        .filter((probe) => probe.rule === rule.id)
        .map(({ tool, input, message, confidence, calls: positions }) => {
          const calls = positions.flatMap((position) => evidence.calls?.[position] ?? []);
          const last = calls.findLast((call) => call.tool === tool);
          // The marker differs from run to run, and a finding must not.
          const answer = last ? readReply(last.reply).text.replaceAll(evidence.marker ?? '\0', 'assay…') : '';
          const severity = confidence === 'high' ? rule.severity : 'warning';
          return {
            tool,
            path: input,
            message,
            calls,
            severity,
            evidence: shown ?? `it last answered "${excerpt(answer, 100)}"`,
          };
        }),
  };
}
