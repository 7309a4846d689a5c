import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson } from '../../../base/json.js';
import { memoize } from '../../../base/lists.js';
import { readsFeed } from '../../../mcp/effects/tool-class.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { isPlainText, recordsIn, steadyText } from '../../infer/replies/records.js';
import { readDrafts } from '../arguments/read-draft.js';
import type { Arguments } from '../arguments/variations.js';
import { readProbe } from './core/define.js';
import { askingForAll } from './core/list-inputs.js';
import { fail, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadFixture, richestOf, rowsOf } from './core/read-fixture.js';

export const readOnlyProbe = readProbe({
  name: 'read-only',
  order: 40,
  isAlone: true,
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
const CONTROLS = 4;
const CLOCK_TICK_MS = 1100;

const withoutNumbers = (text: string): string => text.replace(/\d+/g, '0');

interface Witness {
  tool: Tool;
  draft: Arguments;
}

const witnessesOf = memoize((_earlier: ReadFixture['earlier']) => ({ all: null as Witness[] | null }));

/** Other tools that list records. A log is left out, since recording a read is its job. */
function witnessesFor({ context, earlier, tool: suspect }: ReadFixture): Witness[] {
  const known = witnessesOf(earlier);
  known.all ??= context.means.readers.flatMap((tool) => {
    const call = readsFeed(tool) ? undefined : richestOf(earlier.get(tool.name) ?? []);
    const lists = call && rowsOf(call).length > 0 && (isListTool(tool) || (!isPlainText(call) && recordsIn(call).sure));
    return lists ? { tool, draft: askingForAll(tool, call, context.means.settings) } : [];
  });
  const others = known.all.filter(({ tool }) => tool !== suspect);
  const isRelated = ({ tool }: Witness): boolean => subjectOf(tool) === subjectOf(suspect);
  return [...others.filter(isRelated), ...others.filter((one) => !isRelated(one))].slice(0, MAX_WITNESSES);
}

/** Whether the witness has ever answered the same call in two ways, with no other call between. */
function variedByItself({ context: { lane } }: ReadFixture, { tool }: Witness): boolean {
  return lane.calls.some((call, at) => {
    const before = lane.calls[at - 1];
    const isRepeat =
      call.tool === tool.name &&
      before?.tool === tool.name &&
      !call.overlapped &&
      canonicalJson(before.arguments) === canonicalJson(call.arguments);
    return isRepeat && withoutNumbers(steadyText(before)) !== withoutNumbers(steadyText(call));
  });
}

/** Marking as read happens once, so a record that the tool has not yet seen is the better test. */
function freshArguments({ context, tool, base }: ReadFixture): Arguments {
  const calls = context.lane.calls.filter((call) => call.tool === tool.name);
  const sent = new Set(calls.map((call) => canonicalJson(call.arguments)));
  for (const draft of readDrafts(tool, context.means.knowledge))
    if (draft.valid && !draft.isLongShot && !sent.has(canonicalJson(draft.arguments))) return draft;
  return base;
}

/** Do the lists read the same after a tool that is marked read-only has run? */
async function probeReadOnly(fixture: ReadFixture): Promise<ProbeOutcome<'probe-read-only'> | null> {
  const { context, tool } = fixture;
  if (!tool.hints.readOnly) return null;
  const { base } = fixture;
  const look = async ({ tool: witness, draft }: Witness): Promise<string> =>
    steadyText(await context.call(witness, draft));
  const holdsStill = async (witness: Witness, seen: string): Promise<boolean> => (await look(witness)) === seen;

  const steady: string[] = [];
  for (const witness of witnessesFor(fixture)) {
    const before = await look(witness);
    if (!(await holdsStill(witness, before))) continue;
    const started = performance.now();
    const call = await context.call(tool, freshArguments(fixture));
    if (!succeeded(call)) await context.call(tool, base);
    const after = await look(witness);
    if (after === before) {
      steady.push(witness.tool.name);
      continue;
    }
    // The control: as long a wait with no call, in which a clock would move too.
    await sleep(Math.max(performance.now() - started, CLOCK_TICK_MS));
    // A witness that samples its records has a few answers, and comes back to each by chance.
    let isSampled = false;
    for (let control = 0; control < CONTROLS; control++) isSampled ||= !(await holdsStill(witness, after));
    if (isSampled || variedByItself(fixture, witness)) continue;
    // Somebody else may have written just then. Twice is no chance.
    await context.call(tool, freshArguments(fixture));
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
