import { groupBy } from '../../base/lists.js';
import { listOf, percent, plural } from '../../base/text.js';
import type { RunManifest } from '../store/types.js';
import { effectOver, totalOf } from './statistics.js';
import type { ResultRow } from './types.js';

/** Guards against 0.6 - 0.4 falling just short of 0.2. */
const EPSILON = 1e-9;

function rateFailure(subject: string, rows: ResultRow[], least: number): string[] {
  const { passed, total } = totalOf(rows.map(({ result }) => result));
  const unmeasured = rows.filter(({ result }) => result.total === 0).map(({ planned }) => planned.title);
  if (unmeasured.length > 0) return [`${subject} has no counted attempt of ${listOf(unmeasured)}.`];
  return passed / total + EPSILON < least
    ? [`${subject} passed ${passed} of ${total}, which is under ${percent(least)}.`]
    : [];
}

function liftFailure(subject: string, rows: ResultRow[], least: number): string[] {
  const { lift } = effectOver(rows.map(({ baseline, result }) => [baseline, result]));
  if (lift === null) return [`${subject} has no baseline to measure its lift against.`];
  return lift + EPSILON < least ? [`${subject} has a lift of ${percent(lift)}, which is under ${percent(least)}.`] : [];
}

export const missingShards = ({ shards }: Pick<RunManifest, 'shards'>): number[] =>
  Array.from({ length: shards?.of ?? 0 }, (_, index) => index + 1).filter((index) => !shards?.held.includes(index));

/** What was not measured passes no gate. A shard is not gated: the merged run is. */
export function gateFailuresOf(manifest: RunManifest, rows: ResultRow[], unfinished: number): string[] {
  const { failUnder, evals, shards, selection } = manifest;
  const isShard = (shards?.of ?? 1) > 1 && selection !== null;
  if (isShard || (failUnder === null && !evals.some(({ gate }) => gate))) return [];
  const missing = missingShards(manifest).map(String);
  const judged = rows.filter(({ cell }) => cell.role !== 'baseline');
  const subjectOf = ({ cell }: ResultRow): string => `${cell.harness} in ${cell.environment}`;
  const gated = groupBy(
    judged.filter(({ planned }) => planned.gate),
    (row) => `${row.planned.gate?.group}: ${subjectOf(row)}`,
  );
  return [
    ...(missing.length > 0 ? [`The run lacks shard ${listOf(missing, 20)}.`] : []),
    ...(unfinished > 0 ? [`The run lacks ${plural(unfinished, 'attempt')}.`] : []),
    ...(failUnder === null
      ? []
      : [...groupBy(judged, subjectOf)].flatMap(([subject, group]) => rateFailure(subject, group, failUnder))),
    ...[...gated].flatMap(([subject, group]) => {
      const { passRate = null, minLift = null } = group[0].planned.gate ?? {};
      return [
        ...(passRate === null ? [] : rateFailure(subject, group, passRate)),
        ...(minLift === null ? [] : liftFailure(subject, group, minLift)),
      ];
    }),
  ];
}
