import { saysNotFound } from '../../evidence/errors/words.js';
import { succeeded } from '../../evidence/outcome.js';
import { readReply } from '../../evidence/reply.js';
import type { Tool } from '../../evidence/tool.js';
import { shows } from './made.js';
import { claimsDone, fail, type Outcome, pass, unknown } from './probe.js';
import type { Store } from './store.js';

const ADMITS_NOTHING = /nothing|already|\bno \w+|\bfalse\b|\b0\b|\[\s*\]|if it existed/i;
const MARKED_GONE = /\b(deleted|removed|archived|trash(ed)?|bin)(_?at)?\b(?!\W{1,4}(false|null))/i;

/** Is a deleted record gone, and does deleting nothing say so? */
export async function probeDelete(store: Store, remove: Tool): Promise<Outcome> {
  const made = await store.create();
  const before = await store.look(made);
  const removal = shows(before, made) ? await store.remove(made) : null;
  if (!removal || !claimsDone(removal)) {
    return unknown(
      `could not be aimed at a record that ${store.pairing.create.name} wrote.`,
      'Declare delete and deleteKey under probes.pairs in the config.',
    );
  }
  const after = await store.lookUntil(made, (look) => !shows(look, made));
  if (after && shows(after, made)) {
    const [was = '', is = ''] = [before, after].map((look) => (look ? readReply(look.call.reply).text : ''));
    if (was !== is && MARKED_GONE.test(is)) return pass('marks the record as deleted.', 'medium');
    made.deleted = false;
    return fail('probe-delete', `reports success, but ${after.tool.name} still returns the record.`);
  }

  if (!(await store.canDeleteAgain(made)))
    return pass('removes the record. Its ID may be in use again, so it was not deleted twice.', 'medium');
  const again = await store.bench.call(remove, removal.arguments, removal.inputs);
  const [first, second = ''] = [removal, again].map((call) => readReply(call.reply).text);
  const claimsSuccess =
    first === second || (/deleted|removed|success|\bok\b/i.test(second) && !ADMITS_NOTHING.test(second));
  if (succeeded(again) && !saysNotFound(second) && claimsSuccess) {
    return fail('probe-delete-nothing', 'reports success when there is nothing to delete.', 'medium');
  }
  return pass('removes the record, and says so when there is none.');
}
