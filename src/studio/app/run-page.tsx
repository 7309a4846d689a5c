import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../base/lists.js';
import { formatNumber, plural } from '../../base/text.js';
import { dollars, effectText, environmentText, harnessText, rateText } from '../../eval/formats/rates.js';
import { effectOver, rateOf, totalOf } from '../../eval/stats/statistics.js';
import { type CellSummary, cellKey, type RunSummary } from '../../eval/stats/types.js';
import type { Overview, RunView } from '../types.js';
import { linkTo, useView } from './data.js';
import { Await, Bar, Range, Table, Tag, Text, useMore, when } from './parts.js';
import { CancelButton } from './runs-page.js';

export const OUTCOME_TONES = { pass: 'green', flaky: 'yellow', fail: 'red', setup: '', moved: '' };
const MARKS = { pass: '✓', fail: '✕', setup: '!', moved: '~' };

const CellName = ({ cell }: { cell: CellSummary }): VNode => (
  <>
    <Text of={harnessText(cell)} />
    <br />
    <span class="muted">
      <Text of={environmentText(cell)} />
    </span>
  </>
);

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

function Grid({ id, run: { summary, attempts } }: { id: string; run: RunView }): VNode {
  const byPlace = groupBy(attempts, (attempt) => cellKey(attempt, attempt.eval));
  const results = new Map(summary.evals.map((result) => [cellKey(result, result.id), result]));
  const [jobs, more] = useMore([...groupBy(summary.evals, (result) => result.id).values()], 25);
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

function Comparison({ other, summary }: { other: string; summary: RunSummary }): VNode {
  return (
    <Await view={useView('run', other)}>
      {({ summary: earlier }) => (
        <Table label="Comparison" titles={['Harness', 'That run', 'This run', 'Over the jobs that both tried']}>
          {summary.cells.map((cell) => {
            const own = summary.evals.filter((result) => cellKey(result) === cellKey(cell) && result.total > 0);
            const pairs = own.flatMap((now) =>
              earlier.evals
                .filter((was) => cellKey(was, was.id) === cellKey(now, now.id) && was.total > 0)
                .map((was) => ({ was, now })),
            );
            const counts = [totalOf(pairs.map(({ was }) => was)), totalOf(pairs.map(({ now }) => now))];
            return (
              <tr>
                <th scope="row">
                  <CellName cell={cell} />
                </th>
                {counts.map(({ passed, total }) => (
                  <td>
                    <Range rate={rateOf(passed, total)} />
                  </td>
                ))}
                <td>
                  {effectText({ ...cell, against: 'that run', ...effectOver(pairs.map(({ was, now }) => [was, now])) })}
                </td>
              </tr>
            );
          })}
        </Table>
      )}
    </Await>
  );
}

function Run({ id, run, overview: { runs, running } }: { id: string; run: RunView; overview: Overview }): VNode {
  const { summary, notes } = run;
  const [other, setOther] = useState('');
  const isRunning = running === id;
  const told = [...summary.gateFailures.map((failure) => ['Gate', failure]), ...notes].filter(
    ([label]) => !isRunning || !['Gate', 'Unfinished'].includes(label ?? ''),
  );
  return (
    <>
      <section class="card">
        <div class="toolbar">
          <h2>Run of {when(summary.startedAt)}</h2>
          {runs.find((row) => row.id === id)?.edited && <Tag tone="yellow">edited since this run</Tag>}
          {isRunning && <Bar share={summary.finished / summary.planned} />}
          <span class="muted">
            {summary.finished} of {plural(summary.planned, 'attempt')}
            {summary.spent !== null && `, ${dollars(summary.spent)}`}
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
          <span class="muted">Open an attempt to read it. ! is a failed set-up, and ~ a truth that moved.</span>
        </div>
        <Grid id={id} run={run} />
      </section>
      {runs.length > 1 && (
        <section class="card">
          <div class="toolbar">
            <h2>Compare</h2>
            <label>
              With{' '}
              <select value={other} onChange={({ currentTarget }) => setOther(currentTarget.value)}>
                <option value="">Choose a run</option>
                {runs
                  .filter((row) => row.id !== id)
                  .map((row) => (
                    <option value={row.id}>
                      {when(row.startedAt)}, {row.passed}/{row.total}
                    </option>
                  ))}
              </select>
            </label>
          </div>
          {other && <Comparison other={other} summary={summary} />}
        </section>
      )}
    </>
  );
}

export function RunPage({ id, overview }: { id: string; overview: Overview }): VNode {
  return (
    <>
      <p>
        <a href={linkTo('runs')}>← All runs</a>
      </p>
      <Await view={useView('run', id)}>{(run) => <Run key={id} id={id} run={run} overview={overview} />}</Await>
    </>
  );
}
