import { memoize } from '../../../base/lists.js';
import { NAMES_A_LOG } from '../../../lexicon/answers.js';
import { ELICITATION } from '../../../mcp/client/client-input.js';
import { isKeyRole } from '../../../mcp/effects/roles.js';
import { type ReplyContent, readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isGuess, isMadeUp } from '../../evidence/trust.js';
import type { Call } from '../../evidence/types.js';
import { inputsOf } from '../model/inputs.js';
import { valueIn } from '../model/values.js';
import { isOutside, namesInput, says, saysNotFound, topicsOf } from './error-words.js';
import { failureInBody, holdsNoData } from './quiet-failure.js';

const SHORT_REPLY = 200;

export function isBuiltToFail(call: Call): boolean {
  return !call.valid || call.purpose === 'unknown-id' || call.purpose === 'unknown-tool' || call.purpose === 'control';
}

/** Some servers leave `isError` off when they only want a login. */
function asksForSignIn(reading: ReplyContent): boolean {
  const { text, data } = reading;
  const isNotice = data.length === 0 ? !text.trim().includes('\n') : failureInBody(reading) !== null;
  return text.length < SHORT_REPLY && isNotice && says(text, 'credentials');
}

/** Whether a reply with no `isError` is a failure all the same. A record, a file or a log may itself tell of one. */
function failedQuietly(call: Call, reading: ReplyContent): boolean {
  const { text } = reading;
  const keys = call.inputs.filter(({ role }) => isKeyRole(role));
  const realKey = keys.length > 0 && !keys.some(isMadeUp);
  const where = failureInBody(reading);
  if (where === null) {
    const isNotice = keys.length > 0 && !realKey && text.length < SHORT_REPLY && reading.data.length === 0;
    return isNotice && saysNotFound(text);
  }
  const topics = topicsOf(text);
  const blamesInput = topics.includes('input') || topics.includes('not-found');
  if (where === 'data') return !(realKey && /"(id|status)"/.test(text) && !blamesInput);
  const guessed = call.inputs.some((input) => isGuess(input) && input.role !== 'query' && input.role !== 'text');
  const readsLog = NAMES_A_LOG.test(call.tool + JSON.stringify(call.arguments));
  const isOneLine = !text.trim().includes('\n');
  if ((isOutside(topics[0]) && (isOneLine || !readsLog)) || (guessed && blamesInput)) return true;
  const mayBeContent = readsLog || keys.some(({ role }) => role === 'path');
  return !mayBeContent && (topics.length > 0 || holdsNoData(text) || (keys.length > 0 && !realKey));
}

/** Whether a valid call did its work, as opposed to being turned away with or without `isError`. */
export const succeeded: (call: Call) => boolean = memoize((call: Call): boolean => {
  const reading = readReply(call.reply);
  // What a tool says once its question is declined is no answer.
  return (
    reading.status === 'ok' && call.asked !== ELICITATION && !asksForSignIn(reading) && !failedQuietly(call, reading)
  );
});

/** The paths of the optional inputs that a call left out and that its error names. */
export function optionalsNamedIn(text: string, tool: Tool, call: Call): string[] {
  const absent = inputsOf(tool).filter(
    ({ slot, required }) => !required && valueIn(call.arguments, slot) === undefined,
  );
  return absent.filter(({ slot }) => namesInput(text, slot.name)).map(({ slot }) => slot.path);
}

export const isTestStep = ({ purpose }: Call): boolean => purpose === 'test' || purpose === 'test-other';
