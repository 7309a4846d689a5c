import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../base/text.js';
import type { CallsView, Overview } from '../types.js';
import { linkTo, useView } from './data.js';
import { Await, Code, commandFor, duration, Empty, OnlyFailures, Table, Tag, Text, useMore, when } from './parts.js';
import { TestsCard } from './tests-card.js';

export const VERDICT_TONES = { pass: 'green', fail: 'red', inconclusive: 'yellow', unknown: 'yellow' };

function CallList({ calls, at }: CallsView): VNode {
  const [filter, setFilter] = useState('');
  const [onlyFailed, setOnlyFailed] = useState(false);
  const matching = calls.filter(
    (call) =>
      `${call.tool} ${call.arguments}`.toLowerCase().includes(filter.toLowerCase()) &&
      (!onlyFailed || call.verdict === 'fail'),
  );
  const [shown, more] = useMore(matching, 50);
  return (
    <section class="card">
      <div class="toolbar">
        <h2>
          {plural(matching.length, 'call')} <span class="muted">{when(at)}</span>
        </h2>
        <label>
          Find <input type="search" value={filter} onInput={(event) => setFilter(event.currentTarget.value)} />
        </label>
        <OnlyFailures checked={onlyFailed} onChange={setOnlyFailed} />
      </div>
      <Table label="Calls" titles={['Tool', 'Verdict', 'Why it was made', 'Arguments', 'Time']}>
        {shown.map(({ at: position, tool, verdict, purpose, arguments: args, milliseconds }) => (
          <tr key={position}>
            <th scope="row">
              <a href={linkTo('calls', String(position))}>
                <Text of={tool} />
              </a>
            </th>
            <td>{verdict && <Tag tone={VERDICT_TONES[verdict]}>{verdict}</Tag>}</td>
            <td class="figure">{purpose}</td>
            <td class="breaks">
              <Code of={args} />
            </td>
            <td class="figure">{duration(milliseconds)}</td>
          </tr>
        ))}
      </Table>
      {more}
    </section>
  );
}

const Check = ({ verdict, message }: CallsView['features'][number]['checks'][number]): VNode => (
  <p>
    <Tag tone={VERDICT_TONES[verdict]}>{verdict}</Tag> <Text of={message} />
  </p>
);

function Features({ features }: CallsView): VNode | null {
  const [shown, more] = useMore(
    features.toSorted((a, b) => b.checks.length - a.checks.length),
    20,
  );
  if (features.length === 0) return null;
  return (
    <section class="card">
      <h2>Resources and prompts</h2>
      <Table label="Resources and prompts" titles={['Name', 'Kind', 'What was seen']}>
        {shown.map(({ kind, name, checks }) => (
          <tr>
            <th scope="row" class="breaks">
              <Code of={name} />
            </th>
            <td>{kind}</td>
            <td>
              {checks.length > 0 ? (
                checks.map(Check)
              ) : (
                <span class="muted">It was not in the sample that was read.</span>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </section>
  );
}

export function CallsPage({ overview }: { overview: Overview }): VNode {
  const { tests } = overview;
  return (
    <Await view={useView('calls')}>
      {(view) =>
        view ? (
          <>
            {tests?.length ? <TestsCard tests={tests} /> : null}
            <CallList {...view} />
            <Features {...view} />
            {view.serverChecks.length > 0 && (
              <section class="card">
                <h2>The server as a whole</h2>
                {view.serverChecks.map(Check)}
              </section>
            )}
          </>
        ) : (
          <Empty title="No tool has been called" command={commandFor('test', overview)}>
            Test a server, and each call appears here with its reply.
          </Empty>
        )
      }
    </Await>
  );
}
