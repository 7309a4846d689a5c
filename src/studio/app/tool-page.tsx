import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { objectOr, parseJson } from '../../base/json.js';
import { formatNumber, percent } from '../../base/text.js';
import type { Appraisal, Overview, ToolForm, ToolPageData, ToolRow } from '../types.js';
import { ask, isLive, linkTo, useAction, useView } from './data.js';
import { Findings } from './findings.js';
import { Await, Problem, Tag, Text } from './parts.js';
import { qualityTone } from './tools-page.js';

const HINTS = { readOnlyHint: 'Only reads', destructiveHint: 'Destructive', idempotentHint: 'Safe to repeat' };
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
      {now.server?.score != null && (
        <p>
          All definitions score {percent(now.server.score)}
          {was(percent(before.server?.score ?? 0), now.server.score !== before.server?.score)}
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

function Fields({ form, change }: { form: ToolForm; change(part: Partial<ToolForm>): void }): VNode {
  const typing = (key: keyof ToolForm) => (event: Event) =>
    change({ [key]: (event.currentTarget as HTMLInputElement).value });
  const inputs = Object.keys(objectOr(objectOr(parseJson(form.inputSchema)).properties));
  return (
    <>
      <label>
        Name
        <input value={form.name} onInput={typing('name')} spellcheck={false} />
      </label>
      <label>
        Description
        <textarea rows={5} value={form.description} onInput={typing('description')} />
      </label>
      <label>
        Approval note, which has agents ask their user first
        <input value={form.approval} onInput={typing('approval')} />
      </label>
      <div class="row">
        {Object.entries(HINTS).map(([hint, title]) => (
          <label>
            {title}
            <select
              value={String(form.annotations[hint] ?? '')}
              onChange={({ currentTarget: { value } }) =>
                change({ annotations: { ...form.annotations, [hint]: parseJson(value) } })
              }
            >
              <option value="">Not said</option>
              <option value="true">Yes</option>
              <option value="false">No</option>
            </select>
          </label>
        ))}
        <label class="check">
          <input
            type="checkbox"
            checked={form.hidden}
            onChange={({ currentTarget }) => change({ hidden: currentTarget.checked })}
          />{' '}
          Hide from agents
        </label>
      </div>
      <label>
        Input schema
        <textarea class="code" rows={12} value={form.inputSchema} onInput={typing('inputSchema')} spellcheck={false} />
      </label>
      {inputs.length > 0 && (
        <details open={Object.keys(form.inputs).length > 0}>
          <summary>Rename inputs</summary>
          <div class="row">
            {inputs.map((name) => (
              <label key={name}>
                <Text of={name} />
                <input
                  value={form.inputs[name] ?? ''}
                  onInput={({ currentTarget }) => change({ inputs: { ...form.inputs, [name]: currentTarget.value } })}
                />
              </label>
            ))}
          </div>
        </details>
      )}
    </>
  );
}

/** What was typed and not saved, by tool, so that it is still there after a look at another page. */
const unsaved = new Map<string, ToolForm>();
addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());

function Editor({ name, tool, overview }: { name: string; tool: ToolPageData; overview: Overview }): VNode {
  const [edited, show] = useState<ToolForm | null>(unsaved.get(name) ?? null);
  const setEdited = (typed: ToolForm | null): void => {
    if (typed) unsaved.set(name, typed);
    else unsaved.delete(name);
    show(typed);
  };
  const [preview, setPreview] = useState<Appraisal | string | null>(null);
  const { act, error } = useAction();
  const form = edited ?? tool.form;
  useEffect(() => {
    if (!edited) return setPreview(null);
    let isCurrent = true;
    const timer = setTimeout(
      () =>
        ask('preview', name, edited)
          .catch(({ message }) => message)
          .then((answer) => isCurrent && setPreview(answer)),
      TYPING_PAUSE_MS,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [edited]);
  const save = async (given: ToolForm | null): Promise<void> => {
    if (await act(given ? 'The edit is in the draft.' : 'The override is removed.', () => ask('save', name, given)))
      setEdited(null);
  };
  const isOverridden = overview.tools.find((row) => row.name === name)?.state !== 'original';
  return (
    <div class="columns">
      <form class="card" onSubmit={(event) => [event.preventDefault(), save(form)]}>
        <h2>
          <Text of={name} />
        </h2>
        {tool.steps && (
          <p>
            A chained tool, which calls <Text of={tool.steps.join(', then ')} />. Change it with{' '}
            <code>mcp-assay fix --apply</code>.
          </p>
        )}
        <fieldset disabled={!isLive || tool.steps !== null}>
          <Fields form={form} change={(part) => setEdited({ ...form, ...part })} />
        </fieldset>
        <Problem text={typeof preview === 'string' ? preview : error} />
        {isLive && (
          <div class="buttons">
            {!tool.steps && (
              <button type="submit" class="primary">
                Save to the draft
              </button>
            )}
            {edited && (
              <button type="button" onClick={() => setEdited(null)}>
                Undo unsaved changes
              </button>
            )}
            {isOverridden && (
              <button type="button" onClick={() => save(null)}>
                Remove the override
              </button>
            )}
          </div>
        )}
      </form>
      <div>
        <Score now={typeof preview === 'object' && preview ? preview : tool} before={tool} />
        <section class="card">
          <h2>Findings</h2>
          <Findings
            findings={overview.findings.filter(({ tools }) => tools.includes(tool.form.name) || tools.includes(name))}
            overview={overview}
            allClear={allClearOf(overview.tools.find((row) => row.name === name)?.outcome ?? null)}
          />
        </section>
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
      <p>
        <a href={linkTo('tools')}>← All tools</a>
      </p>
      <Await view={useView('tool', name)}>
        {(tool) => <Editor key={name} name={name} tool={tool} overview={overview} />}
      </Await>
    </>
  );
}
