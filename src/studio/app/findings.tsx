import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { listOf, plural } from '../../base/text.js';
import type { ScoreSummary } from '../../overrides/workbench.js';
import type { Fixable, Overview } from '../types.js';
import { ask, isLive, linkTo, useAction } from './data.js';
import { Code, Dialog, Problem, Tag, Text, useMore } from './parts.js';

export const SEVERITY_TONES = { error: 'red', warning: 'yellow', note: 'cyan' };
const MOST_QUESTIONS = 20;

/** What a fix would gain, with no second score beside the page's own. */
function gainText(before: ScoreSummary, after: ScoreSummary): string {
  const [points, tokens] = [
    Math.round(((after.score ?? 0) - (before.score ?? 0)) * 100),
    (after.tokens ?? 0) - (before.tokens ?? 0),
  ];
  const effects = [
    points > 0 && `adds ${plural(points, 'point')} to the definitions`,
    tokens < 0 && `saves ${plural(-tokens, 'token')}`,
  ].filter(Boolean);
  return effects.length > 0 ? `It ${effects.join(', and ')}.` : '';
}

/** A finding as it concerns one tool, so that ignoring or fixing it there touches no other. */
export function narrowed(finding: Fixable, tools: string[]): Fixable | null {
  const place = finding.places.find(({ tool }) => tool !== null && tools.includes(tool));
  if (!place?.tool || finding.tools.length === 1) return place ? finding : null;
  const { key, tool, evidence, source } = place;
  const { suggestion } = finding;
  const questions = suggestion?.questions.filter((question) => tools.includes(question.tool ?? '')) ?? [];
  const message = place.message.startsWith(tool) ? place.message : `${tool} ${place.message}`;
  return {
    ...finding,
    key,
    message,
    evidence,
    source,
    tools: [tool],
    suggestion: suggestion && { ...suggestion, questions, after: null },
  };
}

function Finding({ finding, overview }: { finding: Fixable; overview: Overview }): VNode {
  const { key, rule, severity, message, evidence, source, fix, tools, suggestion } = finding;
  const { act, error } = useAction();
  const [asking, setAsking] = useState<'words' | 'reason' | null>(null);
  const accept = (answers: string[]): Promise<boolean> =>
    act('The fix is in the draft.', () => ask('accept', key, answers));
  const close = (): void => setAsking(null);
  return (
    <li class="finding">
      <div>
        <p>
          <Tag tone={SEVERITY_TONES[severity]}>{severity}</Tag>{' '}
          <a href={linkTo('rules', rule)} title="What this rule checks">
            <Code of={key} />
          </a>
        </p>
        <p>
          <Text of={message} />
        </p>
        <p class="muted">
          Seen: <Text of={evidence} />
          {source && (
            <>
              {' '}
              in <Code of={`${source.file}:${source.line}`} />
            </>
          )}
        </p>
        <p class="muted">
          Fix: <Text of={suggestion?.does ?? fix} />
        </p>
        {suggestion?.after && overview.draft && (
          <p class="gain">{gainText(overview.draft.current, suggestion.after)}</p>
        )}
        {!asking && <Problem text={error} />}
      </div>
      {isLive && (
        <div class="buttons">
          {suggestion?.questions.length === 0 && (
            <button type="button" class="primary" aria-label={`Accept the fix of ${key}`} onClick={() => accept([])}>
              Accept
            </button>
          )}
          {suggestion && suggestion.questions.length > 0 && (
            <button type="button" aria-label={`Write the fix of ${key}`} onClick={() => setAsking('words')}>
              Write
            </button>
          )}
          <button type="button" aria-label={`Ignore ${key}`} onClick={() => setAsking('reason')}>
            Ignore
          </button>
        </div>
      )}
      {asking === 'words' && (
        <Dialog
          title="Your words"
          confirm="Add to the draft"
          error={error}
          onClose={close}
          onSubmit={(data) => accept(data.getAll('answer').map(String))}
        >
          {suggestion?.questions.slice(0, MOST_QUESTIONS).map(({ text, current }) => (
            <label>
              <Text of={text} />
              <textarea name="answer" rows={3} defaultValue={current} />
            </label>
          ))}
        </Dialog>
      )}
      {asking === 'reason' && (
        <Dialog
          title="Ignore this finding"
          confirm="Ignore"
          error={error}
          onClose={close}
          onSubmit={(data) => act('It is ignored.', () => ask('ignore', key, String(data.get('reason')), tools))}
        >
          <p>
            <Code of={rule} /> is then ignored for <Text of={listOf(tools, 8) || 'the server'} />.
          </p>
          <label>
            Why it does not apply
            <input name="reason" required />
          </label>
        </Dialog>
      )}
    </li>
  );
}

export function Findings({
  findings,
  overview,
  allClear,
}: {
  findings: Fixable[];
  overview: Overview;
  allClear: string;
}): VNode {
  const [shown, more] = useMore(findings, 5);
  if (findings.length === 0)
    return (
      <p class="muted">
        <Text of={allClear} />
      </p>
    );
  return (
    <>
      <ol class="findings">
        {shown.map((finding) => (
          <Finding key={finding.key} finding={finding} overview={overview} />
        ))}
      </ol>
      {more}
    </>
  );
}

export function Ignored({ ignored }: Pick<Overview, 'ignored'>): VNode | null {
  const { act, error } = useAction();
  if (ignored.length === 0) return null;
  return (
    <section class="card">
      <h2>Ignored</h2>
      <Problem text={error} />
      <ul class="findings">
        {ignored.map(({ key, reason, message }) => (
          <li class="finding" key={key}>
            <p>
              <code>
                <Text of={key} />
              </code>{' '}
              <span class="muted">
                <Text of={reason} />
              </span>{' '}
              {message === null && <Tag>matches nothing now</Tag>}
            </p>
            {isLive && (
              <button
                type="button"
                aria-label={`Restore ${key}`}
                onClick={() => act('It is restored.', () => ask('restore', key))}
              >
                Restore
              </button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
