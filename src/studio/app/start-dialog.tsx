import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Actions, Overview, RunRequest } from '../types.js';
import { ask, linkTo, useAction } from './data.js';
import { Dialog, Scroll, Text } from './parts.js';

interface StartProps {
  overview: Overview;
  /** What is chosen at first. By default every job, with the harnesses of its file. */
  preset?: { jobs: string[]; harness: string };
  onClose(): void;
}

/** It shows the plan first, since a run may spend money. */
export function StartDialog({ overview, preset, onClose }: StartProps): VNode {
  const { act, error, busy } = useAction();
  const [plan, setPlan] = useState<string | null>(null);
  const [jobs, setJobs] = useState<ReturnType<Actions['jobs']>>([]);
  // A mistake in the files is reported by the plan.
  useEffect(() => void ask('jobs').then(setJobs, () => {}), []);
  const submit = async (data: FormData): Promise<boolean> => {
    const number = (name: string): number | null => (data.get(name) ? Number(data.get(name)) : null);
    const picked = data.getAll('job').map(String);
    if (jobs.length > 0 && picked.length === 0) return act('', () => Promise.reject(new Error('No job is picked.')));
    const request: RunRequest = {
      jobs: jobs.length === 0 ? preset?.jobs : picked.length < jobs.length ? picked : undefined,
      harness: String(data.get('harness')),
      runs: number('runs'),
      maxCost: number('maxCost'),
      draft: data.has('draft'),
    };
    if (plan !== null)
      return act('The run has started.', () => ask('start', request).then(() => location.assign(linkTo('runs'))));
    await act('', () => ask('plan', request).then(setPlan));
    return false;
  };
  const { unpublished, version } = overview.draft ?? {};
  return (
    <Dialog
      title="Start a run"
      confirm={plan === null ? 'Show the plan' : 'Start'}
      error={error}
      busy={busy}
      onClose={onClose}
      onSubmit={submit}
    >
      <div class="row" onInput={() => setPlan(null)}>
        <label class="grow">
          Harnesses, if not those of the files
          <input name="harness" defaultValue={preset?.harness} placeholder="fake, claude-code, opencode:sonnet" />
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
      <details open={preset !== undefined} onInput={() => setPlan(null)}>
        <summary>Pick jobs</summary>
        <Scroll label="Jobs to run">
          {jobs.map(({ id, title }) => (
            <label class="check" key={id}>
              <input type="checkbox" name="job" value={id} defaultChecked={preset?.jobs.includes(id) ?? true} />{' '}
              <Text of={title} />
            </label>
          ))}
        </Scroll>
      </details>
      {plan !== null && (
        <Scroll label="Plan">
          <pre>{plan}</pre>
        </Scroll>
      )}
      <p class="muted">A hosted model spends money. The fake harness and a local model do not.</p>
    </Dialog>
  );
}
