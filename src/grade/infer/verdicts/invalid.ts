import { objectOr } from '../../../base/json.js';
import { wordsOf } from '../../../base/words.js';
import { NAMES_A_CHECK, OBJECTS_TO_INPUT } from '../../../lexicon/answers.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { classifyError } from '../replies/error-kind.js';
import { says } from '../replies/error-words.js';
import { isBuiltToFail, succeeded } from '../replies/outcome.js';
import { failureInBody } from '../replies/quiet-failure.js';
import { type CallCase, fail, isLack, lacking, open, PASS, type Verdict } from './types.js';

/** A validator or a health check rightly answers "this is wrong" as a success. */
export const reportsFaults = (tool: Pick<Tool, 'name'>): boolean =>
  wordsOf(tool.name).some((word) => NAMES_A_CHECK.test(word));

/** The verdict on a call that ought to be refused. */
export function judgeInvalid(it: CallCase): Verdict {
  const { call, tool, reading } = it;
  if (reading.status !== 'ok') return judgeRefusal(it);
  const tellsOfFailure = failureInBody(reading) !== null;
  if (tellsOfFailure && !(reportsFaults(tool) && call.purpose === 'unknown-id')) return fail('failure-as-success');
  if (!succeeded(call) && says(reading.text, 'credentials')) return lacking('credentials', it);
  if (call.purpose === 'unknown-id' || leavesOutOnlyDefaults(it)) return PASS;
  const complains = reading.text.length < 300 && reading.data.length === 0 && OBJECTS_TO_INPUT.test(reading.text);
  if (complains) return fail('failure-as-success');
  return fail(call.purpose === 'unknown-tool' ? 'unknown-tool-accepted' : 'invalid-input-accepted');
}

/** A required input that has a default may be filled in by the server. */
const leavesOutOnlyDefaults = ({ call, tool }: CallCase): boolean =>
  call.purpose === 'default' &&
  tool.fields.some(({ required }) => required) &&
  tool.fields.every(({ required, schema }) => !required || objectOr(schema).default !== undefined);

function judgeRefusal(it: CallCase): Verdict {
  const { call, reading, siblings } = it;
  const kind = classifyError(it);
  if (call.purpose === 'unknown-tool') return isLack(kind) ? lacking(kind, it) : PASS;
  const validCalls = siblings.filter((other) => !isBuiltToFail(other));
  const isStock = validCalls.some((other) => readReply(other.reply).text === reading.text);
  if (isLack(kind)) {
    const namesTheFault = !isStock && kind !== 'busy' && kind !== 'credentials' && says(reading.text, 'input');
    if (namesTheFault) return PASS;
    return kind === 'network' && !call.valid ? fail('invalid-input-accepted', undefined, kind) : lacking(kind, it);
  }
  // A tool that refuses everything alike has not shown that it checks anything.
  const provesNothing = kind === 'unknown-tool' || (isStock && kind !== 'input' && kind !== 'not-found');
  return provesNothing ? open('it refuses valid calls in the same way') : PASS;
}
