import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../base/lists.js';
import { percent } from '../../base/text.js';
import { CAPS, PART_NAMES } from '../../grade/formats/grade.js';
import type { Parts } from '../../grade/score/types.js';
import type { Overview, ToolRow } from '../types.js';
import { ask, linkTo, useAction } from './data.js';
import { Bar, Dialog, Sent, Tag, Text, useMore } from './parts.js';
import { qualityTone, STATE_MEANINGS, STATE_TONES } from './tools-page.js';

export function RegradeButton({ regrade }: { regrade: NonNullable<Overview['regrade']> }): VNode {
  const { act, error, busy } = useAction();
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Grade again…
      </button>
      {isAsking && (
        <Dialog
          title="Grade the server again"
          confirm="Run it"
          error={error}
          busy={busy}
          onClose={() => setAsking(false)}
          onSubmit={() => act('The server is graded again.', () => ask('regrade', regrade.command))}
        >
          <Sent of={regrade.command} />
          {regrade.callsTools && (
            <p>It writes to the server if your tests do, or if the config has allowWrites or allow.</p>
          )}
          {regrade.couldWrite && (
            <p class="notice">The last run was allowed to write. A flag that allowed it is not repeated.</p>
          )}
        </Dialog>
      )}
    </>
  );
}

function Advice({ text, tools }: { text: string; tools: ToolRow[] }): VNode {
  const [shown, more] = useMore(tools, 20);
  return (
    <li>
      {shown.map(({ name, servedAs }, at) => (
        <>
          {at > 0 && ', '}
          <a href={linkTo('tools', name)}>
            <Text of={servedAs} />
          </a>
        </>
      ))}
      {text.split(/(?<= )(--[a-z-]+)/).map((part, at) => (
        <span class={at % 2 ? 'flag' : undefined}>
          <Text of={part} />
        </span>
      ))}
      {more}
    </li>
  );
}

function Tools({ state, rows }: { state: keyof typeof STATE_TONES; rows: ToolRow[] }): VNode {
  const advice = groupBy(rows, ({ outcome }) =>
    outcome?.reason ? `: ${outcome.reason}. ${outcome.settle ?? ''}` : '',
  );
  const [shown, more] = useMore([...advice], 10);
  return (
    <details open={state === 'failed' || state === 'unproved'}>
      <summary>
        <Tag tone={STATE_TONES[state]}>
          {rows.length} {state}
        </Tag>{' '}
        <span class="muted">{STATE_MEANINGS[state]}</span>
      </summary>
      <ul class="changes indented">
        {shown.map(([text, tools]) => (
          <Advice text={text} tools={tools} />
        ))}
      </ul>
      {more}
    </details>
  );
}

/** The parts of the score, any cap, and what was shown of each tool. */
export function GradeCard({ overview: { basis, tools } }: { overview: Overview }): VNode | null {
  if (!basis) return null;
  const measured = (Object.entries(basis.parts) as [keyof Parts, number | null][]).filter(
    ([, share]) => share !== null,
  );
  const total = measured.reduce((sum, [part]) => sum + basis.weights[part], 0);
  const byState = groupBy(tools, ({ outcome }) => outcome?.state);
  return (
    <section class="card" aria-label="Why this grade">
      <h2>Why this grade</h2>
      <ul>
        {measured.map(([part, share]) => (
          <li class="measure part">
            <span class="subject">{PART_NAMES[part]}</span>
            <Bar share={share ?? 0} tone={qualityTone((share ?? 0) * 10)} />
            <span class="figure">{percent(share ?? 0)}</span>
            <span class="muted target">weight {percent(basis.weights[part] / total)}</span>
          </li>
        ))}
      </ul>
      {basis.cap && <p class="notice">The parts do not decide it alone: {CAPS[basis.cap]}.</p>}
      {(['failed', 'unproved', 'held', 'proved'] as const).map((state) => {
        const rows = byState.get(state);
        return rows && <Tools state={state} rows={rows} />;
      })}
    </section>
  );
}
