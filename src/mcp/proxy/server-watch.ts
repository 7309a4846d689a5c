import { arrayOr, objectOr } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import { readReply } from '../protocol/reply.js';
import { type Tool, toolOf } from '../protocol/tool.js';
import { noReplyReason } from './messages.js';
import type { Exchange, Tap } from './relay.js';

const STDERR_LINES = 10;

/** What the proxy sees of the server while one app uses it. */
export class ServerWatch implements Tap {
  /** `null` until the app has been given a listing. */
  tools: Tool[] | null = null;
  instructions: string | null = null;
  /** The server's answer, if it refused the handshake or the listing. */
  refusal: string | null = null;
  /** How the server went away, unless it was reached again since. */
  lost: string | null = null;
  stderr: string[] = [];
  /** Whether the app has sent the server anything. */
  contacted = false;

  constructor(private readonly onCall: (call: Exchange) => void) {}

  onMessage(): void {
    this.contacted = true;
  }

  onExchange(exchange: Exchange): void {
    const { method, params, reply } = exchange;
    if (method === 'tools/call') this.onCall(exchange);
    if (!['initialize', 'server/discover', 'tools/list'].includes(method)) return;
    if (reply.kind !== 'result') {
      const { text } = readReply(reply);
      // An app that opens with `server/discover` has `initialize` to fall back on.
      if (method === 'server/discover' || reply.kind !== 'error') return;
      const reason = noReplyReason(reply.error);
      if (reason !== null) this.lost = `the server could not be reached (${reason})`;
      else this.refusal = `${method}: ${excerpt(text)}`;
      return;
    }
    const { tools, instructions } = objectOr(reply.result);
    this.refusal = null;
    this.lost = null;
    if (method !== 'tools/list') this.instructions = typeof instructions === 'string' ? instructions : null;
    else this.tools = [...(params.cursor === undefined ? [] : (this.tools ?? [])), ...arrayOr(tools).map(toolOf)];
  }

  onStderr(line: string): void {
    this.stderr = [...this.stderr.slice(1 - STDERR_LINES), line];
  }

  onLost: Tap['onLost'] = (reason) => {
    this.lost = readReply(reason).text;
  };
}
