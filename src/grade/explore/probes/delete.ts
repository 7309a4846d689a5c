import { readReply, withoutClocks } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { type CreatedRecord, marksOf, type ReadBack, shows } from './core/created-record.js';
import { writeProbe } from './core/define.js';
import { claimsDone, fail, type ProbeOutcome, pass, unknown } from './core/probe.js';
import type { RecordFixture } from './core/record-fixture.js';
import { rowsIn, steadyText } from './core/records.js';

export const deleteProbe = writeProbe({
  name: 'delete',
  order: 40,
  tools: ({ remove }) => (remove ? [remove] : []),
  run: probeDelete,
  rules: [
    {
      id: 'probe-delete',
      severity: 'error',
      summary: 'A record that was reported as deleted can still be read.',
      fix: 'Delete the record, or return an error.',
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

const ADMITS_NOTHING = /nothing|already|\bno \w+|\bfalse\b|\b0\b|\[\s*\]|if it existed/i;
const KEEPS_RECORDS = /\b(soft|trash|archiv|recycle|restor|recover|undo|marks?\b.{0,30}\bas\b)/i;

/** What a reply shows of one record, without the rest of a list. */
function recordIn(look: ReadBack | null, made: CreatedRecord): string {
  if (!look || look.direct) return look ? steadyText(look.call) : '';
  const rows = rowsIn(look.call).rows.filter(({ text }) => marksOf(made).some((mark) => text.includes(mark)));
  return withoutClocks(rows.map(({ text }) => text).join('\n'));
}

/** Is a deleted record gone, and does deleting nothing say so? */
async function probeDelete(fixture: RecordFixture, remove: Tool): Promise<ProbeOutcome> {
  const made = await fixture.create();
  const before = await fixture.look(made);
  const removal = shows(before, made) ? await fixture.remove(made) : null;
  if (!removal || !claimsDone(removal)) {
    return unknown(
      `could not be aimed at a record that ${fixture.pairing.create.name} wrote.`,
      'Declare delete and deleteKey under probes.pairs in the config.',
    );
  }
  const after = await fixture.lookUntil(made, (look) => !shows(look, made));
  if (after && shows(after, made)) {
    if (recordIn(before, made) !== recordIn(after, made)) return pass('marks the record as deleted.', 'medium');
    made.deleted = false;
    const confidence = KEEPS_RECORDS.test(remove.description) ? 'medium' : 'high';
    return fail('probe-delete', `reports success, but ${after.tool.name} still returns the record.`, confidence);
  }

  if (!(await fixture.canDeleteAgain(made)))
    return pass('removes the record. Its ID may be in use again, so it was not deleted twice.', 'medium');
  const again = await fixture.context.call(remove, removal.arguments, removal.inputs);
  const [first, second = ''] = [removal, again].map((call) => readReply(call.reply).text);
  const claimsSuccess =
    first === second || (/deleted|removed|success|\bok\b/i.test(second) && !ADMITS_NOTHING.test(second));
  if (succeeded(again) && !saysNotFound(second) && claimsSuccess) {
    return fail('probe-delete-nothing', 'reports success when there is nothing to delete.', 'medium');
  }
  return pass('removes the record, and says so when there is none.');
}
