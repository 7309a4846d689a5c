import { type CellSummary, HABITS_OF_CHOICE, type Habit, type HabitCount } from '../eval/stats/types.js';
import { lackText, rankingText, searchesOf, searchText } from '../grade/formats/search.js';
import type { AppResult } from '../grade/infer/apps/types.js';
import { isAmong } from '../grade/rules/findings.js';
import type { RuleId } from '../grade/rules/index.js';
import type { Finding } from '../grade/score/types.js';
import { cellLabel, type Reading } from './metrics.js';

type Cause = Reading['causes'][number];

const MOST_SEARCHES = 3;

/** For each habit, the rules whose findings could explain it, the likeliest first. */
const SUSPECTS: Record<Habit, RuleId[]> = {
  'missed the server': [
    'app-server-lost',
    'app-tool-lost',
    'input-name-refused',
    'app-instructions-cut',
    'listing-too-large',
    'tool-count-high',
    'description-missing',
    'description-without-purpose',
  ],
  'began with the wrong call': [
    'app-tool-lost',
    'tools-alike',
    'description-missing',
    'description-without-purpose',
    'description-repeats-name',
    'input-undescribed',
    'optional-input-required',
  ],
  'got an unusable result': [
    'result-too-large',
    'app-result-lost',
    'app-result-cut',
    'output-schema-broken',
    'result-half-empty',
    'error-too-large',
  ],
  'repeated a call': [
    'app-result-lost',
    'app-result-half',
    'result-half-empty',
    'failure-as-success',
    'error-unhelpful',
    'optional-input-required',
    'call-timeout',
  ],
};

/** An agent cannot call a tool that it never sees, so these count whichever tools it called. */
const HIDES_A_TOOL: RuleId[] = ['app-tool-lost'];
const SPOILS_ARGUMENTS: RuleId[] = ['input-undescribed', 'optional-input-required'];

/** A finding about groups of tools is a suspect once for each group, so that it explains nothing among other tools. */
function byGroup(finding: Finding): Finding[] {
  const groups = finding.places.flatMap(({ between, message }) =>
    between ? { ...finding, tools: between, message } : [],
  );
  return groups.length > 0 ? groups : [finding];
}

function suspectFor(habit: Habit, tools: string[], findings: Finding[]): Finding | undefined {
  // A finding on no tool can explain which tool was chosen, but not what a call to one returned.
  const concerns = (finding: Finding): boolean =>
    tools.length === 0 ||
    (finding.tools.length === 0 && HABITS_OF_CHOICE.includes(habit)) ||
    isAmong(HIDES_A_TOOL, finding.rule) ||
    finding.tools.some((tool) => tools.includes(tool));
  return SUSPECTS[habit].flatMap((rule) => findings.filter((finding) => finding.rule === rule && concerns(finding)))[0];
}

/** Only the search of the app that did the jobs can explain its misses. The missing words may explain any model's. */
function searchesFor({ harness }: CellSummary, { passedOver = [] }: HabitCount, apps: AppResult[]): Cause['searches'] {
  const own = apps.filter(({ app, search }) => search && harness.split(/[@:]/)[0] === app);
  const searches = searchesOf(own.length > 0 ? own : apps);
  return passedOver
    .flatMap(({ eval: id, tool }) => searches.find((one) => one.id === id && one.tool === tool) ?? [])
    .filter(({ byKeywords, lacks }) => byKeywords.rank !== 1 && (own.length > 0 || lacks.length > 0))
    .slice(0, MOST_SEARCHES)
    .map((search) => ({
      tool: search.tool,
      text: own.length > 0 ? searchText(search) : `${lackText(search)} ${rankingText(search)}`,
    }));
}

function causeOf(cell: CellSummary, count: HabitCount, findings: Finding[], apps: AppResult[]): Cause {
  const brief = (finding?: Finding): Cause['finding'] =>
    finding ? { key: finding.key, message: finding.message, fix: finding.fix } : null;
  const missed = (count.passedOver ?? []).map(({ tool }) => tool);
  // Undescribed inputs spoil a call's arguments, and do not decide which tool is chosen.
  const ofChoice = missed.length > 0 ? findings.filter(({ rule }) => !isAmong(SPOILS_ARGUMENTS, rule)) : findings;
  const onMissed = ofChoice.filter(({ tools }) => tools.some((tool) => missed.includes(tool)));
  const passedOver = missed.length > 0 ? suspectFor('began with the wrong call', missed, onMissed) : undefined;
  const chosen = suspectFor(count.habit, count.tools.length > 0 ? count.tools : missed, ofChoice);
  return {
    ...count,
    finding: brief(chosen),
    passedOverFinding: passedOver === chosen ? null : brief(passedOver),
    searches: searchesFor(cell, count, apps),
  };
}

export function readingsOf(cells: CellSummary[], findings: Finding[], apps: AppResult[]): Reading[] {
  const suspects = findings.flatMap(byGroup);
  return cells
    .filter(({ passed, total }) => passed < total)
    .sort((a, b) => a.passed / a.total - b.passed / b.total)
    .map((cell) => ({
      subject: cellLabel(cell, cells),
      failed: cell.total - cell.passed,
      total: cell.total,
      causes: cell.habits.map((count) => causeOf(cell, count, suspects, apps)),
    }));
}
