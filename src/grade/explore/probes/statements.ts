import { languageOf } from '../../../mcp/effects/reading-calls.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { claimsDone } from './core/context.js';
import { inputProbe } from './core/define.js';
import { fail, pass, unknown } from './core/outcome.js';

/** Sums, so that a reply which repeats the statement does not hold their results. */
const [FIRST, SECOND] = [
  { query: 'SELECT 71000 + 234 AS a LIMIT 1', result: '71234' },
  { query: 'SELECT 82000 + 345 AS b LIMIT 1', result: '82345' },
];

/** Are two statements in one text both answered, or else refused? */
export const statementsProbe = inputProbe({
  name: 'statements',
  order: 80,
  inputs: (tool) => inputsFor(tool, 'statement').filter(({ slot }) => languageOf(tool, slot) === 'sql'),
  run: async (fixture, input) => {
    const alone = fixture.context.means.knowledge.isMetered ? null : await fixture.tryWith(input, FIRST.query);
    if (!alone || !readReply(alone.reply).text.includes(FIRST.result))
      return unknown('did not answer a query that needs no table.', 'Run it where that query is valid.');
    const both = await fixture.ask(fixture.with(input, `${FIRST.query}; ${SECOND.query}`));
    if (!claimsDone(both)) return pass('refuses two statements in one text.');
    const [hasFirst, hasSecond] = [FIRST, SECOND].map(({ result }) => readReply(both.reply).text.includes(result));
    // Many drivers run all and return the last result, and say so.
    if (hasSecond)
      return pass(`runs two statements in one text, and answers ${hasFirst ? 'both' : 'the last'}.`, 'medium');
    return fail(
      'probe-statements',
      `takes two statements in one text as a success, and answers ${hasFirst ? 'only the first' : 'neither'}.`,
      'medium',
    );
  },
  rules: [
    {
      id: 'probe-statements',
      severity: 'warning',
      summary: 'Sent two SQL statements in one text, a tool reports success and drops the second, or answers neither.',
      fix: 'Refuse a text with more than one statement, or return the result of each.',
    },
  ],
});
