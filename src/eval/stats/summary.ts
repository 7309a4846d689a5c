import { basename } from 'node:path';
import { groupBy, mean, round, sum, unique, uniqueBy } from '../../base/lists.js';
import type { Behaviour, Outcome } from '../store/attempt.js';
import { slotsOf } from '../store/slots.js';
import type { PlannedCell, PlannedEval, StoredRun } from '../store/types.js';
import { gateFailuresOf } from './gates.js';
import { type Count, effectOver, type Rate, rateOf } from './statistics.js';
import {
  type CellIdentity,
  type CellSummary,
  cellKey,
  type Effect,
  type EvalSummary,
  HABITS,
  HABITS_OF_CHOICE,
  type Habit,
  type HabitCount,
  type ResultRow,
  type RunSummary,
} from './types.js';

type ReviewedAttempt = StoredRun['attempts'][number];

/** A person's verdict wins over the runner's. */
export const outcomeOf = ({ reviews, outcome }: ReviewedAttempt): Outcome => reviews.at(-1)?.outcome ?? outcome;
const withOutcome = (attempts: ReviewedAttempt[], ...outcomes: Outcome[]): ReviewedAttempt[] =>
  attempts.filter((attempt) => outcomes.includes(outcomeOf(attempt)));
const passRate = (attempts: ReviewedAttempt[]): Rate =>
  rateOf(withOutcome(attempts, 'pass').length, withOutcome(attempts, 'pass', 'fail').length);

/** For each habit, the tools that show it, or `null` if the attempt did not have it. */
const HABIT_TOOLS: Record<Habit, (behaviour: Behaviour) => string[] | null> = {
  'missed the server': ({ discovered }) => (discovered === false ? [] : null),
  'began with the wrong call': ({ rightFirstCall, firstTool }) =>
    rightFirstCall === false && firstTool ? [firstTool] : null,
  'got an unusable result': ({ unusableResults }) => (unusableResults?.length ? unusableResults : null),
  'repeated a call': ({ repeatedTools }) => (repeatedTools?.length ? repeatedTools : null),
};

function habitCount(habit: Habit, failures: ReviewedAttempt[]): HabitCount {
  const shown = failures.filter(({ behaviour }) => HABIT_TOOLS[habit](behaviour));
  const passedOver = (HABITS_OF_CHOICE.includes(habit) ? shown : []).flatMap(
    ({ eval: id, behaviour: { intendedTool, firstTool } }) =>
      intendedTool && intendedTool !== firstTool ? { eval: id, tool: intendedTool, chosen: firstTool } : [],
  );
  return {
    habit,
    failures: shown.length,
    tools: unique(shown.flatMap(({ behaviour }) => HABIT_TOOLS[habit](behaviour) ?? [])).sort(),
    passedOver: [...groupBy(passedOver, (one) => one.eval).values()]
      .sort((a, b) => b.length - a.length)
      .map(([one]) => one),
  };
}

function uncountedIn(attempts: ReviewedAttempt[], cells: PlannedCell[]): string[] {
  const scripted = cells.filter((cell) => cell.scripted).map(({ harness }) => harness);
  const ofAgents = attempts
    .filter(
      ({ harness, outcome, usage }) =>
        !scripted.includes(harness) && (usage ? usage.cost === null : outcome !== 'setup'),
    )
    .map(({ harness }) => harness);
  const lacksJudge = attempts.some(({ judgeUsage }) => judgeUsage === null || judgeUsage?.cost === null);
  return [...unique(ofAgents).sort(), ...(lacksJudge ? ['the judge'] : [])];
}

function cellSummary(planned: [PlannedCell, ...PlannedCell[]], attempts: ReviewedAttempt[]): CellSummary {
  const [{ harness, environment }] = planned;
  const counted = withOutcome(attempts, 'pass', 'fail');
  // The agent had a fair try even where the ground truth moved.
  const tried = withOutcome(attempts, 'pass', 'fail', 'moved');
  const share = (pick: (behaviour: Behaviour) => boolean | null): Rate => {
    const seen = tried.map(({ behaviour }) => pick(behaviour)).filter((value) => value !== null);
    return rateOf(seen.filter(Boolean).length, seen.length);
  };
  const rate = passRate(attempts);
  const costs = counted.map(({ usage }) => usage?.cost ?? null);
  const named = (key: 'version' | 'model'): string | null =>
    unique(attempts.flatMap((attempt) => attempt[key] ?? []))
      .sort()
      .join(', ') || null;
  const habits = HABITS.map((habit) => habitCount(habit, withOutcome(attempts, 'fail')));
  return {
    harness,
    environment,
    ...rate,
    role: (planned.find(({ role }) => role !== 'baseline') ?? planned[0]).role,
    version: named('version'),
    model: named('model'),
    modes: unique(planned.flatMap(({ modes }) => modes)),
    setupFailures: withOutcome(attempts, 'setup').length,
    moved: withOutcome(attempts, 'moved').length,
    overturned: attempts.filter((attempt) => outcomeOf(attempt) !== attempt.outcome).length,
    refusedWrites: sum(attempts.map(({ behaviour }) => behaviour.refusedWrites)),
    refusedHosts: unique(attempts.flatMap(({ behaviour }) => behaviour.refusedHosts)).sort(),
    scripted: planned[0].scripted,
    metrics: {
      upFrontTokens: round(mean(tried.flatMap(({ upFrontTokens }) => upFrontTokens ?? [])), 0),
      discovery: share(({ discovered }) => discovered),
      rightFirstCall: share(({ rightFirstCall }) => rightFirstCall),
      unusableResults: share(({ unusableResults }) => unusableResults && unusableResults.length > 0),
      repeatCalls: share(({ repeatedTools }) => repeatedTools && repeatedTools.length > 0),
      tokensPerTask: round(mean(tried.flatMap(({ usage }) => usage?.inputTokens ?? [])), 0),
      costPerSuccess: rate.passed === 0 || costs.includes(null) ? null : round(sum(costs as number[]) / rate.passed, 6),
    },
    habits: habits.filter(({ failures }) => failures > 0).sort((a, b) => b.failures - a.failures),
  };
}

