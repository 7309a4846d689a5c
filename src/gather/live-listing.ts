import { ServerError } from '../base/errors.js';
import { canonicalJson, type Json } from '../base/json.js';
import { type Tool, toolOf } from '../evidence/tool.js';
import { classify, classOfName } from '../evidence/tool-class.js';
import type { Connection } from '../mcp/connection.js';
import { listTools } from '../mcp/listing.js';

/** The tools as the server lists them now. It lists them again whenever the server says that they have changed. */
export class LiveListing {
  /** `null` when a change was announced and could not be read, so that no tool is known to be safe. */
  private current: Tool[] | null;
  private readonly verdicts = new Map<Tool, boolean>();
  /** Every tool that has been listed, by name, in its latest form. */
  private readonly latest = new Map<string, Tool>();

  constructor(
    private readonly connection: Connection,
    private readonly first: Tool[],
  ) {
    this.current = first;
  }

  /** Whether the server still lists this tool, with the inputs and the effect for which it was chosen. */
  async stillOffers(tool: Tool): Promise<boolean> {
    await this.refresh();
    if (this.current === this.first) return true;
    const verdict = this.verdicts.get(tool) ?? this.matches(tool);
    this.verdicts.set(tool, verdict);
    return verdict;
  }

  private matches(tool: Tool): boolean {
    const now = this.current?.filter(({ name }) => name === tool.name) ?? [];
    const effect = ({ kind, action }: ReturnType<typeof classify>): string => `${kind} ${action}`;
    return (
      now.some(({ inputSchema }) => canonicalJson(inputSchema) === canonicalJson(tool.inputSchema)) &&
      effect(classOfName(tool.name, now)) === effect(classify(tool))
    );
  }

  /** The tools that are new or changed, and so are none of `known`. */
  async unlike(known: Tool[]): Promise<Tool[]> {
    await this.refresh();
    if (this.current === this.first) return [];
    const kept = new Set(known.filter((tool) => this.matches(tool)).map(({ name }) => name));
    return this.current?.filter(({ name }) => !kept.has(name)) ?? [];
  }

  /** The first listing with what has changed or been added since. A tool that was withdrawn stays. */
  definitions(): Json[] {
    const names = new Set(this.first.map(({ name }) => name));
    const kept = this.first.map(
      (tool) => (this.latest.has(tool.name) && !this.matches(tool) ? this.latest.get(tool.name) : tool) ?? tool,
    );
    return [...kept, ...[...this.latest.values()].filter(({ name }) => !names.has(name))].map(({ raw }) => raw);
  }

  private async refresh(): Promise<void> {
    const { connection } = this;
    if (!connection.toolsChanged && this.current !== null) return;
    connection.toolsChanged = false;
    this.verdicts.clear();
    try {
      this.current = (await listTools(connection)).tools.map(toolOf);
      for (const tool of this.current) this.latest.set(tool.name, tool);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.current = null;
    }
  }
}
