import { largest } from '../../../base/lists.js';
import { nearestNumber } from '../../../base/schema/sample.js';
import { SAYS_NEWEST } from '../../../lexicon/records.js';
import type { Call } from '../../evidence/types.js';
import type { InputModel } from '../../infer/model/inputs.js';
import { inputProbe } from './core/define.js';
import { datesIn } from './core/fields.js';
import { descriptionOf, limitInputs } from './core/list-inputs.js';
import { fail, MORE_RECORDS, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadFixture, rowsOf } from './core/read-fixture.js';

export const recencyProbe = inputProbe({
  name: 'recency',
  order: 55,
  inputs: (tool, settings) =>
    limitInputs(tool, settings).filter((limit) =>
      SAYS_NEWEST.test(`${tool.description.slice(0, 200)} ${descriptionOf(limit)}`),
    ),
  run: probeRecency,
  rules: [
    {
      id: 'probe-recency',
      severity: 'warning',
      summary: 'A tool that promises the most recent records gives the oldest ones for a small limit.',
      fix: 'Take the records from the newest end, before the limit is applied.',
    },
  ],
});

/** The latest time in each record. */
const timesOf = (call: Call): number[] => rowsOf(call).flatMap(({ text }) => largest(datesIn(text)) ?? []);

/** Does a small limit keep the newest records? */
async function probeRecency(fixture: ReadFixture, limit: InputModel): Promise<ProbeOutcome<'probe-recency'>> {
  const all = timesOf(await fixture.ask(fixture.wide));
  const page = await fixture.tryWith(limit, nearestNumber(limit.slot, 2));
  const few = page ? timesOf(page) : [];
  const [oldest, newest] = [Math.min(...all), Math.max(...all)];
  const isTelling = few.length > 0 && all.length > few.length && oldest < newest;
  if (isTelling && Math.max(...few) >= newest) return pass(`gives the newest records for a small ${limit.slot.name}.`);
  const risesThroughout = all.every((time, at) => time >= (all[at - 1] ?? time));
  if (isTelling && risesThroughout && few[0] === oldest)
    return fail(
      'probe-recency',
      `promises the most recent records, and gives the oldest for a small ${limit.slot.name}.`,
      'medium',
    );
  return unknown('has no records whose times show which are the newest.', MORE_RECORDS);
}
