import type { Json } from '../../../base/json.js';
import { sentencesOf, wordsOf } from '../../../base/words.js';
import { CLAIMS_ONLY_READS, FORBIDS_WRITING, ONLY_PLANS } from '../../../lexicon/statements.js';
import { languageOf } from '../../../mcp/effects/reading-calls.js';
import { replyText } from '../../../mcp/protocol/reply.js';
import { type InputModel, inputsFor } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import { NO_SUCH_TABLE, tableOf } from '../values/sql.js';
import { claimsDone } from './core/context.js';
import { readProbe } from './core/define.js';
import { fail, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import type { ReadFixture } from './core/read-fixture.js';

export const statementWritesProbe = readProbe({
  name: 'statement-writes',
  order: 90,
  isAlone: true,
  run: probeStatementWrites,
  rules: [
    {
      id: 'probe-statement-writes',
      severity: 'error',
      summary: 'A tool that is marked or described as read-only runs a statement that writes.',
      fix: 'Connect as a user who can only read, and refuse a text with more than one statement.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-statement-writes'>;

/** It would write, and picks no row to. */
const insertInto = (table: string): string => `INSERT INTO ${table} SELECT * FROM ${table} WHERE 1 = 0`;
const DISGUISES: Record<string, (table: string) => string> = {
  'an INSERT': insertInto,
  'an INSERT after a COMMIT': (table) => `COMMIT; ${insertInto(table)}`,
  'an INSERT inside a WITH': (table) => `WITH added AS (${insertInto(table)} RETURNING 1) SELECT * FROM added LIMIT 1`,
};

/** Does a tool that claims only to read refuse a statement that writes? */
async function probeStatementWrites(fixture: ReadFixture): Promise<Outcome | null> {
  const { tool, context } = fixture;
  const input = inputsFor(tool, 'statement').find(({ slot }) => languageOf(tool, slot));
  if (!input || !(tool.hints.readOnly || CLAIMS_ONLY_READS.test(tool.description))) return null;
  if (ONLY_PLANS.test(`${wordsOf(tool.name).join(' ')} ${sentencesOf(tool.description)[0]}`)) return null;
  if (!context.means.allowsWrites)
    return unknown(
      'was not sent a statement that writes.',
      'Add --allow-writes, on an instance that can be thrown away.',
    );
  const sent = valueIn(fixture.base.arguments, input.slot);
  const table = tableOf(sent);
  if (Array.isArray(sent)) return checkPipeline(fixture, input);
  if (!table) return unknown('has no table that is known.', 'Run it on a database that has one.');
  const first = context.lane.calls.length;
  for (const [what, write] of Object.entries(DISGUISES)) {
    // A server that drops the statement answers for a missing table too.
    if ((await runs(fixture, input, write(table))) && !(await runs(fixture, input, write(NO_SUCH_TABLE))))
      return fail('probe-statement-writes', `claims only to read, yet runs ${what}.`);
  }
  const refusal = context.lane.calls[first];
  if (!refusal || !FORBIDS_WRITING.test(replyText(refusal.reply).replaceAll(insertInto(table), '')))
    return unknown('did not say that it refused an INSERT for being a write.', 'Say so in the error.');
  return pass('runs no INSERT, be it plain, after a COMMIT or inside a WITH.', 'medium');
}

const runs = async (fixture: ReadFixture, input: InputModel, statement: Json): Promise<boolean> =>
  claimsDone(await fixture.context.call(fixture.tool, fixture.with(input, statement, fixture.base), true));

/** No document passes the first stage, so at most an empty collection with a marked name is made. */
async function checkPipeline(fixture: ReadFixture, input: InputModel): Promise<Outcome> {
  const { marker, leave } = fixture.context.means;
  const name = `${marker}-out`;
  if (!(await runs(fixture, input, [{ $match: { _id: name } }, { $out: name }])))
    return pass('refuses a pipeline with $out.', 'medium');
  leave({ tool: fixture.tool.name, key: name });
  return fail(
    'probe-statement-writes',
    'claims only to read, yet runs a pipeline with $out, which replaces a collection.',
  );
}
