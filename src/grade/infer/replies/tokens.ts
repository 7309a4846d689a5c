import { memoize } from '../../../base/lists.js';
import { countTokens } from '../../../base/tokens/tokenizer.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';

/** An app shows the model the text or the structured half, so a reply costs the larger. Images and audio count for nothing. */
export const replyTokens: (call: Call) => number = memoize((call: Call) => {
  if (call.whole) return call.whole.tokens;
  const { text, structured } = readReply(call.reply);
  const withoutMedia = JSON.stringify(structured, (key, value) =>
    (key === 'data' || key === 'blob') && typeof value === 'string' && /^[\w+/=]{200}/.test(value) ? '' : value,
  );
  return Math.max(countTokens(text), countTokens(withoutMedia ?? ''));
});
