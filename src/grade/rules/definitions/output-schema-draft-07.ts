import { textOf } from '../../../base/json.js';
import { plural } from '../../../base/text.js';
import { defineRule, eachTool } from '../core/rule.js';

const HARM = 'That is legal, but clients that know only 2020-12 have refused every call to such tools.';

export const outputSchemaDraft07 = defineRule({
  id: 'output-schema-draft-07',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An output schema declares draft-07. Clients need only support 2020-12, and some have refused to call such tools.',
  fix: 'Remove "$schema" from output schemas, or generate them as 2020-12.',
  clients: ['Claude Desktop and Claude Code, as reported in August and September 2026'],
  check: eachTool(({ outputSchema }) => {
    const dialect = textOf(outputSchema?.$schema);
    if (!dialect.includes('draft-07')) return null;
    return {
      path: 'outputSchema.$schema',
      message: `declares draft-07 on its output schema. ${HARM}`,
      evidence: dialect,
    };
  }),
  summarize: (hits) => `${plural(hits.length, 'tool')} declare draft-07 on their output schemas. ${HARM}`,
});
