import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatNumber, percent } from '../../base/text.js';
import { clashesOf, FIELD_NAMES, FIELDS } from '../clashes.js';
import type { Appraisal, Overview, ToolForm, ToolPageData, ToolRow } from '../types.js';
import { ask, isLive, useAction, useView } from './data.js';
import { StaleChoice } from './draft-bar.js';
import { Findings, Ignored, narrowed } from './findings.js';
import { Await, Back, Problem, Sent, Tag, Text } from './parts.js';
import { Fields } from './tool-fields.js';
import { qualityTone } from './tools-page.js';

const TYPING_PAUSE_MS = 120;

function Score({ now, before }: { now: Appraisal; before: Appraisal }): VNode {
  const failed = now.checks.filter(({ score }) => score < 1);
  const was = (text: string, changed: boolean): VNode | null =>
    changed ? <span class="muted"> (was {text})</span> : null;
  return (
    <section class="card" aria-label="Score" aria-live="polite">
      <p class="headline">
        Quality <span class={qualityTone(now.quality)}>{now.quality?.toFixed(1) ?? '–'}</span>
        {was(before.quality?.toFixed(1) ?? '–', now.quality !== before.quality)}
      </p>
      {now.tokens !== null && (
        <p>
          {formatNumber(now.tokens)} tokens{was(formatNumber(before.tokens ?? 0), now.tokens !== before.tokens)}
        </p>
      )}
      <ul class="changes">
        {failed.map(({ title, score }) => (
          <li>
            <Tag tone={score === 0 ? 'red' : 'yellow'}>{score === 0 ? 'fail' : percent(score)}</Tag> {title}
          </li>
        ))}
        <li class="muted">
          {now.checks.length - failed.length} of {now.checks.length} checks pass
        </li>
      </ul>
    </section>
  );
}

const shown = (value: ToolForm[keyof ToolForm]): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Each text without the first and the last lines that both have. */
function differingLines(before: string, after: string): string[] {
  const [was, now] = [before.split('\n'), after.split('\n')];
  while (was.length > 0 && was[0] === now[0]) for (const lines of [was, now]) lines.shift();
  while (was.length > 0 && was.at(-1) === now.at(-1)) for (const lines of [was, now]) lines.pop();
  return [was, now].map((lines) => lines.join('\n') || '(nothing)');
}

function Comparison({ title, before, after }: { title: string; before: ToolForm; after: ToolForm }): VNode | null {
  const changed = FIELDS.filter((field) => shown(before[field]) !== shown(after[field]));
  if (changed.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {changed.map((field) => {
        const [was, now] = differingLines(shown(before[field]), shown(after[field]));
        return (
          <div>
            <h3>{FIELD_NAMES[field]}</h3>
            <p class="sent">
              <del>
                <Text of={was} />
              </del>
              {'\n'}
              <ins>
                <Text of={now} />
              </ins>
            </p>
          </div>
        );
      })}
    </section>
  );
}

/** The fields that were typed in, and what each held before that. */
interface Typing {
  typed: Partial<ToolForm>;
  base: Partial<ToolForm>;
}

/** By tool, so that it is still there after a look at another page. */
const unsaved = new Map<string, Typing>();
addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());

