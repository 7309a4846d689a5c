import { uniqueBy } from '../../../base/lists.js';
import { percent } from '../../../base/text.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import { echoedShare } from '../../../mcp/protocol/reply.js';
import type { Evidence } from '../../evidence/types.js';
import { type JudgedCall, judgeCalls } from '../../infer/verdicts/index.js';
import { defineRule, wholeServer } from '../core/rule.js';

const MOSTLY = 0.8;

/** The text repeats the data, be it compact, indented, unwrapped or copied block for block. */
function repeatsItself({ reading }: JudgedCall): boolean {
  if (reading.structured === undefined) return false;
  const [, ...fromText] = reading.data;
  return (echoedShare(reading) ?? Number(fromText.length > 0)) >= MOSTLY;
}

/** The read tools that answered, and those among them that send their data twice. */
export function duplication(evidence: Evidence): { answered: number; repeating: string[] } {
  const passed = judgeCalls(evidence).filter(
    ({ invalid, verdict, reading, tool }) =>
      !invalid && verdict.outcome === 'pass' && reading.status === 'ok' && classify(tool).kind === 'read',
  );
  const names = (calls: JudgedCall[]): string[] => uniqueBy(calls, ({ tool }) => tool).map(({ tool }) => tool.name);
  return { answered: names(passed).length, repeating: names(passed.filter(repeatsItself)) };
}

export const payloadDuplicated = defineRule({
  id: 'payload-duplicated',
  severity: 'warning',
  needs: 'calls',
  part: 'cost',
  summary:
    'More read tools repeat their `structuredContent` as text than the `duplicatePayload` budget allows. By ' +
    'default any share is allowed, since the specification recommends the copy.',
  fix: 'Keep both halves, since apps differ in which they read, and make them small: serialise the text without indentation.',
  check: wholeServer(({ evidence, budgets }) => {
    const { answered, repeating } = duplication(evidence);
    if (answered === 0 || repeating.length / answered <= budgets.duplicatePayload) return null;
    return {
      message: `${repeating.length} of ${answered} read tools send their data twice, and the budget is ${percent(budgets.duplicatePayload)}.`,
      evidence: repeating.join(', '),
    };
  }),
});
