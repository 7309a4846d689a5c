import { isObject } from '../../../base/json.js';
import { formatNumber, quote } from '../../../base/text.js';
import { unescaped } from '../../../base/text-overlap.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import type { ResultFate } from '../../infer/apps/types.js';
import { outputSchemaBroken } from '../calls/output-schema-broken.js';
import { replyMalformed } from '../calls/reply-malformed.js';
import { resultHalfEmpty } from '../calls/result-half-empty.js';
import { type AppHit, appRule, callOf } from '../core/app-rule.js';

/** No app is known to mind the size of a result below this. */
const LARGE_CHARS = 10_000;

const MENTIONS_SIZE = /exceed|too (large|long)|maximum|limit/i;

/** Apps wrap their complaint in a preamble and in layers of JSON. */
const tellingPart = (text: string): string =>
  unescaped(text)
    .replace(/^.*message\W+(?=\w)/s, '')
    .replace(/["\\\]}\s]+(,"isError.*)?$/, '');

function causeOf(
  { fate, sentChars, instead, dropped }: ResultFate,
  reply: Reply | undefined,
): Pick<AppHit, 'cause' | 'fix'> {
  // Some apps take JSON in the text for the structured half.
  const [data] = reply ? readReply(reply).data : [];
  if (fate === 'refused' && data !== undefined && !isObject(data) && !MENTIONS_SIZE.test(instead ?? ''))
    return {
      cause: 'shape',
      fix: 'Wrap the data in an object, as in {"items": […]}, in the text and in structuredContent.',
    };
  if (fate === 'empty' && dropped.length > 0)
    return { cause: 'blocks', fix: 'Add a text block that says what the other blocks hold.' };
  if (sentChars <= LARGE_CHARS) return { cause: fate };
  return {
    cause: 'large',
    fix: 'Return a small page by default, with a limit and a cursor. Break long text into lines.',
  };
}

export const appResultLost = appRule({
  id: 'app-result-lost',
  severity: 'error',
  summary:
    "Nothing of a result reached an app's model: the app refused it, or passed on an empty one. It is a warning when " +
    'the size or the kind of the result may come from the record that was picked.',
  fix: 'Return a text block that is complete by itself.',
  explainedBy: [replyMalformed, outputSchemaBroken, resultHalfEmpty],
  findIn: ({ results }, { evidence }) =>
    results
      .filter(({ fate }) => fate === 'refused' || fate === 'empty')
      .map((result): AppHit => {
        const { tool, fate, sentChars, dropped, purpose } = result;

        const reply = evidence.calls?.find((call) => call.arguments === result.arguments)?.reply;
        const { cause, fix } = causeOf(result, reply);
        const lost = cause !== 'blocks' ? `${formatNumber(sentChars)} characters` : `its ${dropped.join(', ')} blocks`;
        const got = result.saved ? 'the path of a file to read' : quote(tellingPart(result.instead ?? ''), 110);
        return {
          tool,
          cause,
          size: sentChars,
          severity:
            (['large', 'blocks'].includes(cause ?? '') && purpose !== 'default') || !result.valid ? 'warning' : 'error',
          fix,
          evidence: `${fate}: in place of ${lost}, the model got ${got}`,
          says: (apps) => `answers ${callOf(result)}, and the model gets none of it in ${apps}.`,
        };
      }),
});
