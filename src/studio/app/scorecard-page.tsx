import type { VNode } from 'preact';
import { groupBy } from '../../base/lists.js';
import { percent, plural } from '../../base/text.js';
import { allClearText, coverageText, isDefinitionsOnly } from '../../grade/formats/grade.js';
import { causeTexts, LAYER_TITLES, measureNote, measureText, NO_TARGET, sourcesOf } from '../../project/metric-text.js';
import type { MetricRow, Reading } from '../../project/metrics.js';
import type { Overview } from '../types.js';
import { isLive } from './data.js';
import { Findings, Ignored } from './findings.js';
import { GradeCard, RegradeButton } from './grade-card.js';
import { Empty, Range, Tag, Text, when } from './parts.js';
import { TestsCard } from './tests-card.js';

const GRADE_TONES = { A: 'green', B: 'green', C: 'yellow', D: 'red', F: 'red' };

function Trend({ title, points }: { title: string; points: { at: string; share: number }[] }): VNode | null {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || points.length < 2) return null;
  const spots = points.map(({ share }, index) => [6 + (index * 168) / (points.length - 1), 46 - share * 40]);
  const summary = `${percent(first.share)} to ${percent(last.share)} over ${points.length} runs`;
  return (
    <figure class="trend">
      <svg viewBox="0 0 180 52" role="img" aria-label={`${title}: ${summary}`}>
        <path class="axis" d="M6 6H174M6 46H174" />
        <polyline points={spots.join(' ')} />
        {spots.map(([x, y], index) => (
          <circle cx={x} cy={y} r="2.5">
            <title>{`${when(points[index]?.at ?? '')}: ${percent(points[index]?.share ?? 0)}`}</title>
          </circle>
        ))}
      </svg>
      <figcaption>
        {title}: {summary}
      </figcaption>
    </figure>
  );
}

function Metric({ row: { number, name, target, measures, command } }: { row: MetricRow }): VNode {
  return (
    <li class="metric">
      <p>
        <span class="muted">{number}</span> <strong>{name}</strong>{' '}
        {target !== NO_TARGET && <span class="muted target">target: {target}</span>}
      </p>
      {measures.length === 0 && (
        <p class="muted">
          Not measured: <code>{command}</code>
        </p>
      )}
      {measures.map((measure) => (
        <p class="measure">
          {measure.subject && (
            <span class="subject">
              <Text of={measure.subject} />
            </span>
          )}
          {measure.rate ? <Range rate={measure.rate} /> : <span class="figure">{measureText(measure)}</span>}
          {measure.met === false && <Tag tone="yellow">missed</Tag>}
          <span class="muted target">
            <Text of={measureNote({ ...measure, subject: null })} />
          </span>
        </p>
      ))}
    </li>
  );
}

function Why({ reading: { subject, failed, total, causes } }: { reading: Reading }): VNode {
  return (
    <li>
      <strong>
        <Text of={subject} />
      </strong>{' '}
      failed {failed} of {plural(total, 'attempt')}.
      <ul>
        {causes.map(causeTexts).map(([deed, ...likely]) => (
          <li>
            <Text of={deed.replace(/^in/, 'In')} />.
            {likely.map((text) => (
              <p class="muted">
                A likely cause: <Text of={text} />
              </p>
            ))}
          </li>
        ))}
      </ul>
    </li>
  );
}

export function ScorecardPage({ overview }: { overview: Overview }): VNode {
  const { card, trend, findings, runs, tests } = overview;
  if (!card.server && !card.sources.eval)
    return (
      <Empty title="No results yet" command={'mcp-assay test "node server.js"'}>
        Grade a server in this folder, and its scorecard appears here.
      </Empty>
    );
  const { grade, score, quality, notes, metrics, readings } = card;
  const layers = [...groupBy(metrics, ({ layer }) => layer)];
  return (
    <>
      <section class="card hero" aria-label="Grade">
        <p class={`grade ${grade ? GRADE_TONES[grade] : ''}`}>{grade ?? '–'}</p>
        <div class="grow">
          <p class="headline">
            {score === null ? (card.incomplete ? 'Incomplete' : 'No grade') : `Score ${percent(score)}`}
            {isDefinitionsOnly(card) && ' (definitions only)'}
            {quality !== null && <span class="muted"> · quality {quality.toFixed(1)}/10</span>}
          </p>
          {card.coverage?.calls && (
            <p>
              {coverageText(card.coverage)}. {card.incomplete}
            </p>
          )}
          <p class="muted">
            {sourcesOf(card).map(([command, at]) => (
              <span class="source">{`${command} ${when(at)}`}</span>
            ))}
          </p>
          {notes.map((note) => (
            <p>
              <Tag tone="yellow">note</Tag> <Text of={note} />
            </p>
          ))}
        </div>
        <Trend title="Score" points={trend.flatMap(({ at, score: share }) => (share === null ? [] : { at, share }))} />
        <Trend
          title="Pass rate"
          points={runs
            .filter(
              ({ total, marks, unfinished }) => total > 0 && !unfinished && marks.join() === runs[0]?.marks.join(),
            )
            .map(({ startedAt: at, passed, total }) => ({ at, share: passed / total }))
            .reverse()}
        />
        {isLive && overview.regrade && <RegradeButton regrade={overview.regrade} />}
      </section>
      <div class="columns">
        <div>
          {tests?.some(({ outcome }) => outcome === 'fail') && <TestsCard tests={tests} />}
          <section class="card">
            <h2>Fix first</h2>
            <Findings findings={findings} overview={overview} allClear={allClearText(card)} />
          </section>
          {readings.length > 0 && (
            <section class="card">
              <h2>Why attempts failed</h2>
              <ul class="readings">
                {readings.map((reading) => (
                  <Why reading={reading} />
                ))}
              </ul>
            </section>
          )}
          <Ignored ignored={overview.ignored} />
        </div>
        <div>
          <GradeCard overview={overview} />
          {layers.map(([layer, rows]) => (
            <section class="card">
              <h2>{LAYER_TITLES[layer]}</h2>
              <ul class="metrics">
                {rows.map((row) => (
                  <Metric row={row} />
                ))}
              </ul>
            </section>
          ))}
        </div>
      </div>
    </>
  );
}
