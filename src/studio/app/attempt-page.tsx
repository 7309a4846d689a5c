import type { VNode } from 'preact';
import { formatNumber } from '../../base/text.js';
import { eventText } from '../../eval/formats/event-text.js';
import { dollars } from '../../eval/formats/rates.js';
import type { TranscriptEvent } from '../../eval/store/attempt.js';
import type { AttemptView } from '../types.js';
import { ask, isLive, useAction, useView } from './data.js';
import { Await, Back, duration, Problem, Tag, Text, useMore, when } from './parts.js';
import { OUTCOME_TONES } from './run-page.js';

const SHORT_OUTPUT = 400;

/** `since` is the time of the event before. */
function Event({ event, since }: { event: TranscriptEvent; since: number }): VNode | null {
  if (event.type === 'model') {
    const { usage, atMs } = event;
    const tokens = usage && `${formatNumber(usage.inputTokens)} tokens in, ${formatNumber(usage.outputTokens)} out`;
    return (
      <li>
        <span class="who">model</span>
        <p class="muted">
          {[duration(atMs - since), tokens, usage?.cost && dollars(usage.cost)].filter(Boolean).join(' · ')}
        </p>
      </li>
    );
  }
  const [label, text] = eventText(event, 2000) ?? [];
  if (!label || event.type === 'verdict') return null;
  if (event.type !== 'tool')
    return (
      <li class={event.type}>
        <span class="who">{label}</span>
        <p class="said">
          <Text of={'text' in event ? event.text : text} />
        </p>
      </li>
    );
  const { tool, input, output, ok, answeredBy, fate, durationMs } = event;
  return (
    <li>
      <span class="who">tool</span>
      <details open={output.length <= SHORT_OUTPUT}>
        <summary>
          <code>
            <Text of={`${tool} ${JSON.stringify(input)}`} />
          </code>{' '}
          {!ok && <Tag tone="red">failed</Tag>} {!['server', 'app'].includes(answeredBy) && <Tag>{answeredBy}</Tag>}{' '}
          {fate && fate !== 'whole' && <Tag tone="yellow">{fate} by the app</Tag>}{' '}
          {durationMs !== null && <span class="muted figure">{duration(durationMs)}</span>}
        </summary>
        <p class="sent">
          <Text of={output} />
        </p>
      </details>
    </li>
  );
}

function Attempt({ run, view: { attempt, events } }: { run: string; view: AttemptView }): VNode {
  const { act, error } = useAction();
  const [shown, more] = useMore(events, 200);
  const { outcome, reason, reviews, usage, harness, environment, model, repeat, milliseconds } = attempt;
  const other = (reviews.at(-1)?.outcome ?? outcome) === 'pass' ? 'fail' : 'pass';
  const overturn = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    if (
      await act(`It now counts as a ${other}.`, () =>
        ask('review', run, attempt.id, other, String(new FormData(form).get('reason'))),
      )
    )
      form.reset();
  };
  const facts = [
    `${harness} in ${environment}`,
    model,
    `attempt ${repeat}`,
    duration(milliseconds),
    usage && `${formatNumber(usage.inputTokens)} tokens`,
    usage?.cost && dollars(usage.cost),
  ];
  return (
    <div class="columns">
      <section class="card">
        <h2>
          <Text of={attempt.eval} />
        </h2>
        <p class="muted">
          <Text of={facts.filter(Boolean).join(' · ')} />
        </p>
        <ol class="transcript">
          {shown.map((event, at) => (
            <Event event={event} since={Math.min(event.atMs, shown[at - 1]?.atMs ?? 0)} />
          ))}
        </ol>
        {more}
      </section>
      <section class="card">
        <h2>Verdict</h2>
        <ul class="changes">
          <li>
            <Tag tone={OUTCOME_TONES[outcome]}>{outcome}</Tag> by the runner. <Text of={reason} />
          </li>
          {reviews.map((review) => (
            <li>
              <Tag tone={OUTCOME_TONES[review.outcome]}>{review.outcome}</Tag> by review, {when(review.at)}.{' '}
              <Text of={review.reason} />
            </li>
          ))}
        </ul>
        {isLive && (
          <form onSubmit={overturn}>
            <label>
              Why it is a {other}
              <input name="reason" required />
            </label>
            <Problem text={error} />
            <div class="buttons">
              <button type="submit">Overturn to {other}</button>
            </div>
          </form>
        )}
      </section>
    </div>
  );
}

export function AttemptPage({ run, id }: { run: string; id: string }): VNode {
  return (
    <>
      <Back to={['runs', run]}>The run</Back>
      <Await view={useView('attempt', run, id)}>{(view) => <Attempt key={id} run={run} view={view} />}</Await>
    </>
  );
}
