import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { visible } from '../../base/text.js';
import { rateText } from '../../eval/formats/rates.js';
import type { Rate } from '../../eval/stats/statistics.js';
import type { Overview } from '../types.js';
import { type Loaded, linkTo } from './data.js';

type Children = { children: ComponentChildren };

/** Text from a server, a model or a user, with invisible characters spelled out. */
export const Text = ({ of }: { of: string | null | undefined }): VNode => <>{visible(of ?? '')}</>;

export const when = (at: string): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const duration = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.max(1, Math.round(milliseconds))} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

/** Text as it was sent, with its line breaks. */
export const Sent = ({ of }: { of: string }): VNode => (
  <p class="sent">
    <Text of={of} />
  </p>
);

export const Code = ({ of }: { of: string | null }): VNode => (
  <code>
    <Text of={of} />
  </code>
);

export const Back = ({ to, children }: Children & { to: string[] }): VNode => (
  <p>
    <a href={linkTo(...to)}>← {children}</a>
  </p>
);

export const Tag = ({ tone, children }: Children & { tone?: string }): VNode => (
  <span class={`tag ${tone ?? ''}`}>{children}</span>
);

export const Problem = ({ text }: { text: string | null }): VNode | null =>
  text ? (
    <p class="problem" role="alert">
      <Text of={text} />
    </p>
  ) : null;

/** A command for the project's server, or for an example while none is known. */
export const commandFor = (name: string, { target }: Overview, ...flags: string[]): string =>
  ['mcp-assay', name, ...flags, target ?? '"node server.js"'].join(' ').trim();

export function Empty({ title, command, children }: Children & { title: string; command: string }): VNode {
  return (
    <section class="card empty">
      <h2>{title}</h2>
      <p>{children}</p>
      <code>{command}</code>
    </section>
  );
}

export function Await<T>({
  view,
  children,
}: {
  view: Loaded<T>;
  children(value: T): ComponentChildren;
}): ComponentChildren {
  if (view.error) return <Problem text={view.error} />;
  return view.value === undefined ? <p class="muted">Loading…</p> : children(view.value);
}

/** What is wider than the window scrolls by itself, and by keyboard too. */
export const Scroll = ({ label, children }: Children & { label: string }): VNode => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
  <section class="scroll" aria-label={label} tabIndex={0}>
    {children}
  </section>
);

export const Table = ({
  label,
  titles,
  children,
}: Children & { label: string; titles: ComponentChildren[] }): VNode => (
  <Scroll label={label}>
    <table>
      <thead>
        <tr>{titles.map((title) => (title ? <th scope="col">{title}</th> : <td />))}</tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  </Scroll>
);

export const OnlyFailures = ({ checked, onChange }: { checked: boolean; onChange(checked: boolean): void }): VNode => (
  <label>
    <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} /> Only
    failures
  </label>
);

/** Shows the first `step` items, and a button for more. */
export function useMore<T>(items: T[], step: number): [shown: T[], button: VNode | null] {
  const [count, setCount] = useState(step);
  const left = items.length - count;
  const button = (
    <button type="button" class="more" onClick={() => setCount(count + step)}>
      Show {Math.min(step, left)} more{left > step ? ` of ${left}` : ''}
    </button>
  );
  return [items.slice(0, count), left > 0 ? button : null];
}

export const Bar = ({ share, tone }: { share: number; tone?: string }): VNode => (
  <span class="track" aria-hidden="true">
    <span class={`fill ${tone ?? ''}`} style={{ width: `${Math.max(1, share * 100)}%` }} />
  </span>
);

/** A rate as a dot, on the band of its 95% range. */
export function Range({ rate }: { rate: Rate }): VNode {
  const [low, high] = rate.interval ?? [0, 0];
  return (
    <span class="range">
      {rate.interval && (
        <span class="track" aria-hidden="true">
          <span class="band" style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
          <span class="dot" style={{ left: `${(rate.passed / rate.total) * 100}%` }} />
        </span>
      )}
      <span class="figure">{rate.total === 0 ? 'not measured' : rateText(rate)}</span>
    </span>
  );
}

interface DialogProps extends Children {
  title: string;
  confirm: string;
  error: string | null;
  busy?: boolean;
  onSubmit(data: FormData): Promise<boolean>;
  onClose(): void;
}

export function Dialog({ title, confirm, error, busy, onSubmit, onClose, children }: DialogProps): VNode {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (await onSubmit(new FormData(event.target as HTMLFormElement))) element.current?.close();
  };
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <form onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Problem text={error} />
        <div class="buttons">
          <button type="submit" class="primary" aria-disabled={busy}>
            {busy ? 'Working…' : confirm}
          </button>
          <button type="button" onClick={() => element.current?.close()}>
            Close
          </button>
        </div>
      </form>
    </dialog>
  );
}
