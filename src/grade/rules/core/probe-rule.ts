import { excerpt } from '../../../base/text.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Rule } from './rule.js';

/** A rule that reports the probes which failed under its ID. A failure of high confidence is an error. */
export function probeRule(rule: Omit<Rule, 'check'>): Rule {
  return {
    ...rule,
    needs: 'probes',
    check: ({ evidence }) =>
      (evidence.probes ?? [])
        .filter((probe) => probe.rule === rule.id)
        .map(({ tool, message, confidence, calls: positions }) => {
          const calls = positions.flatMap((position) => evidence.calls?.[position] ?? []);
          const last = calls.findLast((call) => call.tool === tool);
          // The marker differs from run to run, and a finding must not.
          const answer = last ? readReply(last.reply).text.replaceAll(evidence.marker ?? '\0', 'assay…') : '';
          const shown = /parallel/.test(rule.id)
            ? 'each write was answered as a success'
            : `it last answered "${excerpt(answer, 100)}"`;
          return { tool, message, calls, severity: confidence === 'high' ? 'error' : 'warning', evidence: shown };
        }),
  };
}
