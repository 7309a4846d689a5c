import type { VNode } from 'preact';
import { objectOr, parseJson } from '../../base/json.js';
import type { ToolForm } from '../types.js';
import { Text } from './parts.js';

const HINTS = { readOnlyHint: 'Only reads', destructiveHint: 'Destructive', idempotentHint: 'Safe to repeat' };

export function Fields({ form, change }: { form: ToolForm; change(part: Partial<ToolForm>): void }): VNode {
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
