import { leaves } from '../../base/json.js';
import { groupBy, uniqueBy } from '../../base/lists.js';
import { quote } from '../../base/text.js';
import { ONLY_SAYS_OK, OUTCOME_FIELD } from '../../lexicon/answers.js';
import { UPSERTS } from '../../lexicon/writes.js';
import { argFlags, isKeyRole } from '../../mcp/effects/roles.js';
import { statementInputs } from '../../mcp/effects/statement-inputs.js';
import { classify, isKnownToAct, makesRecords } from '../../mcp/effects/tool-class.js';
import { isListTool, subjectOf, wordingOf } from '../../mcp/effects/verbs.js';
import { readReply, resultText } from '../../mcp/protocol/reply.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import { isGuess, isMadeUp } from '../evidence/trust.js';
import type { Call, Evidence } from '../evidence/types.js';
import { toolsOfRun } from './model/server.js';
import { emptinessOf, type NonAnswer, nonAnswerOf, showsNoRecords } from './replies/answers.js';
import { isBuiltToFail, succeeded } from './replies/outcome.js';
import type { JudgedCall } from './verdicts/index.js';
import { reportsFaults } from './verdicts/invalid.js';
import { type Fault, flagsFor, type Lack } from './verdicts/types.js';

export const TOOL_STATES = ['proved', 'failed', 'unproved', 'held'] as const;
export type ToolState = (typeof TOOL_STATES)[number];

/** The evidence of release 0.1 does not say which tools were held. This stored value is all that marks a skipped one. */
const SKIPPED_IN_FIRST_RELEASE = 'you asked to skip it';

/** How a tool came out of a run. */
export interface ToolOutcome {
  state: ToolState;
  /** Why it is unproved or held. */
  reason?: string;
  /** The flags that would settle it. */
  flags?: string | null;
  lacks?: Lack;
  /** The call that `reason` is about. */
  call?: Call;
}

/** Faults of one input or one value, which leave open whether the tool works. */
const PARTIAL_FAULTS: Fault[] = ['optional-input-required', 'declared-value-refused', 'ordinary-value-refused'];

export const showsToolBroken = ({ invalid, verdict }: JudgedCall): boolean =>
  !invalid && verdict.outcome === 'fail' && !PARTIAL_FAULTS.includes(verdict.fault);

const NON_ANSWERS: Record<NonAnswer, string> = {
  blank: 'its answer holds nothing',
  empty: 'it found nothing',
  trouble: 'its answer reads like an error',
  echo: 'it only repeats what it was sent',
  stock: 'it gives nonsense the same answer',
};

/** A call that asks for everything, since it names no record and sets no filter. */
const isUnfiltered = ({ purpose, inputs }: Call): boolean =>
  (purpose === 'default' || purpose === 'typical') &&
  inputs.every(({ role }) => ['limit', 'wait', 'timeout'].includes(role));

/** Whether a tool's store was asked for everything and had nothing. Without a list of its own, that of all lists counts. */
function emptyStores(tools: Tool[], callsTo: Map<string, Call[]>): (tool: Tool) => boolean {
  const lists = tools.flatMap((tool) => {
    const calls = (callsTo.get(tool.name) ?? []).filter((call) => !isBuiltToFail(call) && succeeded(call));
    const isEmpty = calls.some((call) => isUnfiltered(call) && showsNoRecords(call, wordingOf(tool).nouns));
    const counts = classify(tool).kind === 'read' && (isEmpty || (isListTool(tool) && calls.some(isUnfiltered)));
    return counts
      ? { subject: subjectOf(tool), isEmpty: isEmpty && calls.every((call) => emptinessOf(call) !== null) }
      : [];
  });
  const bySubject = groupBy(lists, ({ subject }) => subject);
  const allEmpty = lists.length > 0 && lists.every(({ isEmpty }) => isEmpty);
  return (tool) => bySubject.get(subjectOf(tool))?.every(({ isEmpty }) => isEmpty) ?? allEmpty;
}

/** With a made-up key, a write does nothing whatever it answers. Nor does a read show more for a change of format. */
function isAimedAtNothing({ purpose, inputs, reads }: Call, tool: Tool): boolean {
  const madeUp = inputs.filter((input) => input.origin === 'invented' && isKeyRole(input.role));
  if (reads || classify(tool).kind === 'read') return purpose === 'edge' && madeUp.some(({ role }) => role !== 'path');
  const mayCreate = makesRecords(tool) || UPSERTS.test(wordingOf(tool).name?.word ?? '');
  const searches =
    inputs.some((input) => isMadeUp(input) && input.role === 'query') && statementInputs(tool).length === 0;
  return !mayCreate && (madeUp.length > 0 || searches) && inputs.every(({ origin }) => origin !== 'own');
}

