import { groupBy, memoize, unique } from '../base/lists.js';
import { quote, shellLine } from '../base/text.js';
import * as said from './error-text.js';
import { type Reading, readReply } from './reply.js';
import { isAddressRole, isKeyRole, topName } from './roles.js';
import { type Tool, toolOf, toolsOf } from './tool.js';
import type { Call, Evidence, Input } from './types.js';

/** Each fault is also the ID of the rule that reports it. */
export type Fault =
  | 'call-failed'
  | 'call-timeout'
  | 'crash-on-valid-input'
  | 'crash-on-bad-input'
  | 'listed-id-refused'
  | 'optional-input-required'
  | 'declared-value-refused'
  | 'invalid-input-accepted'
  | 'unknown-tool-accepted'
  | 'failure-as-success'
  | 'result-too-large'
  | 'reply-malformed';

export type Verdict =
  | { outcome: 'pass' }
  | { outcome: 'fail'; fault: Fault; input?: string }
  | { outcome: 'inconclusive'; reason: string; settle: string | null; credentials?: true };

export interface JudgedCall {
  call: Call;
  tool: Tool;
  reading: Reading;
  /** Whether the call was built to be refused. */
  invalid: boolean;
  verdict: Verdict;
}

const PASS: Verdict = { outcome: 'pass' };
const fail = (fault: Fault, input?: string): Verdict => ({ outcome: 'fail', fault, input });
const open = (reason: string, settle: string | null = null): Verdict => ({ outcome: 'inconclusive', reason, settle });

export function isBuiltToFail(call: Call): boolean {
  return !call.valid || call.purpose === 'unknown-id' || call.purpose === 'unknown-tool';
}

const isGuess = ({ origin }: Input): boolean => origin === 'invented' || origin === 'learned' || origin === 'shared';

/** Some servers leave `isError` off when they only want a sign-in. */
function asksForSignIn({ status, text }: Reading): boolean {
  return (status === 'refused' || text.length < 200) && said.needsCredentials(text);
}

/** Whether a valid call did its work, as opposed to being turned away with or without `isError`. */
export function succeeded(call: Call): boolean {
  const reading = readReply(call.reply);
  if (reading.status !== 'ok' || asksForSignIn(reading)) return false;
  const failure = said.failureInBody(reading);
  if (failure === 'data') return false;
  const guessed = call.inputs.some((input) => isGuess(input) && input.role !== 'query' && input.role !== 'text');
  const aboutUs = said.blamesSurroundings(reading.text) || (guessed && said.blamesInput(reading.text));
  if (failure === 'text' && aboutUs) return false;
  const inventedKey = call.inputs.some((input) => input.origin === 'invented' && isKeyRole(input.role));
  return !(inventedKey && reading.text.length < 200 && reading.data.length === 0 && said.saysNotFound(reading.text));
}

/** Every call with its verdict. A verdict can rest on the same tool's other calls. */
export const judgeCalls: (evidence: Evidence) => JudgedCall[] = memoize((evidence: Evidence) => {
  const tools = groupBy(toolsOf(evidence.listing), (tool) => tool.name);
  const calls = evidence.calls ?? [];
  const byTool = groupBy(calls, (call) => call.tool);
  return calls.map((call) => {
    const tool = tools.get(call.tool)?.[0] ?? toolOf({ name: call.tool });
    const reading = readReply(call.reply);
    const verdict = judge({ call, tool, reading, siblings: byTool.get(call.tool) ?? [] });
    return { call, tool, reading, invalid: isBuiltToFail(call), verdict };
  });
});

interface Case {
  call: Call;
  tool: Tool;
  reading: Reading;
  /** All calls to the same tool, this one included. */
  siblings: Call[];
}

function judge(it: Case): Verdict {
  const { call, reading } = it;
  if (reading.status === 'broken') return judgeBroken(it);
  if (reading.status === 'needs-client') return open('it needs a person or a client feature to go on');
  if (asksForSignIn(reading)) {
    return {
      outcome: 'inconclusive',
      reason: `it wants credentials: ${quote(reading.text, 100)}`,
      settle: null,
      credentials: true,
    };
  }
  if (isBuiltToFail(call)) return judgeInvalid(it);
  if (succeeded(call)) return PASS;
  if (said.isRawException(reading.text)) return fail('call-failed');
  if (said.blamesSurroundings(reading.text)) return open(`something around it is missing: ${quote(reading.text, 100)}`);
  return call.purpose === 'edge' ? judgeRefusedEdge(it) : judgeRefused(it);
}

/** Whether a fresh process answered the very call that the one before it died on. */
export function survivedRepeat(call: Call, siblings: Call[]): boolean {
  const next = siblings[siblings.indexOf(call) + 1];
  return (
    next?.tool === call.tool &&
    next.reply.kind !== 'closed' &&
    JSON.stringify(next.arguments) === JSON.stringify(call.arguments)
  );
}

function judgeBroken({ call, tool, siblings }: Case): Verdict {
  switch (call.reply.kind) {
    case 'timeout': {
      const address = call.inputs.filter((input) => input.origin === 'invented' && isAddressRole(input.role));
      return address.length > 0
        ? open('it may be waiting on a made-up address', argFlags(tool, address))
        : fail('call-timeout');
    }
    case 'closed':
      if (survivedRepeat(call, siblings)) return open('the server ended, but not because of this call');
      return fail(isBuiltToFail(call) ? 'crash-on-bad-input' : 'crash-on-valid-input');
    case 'oversized':
      return fail('result-too-large');
    default:
      return fail('reply-malformed');
  }
}

