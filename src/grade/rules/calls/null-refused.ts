import { quote } from '../../../base/text.js';
import { readReply, statusOf } from '../../../mcp/protocol/reply.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import { isOutside, topicsOf } from '../../infer/replies/error-words.js';
import { defineRule } from '../core/rule.js';

/** A rate limit or a lost connection says nothing of the value. */
const isTurnedDown = (reply: Reply): boolean =>
  readReply(reply).status === 'refused' &&
  (statusOf(reply) ?? 400) === 400 &&
  !topicsOf(readReply(reply).text).some(isOutside);

export const nullRefused = defineRule({
  id: 'null-refused',
  severity: 'note',
  needs: 'calls',
  part: 'none',
  summary:
    'A tool refuses `null` for an optional input, which its schema lets it do. Some models send `null` for each input that they do not use. It is reported once for a server.',
  fix: 'Allow null for optional inputs, and take it to mean that the input is absent.',
  check: ({ evidence }) =>
    (evidence.calls ?? [])
      .filter(({ purpose, reply }) => purpose === 'null-input' && isTurnedDown(reply))
      .slice(0, 1)
      .map((call) => ({
        tool: call.tool,
        calls: [call],
        path: call.varied ?? undefined,
        message: `refuses null for the optional ${call.varied}.`,
        evidence: quote(readReply(call.reply).text),
      })),
});