function onlySaysOk({ reply }: Call): boolean {
  const { data } = readReply(reply);
  const said = data.length > 0 ? data.flatMap(leaves) : leaves(resultText(reply));
  return (
    said.length > 0 &&
    said.every(
      ({ path, value }) =>
        path.every((key) => OUTCOME_FIELD.test(String(key))) &&
        (ONLY_SAYS_OK.test(String(value)) || (value === true && ONLY_SAYS_OK.test(String(path.at(-1))))),
    )
  );
}

function outcomeOfCalls(tool: Tool, calls: Call[], judged: JudgedCall[], storeIsEmpty: boolean): ToolOutcome | null {
  const answers = calls
    .filter((call) => !isBuiltToFail(call) && succeeded(call))
    .filter((call) => !judged.some((one) => one.call === call && showsToolBroken(one)));
  const makesOrChanges = classify(tool).kind === 'write' || makesRecords(tool);
  const owesData = classify(tool).kind === 'read' && !reportsFaults(tool);
  const flawOf = (call: Call): string | null => {
    if (isAimedAtNothing(call, tool)) return 'it was aimed at no record';
    const flaw = owesData && onlySaysOk(call) ? 'blank' : nonAnswerOf(call, calls);
    // A write is rightly answered with what was written.
    if (flaw === 'echo' && makesOrChanges && !call.reads) return null;
    return flaw === null || (flaw === 'empty' && storeIsEmpty)
      ? null
      : `${NON_ANSWERS[flaw]}: ${quote(resultText(call.reply), 60)}`;
  };
  if (answers.some((call) => flawOf(call) === null)) return { state: 'proved' };
  if (judged.some(showsToolBroken)) return { state: 'failed' };

  const open = judged.flatMap(({ call, invalid, verdict }) =>
    !invalid && verdict.outcome === 'inconclusive' ? { call, ...verdict } : [],
  );
  const refused = open.find(({ lacks }) => lacks) ?? open.find(({ settle }) => settle !== null) ?? open[0];
  const [answer] = answers;
  if (answer && !refused?.lacks) {
    const isStock = emptinessOf(answer) === null;
    // Other words would get the same answer too.
    const guesses = answer.inputs.filter(
      (one) => isGuess(one) && !(isStock && (one.role === 'text' || one.role === 'query')),
    );
    const [input] = tool.fields;
    const flags =
      flagsFor(tool, guesses) || (input && !isStock && !isUnfiltered(answer) ? argFlags(tool, [input.name]) : null);
    return { state: 'unproved', reason: flawOf(answer) ?? '', flags, call: answer };
  }
  return refused
    ? { state: 'unproved', reason: refused.reason, flags: refused.settle, lacks: refused.lacks, call: refused.call }
    : null;
}

/** The state of each tool, by name. `dismissed` are the failed calls whose findings the user has ignored. */
export function toolOutcomes(
  evidence: Evidence,
  judged: JudgedCall[],
  dismissed: ReadonlySet<Call>,
): Map<string, ToolOutcome> {
  const tools = evidence.calls ? uniqueBy(toolsOfRun(evidence), ({ name }) => name) : [];
  const { marker } = evidence;
  // A probe has no control to tell a stock answer by, so its calls count only where they are about our own records.
  const counts = (call: Call): boolean =>
    !['probe', 'test-other'].includes(call.purpose) ||
    (marker !== null &&
      (call.inputs.some(({ origin }) => origin === 'own') || resultText(call.reply).includes(marker)));
  const callsTo = groupBy((evidence.calls ?? []).filter(counts), ({ tool }) => tool);
  const judgedOf = groupBy(judged, ({ call }) => call.tool);
  const skipped = new Map(evidence.skipped.map((one) => [one.tool, one]));
  const storeIsEmpty = emptyStores(tools, callsTo);
  const outcomeOf = (tool: Tool): ToolOutcome => {
    const { name } = tool;
    const called = outcomeOfCalls(tool, callsTo.get(name) ?? [], judgedOf.get(name) ?? [], storeIsEmpty(tool));
    const isExcused = judgedOf.get(name)?.every((one) => !showsToolBroken(one) || dismissed.has(one.call));
    if (called?.state === 'failed' && isExcused)
      return { state: 'held', reason: 'it failed, and you ignore that finding' };
    const skip = skipped.get(name);
    if (!skip || called?.state === 'proved' || called?.state === 'failed')
      return called ?? { state: 'unproved', reason: 'no valid call to it clearly worked or failed' };
    const held = skip.held ?? (skip.reason === SKIPPED_IN_FIRST_RELEASE || isKnownToAct(tool));
    return { state: held ? 'held' : 'unproved', reason: skip.reason, flags: skip.flag };
  };
  return new Map(tools.map((tool) => [tool.name, outcomeOf(tool)]));
}
