import { isObject, type Json } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt, formatNumber, plural } from '../../base/text.js';
import { plainResult, readReply } from '../../mcp/protocol/reply.js';
import type { Call } from '../evidence/types.js';
import { failureInBody } from '../infer/replies/quiet-failure.js';
import { replyTokens } from '../infer/replies/tokens.js';
import { flawOfExpectation, forText, type Mismatch, mismatches } from './match.js';
import type { Expectation } from './schema.js';
import type { Failure, LineOf } from './types.js';

const MAX_MISMATCHES = 6;
const MAX_SHOWN = 300;

/** Why a reply is not as expected, or `null`. It is compared as it came, and shown with secrets masked. */
export function failureOf(call: Call, expected: Expectation, lineOf: LineOf, secrets: Secrets): Failure | null {
  const { tool, reply, milliseconds } = call;
  const { isError, text, data } = plainResult(reply);
  const show = (value: Json | undefined): string =>
    value === undefined ? '(absent)' : excerpt(JSON.stringify(secrets.maskAll(value)), MAX_SHOWN);
  const failure = (at: PropertyKey[], message: string, diff: string[] = [`+ ${show(text)}`]): Failure => ({
    line: lineOf('expect', ...at),
    message: `${tool} ${message}`,
    diff,
  });
  const diffOf = (half: string, found: Mismatch[]): string[] =>
    found.slice(0, MAX_MISMATCHES).flatMap(({ path, expected: wanted, got }) => {
      const name = [half, ...path].join('.');
      const isAboutLength = Array.isArray(wanted) || (isObject(wanted) && '$length' in wanted);
      const length = isAboutLength && Array.isArray(got) ? `(${plural(got.length, 'item')}) ` : '';
      return [`- ${name}: ${show(wanted)}`, `+ ${name}: ${length}${show(got)}`];
    });

  const reading = readReply(reply);
  if (reading.status === 'broken' || reading.status === 'needs-client') return failure([], 'gave no result.');
  if (isError !== (expected.error ?? false))
    return failure(['error'], isError ? 'answered with an error.' : 'did not answer with an error.');
  const saysWhatComes = expected.text !== undefined || expected.data !== undefined || expected.snapshot;
  if (!saysWhatComes && failureInBody(reading) === 'data')
    return failure([], 'answered with data that reports a failure. If that is meant, expect its data.');
  const flaw = flawOfExpectation(expected);
  if (flaw) return failure(flaw.path, `cannot be judged with what its references gave: ${flaw.message}`, []);
  const inText = expected.text === undefined ? [] : mismatches(text, forText(expected.text));
  if (inText.length > 0) return failure(['text'], 'answered with another text.', diffOf('text', inText));
  if (expected.data !== undefined && data === null)
    return failure(['data'], 'answered with no JSON, so expect its text instead.');
  const inData = expected.data === undefined ? [] : mismatches(data, expected.data);
  if (inData[0]) return failure(['data', ...inData[0].path], 'answered with other data.', diffOf('data', inData));
  const { maxTokens, maxMs = Infinity } = expected;
  if (maxTokens !== undefined && replyTokens(call) > maxTokens)
    return failure(
      ['maxTokens'],
      `answered with ${plural(replyTokens(call), 'token')}, and the most is ${formatNumber(maxTokens)}.`,
      [],
    );
  return milliseconds > maxMs
    ? failure(['maxMs'], `took ${formatNumber(milliseconds)} ms, and the most is ${formatNumber(maxMs)}.`, [])
    : null;
}
