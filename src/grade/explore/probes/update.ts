import { listOf } from '../../../base/text.js';
import { stemsOf } from '../../../base/words.js';
import { inputNodes, type Tool } from '../../../mcp/protocol/tool.js';
import { contentOf } from './core/created-record.js';
import { writeProbe } from './core/define.js';
import { claimsDone, fail, type ProbeOutcome, pass, unknown } from './core/probe.js';
import type { RecordFixture } from './core/record-fixture.js';

export const updateProbe = writeProbe({
  name: 'update',
  order: 30,
  tools: ({ update }) => (update ? [update] : []),
  run: probeUpdate,
  rules: [
    {
      id: 'probe-update',
      severity: 'error',
      summary: 'An update drops a field that it was sent, or clobbers one that it was not.',
      fix: 'Change exactly the fields that are present in the arguments.',
    },
  ],
});

const MAX_FIELDS = 3;

/** The updater's name for one of the creator's inputs: `text` may be `new_text` there. */
export function inputFor(tool: Tool, name: string): string | undefined {
  const bare = (text: string): string =>
    stemsOf(text)
      .filter((word) => word !== 'new')
      .join();
  return (
    inputNodes(tool).find((node) => node.keyword === 'properties' && bare(node.name ?? '') === bare(name))?.name ??
    undefined
  );
}

/** Does an update change the field that it was sent, and no other? */
async function probeUpdate(fixture: RecordFixture, tool: Tool): Promise<ProbeOutcome> {
  const made = await fixture.create();
  const before = await fixture.look(made);
  const fields = contentOf(made).filter(({ value }) => before?.text.includes(value));
  const checked: string[] = [];
  for (const field of fields.slice(0, MAX_FIELDS)) {
    const input = inputFor(tool, field.name);
    const value = fixture.mark();
    const others = fields.filter((other) => other !== field);
    // An input that the update cannot do without is sent as it stands.
    const required = others.flatMap((other) =>
      tool.fields
        .filter((one) => one.required && one.name === inputFor(tool, other.name))
        .map(({ name }) => [name, other.value]),
    );
    const draft = input
      ? await fixture.aim(tool, made, fixture.pairing.declared?.updateKey, {
          ...Object.fromEntries(required),
          [input]: value,
        })
      : null;
    if (
      !draft ||
      !JSON.stringify(draft.arguments).includes(value) ||
      !claimsDone(await fixture.context.call(tool, draft.arguments, draft.inputs))
    )
      continue;

    const old = field.value;
    // The record is known by its new value from here on, or by the old one if the update was dropped.
    made.values.push({ ...field, value });
    const after = (await fixture.lookUntil(made, (look) => look?.text.includes(value) ?? false))?.text ?? '';
    if (!after.includes(value) && !after.includes(old)) break;
    if (!after.includes(value))
      return fail('probe-update', `reports success, but drops the ${input} that it was sent.`);
    const lost = others.filter(
      (other) =>
        !after.includes(other.value) &&
        !draft.inputs.some(({ path }) => path.endsWith(inputFor(tool, other.name) ?? '\0')),
    );
    if (lost.length > 0) {
      const replaces = /\b(replaces?|overwrites?)\b/i.test(tool.description);
      return fail(
        'probe-update',
        `clobbers ${listOf(lost.map(({ name }) => name))} when it is sent only ${input}.`,
        replaces ? 'medium' : 'high',
      );
    }
    made.values.pop();
    field.value = value;
    checked.push(field.name);
  }
  if (checked.length > 0) return pass(`changed ${listOf(checked)} and nothing else.`);
  return unknown(
    `could not be matched to the fields that ${fixture.pairing.create.name} writes.`,
    'Declare update and updateKey under probes.pairs in the config.',
  );
}