function evalSummary(
  { id, title }: PlannedEval,
  { harness, environment }: CellIdentity,
  attempts: ReviewedAttempt[],
): EvalSummary {
  const rate = passRate(attempts);
  const verdict = rate.total === 0 ? null : rate.passed === rate.total ? 'pass' : rate.passed === 0 ? 'fail' : 'flaky';
  const [failure] = withOutcome(attempts, 'fail');
  return {
    id,
    title,
    harness,
    environment,
    ...rate,
    verdict,
    reason: failure?.reviews.at(-1)?.reason ?? failure?.reason ?? null,
  };
}

function rowsOf({ manifest, attempts }: StoredRun): ResultRow[] {
  const grouped = groupBy(attempts, (attempt) => cellKey(attempt, attempt.eval));
  return manifest.evals.flatMap((planned) => {
    const resultOf = (cell: CellIdentity): EvalSummary =>
      evalSummary(planned, cell, grouped.get(cellKey(cell, planned.id)) ?? []);
    return planned.cells.map((cell) => {
      const baseline =
        cell.role === 'variant'
          ? planned.cells.find(({ role, harness }) => role === 'baseline' && harness === cell.harness)
          : undefined;
      return { planned, cell, result: resultOf(cell), baseline: baseline && resultOf(baseline) };
    });
  });
}

function effectsOf(
  rows: ResultRow[],
  before: (row: ResultRow) => Count | undefined,
  against: (row: ResultRow) => string | null,
): Effect[] {
  return [...groupBy(rows, (row) => cellKey(row.cell, against(row) ?? '')).values()].map((group) => {
    const { harness, environment } = group[0].cell;
    return {
      harness,
      environment,
      against: against(group[0]),
      ...effectOver(group.map((row) => [before(row), row.result])),
    };
  });
}

/** A failure with a cut prompt is not counted. To count the passes beside it would raise the rate. */
function withoutCutPasses(attempts: ReviewedAttempt[]): ReviewedAttempt[] {
  const spoilt = new Set(
    withOutcome(attempts, 'setup').flatMap((attempt) => (attempt.cutPrompt ? cellKey(attempt) : [])),
  );
  return attempts.map((attempt) =>
    attempt.cutPrompt && spoilt.has(cellKey(attempt))
      ? { ...attempt, outcome: 'setup', reason: attempt.cutPrompt }
      : attempt,
  );
}

/** All the figures of a run. They follow from its stored attempts alone, so a merged run has those of a whole one. */
export function summarize(stored: StoredRun, earlier?: StoredRun): RunSummary {
  const { directory, manifest, spent } = stored;
  const ids = new Set(slotsOf(manifest, manifest.shards).map(({ id }) => id));
  const attempts = withoutCutPasses(uniqueBy(stored.attempts, ({ id }) => id).filter(({ id }) => ids.has(id)));
  const rows = rowsOf({ ...stored, attempts });
  const cells = rows.map(({ cell }) => cell);
  const byCell = groupBy(attempts, cellKey);
  const was = new Map((earlier ? rowsOf(earlier) : []).map(({ result }) => [cellKey(result, result.id), result]));
  const setups = groupBy(withOutcome(attempts, 'setup'), ({ harness, reason }) => `${harness} ${reason?.slice(0, 80)}`);
  return {
    format: 1,
    directory,
    startedAt: manifest.startedAt,
    shards: manifest.shards,
    planned: ids.size,
    finished: attempts.length,
    spent: round(spent, 6),
    uncounted: uncountedIn(attempts, cells),
    maxCost: manifest.maxCost,
    servers: manifest.servers,
    cells: [...groupBy(cells, cellKey)].map(([key, planned]) => cellSummary(planned, byCell.get(key) ?? [])),
    evals: rows.map(({ result }) => result),
    effects: effectsOf(
      rows.filter(({ cell }) => cell.role === 'variant'),
      ({ baseline }) => baseline,
      ({ baseline }) => baseline?.environment ?? null,
    ),
    since: earlier
      ? effectsOf(
          rows,
          ({ result }) => was.get(cellKey(result, result.id)),
          () => basename(earlier.directory),
        )
      : null,
    setupFailures: [...setups.values()].map((group) => ({
      harness: group[0].harness,
      reason: group[0].reason ?? '',
      attempts: group.length,
    })),
    teardownFailures: unique(attempts.flatMap(({ teardownFailure }) => teardownFailure ?? [])).sort(),
    gateFailures: gateFailuresOf(manifest, rows, ids.size - attempts.length),
  };
}
