import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { scoreChange } from '../../overrides/score-change.js';
import type { Fixable, Overview } from '../types.js';
import { ask, isLive, useAction } from './data.js';
import { Dialog, Problem, Tag, Text, useMore } from './parts.js';

const TONES = { error: 'red', warning: 'yellow', note: 'cyan' };
const MOST_QUESTIONS = 20;

function Finding({ finding, overview }: { finding: Fixable; overview: Overview }): VNode {
  const { key, severity, message, fix, suggestion } = finding;
  const { act, error } = useAction();
  const [asking, setAsking] = useState<'words' | 'reason' | null>(null);
  const accept = (answers: string[]): Promise<boolean> =>
    act('The fix is in the draft.', () => ask('accept', key, answers));
  const close = (): void => setAsking(null);
  return (
    <li class="finding">
      <div>
        <p>
          <Tag tone={TONES[severity]}>{severity}</Tag>{' '}
          <code>
            <Text of={key} />
          </code>
        </p>
        <p>
          <Text of={message} />
        </p>
        <p class="muted">
          Fix: <Text of={suggestion?.does ?? fix} />
        </p>
        {suggestion?.after && overview.draft && (
          <p class="gain">By definitions alone: {scoreChange(overview.draft.current, suggestion.after)}</p>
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
          onSubmit={(data) => act('It is ignored.', () => ask('ignore', key, String(data.get('reason'))))}
        >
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
        {ignored.map(({ key, reason }) => (
          <li class="finding" key={key}>
            <p>
              <code>
                <Text of={key} />
              </code>{' '}
              <span class="muted">
                <Text of={reason} />
              </span>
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
