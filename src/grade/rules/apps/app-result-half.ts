import { formatNumber } from '../../../base/text.js';
import { resultHalfEmpty } from '../calls/result-half-empty.js';
import { appRule, callOf } from '../core/app-rule.js';

const NAMES = { text: 'text', structured: 'structuredContent' };

export const appResultHalf = appRule({
  id: 'app-result-half',
  severity: 'warning',
  summary:
    'An app gave its model one half of a result, and the other half holds over twice as much and says something else.',
  fix: 'Make the text and structuredContent each complete without the other.',
  explainedBy: [resultHalfEmpty],
  findIn: ({ results }) =>
    results.flatMap((result) => {
      const { tool, withheld, keptChars } = result;
      if (!withheld || !result.valid) return [];
      return {
        tool,
        cause: withheld,
        evidence: `the model got ${formatNumber(keptChars)} characters for ${callOf(result)}`,
        says: (apps: string) =>
          `has most of its answer in its ${NAMES[withheld]}, which the model does not get in ${apps}.`,
      };
    }),
});
