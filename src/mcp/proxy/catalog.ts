import { arrayOr, type JsonObject, objectOr } from '../../base/json.js';
import { readPages } from '../protocol/pager.js';
import { type Tool, toolOf } from '../protocol/tool.js';
import type { Reply } from '../protocol/types.js';

/** The server's tools, as learned from the listings that pass by. */
export class Catalog {
  tools: Tool[] = [];
  private complete = false;

  learn(params: JsonObject, reply: Reply): void {
    if (reply.kind !== 'result') return;
    const { tools, nextCursor } = objectOr(reply.result);
    this.tools = [...(params.cursor === undefined ? [] : this.tools), ...arrayOr(tools).map(toolOf)];
    this.complete = typeof nextCursor !== 'string';
  }

  forget(): void {
    this.tools = [];
    this.complete = false;
  }

  /** A client may call a tool that it never listed here, so `list` is used to find out what that tool is. */
  async cover(name: string, list: (params: JsonObject) => Promise<Reply>): Promise<void> {
    if (this.complete && this.tools.some((tool) => tool.name === name)) return;
    const { tools, pages, failure, excess } = await readPages(list);
    if (pages === 0) return;
    this.tools = tools.map(toolOf);
    this.complete = !failure && !excess;
  }
}
