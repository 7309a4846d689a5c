import { succeeded } from '../../infer/replies/outcome.js';
import { marksOf } from '../calls/created-record.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { observed } from './core/outcome.js';
import { shows } from './core/read-back.js';
import { isColumn } from './core/record-arguments.js';

/** What becomes of the same record sent twice? Any answer may be right, so only a baseline can fault it. */
export const duplicateProbe = writeProbe({
  name: 'duplicate',
  order: 25,
  tools: ({ create }) => [create],
  run: async (fixture) => {
    const last = fixture.made.at(-1);
    // Two rows that are alike could not be deleted one at a time.
    if (last?.values.some(({ name }) => isColumn(last, name))) return null;
    const draft = fixture.draft();
    const first = await fixture.create(draft);
    const [mark] = marksOf(first);
    const before = claimsDone(first.call) ? await fixture.look(first) : null;
    if (!before || !mark || !shows(before, first)) return null;
    const second = await fixture.create(draft);
    if (!succeeded(second.call)) return observed('refused', 'refuses a record that it has already.');
    const after = await fixture.look(first);
    // One call may make several records, and a repeat may name them again.
    const hasNewId = second.id !== null && !first.offered.some(({ value }) => value === second.id?.value);
    const isAdded = hasNewId || (after?.text.split(mark).length ?? 0) > before.text.split(mark).length;
    // Nothing new is there to clean up.
    second.deleted ||= !isAdded;
    return isAdded
      ? observed('added', 'stores a record again when it is sent twice.')
      : observed('once', 'accepts a record that it has already, and keeps one.');
  },
  rules: [],
});
