import { leaves } from '../../../base/json.js';
import { stemsOf } from '../../../base/words.js';
import { ID_WORDS } from '../../../lexicon/roles.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { inputsOf } from '../../infer/model/inputs.js';
import { contentsOf } from '../../infer/replies/records.js';
import { eachAnswer } from '../core/answers.js';
import { defineRule } from '../core/rule.js';

const takesNumberedId = (tool: Tool): boolean =>
  inputsOf(tool).some(({ role, slot }) => role === 'id' && slot.type !== 'string');

export const idTooLarge = defineRule({
  id: 'id-too-large',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'An ID past 2^53 is sent as a JSON number, in `structuredContent` or to be given back as one. JavaScript apps round it, and it then names nothing.',
  fix: 'Return such IDs as strings, and take them as strings.',
  clients: ['apps written in JavaScript'],
  check: eachAnswer(({ call, reading }, { tools }) => {
    const large = contentsOf(call)
      .data.flatMap(leaves)
      .find(
        ({ path, value }) =>
          typeof value === 'number' &&
          Math.abs(value) > Number.MAX_SAFE_INTEGER &&
          ID_WORDS.has(stemsOf(String(path.at(-1))).at(-1) ?? ''),
      );
    // A model copies the digits of a text as they are, and only a number is rounded on its way back.
    if (!large || (reading.structured === undefined && !tools.some(takesNumberedId))) return null;
    const path = String(large.path.at(-1));
    return {
      path,
      message: `returns ${path} as a number that is too large for JSON to keep.`,
      evidence: `JavaScript reads it as ${large.value}`,
    };
  }),
});
