import { UsageError } from '../base/errors.js';
import { canonicalJson, objectOr, textOf } from '../base/json.js';
import { memoize } from '../base/lists.js';
import { excerpt } from '../base/text.js';
import type { Call, CallPurpose, Evidence, Input, Origin } from '../grade/evidence/types.js';
import { isBuiltToFail } from '../grade/infer/replies/outcome.js';
import { replyTokens } from '../grade/infer/replies/tokens.js';
import { judgeCalls } from '../grade/infer/verdicts/index.js';
import type { SeenCall } from '../init/steps.js';
import { readReply, resultText, withoutClocks } from '../mcp/protocol/reply.js';
import type { Reply } from '../mcp/protocol/types.js';
import type { StoredResult } from '../project/result-types.js';
import { clipped } from './app-views.js';
import type { Answered, CallRow, CallsView, CallView } from './types.js';

const REPLY_CHARS = 8000;

const PURPOSES: Record<CallPurpose, string> = {
  default: 'with no arguments',
  typical: 'a typical call',
  edge: 'another valid value',
  'with-optional': 'with an optional input',
  'missing-input': 'a required input left out',
  'wrong-type': 'a value of the wrong type',
  'outside-enum': 'a value outside its choices',
  'unknown-id': 'an ID that does not exist',
  'unknown-tool': 'a tool that does not exist',
  feed: 'a feed, read again',
  probe: 'a step of a probe',
  control: 'nonsense, for comparison',
  'null-input': 'null for an optional input',
  test: 'a step of your tests',
  'test-other': 'a step of your tests',
};

const ORIGINS: Record<Origin, string> = {
  given: 'you gave it for this tool',
  shared: 'you gave it for every tool',
  listed: 'an ID from a reply',
  parent: 'the ID of the parent record, from a reply',
  learned: 'a likely match from a reply',
  tested: 'from your tests',
  own: 'a record that this run made',
  entered: 'a real place, in which this run makes its own records',
  schema: 'from the schema',
  described: 'from a description, or commonly known',
  offered: 'offered by an error',
  local: "from the server's folder or command line",
  written: 'a statement that mcp-assay wrote, and that only reads',
  invented: 'made up',
  empty: 'left empty',
};

const sourceOf = ({ origin, from }: Input): string => ORIGINS[origin] + (from ? ` (${from})` : '');
const verdictsOf = memoize(
  (evidence: Evidence) => new Map(judgeCalls(evidence).map(({ call, verdict }) => [call, verdict])),
);

function rowOf(evidence: Evidence, call: Call, at: number): CallRow {
  const verdict = verdictsOf(evidence).get(call)?.outcome ?? (call.purpose === 'test' ? 'pass' : null);
  const { tool, milliseconds } = call;
  return {
    at,
    tool,
    purpose: PURPOSES[call.purpose],
    arguments: excerpt(JSON.stringify(call.arguments), 120),
    verdict,
    milliseconds,
  };
}

export function callsView({ at, evidence }: StoredResult): CallsView {
  const { listing, serverChecks = [] } = evidence;
  const listed = [
    ['resource', 'uri', listing.resources],
    ['resource', 'uriTemplate', listing.resourceTemplates],
    ['prompt', 'name', listing.prompts],
  ] as const;
  const features = listed.flatMap(([kind, field, items = []]) =>
    items.map((item) => {
      const name = textOf(objectOr(item)[field]);
      const checks = serverChecks.filter(({ subject }) => subject?.kind === kind && subject.name === name);
      return { kind, name, checks: checks.map(({ verdict, message }) => ({ verdict, message })) };
    }),
  );
  const others = serverChecks.filter(({ subject }) => !features.some(({ name }) => name === subject?.name));
  return {
    at,
    calls: (evidence.calls ?? []).map((call, index) => rowOf(evidence, call, index)),
    features,
    serverChecks: others.map(({ check, verdict, message, subject }) => ({
      check,
      verdict,
      message: subject?.kind === 'tool' ? `${subject.name} ${message}` : message,
    })),
  };
}

export function answerOf(reply: Reply, milliseconds: number, tokens: number): Answered {
  const { status, structured, text } = readReply(reply);
  return {
    ok: status === 'ok',
    milliseconds,
    tokens,
    text: clipped(structured === undefined ? resultText(reply) : text, REPLY_CHARS),
    structured: structured === undefined ? null : clipped(JSON.stringify(structured, null, 2), REPLY_CHARS),
  };
}

export function requireCall(evidence: Evidence | undefined, at: number): Call {
  const call = evidence?.calls?.[at];
  if (!call) throw new UsageError('There is no such call.', 'The server may have been graded again.');
  return call;
}

/** What a failed call ought to have been answered with, so that no test holds a fault to be right. */
export function owedReply(evidence: Evidence, seen: SeenCall): CallView['owed'] {
  // A call that is sent again has the verdict of the one that it repeats, as long as the reply is the same.
  const gist = ({ tool, arguments: args, reply }: SeenCall): string =>
    canonicalJson([tool, args, readReply(reply).status, withoutClocks(resultText(reply))]);
  const calls = evidence.calls ?? [];
  const call =
    calls.find((one) => one === seen) ?? calls.find((one) => one.tool === seen.tool && gist(one) === gist(seen));
  const verdict = call && verdictsOf(evidence).get(call);
  if (!call || verdict?.outcome !== 'fail') return null;
  return isBuiltToFail(call) || verdict.fault === 'failure-as-success' ? 'error' : 'success';
}

export function callView({ evidence, report }: StoredResult, at: number): CallView {
  const call = requireCall(evidence, at);
  const verdict = verdictsOf(evidence).get(call);
  const probe = evidence.probes?.find(({ calls }) => calls.includes(at));
  const finding = [...report.findings, ...report.ignored]
    .filter(({ rule }) => verdict?.outcome === 'fail' && rule === verdict.fault)
    .find(({ tools }) => tools.length === 0 || tools.includes(call.tool));
  const ofVerdict =
    verdict?.outcome === 'inconclusive'
      ? verdict.reason
      : verdict?.outcome === 'fail'
        ? (finding?.message ?? verdict.fault)
        : null;
  return {
    ...rowOf(evidence, call, at),
    ...answerOf(call.reply, call.milliseconds, replyTokens(call)),
    arguments: JSON.stringify(call.arguments, null, 2),
    because: ofVerdict ?? (probe ? `The probe ${probe.probe} says ${probe.verdict}: ${probe.message}` : null),
    owed: owedReply(evidence, call),
    sources: call.inputs.map((input) => ({ path: input.path, source: sourceOf(input) })),
  };
}
