import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Stale } from '../../mcp/overlay/types.js';
import { scoreChange } from '../../overrides/score-change.js';
import type { Actions, Overview } from '../types.js';
import { ask, isLive, linkTo, useAction } from './data.js';
import { Code, Dialog, Problem, Scroll, Tag, Text } from './parts.js';

const SHOWN_CHANGES = 100;

type Check = ReturnType<Actions['checkPublish']>;

const Changes = ({ changes }: Check): VNode => (
  <Scroll label="Changes">
    <ul class="changes">
      {changes.slice(0, SHOWN_CHANGES).map(({ tool, breaking, message }) => (
        <li>
          {breaking && <Tag tone="red">breaking</Tag>} <Code of={tool} /> <Text of={message} />
        </li>
      ))}
      {changes.length > SHOWN_CHANGES && <li>and {changes.length - SHOWN_CHANGES} more</li>}
    </ul>
  </Scroll>
);

/** The choice for an override that the server has changed under. */
export function StaleChoice({ tool, canKeep = true }: Pick<Stale, 'tool'> & { canKeep?: boolean }): VNode | null {
  const { act, error } = useAction();
  if (!isLive) return null;
  return (
    <div class="buttons">
      {canKeep && (
        <button type="button" onClick={() => act('The override is kept.', () => ask('resolve', tool, 'keep'))}>
          Keep my override
        </button>
      )}
      <button type="button" onClick={() => act('The override is removed.', () => ask('resolve', tool, 'remove'))}>
        Remove the override
      </button>
      <Problem text={error} />
    </div>
  );
}

/** `showsScore` is for a page that has no other score on it. */
export function DraftBar({ draft, showsScore }: Pick<Overview, 'draft'> & { showsScore: boolean }): VNode | null {
  const { act, error } = useAction();
  const [asking, setAsking] = useState<{ check?: Check; undone?: number; discards?: true } | null>(null);
  if (!draft || (!draft.unpublished && draft.version === null)) return null;
  const { original, current, unpublished, version, stale } = draft;
  const dialog = { error, onClose: () => setAsking(null) };
  const { check, undone, discards } = asking ?? {};
  return (
    <section class={`card draft ${unpublished ? 'pending' : ''}`} aria-label="Overrides">
      <div>
        <p>
          <strong>{unpublished ? 'Draft' : `Published, version ${version}`}</strong>{' '}
          {showsScore ? (
            <span>Definitions: {scoreChange(original, current)}</span>
          ) : (
            <a href={linkTo('tools')}>See what it changes</a>
          )}
        </p>
        {stale.map(({ tool, message }) => (
          <div>
            <Tag tone="yellow">changed</Tag> <Text of={message} />{' '}
            {tool === null ? <StaleChoice tool={null} /> : <a href={linkTo('tools', tool)}>Decide</a>}
          </div>
        ))}
        {!asking && <Problem text={error} />}
      </div>
      {isLive && (
        <div class="buttons">
          {unpublished && (
            <>
              <button
                type="button"
                class="primary"
                onClick={() => act('', async () => setAsking({ check: await ask('checkPublish') }))}
              >
                Publish…
              </button>
              <button type="button" onClick={() => setAsking({ discards: true })}>
                Discard…
              </button>
            </>
          )}
          {version !== null && (
            <button type="button" onClick={() => setAsking({ undone: version })}>
              Roll back…
            </button>
          )}
        </div>
      )}
      {check && (
        <Dialog
          {...dialog}
          title="Publish the draft"
          confirm={check.doubt ? 'Publish all the same' : 'Publish'}
          onSubmit={() => act('The draft is published.', () => ask('publish', check.digest))}
        >
          <Changes {...check} />
          {check.doubt && <p class="notice">{check.doubt}</p>}
        </Dialog>
      )}
      {undone && (
        <Dialog
          {...dialog}
          title={`Roll back version ${undone}?`}
          confirm="Roll back one version"
          onSubmit={() => act(`Version ${undone} is rolled back.`, () => ask('rollBack', undone))}
        >
          <p>Agents are then served what they had before it.{!unpublished && ' Its edits become the draft.'}</p>
        </Dialog>
      )}
      {discards && (
        <Dialog
          {...dialog}
          title="Discard the draft?"
          confirm="Discard it"
          onSubmit={() => act('The draft is discarded.', () => ask('discard'))}
        >
          <p>Every edit that is not published is lost.</p>
        </Dialog>
      )}
    </section>
  );
}
