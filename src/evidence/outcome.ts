import * as said from './error-text.js';
import { type Reading, readReply } from './reply.js';
import { isKeyRole } from './roles.js';
import type { Tool } from './tool.js';
import type { Call, Input } from './types.js';

const SHORT_REPLY = 200;

export function isBuiltToFail(call: Call): boolean {
  return !call.valid || call.purpose === 'unknown-id' || call.purpose === 'unknown-tool';
}

export const isGuess = ({ origin }: Input): boolean =>
  origin === 'invented' || origin === 'learned' || origin === 'shared';

/** Some servers leave `isError` off when they only want a sign-in. */
export function asksForSignIn(reading: Reading): boolean {
  const { status, text, data } = reading;
  const isNotice =
    text.length < SHORT_REPLY &&
    (data.length === 0 ? !text.trim().includes('\n') : said.failureInBody(reading) !== null);
  return (status === 'refused' || isNotice) && said.needsCredentials(text);
}

/** Whether a reply with no `isError` is a failure all the same. A record, a file or a log may itself tell of one. */
function failedQuietly(call: Call, reading: Reading): boolean {
  const { text } = reading;
  const keys = call.inputs.filter(({ role }) => isKeyRole(role));
  const realKey = keys.length > 0 && keys.every(({ origin }) => origin !== 'invented');
  switch (said.failureInBody(reading)) {
    case 'data':
      return !(realKey && /"(id|status)"/.test(text) && !said.blamesInput(text));
    case 'text': {
      const guessed = call.inputs.some((input) => isGuess(input) && input.role !== 'query' && input.role !== 'text');
      if (said.blamesSurroundings(text) || (guessed && said.blamesInput(text))) return true;
      const mayBeContent =
        keys.some(({ role }) => role === 'path') ||
        /error|log|trace|crash/i.test(call.tool + JSON.stringify(call.arguments));
      return !mayBeContent && (said.isRawException(text) || said.admitsFault(text));
    }
    default:
      return (
        keys.length > 0 && !realKey && text.length < SHORT_REPLY && reading.data.length === 0 && said.saysNotFound(text)
      );
  }
}

/** Whether a valid call did its work, as opposed to being turned away with or without `isError`. */
export function succeeded(call: Call): boolean {
  const reading = readReply(call.reply);
  return reading.status === 'ok' && !asksForSignIn(reading) && !failedQuietly(call, reading);
}

/** The optional inputs that a call left out and that its error names. */
export function optionalsNamedIn(text: string, tool: Tool, call: Call): string[] {
  const absent = tool.fields.filter(({ name, required }) => !required && !(name in call.arguments));
  return absent.map(({ name }) => name).filter((name) => said.namesInput(text, name));
}
