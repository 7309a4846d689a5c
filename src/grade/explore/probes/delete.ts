import { ADMITS_NOTHING, KEEPS_RECORDS, SAYS_DELETED } from '../../../lexicon/writes.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import type { CreatedRecord } from '../calls/created-record.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { fail, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { looksTheSame, shows, viewOf } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';

export const deleteProbe = writeProbe({
  name: 'delete',
  order: 40,
  tools: ({ remove }) => (remove ? [remove] : []),
  run: probeDelete,
  rules: [
    {
      id: 'probe-delete',
      severity: 'error',
      summary: 'A record that was reported as deleted can still be read, or another record is gone with it.',
      fix: 'Delete the record and no other, or return an error.',
    },
    {
      id: 'probe-delete-nothing',
      severity: 'warning',
      summary:
        'Deleting a record that does not exist is called a success, so an agent never learns that it had the wrong key.',
      fix: 'Say that there was no such record, or how many were deleted.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-delete' | 'probe-delete-nothing'>;

async function checkSecondDelete(
  fixture: RecordFixture,
  remove: Tool,
  made: CreatedRecord,
  removal: Call,
): Promise<Outcome> {
  if (!(await fixture.canDeleteAgain(made)))
    return pass('removes the record. Its ID may be in use again, so it was not deleted twice.', 'medium');
  const again = await fixture.context.call(remove, removal, true);
  const [first, second = ''] = [removal, again].map((call) => readReply(call.reply).text);
  const claimsSuccess = first === second || (SAYS_DELETED.test(second) && !ADMITS_NOTHING.test(second));
  if (succeeded(again) && !saysNotFound(second) && claimsSuccess)
    return fail('probe-delete-nothing', 'reports success when there is nothing to delete.', 'medium');
  return pass('removes the record, and says so when there is none.');
}

/** Is a deleted record gone, and no other, and does deleting nothing say so? */
async function probeDelete(fixture: RecordFixture, remove: Tool): Promise<Outcome | Outcome[]> {
  const [earlier, made, later] = [await fixture.create(), await fixture.create(), await fixture.create()];
  const bystanders: CreatedRecord[] = [];
  for (const one of [earlier, later]) if (shows(await fixture.look(one), one)) bystanders.push(one);
  const before = await fixture.view(made);
  const removal = before && (await fixture.remove(made));
  if (!removal || !claimsDone(removal))
    return unknown(
      `could not be aimed at a record that ${fixture.pairing.create.name} wrote.`,
      'Declare delete and deleteKey under probes.pairs in the config.',
    );

  const after = await fixture.lookUntil(made, (look) => !shows(look, made));
  if (after && shows(after, made)) {
    if (!looksTheSame(before, viewOf(after, made))) return pass('marks the record as deleted.', 'medium');
    made.deleted = false;
    const confidence = KEEPS_RECORDS.test(remove.description) ? 'medium' : 'high';
    return fail('probe-delete', `reports success, but ${after.tool.name} still returns the record.`, confidence);
  }
  for (const one of bystanders) {
    // An ID that is a position has moved, and a list shows the record all the same.
    const looks = [await fixture.look(one)];
    for (const tool of shows(looks[0] ?? null, one) ? [] : fixture.others)
      looks.push(await fixture.lookWith(tool, one));
    const isGone = !looks.some((look) => shows(look, one)) && (!one.id || looks.some((look) => look?.direct === false));
    if (isGone) return fail('probe-delete', 'deletes another record too.', 'medium');
  }
  const lists: Outcome[] = [];
  for (const tool of fixture.others)
    if (!shows(await fixture.lookWith(tool, made), made))
      lists.push(observed(tool.name, `takes the record out of ${tool.name} too.`));
  return [await checkSecondDelete(fixture, remove, made, removal), ...lists];
}
