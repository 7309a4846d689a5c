import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { marksOf } from '../eval/formats/rates.js';
import { runNotes } from '../eval/formats/run.js';
import { requireAttempt } from '../eval/runs.js';
import { totalOf } from '../eval/stats/statistics.js';
import { outcomeOf, summarize } from '../eval/stats/summary.js';
import type { RunSummary } from '../eval/stats/types.js';
import { loadRun, readTranscript } from '../eval/store/runs.js';
import type { StoredRun } from '../eval/store/types.js';
import { currentListing, isEditedSince } from '../project/project.js';
import { readTrend } from '../project/read-results.js';
import { scorecardOf } from '../project/scorecard.js';
import { appColumns, appsView, clipped } from './app-views.js';
import { type Session, stampOf } from './session.js';
import { toolsOverview, toolView } from './tool-views.js';
import type { Handlers, Overview, RunRow, Views } from './types.js';

const LISTED_RUNS = 30;
const TREND_POINTS = 40;
const OUTPUT_CHARS = 8000;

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
        };
      });
      const card = scorecardOf(project, undefined, (directory) => runAt(directory).stored);
      const trend = readTrend(session.folder).filter(
        ({ server, kind }) => server === card.server?.name && kind === (project.test?.evidence.calls ? 'test' : 'lint'),
      );
      return {
        card: { ...card, findings: [] },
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
