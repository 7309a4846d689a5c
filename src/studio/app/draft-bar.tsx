import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { scoreChange } from '../../overrides/score-change.js';
import type { Actions, Overview } from '../types.js';
import { ask, isLive, useAction } from './data.js';
import { Dialog, Problem, Scroll, Tag, Text } from './parts.js';

const SHOWN_CHANGES = 100;

export function DraftBar({ draft }: Pick<Overview, 'draft'>): VNode | null {
  const { act, error } = useAction();
  const [check, setCheck] = useState<ReturnType<Actions['checkPublish']> | null>(null);
  if (!draft || (!draft.unpublished && draft.version === null)) return null;
  const { original, current, unpublished, version, stale } = draft;
  const publish = (): Promise<boolean> => act('The draft is published.', () => ask('publish', check?.digest ?? ''));
  return (
    <section class={`card draft ${unpublished ? 'pending' : ''}`} aria-label="Overrides">
      <div>
        <p>
          <strong>{unpublished ? 'Draft' : `Published, version ${version}`}</strong>{' '}
          <span>Definitions: {scoreChange(original, current)}</span>
        </p>
        {stale.map(({ message }) => (
          <p>
            <Tag tone="yellow">changed</Tag> <Text of={message} />
          </p>
        ))}
        {!check && <Problem text={error} />}
      </div>
      {isLive && (
        <div class="buttons">
          {unpublished && (
            <button type="button" class="primary" onClick={() => act('', () => ask('checkPublish').then(setCheck))}>
              Publish…
            </button>
          )}
          {version !== null && (
            <button type="button" onClick={() => act('The last version is rolled back.', () => ask('rollBack'))}>
              Roll back
            </button>
          )}
        </div>
      )}
      {check && (
        <Dialog
          title="Publish the draft"
          confirm={check.doubt ? 'Publish all the same' : 'Publish'}
          error={error}
          onClose={() => setCheck(null)}
          onSubmit={publish}
        >
          <Scroll label="Changes">
            <ul class="changes">
              {check.changes.slice(0, SHOWN_CHANGES).map(({ tool, breaking, message }) => (
                <li>
                  {breaking && <Tag tone="red">breaking</Tag>}{' '}
                  <code>
                    <Text of={tool} />
                  </code>{' '}
                  <Text of={message} />
                </li>
              ))}
              {check.changes.length > SHOWN_CHANGES && <li>and {check.changes.length - SHOWN_CHANGES} more</li>}
            </ul>
          </Scroll>
          {check.doubt && <p class="notice">{check.doubt}</p>}
        </Dialog>
      )}
    </section>
  );
}