function judgeInvalid({ call, tool, reading }: Case): Verdict {
  if (reading.status === 'refused') {
    const reachedFurther = said.blamesSurroundings(reading.text) && !said.blamesInput(reading.text);
    return reachedFurther ? open(`something around it is missing: ${quote(reading.text, 100)}`) : PASS;
  }
  // A validator's answer to a bad value is rightly a successful "this is wrong".
  const validates = /valid|verif|lint|check|health|status/i.test(tool.name) && call.purpose === 'unknown-id';
  if (said.failureInBody(reading) && !validates) return fail('failure-as-success');
  if (call.purpose === 'unknown-id') return PASS;
  const complains =
    reading.text.length < 300 &&
    reading.data.length === 0 &&
    /invalid|required|missing|must be|unknown tool|not found/i.test(reading.text);
  if (complains) return fail('failure-as-success');
  return fail(call.purpose === 'unknown-tool' ? 'unknown-tool-accepted' : 'invalid-input-accepted');
}

/** The same call passed before one input changed, so that input is the cause. */
function judgeRefusedEdge({ call, tool, reading: { text } }: Case): Verdict {
  const name = call.varied ?? '';
  const namesAnother = tool.fields.some((field) => field.name !== name && said.namesInput(text, field.name));
  const declared = call.inputs.find((input) => input.path === name)?.origin === 'schema';
  const disowned = /invalid|unsupported|not supported|unknown|unrecogni[sz]ed|not (a )?valid|one of/i.test(text);
  if (declared && disowned && !namesAnother) return fail('declared-value-refused', name);
  if (said.blamesInput(text) || said.namesInput(text, name)) return PASS;
  return said.admitsFault(text) && declared
    ? fail('call-failed')
    : open(`it refused an edge value: ${quote(text, 100)}`);
}

function judgeRefused(it: Case): Verdict {
  const { call, tool, reading, siblings } = it;
  const { text } = reading;
  const refusal = quote(text, 100);
  const needed = neededOptional(it);
  if (needed) return fail('optional-input-required', needed);

  const guesses = call.inputs.filter(isGuess);
  const worked = siblings.some((other) => !isBuiltToFail(other) && succeeded(other));
  const rightful =
    said.blamesInput(text) || said.blamesState(text) || tool.fields.some((field) => said.namesInput(text, field.name));
  if (guesses.length > 0) {
    // Free text, a count or the user's own value cannot excuse an error that admits a fault and blames no input.
    const excusable = guesses.some(
      ({ role, origin }) => origin !== 'shared' && role !== 'query' && role !== 'text' && role !== 'limit',
    );
    if (!excusable && !rightful && !worked && said.admitsFault(text)) return fail('call-failed');
    const kind = guesses.some(({ origin }) => origin === 'invented') ? 'a made-up value' : 'the values that were tried';
    const keys = guesses.filter(({ role }) => isKeyRole(role) || isAddressRole(role));
    return open(`it refused ${kind}: ${refusal}`, argFlags(tool, keys.length > 0 ? keys : guesses));
  }

  const listed = call.inputs.find(({ origin }) => origin === 'listed');
  if (listed && (said.saysNotFound(text) || /invalid|malformed/i.test(text))) {
    return worked
      ? open(`it refused one listed ID and took another: ${refusal}`)
      : fail('listed-id-refused', listed.path);
  }
  const given = call.inputs.some(({ origin }) => origin === 'given');
  if (reading.status === 'refused' && !worked && (!rightful || (given && !said.blamesState(text))))
    return fail('call-failed');
  const named = optionalsNamedIn(text, tool, call);
  return open(
    `it answered ${refusal}`,
    named.length > 0
      ? argFlags(
          tool,
          named.slice(0, 1).map((path) => ({ path })),
        )
      : null,
  );
}

export function optionalsNamedIn(text: string, tool: Tool, call: Call): string[] {
  const absent = tool.fields.filter(({ name, required }) => !required && !(name in call.arguments));
  return absent.map(({ name }) => name).filter((name) => said.namesInput(text, name));
}

/** The one optional input without which the call is refused. "An ID or a URL" is a choice, and no fault. */
function neededOptional({ call, tool, reading: { text }, siblings }: Case): string | null {
  if (call.purpose === 'with-optional' || /\beither\b|\bone of\b|at least one|\b(when|if|unless)\b/i.test(text))
    return null;
  const named = optionalsNamedIn(text, tool, call);
  if (named.length > 1 && /\bor\b/i.test(text)) return null;
  const retries = siblings.filter((other) => other.purpose === 'with-optional');
  const demands = /required|missing|\bmust\b|provide|specify|undefined|needs?\b/i.test(text);
  const proved = retries.filter((retry) => {
    const changed = readReply(retry.reply).text !== text;
    return succeeded(retry) || (demands && changed && named.includes(retry.varied ?? ''));
  });
  const names = unique(proved.map((retry) => retry.varied ?? ''));
  return names.length === 1 ? (names[0] ?? null) : null;
}

/** The flags that would give these inputs real values. */
export function argFlags(tool: Tool, inputs: { path: string }[]): string {
  const names = unique(inputs.map(({ path }) => topName(path, tool)));
  return names.map((name) => `--arg ${shellLine([`${tool.name}.${name}=`])}…`).join(' ');
}
