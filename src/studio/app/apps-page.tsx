import type { VNode } from 'preact';
import type { Stretch } from '../../base/text-overlap.js';
import type { AppColumn, AppsView, Overview } from '../types.js';
import { linkTo, useView } from './data.js';
import { Await, commandFor, Empty, Problem, Table, Tag, Text } from './parts.js';

const FATE_TONES = { whole: 'green', truncated: 'yellow', spilled: 'yellow', refused: 'red', empty: 'red' };

const Marked = ({ stretches }: { stretches: Stretch[] }): VNode => (
  <p class="sent">
    {stretches.map(({ text, lost }) =>
      lost ? (
        <del>
          <Text of={text} />
        </del>
      ) : (
        <Text of={text} />
      ),
    )}
  </p>
);

function Column({
  column: { title, seenAs, problem, description, schemaChanges, calls },
}: {
  column: AppColumn;
}): VNode {
  return (
    <section class="app">
      <h3>{title}</h3>
      <p>
        {seenAs === null ? (
          <Tag tone={problem ? '' : 'red'}>{problem ? 'not measured' : 'never reaches the model'}</Tag>
        ) : (
          <code>
            <Text of={seenAs} />
          </code>
        )}
      </p>
      <Marked stretches={description} />
      {schemaChanges.map((change) => (
        <p class="yellow">
          <Text of={change} />
        </p>
      ))}
      {calls.map(({ arguments: args, fate, loss, sent, got }, index) => (
        <details open={index === calls.findIndex((call) => call.loss)}>
          <summary>
            {fate === 'whole' && loss ? (
              <Tag tone="yellow">partly lost</Tag>
            ) : (
              <Tag tone={fate ? FATE_TONES[fate] : ''}>{fate ?? 'stopped by the app'}</Tag>
            )}{' '}
            <code>
              <Text of={args} />
            </code>
          </summary>
          {loss && <p class="loss">{loss}</p>}
          {sent.length > 0 && <Marked stretches={sent} />}
          <details>
            <summary class="muted">What the model got</summary>
            <p class="sent">
              <Text of={got} />
            </p>
          </details>
        </details>
      ))}
    </section>
  );
}

function Rows({ label, rows: [titles = [], ...rows] }: { label: string; rows: AppsView['rows'] }): VNode {
  return (
    <Table label={label} titles={titles.map(({ text }) => text)}>
      {rows.map(([title, ...cells]) => (
        <tr>
          <th scope="row">
            <Text of={title?.text} />
          </th>
          {cells.map(({ text, tone }) => (
            <td class={tone}>
              <Text of={text} />
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

const Columns = ({ tool }: { tool: string }): VNode => (
  <Await view={useView('shown', tool)}>
    {(columns) => (
      <div class="apps">
        {columns.map((column) => (
          <Column key={`${tool} ${column.title}`} column={column} />
        ))}
      </div>
    )}
  </Await>
);

export function AppsPage({ tool, overview }: { tool?: string; overview: Overview }): VNode {
  return (
    <Await view={useView('apps')}>
      {(apps) => {
        if (!apps)
          return (
            <Empty title="No app has been measured" command={commandFor('apps', overview, '--install')}>
              See what each agent app hands to its model. It needs no key.
            </Empty>
          );
        const chosen = tool ?? apps.tools[0]?.name ?? '';
        return (
          <>
            <section class="card">
              <h2>What each app's model gets</h2>
              <Rows label="Apps" rows={apps.rows} />
              {apps.problems.map((problem) => (
                <Problem text={problem} />
              ))}
            </section>
            {apps.searchRows.length > 0 && (
              <section class="card">
                <h2>
                  Tool search{' '}
                  <span class="muted">the rank of each job's tool: for its key words / for its whole prompt</span>
                </h2>
                <Rows label="Tool search" rows={apps.searchRows} />
                {apps.searches.map((text) => (
                  <p>
                    <Text of={text} />
                  </p>
                ))}
              </section>
            )}
            <section class="card">
              <div class="toolbar">
                <h2>Side by side</h2>
                <span class="muted">
                  What the server sent, with <del>lost parts</del> marked
                </span>
                <label>
                  Tool{' '}
                  <select
                    value={chosen}
                    onChange={({ currentTarget }) => location.replace(linkTo('apps', currentTarget.value))}
                  >
                    {apps.tools.map(({ name, hasLoss }) => (
                      <option value={name}>
                        <Text of={name} />
                        {hasLoss ? ' (loses something)' : ''}
                      </option>
                    ))}
                  </select>
                </label>
              </div>
              <Columns tool={chosen} />
            </section>
          </>
        );
      }}
    </Await>
  );
}
