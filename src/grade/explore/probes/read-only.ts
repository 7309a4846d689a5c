import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../../base/json.js';
import { readsFeed } from '../../../mcp/effects/tool-class.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { draftArguments } from '../arguments/draft.js';
import { readProbe } from './core/define.js';
import { askingForAll } from './core/list-inputs.js';
import { fail, noWorkingCall, type ProbeContext, type ProbeOutcome, pass, unknown } from './core/probe.js';
import { rowsIn, steadyText } from './core/records.js';

export const readOnlyProbe = readProbe({
  name: 'read-only',
  order: 40,
  run: probeReadOnly,
  rules: [
    {
      id: 'probe-read-only',
      severity: 'error',
      summary: 'A tool that is marked read-only changed what another tool lists. Seen only once, it is a warning.',
      fix: 'Set readOnlyHint to false, or move the change into a tool of its own.',
    },
  ],
});

const MAX_WITNESSES = 2;
const MAX_RANK = 6;
const CLOCK_TICK_MS = 1100;

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');

interface Witness {
  tool: Tool;
  args: JsonObject;
}

/** Other tools that list records. A log is left out, since recording a read is its job. */
function witnessesFor(context: ProbeContext, suspect: Tool): Witness[] {
  const others = context.readers.filter((tool) => tool !== suspect && !readsFeed(tool));
  const related = (tool: Tool): number => Number(subjectOf(tool) === subjectOf(suspect));
  return others
    .sort((a, b) => related(b) - related(a))
    .flatMap((tool) => {
      const call = context.richestCall(tool);
      const lists =
        call &&
        rowsIn(call).rows.length > 0 &&
        (isListTool(tool) || (readReply(call.reply).data.length > 0 && rowsIn(call).sure));
      return lists ? { tool, args: askingForAll(tool, call.arguments, context.settings) } : [];
    })
    .slice(0, MAX_WITNESSES);
}

/** Marking as read happens once, so a record that the tool has not yet seen is the better test. */
function freshArguments(context: ProbeContext, tool: Tool, fallback: JsonObject): JsonObject {
  const sent = new Set(
    context.caller.calls.filter((call) => call.tool === tool.name).map((call) => JSON.stringify(call.arguments)),
  );
  const drafts = Array.from({ length: MAX_RANK }, (_, rank) =>
    draftArguments(tool, context.sources, { rank, shared: false }),
  );
  return (
    drafts.find((draft) => draft.valid && !draft.inventsKey && !sent.has(JSON.stringify(draft.arguments)))?.arguments ??
    fallback
  );
}

/** Do the lists read the same after a tool that is marked read-only has run? */
async function probeReadOnly(context: ProbeContext, tool: Tool): Promise<ProbeOutcome | null> {
  if (!tool.hints.readOnly) return null;
  const base = context.richestCall(tool);
  if (!base) return noWorkingCall(tool);
  const look = async ({ tool: witness, args }: Witness): Promise<string> =>
    steadyText(await context.call(witness, args));
  const holdsStill = async (witness: Witness, seen: string): Promise<boolean> => (await look(witness)) === seen;

  const steady: string[] = [];
  for (const witness of witnessesFor(context, tool)) {
    const before = await look(witness);
    if (!(await holdsStill(witness, before))) continue;
    const started = performance.now();
    const call = await context.call(tool, freshArguments(context, tool, base.arguments));
    if (!succeeded(call)) await context.call(tool, base.arguments);
    const after = await look(witness);
    if (after === before) {
      steady.push(witness.tool.name);
      continue;
    }
    // The control: as long a wait with no call, in which a clock would move too.
    await sleep(Math.max(performance.now() - started, CLOCK_TICK_MS));
    if (!(await holdsStill(witness, after))) continue;
    // Somebody else may have written just then. Twice is no chance.
    await context.call(tool, freshArguments(context, tool, base.arguments));
    const again = (await look(witness)) !== after;
    // A slower clock ticks once, and moves only numbers.
    if (!again && withoutNumbers(after) === withoutNumbers(before)) continue;
    return fail(
      'probe-read-only',
      `is marked read-only, yet changes what ${witness.tool.name} returns.`,
      again ? 'high' : 'medium',
    );
  }
  if (steady.length > 0) return pass(`left the records of ${steady.join(' and ')} as they were.`, 'medium');
  return unknown(
    'has no other tool whose records hold still and could show a change.',
    'It takes another read tool that lists some records.',
  );
}
