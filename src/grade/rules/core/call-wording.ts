import { excerpt } from '../../../base/text.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import type { Call } from '../../evidence/types.js';
import { valueAt } from '../../infer/model/values.js';

/** What was sent, as the object of a sentence. */
export function whatWasSent(call: Call): string {
  const name = call.varied;
  switch (call.purpose) {
    case 'default':
      return call.valid ? 'the default call' : 'a call without its required inputs';
    case 'missing-input':
      return `a call without the required ${name}`;
    case 'wrong-type':
      return `the wrong type for ${name}`;
    case 'outside-enum':
      return `a value outside the enum of ${name}`;
    case 'unknown-id':
    case 'control':
      return `an unknown value for ${name}`;
    case 'null-input':
      return `null for ${name}`;
    case 'unknown-tool':
      return 'the call';
    case 'edge':
      return `a valid call with ${name} set to ${excerpt(JSON.stringify(valueAt(call.arguments, name ?? '')), 50)}`;
    default:
      return 'a valid call';
  }
}

/** The line of a dead server's stderr that most likely says why it died. */
export function lastWords(reply: Reply): string {
  if (reply.kind !== 'closed') return readReply(reply).text;
  const { stderr, detail } = reply;
  const telling =
    stderr.findLast((line) => /^\s*[\w.]*(error|exception)\b.*:|panic|fatal/i.test(line)) ?? stderr.at(-1);
  return `the server ${detail}${telling ? `: ${excerpt(telling)}` : ''}`;
}
