import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { rateOf } from '../../eval/stats/statistics.js';
import type { Overview, RunRequest } from '../types.js';
import { ask, isLive, linkTo, useAction } from './data.js';
import { Dialog, Empty, Problem, Range, Scroll, Table, Tag, Text, when } from './parts.js';

/** It shows the plan first, since a run may spend money. */
function StartDialog({ overview, onClose }: { overview: Overview; onClose(): void }): VNode {
  const { act, error } = useAction();
  const [plan, setPlan] = useState<string | null>(null);
  const submit = async (data: FormData): Promise<boolean> => {
    const number = (name: string): number | null => (data.get(name) ? Number(data.get(name)) : null);
    const request: RunRequest = {
      harness: String(data.get('harness')),
      runs: number('runs'),
      maxCost: number('maxCost'),
      draft: data.has('draft'),
    };
    if (plan !== null) return act('The run has started.', () => ask('start', request));
    await act('', () => ask('plan', request).then(setPlan));
    return false;
  };
  const { unpublished, version } = overview.draft ?? {};
  return (
    <Dialog
      title="Start a run"
      confirm={plan === null ? 'Show the plan' : 'Start'}
      error={error}
      onClose={onClose}
      onSubmit={submit}
    >
      <div class="row" onInput={() => setPlan(null)}>
        <label class="grow">
          Harnesses, if not those of the files
          <input name="harness" placeholder="fake, claude-code, opencode:sonnet" />
        </label>
        <label>
          Runs
          <input name="runs" type="number" min="1" />
        </label>
        <label>
          Budget in dollars
          <input name="maxCost" type="number" min="0.01" step="0.01" />
        </label>
        {(unpublished || version) && (
          <label class="check">
            <input name="draft" type="checkbox" defaultChecked /> Serve the draft
          </label>
        )}
      </div>
      {plan !== null && (
        <Scroll label="Plan">
          <pre>{plan}</pre>
        </Scroll>
      )}
      <p class="muted">Any harness but the fake one spends money.</p>
    </Dialog>
  );
}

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
        <Empty title="No runs yet" command={'mcp-assay eval init "node server.js" && mcp-assay eval --harness fake'}>
          Write some jobs and run them. The fake harness needs no key.
        </Empty>
      ) : (
        <div class="card">
          <Table label="All runs" titles={['Started', 'Harnesses', 'Pass rate, with its 95% range', '']}>
            {runs.map(({ id, startedAt, harnesses, passed, total, marks, edited }) => (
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
