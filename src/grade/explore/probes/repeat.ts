import { unique } from '../../../base/lists.js';
import { readsFeed } from '../../../mcp/effects/tool-class.js';
import { broughtData } from '../../infer/replies/answers.js';
import { recordsIn, steadyText } from '../../infer/replies/records.js';
import { readProbe } from './core/define.js';
import { fail, type ProbeOutcome, pass, STILL_DATA, unknown } from './core/outcome.js';
import { identityOf, type ReadFixture, rowsOf } from './core/read-fixture.js';

export const repeatProbe = readProbe({
  name: 'repeat',
  order: 20,
  run: probeRepeat,
  rules: [
    {
      id: 'probe-repeat',
      severity: 'error',
      summary: 'Each time that the same read is made, its records pile up or their order turns round.',
      fix: 'Build each answer afresh, from a copy of the stored records.',
    },
  ],
});

/** Does a repeated read give the same answer? One that is live or random may rightly not. */
async function probeRepeat(fixture: ReadFixture): Promise<ProbeOutcome<'probe-repeat'> | null> {
  if (!fixture.isUsable || !broughtData(fixture.base) || readsFeed(fixture.tool)) return null;
  const calls = [await fixture.askAgain(fixture.wide), await fixture.askAgain(fixture.wide)];
  if (unique(calls.map(steadyText)).length === 1)
    return pass('gives the same answer when it is asked again.', 'medium');
  calls.push(await fixture.askAgain(fixture.wide), await fixture.askAgain(fixture.wide));
  const lists = calls.map((call) => rowsOf(call).map(identityOf));
  const steps = lists.slice(1).map((list, at) => ({ list, before: lists[at] ?? [] }));
  const pilesUp = steps.every(
    ({ list, before }) => list.length > before.length && unique(list).length === unique(before).length,
  );
  const turnsRound = steps.every(
    ({ list, before }) => unique(list).length > 2 && list.toReversed().join() === before.join(),
  );
  // Rows that differ only in their times look like copies.
  const hasCopies = calls.every(
    (call) => unique(rowsOf(call).map(({ text }) => text)).length === unique(lists[0] ?? []).length,
  );
  if (calls.every((call) => recordsIn(call).sure) && ((pilesUp && hasCopies) || turnsRound))
    return fail(
      'probe-repeat',
      `${turnsRound ? 'turns its order round' : 'returns more copies of its records'} each time that it is called.`,
    );
  return unknown('gives another answer each time.', STILL_DATA);
}
