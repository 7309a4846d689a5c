import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber, plural } from '../../base/text.js';
import type { Overview, ToolRow } from '../types.js';
import { linkTo } from './data.js';
import { Ignored } from './findings.js';
import { Bar, Empty, Table, Tag, Text, useMore } from './parts.js';

const ORDERS: Record<string, (a: ToolRow, b: ToolRow) => number> = {
  'Lowest quality': (a, b) => (a.quality ?? 11) - (b.quality ?? 11),
  'Most tokens': (a, b) => (b.tokens ?? 0) - (a.tokens ?? 0),
  Name: (a, b) => a.servedAs.localeCompare(b.servedAs),
};

export const STATE_TONES = { proved: 'green', failed: 'red', unproved: 'yellow', held: '' };
export const STATE_MEANINGS = {
  proved: 'A valid call got a real answer.',
  failed: "A valid call failed by the server's fault.",
  unproved: 'It was not shown to work, or to fail.',
  held: 'It was not called, since it may write or was skipped.',
};

export const qualityTone = (quality: number | null): string =>
  quality === null ? '' : quality >= 9 ? 'green' : quality >= 7 ? 'yellow' : 'red';

export function ToolsPage({ overview: { tools, ignored } }: { overview: Overview }): VNode {
  const [filter, setFilter] = useState('');
  const [order, setOrder] = useState('Lowest quality');
  const matching = tools
    .filter(({ name, servedAs }) => `${name} ${servedAs}`.toLowerCase().includes(filter.toLowerCase()))
    .sort(ORDERS[order]);
  const [shown, more] = useMore(matching, 50);
  if (tools.length === 0)
    return (
      <Empty title="No tools yet" command={'mcp-assay lint "node server.js"'}>
        Read a server's definitions, and its tools appear here.
      </Empty>
    );
  const most = tools.reduce((largest, { tokens }) => Math.max(largest, tokens ?? 0), 1);
  return (
    <>
      <section class="card">
        <div class="toolbar">
          <h2>{plural(matching.length, 'tool')}</h2>
          <label>
            Find <input type="search" value={filter} onInput={(event) => setFilter(event.currentTarget.value)} />
          </label>
          <label>
            Sort{' '}
            <select value={order} onChange={(event) => setOrder(event.currentTarget.value)}>
              {Object.keys(ORDERS).map((name) => (
                <option>{name}</option>
              ))}
            </select>
          </label>
        </div>
        <Table label="Tools" titles={['Tool', 'Class', 'State', 'Quality', 'Tokens that a model sees', 'Findings']}>
          {shown.map(({ name, servedAs, state, class: kind, outcome, quality, tokens, findings }) => (
            <tr key={name}>
              <th scope="row">
                <a href={linkTo('tools', name)}>
                  <Text of={servedAs} />
                </a>{' '}
                {state !== 'original' && <Tag tone={state === 'dropped' ? 'yellow' : 'cyan'}>{state}</Tag>}
              </th>
              <td>{kind}</td>
              <td title={outcome?.state ? STATE_MEANINGS[outcome.state] : undefined}>
                {outcome?.state && <Tag tone={STATE_TONES[outcome.state]}>{outcome.state}</Tag>}
              </td>
              <td>
                {quality !== null && (
                  <span class="range">
                    <Bar share={quality / 10} tone={qualityTone(quality)} />
                    <span class="figure">{quality.toFixed(1)}</span>
                  </span>
                )}
              </td>
              <td>
                {tokens !== null && (
                  <span class="range wide">
                    <Bar share={tokens / most} />
                    <span class="figure">{formatNumber(tokens)}</span>
                  </span>
                )}
              </td>
              <td>{findings || ''}</td>
            </tr>
          ))}
        </Table>
        {more}
      </section>
      <Ignored ignored={ignored} />
    </>
  );
}
