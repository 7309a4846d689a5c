import { nearestNumber } from '../../../base/schema/sample.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { recordsIn, saysMore, totalIn } from '../../infer/replies/records.js';
import { readProbe } from './core/define.js';
import { limitInputs } from './core/list-inputs.js';
import { fail, observed, type ProbeOutcome, pass } from './core/outcome.js';
import { type ReadFixture, rowsOf } from './core/read-fixture.js';

export const totalProbe = readProbe({
  name: 'total',
  order: 10,
  run: probeTotal,
  rules: [
    {
      id: 'probe-total',
      severity: 'error',
      summary:
        'A total is only the size of the page, so that a part looks like the whole. On a tool that has no pages, or that says in another way that there are more, it is a warning.',
      fix: 'Count all the records that match, before the limit is applied.',
    },
  ],
});

/** Is the total the same, whatever the size of the page? */
async function probeTotal(fixture: ReadFixture): Promise<ProbeOutcome<'probe-total'> | null> {
  const { tool, context } = fixture;
  if (!fixture.isUsable || totalIn(fixture.base) === null || !recordsIn(fixture.base).sure) return null;
  const all = await fixture.ask(fixture.wide);
  const [whole, count] = [succeeded(all) ? totalIn(all) : null, rowsOf(all).length];
  const [limit] = limitInputs(tool, context.means.settings);
  const page = limit && (await fixture.tryWith(limit, nearestNumber(limit.slot, 2)));
  const shown = page ? rowsOf(page).length : 0;
  if (!limit || !page || shown === 0 || shown >= count)
    return whole === count && count > 0 ? observed('count', 'gives a total that is the number of its records.') : null;
  if (totalIn(page) === whole)
    return (whole ?? 0) >= count ? pass(`gives the same total whatever ${limit.slot.name} is.`) : null;
  if (totalIn(page) !== shown || whole !== count) return null;
  const message = `gives a total of ${shown} when ${limit.slot.name} is ${shown}, although it has more.`;
  return fail('probe-total', message, inputsFor(tool, 'cursor').length > 0 && !saysMore(page) ? 'high' : 'medium');
}
