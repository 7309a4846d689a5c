import { formatNumber, listOf } from '../../../base/text.js';
import { type AppHit, appRule, callOf } from '../core/app-rule.js';

export const appResultCut = appRule({
  id: 'app-result-cut',
  severity: 'warning',
  summary:
    "Only part of a result reached an app's model: it was truncated, spilled to a file, or lost an image or a link.",
  fix: 'Return a small page by default, with a limit and a cursor, so that you choose what is left out.',
  findIn: ({ results }) =>
    results
      .filter(({ fate }) => fate === 'truncated' || fate === 'spilled')
      .map((result): AppHit => {
        const { tool, fate, dropped, sentChars, keptChars } = result;
        if (keptChars === sentChars && dropped.length > 0) {
          const blocks = `${listOf(dropped)} blocks`;
          const fix = 'Say in a text block what such a block holds, with any URI.';
          return {
            tool,
            fix,
            cause: 'blocks',
            evidence: `${blocks} for ${callOf(result)}`,
            says: (apps) => `loses the ${blocks} of its result in ${apps}.`,
          };
        }
        return {
          tool,
          size: sentChars - keptChars,
          evidence: `${fate}: as few as ${formatNumber(keptChars)} of ${formatNumber(sentChars)} characters arrived`,
          says: (apps) => `has its answer to ${callOf(result)} cut in ${apps}.`,
        };
      }),
});
