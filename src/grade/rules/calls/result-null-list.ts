import { isObject, type Json, objectOr } from '../../../base/json.js';
import { groupBy, memoize } from '../../../base/lists.js';
import { quote } from '../../../base/text.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import type { Call, Evidence } from '../../evidence/types.js';
import { contentsOf } from '../../infer/replies/records.js';
import { eachAnswer } from '../core/answers.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule } from '../core/rule.js';

const callsByTool = memoize(({ calls }: Evidence) => groupBy(calls ?? [], ({ tool }) => tool));
const topOf = (call: Call): Json | undefined => contentsOf(call).data[0];

/** The one field in which other answers of the tool have their records. */
function listField(calls: Call[]): string | undefined {
  const fields = calls
    .map(topOf)
    .filter(isObject)
    .map((top) => Object.keys(top).filter((name) => Array.isArray(top[name])));
  const names = new Set(fields.flat());
  return names.size === 1 ? [...names][0] : undefined;
}

export const resultNullList = defineRule({
  id: 'result-null-list',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'A tool that lists records answers `null` when there are none, which an agent cannot tell from a fault. An answer with no content at all is a note.',
  fix: 'Return an empty list, or say in words that nothing was found.',
  check: eachAnswer(({ call, tool, reading }, { evidence }) => {
    if (!isListTool(tool)) return null;
    const field = listField(callsByTool(evidence).get(call.tool) ?? []);
    const evidenceText = quote(reading.text);
    if (
      /^(null|None|undefined|<nil>)$/.test(reading.text.trim()) ||
      (field !== undefined && objectOr(topOf(call))[field] === null)
    )
      return {
        path: field,
        message: `answers ${whatWasSent(call)} with null in place of an empty list.`,
        evidence: evidenceText,
      };
    const isBlank =
      reading.structured === undefined &&
      reading.blocks.every(({ type }) => type === 'text') &&
      reading.text.trim() === '';
    return isBlank
      ? { severity: 'note', message: `answers ${whatWasSent(call)} with nothing at all.`, evidence: evidenceText }
      : null;
  }),
});
