import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy, unique } from '../../base/lists.js';
import { formatNumber, plural } from '../../base/text.js';
import { dollars, rateText, spentText } from '../../eval/formats/rates.js';
import { cellKey, type RunSummary } from '../../eval/stats/types.js';
import type { Overview, RunView } from '../types.js';
import { CellName, Comparison } from './comparison.js';
import { isLive, linkTo, useView } from './data.js';
import { Await, Back, Bar, OnlyFailures, Range, Table, Tag, Text, useMore, when } from './parts.js';
import { CancelButton } from './runs-page.js';
import { StartDialog } from './start-dialog.js';

export const OUTCOME_TONES = { pass: 'green', flaky: 'yellow', fail: 'red', setup: '', moved: '' };
const MARKS = { pass: '✓', fail: '✕', setup: '!', moved: '~' };

function Cells({ cells }: Pick<RunSummary, 'cells'>): VNode {
  return (
    <Table
      label="Cells"
      titles={[
        'Harness',
        'Pass rate, with its 95% range',
        'Found the server',
        'Right first call',
        'Unusable result',
        'Repeated a call',
        'Tokens per task',
        'Cost per success',
      ]}
    >
      {cells.map((cell) => {
        const { discovery, rightFirstCall, unusableResults, repeatCalls, tokensPerTask, costPerSuccess } = cell.metrics;
        return (
          <tr>
            <th scope="row">
              <CellName cell={cell} />
            </th>
            <td>
              <Range rate={cell} />
            </td>
            {[discovery, rightFirstCall, unusableResults, repeatCalls].map((rate) => (
              <td class="figure">{rateText(rate)}</td>
            ))}
            <td>{tokensPerTask === null ? '-' : formatNumber(tokensPerTask)}</td>
            <td>{costPerSuccess === null ? '-' : dollars(costPerSuccess)}</td>
          </tr>
        );
      })}
    </Table>
  );
}

function Attempts({ run, attempts }: { run: string; attempts: RunView['attempts'] }): VNode {
  const [shown, more] = useMore(attempts, 20);
  return (
    <div class="attempts">
      {shown.map(({ id, outcome, repeat, reviewed }) => {
        const label = `Attempt ${repeat}: ${outcome}${reviewed ? ', reviewed' : ''}`;
        return (
          <a href={linkTo('runs', run, id)} class={`tag ${OUTCOME_TONES[outcome]}`} aria-label={label} title={label}>
            {MARKS[outcome]}
          </a>
        );
      })}
      {more}
    </div>
  );
}

function Grid({ id, run: { summary, attempts }, only }: { id: string; run: RunView; only: string[] | null }): VNode {
  const byPlace = groupBy(attempts, (attempt) => cellKey(attempt, attempt.eval));
  const results = new Map(summary.evals.map((result) => [cellKey(result, result.id), result]));
  const [jobs, more] = useMore(
    [
      ...groupBy(
        summary.evals.filter((result) => only?.includes(result.id) ?? true),
        (result) => result.id,
      ).values(),
    ],
    25,
  );
  return (
    <>
      <Table label="Jobs by harness" titles={['Job', ...summary.cells.map((cell) => <CellName cell={cell} />)]}>
        {jobs.map(([job]) => (
          <tr key={job.id}>
            <th scope="row">
              <Text of={job.title} />
            </th>
            {summary.cells.map((cell) => {
              const result = results.get(cellKey(cell, job.id));
              return (
                <td>
                  {result?.verdict && (
                    <p class="figure">
                      <strong class={OUTCOME_TONES[result.verdict]}>{result.verdict}</strong> {result.passed}/
                      {result.total}
                    </p>
                  )}
                  <Attempts run={id} attempts={byPlace.get(cellKey(cell, job.id)) ?? []} />
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
      {more}
    </>
  );
}

function Run({ id, run, overview }: { id: string; run: RunView; overview: Overview }): VNode {
  const { summary, notes } = run;
  const { runs, running } = overview;
  const row = runs.find((one) => one.id === id);
  const [onlyFailed, setOnlyFailed] = useState(false);
  const [isRerunning, setRerunning] = useState(false);
  const baselines = summary.cells.filter(({ role }) => role === 'baseline').map((cell) => cellKey(cell));
  const failed = summary.evals.filter((one) => one.passed < one.total && !baselines.includes(cellKey(one)));
  const preset = { jobs: unique(failed.map((one) => one.id)), harness: run.harness };
  const isRunning = running === id;
  const told = [...summary.gateFailures.map((failure) => ['Gate', failure]), ...notes].filter(
    ([label]) => !isRunning || !['Gate', 'Unfinished'].includes(label ?? ''),
  );
  return (
    <>
      <section class="card">
        <div class="toolbar">
          <h2>Run of {when(summary.startedAt)}</h2>
          {row?.unfinished && <Tag tone="yellow">{row.unfinished}</Tag>}
          {row?.edited && <Tag tone="yellow">edited since this run</Tag>}
          {isRunning && <Bar share={summary.finished / summary.planned} />}
          <span class="muted">
            {summary.finished} of {plural(summary.planned, 'attempt')}
            {spentText(summary) && `, ${spentText(summary)}`}
          </span>
          {isRunning && <CancelButton />}
        </div>
        <Cells cells={summary.cells} />
        <ul class="changes">
          {told.map(([label, text]) => (
            <li>
              <Tag>{label}</Tag> <Text of={text} />
            </li>
          ))}
        </ul>
      </section>
      <section class="card">
        <div class="toolbar">
          <h2>Jobs</h2>
          <OnlyFailures checked={onlyFailed} onChange={setOnlyFailed} />
          {isLive && !running && failed.length > 0 && (
            <button type="button" onClick={() => setRerunning(true)}>
              Rerun the failed jobs…
            </button>
          )}
        </div>
        <Grid id={id} run={run} only={onlyFailed ? preset.jobs : null} />
        <p class="muted">
          Open an attempt to read it. Two kinds are not counted: ! could not be set up, and in ~ the right answer
          changed meanwhile.
        </p>
      </section>
      {runs.length > 1 && <Comparison summary={summary} others={runs.filter((one) => one.id !== id)} />}
      {isRerunning && <StartDialog overview={overview} preset={preset} onClose={() => setRerunning(false)} />}
    </>
  );
}

export function RunPage({ id, overview }: { id: string; overview: Overview }): VNode {
  return (
    <>
      <Back to={['runs']}>All runs</Back>
      <Await view={useView('run', id)}>{(run) => <Run key={id} id={id} run={run} overview={overview} />}</Await>
    </>
  );
}
