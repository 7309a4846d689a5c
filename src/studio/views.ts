import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { readOwnText } from '../base/files.js';
import { arrayOr, objectOr } from '../base/json.js';
import { unique } from '../base/lists.js';
import { packageFile } from '../base/package.js';
import { shellLine } from '../base/text.js';
import { marksOf } from '../eval/formats/rates.js';
import { runNotes } from '../eval/formats/run.js';
import { requireAttempt } from '../eval/runs.js';
import { totalOf } from '../eval/stats/statistics.js';
import { outcomeOf, summarize } from '../eval/stats/summary.js';
import type { RunSummary } from '../eval/stats/types.js';
import { loadRun, readTranscript } from '../eval/store/runs.js';
import type { StoredRun } from '../eval/store/types.js';
import { allRules } from '../grade/rules/configure.js';
import { PART_WEIGHTS } from '../grade/score/weights.js';
import { currentListing, isEditedSince } from '../project/project.js';
import { readTrend } from '../project/read-results.js';
import { gradedReport, scorecardOf } from '../project/scorecard.js';
import { appColumns, appsView, clipped } from './app-views.js';
import { callsView, callView } from './call-views.js';
import { regradeOf } from './commands.js';
import { toolView } from './editor.js';
import { type Session, stampOf } from './session.js';
import { toolsOverview } from './tool-views.js';
import type { Handlers, Overview, RuleView, RunRow, Views } from './types.js';

const LISTED_RUNS = 30;
const TREND_POINTS = 40;
const OUTPUT_CHARS = 8000;

/** The manual is part of the package, and its examples are taken from the tests. */
function exampleOf(id: string): RuleView['example'] {
  const entry =
    readOwnText(packageFile('docs/rules.md'))
      .split(`\n### ${id}\n`)[1]
      ?.split(/\n##+ /)[0] ?? '';
  const [bad, good] = [...entry.matchAll(/^(?:Bad|Good):(?: ([^\n]+)|\s+```yaml\n(.*?)\n```)/gms)].map(
    ([, words, data]) => words?.replaceAll('`', '') ?? data,
  );
  return bad && good ? { bad, good } : null;
}

function unfinishedText({ manifest }: StoredRun, { finished, planned, spent, maxCost }: RunSummary): string | null {
  if (finished === planned) return null;
  const isOverBudget = maxCost !== null && (spent ?? 0) >= maxCost;
  return `${manifest.cancelled ? 'cancelled' : isOverBudget ? 'out of budget' : 'unfinished'} at ${finished} of ${planned}`;
}

export function viewsOf(session: Session, activity: () => Pick<Overview, 'running' | 'runProblem'>): Handlers<Views> {
  const loaded = new Map<string, { stamp: string; stored: StoredRun; summary: RunSummary }>();
  const runAt = (directory: string): { stored: StoredRun; summary: RunSummary } => {
    const stamp = stampOf(directory, join(directory, 'attempts'), join(directory, 'reviews'));
    const known = loaded.get(directory);
    if (known?.stamp === stamp) return known;
    const stored = loadRun(directory);
    const fresh = { stamp, stored, summary: summarize(stored) };
    loaded.set(directory, fresh);
    return fresh;
  };
  const appEvidence = async () => (await session.open()).project.apps?.evidence;

  return {
    async overview() {
      const opened = await session.open();
      const { project } = opened;
      const current = currentListing(project);
      const runs = [...session.runs()].slice(0, LISTED_RUNS).map(([id, directory]): RunRow => {
        const { stored, summary } = runAt(directory);
        const cells = summary.cells.filter(({ role }) => role !== 'baseline');
        return {
          id,
          startedAt: summary.startedAt,
          ...totalOf(cells),
          harnesses: unique(cells.map(({ harness }) => harness)),
          marks: unique(cells.flatMap(marksOf)),
          edited: isEditedSince(stored.manifest, project, current),
          unfinished: activity().running === id ? null : unfinishedText(stored, summary),
        };
      });
      const card = scorecardOf(project, undefined, (directory) => runAt(directory).stored);
      const trend = readTrend(session.folder).filter(
        ({ server, kind }) => server === card.server?.name && kind === (project.test?.evidence.calls ? 'test' : 'lint'),
      );
      const graded = gradedReport(project);
      return {
        card: { ...card, findings: [] },
        basis: graded ? { parts: graded.parts, cap: graded.cap, weights: PART_WEIGHTS } : null,
        target: project.test && shellLine(project.test.evidence.source.words),
        regrade: project.test && regradeOf(project.test.evidence, project),
        tests: project.test?.report.tests ?? null,
        trend: trend.slice(-TREND_POINTS),
        // A merged run is filed under the time of its merging.
        runs: runs.sort((a, b) => b.startedAt.localeCompare(a.startedAt)),
        ...toolsOverview(opened),
        ...activity(),
      };
    },
    async tool(name) {
      const { workbench } = await session.open();
      if (!workbench) throw new UsageError('No server has been seen here yet.', 'Run mcp-assay test on one.');
      return toolView(workbench, name);
    },
    async calls() {
      const { test } = (await session.open()).project;
      return test?.evidence.calls ? callsView(test) : null;
    },
    call: async (at) => callView(await session.graded(), at),
    async rule(id) {
      const rule = allRules((await session.open()).project.judging).find((one) => one.id === id);
      if (!rule) throw new UsageError(`There is no rule ${id}.`, 'See docs/rules.md for all of them.');
      const { severity, summary, fix } = rule;
      return { id, severity, summary, fix, example: exampleOf(id) };
    },
    apps: () => appEvidence().then((evidence) => (evidence ? appsView(evidence) : null)),
    shown: (tool) => appEvidence().then((evidence) => (evidence ? appColumns(evidence, tool) : [])),
    run(id) {
      const { stored, summary } = runAt(session.directoryOf(id));
      const attempts = stored.attempts.map((one) => ({
        id: one.id,
        eval: one.eval,
        harness: one.harness,
        environment: one.environment,
        repeat: one.repeat,
        outcome: outcomeOf(one),
        reviewed: one.reviews.length > 0,
      }));
      return {
        summary: { ...summary, directory: id },
        harness: arrayOr(objectOr(stored.manifest.selection).harness)
          .filter((one) => typeof one === 'string')
          .join(', '),
        notes: runNotes(summary),
        attempts: attempts.sort((a, b) => a.repeat - b.repeat),
      };
    },
    attempt(run, id) {
      const { stored } = runAt(session.directoryOf(run));
      const attempt = requireAttempt(stored, id);
      const events = readTranscript(stored.directory, attempt.id).map((event) =>
        event.type === 'tool' ? { ...event, output: clipped(event.output, OUTPUT_CHARS) } : event,
      );
      return { attempt, events };
    },
  };
}
