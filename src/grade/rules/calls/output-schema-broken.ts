import { type Fit, fit } from '../../../base/schema/fit.js';
import { MASK } from '../../../base/secrets/secrets.js';
import { excerpt, quote } from '../../../base/text.js';
import type { Call } from '../../evidence/types.js';
import { defineRule, eachCall } from '../core/rule.js';

/** Masking a secret changes a string, so these keywords may fail through our own doing. */
const STRING_KEYWORDS = ['pattern', 'minLength', 'maxLength', 'enum', 'const'];
/** How the official SDKs word it when they catch the mismatch on the server's side. */
const CAUGHT_BY_SDK = /output validation error|does not match the tool's output schema/i;

const fitOfWhole = ({ misfit }: NonNullable<Call['whole']>): Fit =>
  misfit ? { verdict: 'misfit', ...misfit } : { verdict: 'fits' };

export const outputSchemaBroken = defineRule({
  id: 'output-schema-broken',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    "A result breaks the tool's own `outputSchema`, or has no `structuredContent` at all. On an error result a mismatch is a warning, and none at all is fine.",
  fix: 'Return structuredContent that fits the schema, or correct the schema. Leave it out of error results.',
  clients: ['OpenCode', 'Gemini CLI', 'other apps that check results'],
  check: eachCall(({ call, tool: { outputSchema }, reading: { status, structured, text, blocks }, verdict }) => {
    if (!outputSchema || (status !== 'ok' && status !== 'refused')) return null;
    if (structured === undefined) {
      if (status === 'refused')
        return CAUGHT_BY_SDK.test(text) ? { message: 'fails its own output validation.', evidence: quote(text) } : null;
      // A failure without isError has a rule of its own, and the same cure.
      if (verdict.outcome !== 'pass') return null;
      return {
        cause: 'absent',
        message: 'declares an outputSchema, but returns no structuredContent.',
        evidence: excerpt(JSON.stringify(blocks)),
      };
    }
    // An excerpt need not fit, so a large result was checked as it came.
    const result: Fit = call.whole ? fitOfWhole(call.whole) : fit(outputSchema, structured);
    if (result.verdict === 'unknown' && result.limit)
      return { unchecked: true, message: 'has a result that is slow to check', evidence: result.limit };
    if (result.verdict !== 'misfit') return null;
    if (
      STRING_KEYWORDS.includes(result.keyword) &&
      (call.leaks.length > 0 || JSON.stringify(structured).includes(MASK))
    )
      return null;
    const hit = { path: result.path, evidence: excerpt(`${result.path ? `${result.path}: ` : ''}${result.reason}`) };
    return status === 'refused'
      ? {
          ...hit,
          severity: 'warning',
          message: 'puts structuredContent that breaks its outputSchema in an error, which can hide the error itself.',
        }
      : { ...hit, message: 'returns structuredContent that breaks its own outputSchema.' };
  }),
});