function usePreview(name: string, form: ToolForm | null): Appraisal | string | null {
  const [preview, setPreview] = useState<Appraisal | string | null>(null);
  useEffect(() => {
    if (!form) return setPreview(null);
    let isCurrent = true;
    const timer = setTimeout(
      () =>
        ask('preview', name, form)
          .catch(({ message }) => message)
          .then((answer) => isCurrent && setPreview(answer)),
      TYPING_PAUSE_MS,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(form)]);
  return preview;
}

function Editor({ name, tool, overview }: { name: string; tool: ToolPageData; overview: Overview }): VNode {
  const [typing, show] = useState<Typing | null>(unsaved.get(name) ?? null);
  const setTyping = (next: Typing | null): void => {
    if (next) unsaved.set(name, next);
    else unsaved.delete(name);
    show(next);
  };
  const { act, error } = useAction();
  const [form, base] = [
    { ...tool.form, ...typing?.typed },
    { ...tool.form, ...typing?.base },
  ];
  const preview = usePreview(name, typing && !tool.stale ? form : null);
  const currentOf = (fields: string[]): Partial<ToolForm> =>
    Object.fromEntries(Object.entries(tool.form).filter(([field]) => fields.includes(field)));
  const change = (part: Partial<ToolForm>): void =>
    setTyping({ typed: { ...typing?.typed, ...part }, base: { ...currentOf(Object.keys(part)), ...typing?.base } });
  const clashes = clashesOf(base, tool.form, form);
  const save = async (): Promise<void> => {
    if (await act('The edit is in the draft.', () => ask('save', name, form, base))) setTyping(null);
  };
  const remove = async (): Promise<void> => {
    if (await act('The override is removed.', () => ask('save', name, null))) setTyping(null);
  };
  const row = overview.tools.find((one) => one.name === name);
  return (
    <div class="columns">
      <form class="card" onSubmit={(event) => [event.preventDefault(), save()]}>
        <h2>
          <Text of={name} />
        </h2>
        {tool.stale && (
          <>
            <p class="notice">
              <Text of={tool.stale} />
            </p>
            <StaleChoice tool={name} canKeep={row?.state !== 'dropped'} />
          </>
        )}
        {tool.steps && (
          <p>
            A chained tool, which calls <Text of={tool.steps.join(', then ')} />. Change it with{' '}
            <code>mcp-assay fix --apply</code>.
          </p>
        )}
        <fieldset disabled={!isLive || tool.steps !== null || tool.stale !== null}>
          <Fields form={form} change={change} />
        </fieldset>
        {typing &&
          clashes.map((field) => (
            <div class="notice">
              <p>The {FIELD_NAMES[field].toLowerCase()} was changed elsewhere while you typed. It is now:</p>
              <Sent of={shown(tool.form[field])} />
              <button
                type="button"
                onClick={() => setTyping({ ...typing, base: { ...typing.base, ...currentOf([field]) } })}
              >
                Keep mine
              </button>
            </div>
          ))}
        <Problem text={typeof preview === 'string' ? preview : error} />
        {isLive && !tool.stale && (
          <div class="buttons">
            {!tool.steps && (
              <button type="submit" class="primary">
                Save to the draft
              </button>
            )}
            {typing && (
              <button type="button" onClick={() => setTyping(null)}>
                Undo unsaved changes
              </button>
            )}
            {row?.state !== 'original' && (
              <button type="button" onClick={remove}>
                Remove the override
              </button>
            )}
          </div>
        )}
      </form>
      <div>
        {row?.state !== 'dropped' && (
          <Score now={typeof preview === 'object' && preview ? preview : tool} before={tool} />
        )}
        {tool.stale && tool.original && (
          <section class="card" aria-label="The new definition">
            <h2>What the server lists now</h2>
            <Sent of={`${tool.original.description}\n\n${tool.original.inputSchema}`} />
          </section>
        )}
        {tool.original && <Comparison title="Before and after" before={tool.original} after={form} />}
        <section class="card">
          <h2>Findings</h2>
          <Findings
            findings={overview.findings.flatMap((finding) => narrowed(finding, [tool.form.name, name]) ?? [])}
            overview={overview}
            allClear={allClearOf(row?.outcome ?? null)}
          />
        </section>
        <Ignored ignored={overview.ignored.filter(({ key }) => key.split(/[:,]/).slice(1).includes(name))} />
      </div>
    </div>
  );
}

function allClearOf(outcome: ToolRow['outcome']): string {
  if (!outcome) return 'Nothing to fix in its definition.';
  const { state, reason, settle } = outcome;
  return state === 'proved' ? 'Nothing to fix.' : `No fault was found, but it is ${state}: ${reason}. ${settle ?? ''}`;
}

export function ToolPage({ name, overview }: { name: string; overview: Overview }): VNode {
  return (
    <>
      <Back to={['tools']}>All tools</Back>
      <Await view={useView('tool', name)}>
        {(tool) => <Editor key={name} name={name} tool={tool} overview={overview} />}
      </Await>
    </>
  );
}
