import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { rateOf } from '../../eval/stats/statistics.js';
import type { Overview } from '../types.js';
import { ask, isLive, linkTo, useAction } from './data.js';
import { commandFor, Empty, Problem, Range, Table, Tag, Text, when } from './parts.js';
import { StartDialog } from './start-dialog.js';

export function CancelButton(): VNode {
  const { act } = useAction();
  return (
    <button type="button" onClick={() => act('The run is cancelled. What had finished is kept.', () => ask('cancel'))}>
      Cancel the run
    </button>
  );
}

export function RunsPage({ overview }: { overview: Overview }): VNode {
  const { runs, running, runProblem } = overview;
  const [isStarting, setStarting] = useState(false);
  return (
    <>
      <div class="toolbar">
        <h2>Runs</h2>
        {running === true && <span class="muted">Starting…</span>}
        {isLive &&
          (running ? (
            <CancelButton />
          ) : (
            <button type="button" class="primary" onClick={() => setStarting(true)}>
              Start a run…
            </button>
          ))}
      </div>
      <Problem text={runProblem} />
      {isStarting && <StartDialog overview={overview} onClose={() => setStarting(false)} />}
      {runs.length === 0 ? (
        <Empty title="No runs yet" command={`${commandFor('eval init', overview)} && mcp-assay eval --harness fake`}>
          Write some jobs and run them. The fake harness needs no key.
        </Empty>
      ) : (
        <div class="card">
          <Table label="All runs" titles={['Started', 'Harnesses', 'Pass rate, with its 95% range', '']}>
            {runs.map(({ id, startedAt, harnesses, passed, total, marks, edited, unfinished }) => (
              <tr key={id}>
                <th scope="row">
                  <a href={linkTo('runs', id)}>{when(startedAt)}</a>
                </th>
                <td>
                  <Text of={harnesses.join(', ')} />
                </td>
                <td>
                  <Range rate={rateOf(passed, total)} />
                </td>
                <td>
                  {running === id && <Tag tone="cyan">running</Tag>}{' '}
                  {unfinished && <Tag tone="yellow">{unfinished}</Tag>}{' '}
                  {marks.map((mark) => (
                    <Tag>{mark}</Tag>
                  ))}{' '}
                  {edited && <Tag tone="yellow">edited since this run</Tag>}
                </td>
              </tr>
            ))}
          </Table>
        </div>
      )}
    </>
  );
}
