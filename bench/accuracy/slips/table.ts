import { type Cell, printList, printTable } from '../field/print.js';
import { readResult } from '../field/results.js';
import type { Plan } from './plan.js';
import { type Verdict, verdictOf } from './verdict.js';

const HEADINGS = ['Slips', 'Caught', 'By a new finding', 'Only by lost evidence', 'Share', 'False alarms'];

function isFalseAlarm({ control }: Plan): boolean {
  return verdictOf(control) !== 'no result' && readResult(control.out).record?.exitCode !== 0;
}

function row(title: string, plans: Plan[]): Cell[] {
  const verdicts = plans.flatMap(({ planted }) => planted.map(({ run }) => verdictOf(run)));
  const count = (verdict: Verdict): number => verdicts.filter((one) => one === verdict).length;
  const [found, lost] = [count('new finding'), count('lost evidence')];
  // Rounded down, so that a share just under an aim does not read as meeting it.
  const share = verdicts.length > 0 ? `${Math.floor((100 * (found + lost)) / verdicts.length)}%` : undefined;
  return [title, verdicts.length, found + lost, found, lost, share, plans.filter(isFalseAlarm).length];
}

/** The unseen servers are totalled apart, since only they show how the grader does on a server that is new to it. */
function totals(plans: Plan[]): Cell[][] {
  const groups = {
    seen: plans.filter(({ server }) => !server.unseen),
    unseen: plans.filter(({ server }) => server.unseen),
  };
  return Object.entries(groups)
    .filter(([, group]) => group.length > 0)
    .map(([kind, group]) => row(`all ${group.length} ${kind}`, group));
}

/** Prints what the saved runs show. It fails on a false alarm or a run with no result, but not on a missed slip. */
export function printSlips(plans: Plan[]): boolean {
  printTable([
    ['Against a baseline', ...HEADINGS],
    ...plans.map((plan) => row(plan.server.name, [plan])),
    ...totals(plans),
  ]);
  const missed = plans.flatMap(({ planted }) => planted).filter(({ run }) => verdictOf(run) === 'missed');
  printList(
    'Missed slips',
    missed.map(({ slip, run }) => `${run.server.name}, ${run.title}: ${slip.what}`),
  );
  const falseAlarms = plans.filter(isFalseAlarm).map(({ control }) => control.out);
  const broken = plans
    .flatMap(({ control, planted }) => [control, ...planted.map(({ run }) => run)])
    .filter((run) => verdictOf(run) === 'no result')
    .map(({ out }) => out);
  printList('FAILED: false alarms, where the unchanged server did not pass its own baseline', falseAlarms);
  printList('FAILED: runs with no result', broken);
  return falseAlarms.length === 0 && broken.length === 0;
}
