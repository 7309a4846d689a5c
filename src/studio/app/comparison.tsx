import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { effectText, environmentText, harnessText } from '../../eval/formats/rates.js';
import { effectOver, rateOf, totalOf } from '../../eval/stats/statistics.js';
import { type CellSummary, cellKey, type EvalSummary, type RunSummary } from '../../eval/stats/types.js';
import type { RunRow } from '../types.js';
import { useView } from './data.js';
import { Await, Range, Table, Text, useMore, when } from './parts.js';

export const CellName = ({ cell }: { cell: CellSummary }): VNode => (
  <>
    <Text of={harnessText(cell)} />
    <br />
    <span class="muted">
      <Text of={environmentText(cell)} />
    </span>
  </>
);

type Pair = [was: EvalSummary, now: EvalSummary];

const changeOf = ([was, now]: Pair): number => now.passed / now.total - was.passed / was.total;

/** The jobs that a cell tried in both runs, with those that fell furthest first. */
function pairsOf(cell: CellSummary, earlier: RunSummary, later: RunSummary): Pair[] {
  const tried = ({ evals }: RunSummary): EvalSummary[] =>
    evals.filter((one) => cellKey(one) === cellKey(cell) && one.total > 0);
  const before = new Map(tried(earlier).map((one) => [one.id, one]));
  return tried(later)
    .flatMap((now): Pair[] => [before.get(now.id)].flatMap((was) => (was ? [[was, now] as Pair] : [])))
    .sort((a, b) => changeOf(a) - changeOf(b));
}

function CellRows({ cell, pairs }: { cell: CellSummary; pairs: Pair[] }): VNode {
  const [shown, more] = useMore(pairs, 20);
  const counts = [totalOf(pairs.map(([was]) => was)), totalOf(pairs.map(([, now]) => now))];
  return (
    <>
      <tr>
        <th scope="row">
          <CellName cell={cell} />
        </th>
        {counts.map(({ passed, total }) => (
          <td>
            <Range rate={rateOf(passed, total)} />
          </td>
        ))}
        <td>{effectText({ ...cell, against: 'the earlier run', ...effectOver(pairs) })}</td>
      </tr>
      {shown.map((pair) => (
        <tr>
          <th scope="row" class="indented">
            <Text of={pair[1].title} />
          </th>
          {pair.map(({ passed, total }) => (
            <td>
              {passed} of {total}
            </td>
          ))}
          <td class={changeOf(pair) < 0 ? 'red' : changeOf(pair) > 0 ? 'green' : 'muted'}>
            {changeOf(pair) < 0 ? 'lower' : changeOf(pair) > 0 ? 'higher' : 'the same'}
          </td>
        </tr>
      ))}
      {more && (
        <tr>
          <td colSpan={4}>{more}</td>
        </tr>
      )}
    </>
  );
}

/** Always from the earlier run to the later, whichever of them is open. */
function Compared({ other, summary }: { other: string; summary: RunSummary }): VNode {
  return (
    <Await view={useView('run', other)}>
      {(run) => {
        const [earlier, later] =
          run.summary.startedAt < summary.startedAt ? [run.summary, summary] : [summary, run.summary];
        return (
          <Table
            label="Comparison"
            titles={[
              'Harness and job',
              `Earlier: ${when(earlier.startedAt)}`,
              `Later: ${when(later.startedAt)}`,
              'The change, over the jobs that both tried',
            ]}
          >
            {later.cells.map((cell) => (
              <CellRows cell={cell} pairs={pairsOf(cell, earlier, later)} />
            ))}
          </Table>
        );
      }}
    </Await>
  );
}

export function Comparison({ summary, others }: { summary: RunSummary; others: RunRow[] }): VNode {
  const [other, setOther] = useState('');
  return (
    <section class="card">
      <div class="toolbar">
        <h2>Compare</h2>
        <label>
          With{' '}
          <select value={other} onChange={({ currentTarget }) => setOther(currentTarget.value)}>
            <option value="">Choose a run</option>
            {others.map(({ id, startedAt, passed, total, unfinished }) => (
              <option value={id}>
                {startedAt < summary.startedAt ? 'Earlier' : 'Later'}: {when(startedAt)}, {passed} of {total} passed
                {unfinished && `, ${unfinished}`}
              </option>
            ))}
          </select>
        </label>
      </div>
      {other && <Compared other={other} summary={summary} />}
    </section>
  );
}
