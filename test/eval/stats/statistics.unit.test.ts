import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mentions } from '../../../src/eval/authoring/answers.js';
import { rateText } from '../../../src/eval/formats/rates.js';
import { differenceOf, rateOf } from '../../../src/index.js';

it.each([
  [72, 80, '81–95%'],
  [13, 40, '20–48%'],
  [0, 40, '0–9%'],
  [24, 24, '86–100%'],
])('gives %i of %i the range %s', (passed, total, range) => {
  expect(rateText(rateOf(passed, total))).toBe(`${passed}/${total} (${range})`);
});

it('has no range and no verdict for what was not counted', () => {
  expect(rateOf(0, 0).interval).toBeNull();
  expect(differenceOf(rateOf(0, 0), rateOf(9, 9))).toEqual({ lift: null, interval: null, verdict: "can't tell yet" });
});

it('calls two equal arms different at most 5% of the time, at every size and rate', () => {
  const draws = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: 7, numRuns: 100_003 });
  let next = 0;
  for (const total of [3, 5, 10, 20, 40, 80, 200]) {
    for (const perMille of [50, 200, 500, 800, 950]) {
      const arm = () => ({
        total,
        passed: Array.from({ length: total }, () => draws[next++ % draws.length] < perMille).filter(Boolean).length,
      });
      const alarms = Array.from({ length: 2000 }, () => differenceOf(arm(), arm())).filter(
        ({ verdict }) => verdict !== "can't tell yet",
      );
      expect(alarms.length / 2000, `${total} runs at ${perMille}`).toBeLessThanOrEqual(0.05);
    }
  }
});

it("tells a real difference, with the bounds of Newcombe's own example", () => {
  expect(differenceOf(rateOf(48, 80), rateOf(56, 70))).toEqual({
    lift: 0.2,
    interval: [0.04, 0.34],
    verdict: 'helped',
  });
  expect(differenceOf(rateOf(19, 20), rateOf(8, 20)).verdict).toBe('made it worse');
});

it.each([
  ['There are **1,234** notes.', '1234', true],
  ['It is v4.2.0.', '4.2.0', true],
  ['It costs $5.00', '5', true],
  ['TRIP  to\nLisbon', 'Trip to Lisbon', true],
  ['東京です', '東京', true],
  ['It is $1,234.50.', '1234.5', true],
  ['Two are open.', '2', true],
  ['There are 7, such as A-2.', '2', false],
  ['On 2026-12-25', '12', false],
  ['There are 15.', '5', false],
  ['About 5.2', '5', false],
  ['It is -5', '5', false],
  ['Note n5', '5', false],
  ['It is 4.2.01', '4.2.0', false],
  ['A note', 'no', false],
])('reads %j as giving %j: %s', (reply, value, expected) => {
  expect(mentions(reply, value)).toBe(expected);
});
