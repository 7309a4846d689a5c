import { ServerError } from '../../../base/errors.js';
import { canonicalJson, type Json } from '../../../base/json.js';
import { groupBy } from '../../../base/lists.js';
import type { Connection } from '../../../mcp/client/connection.js';
import { listTools } from '../../../mcp/client/listing.js';
import { classify, classOfName } from '../../../mcp/effects/tool-class.js';
import { type Tool, toolOf } from '../../../mcp/protocol/tool.js';
import type { ToolSettings } from '../../evidence/model.js';
import { withSettings } from '../../infer/model/server.js';

const MAX_FAILURES = 2;

/** The tools as the server lists them now. It lists them again whenever the server says that they have changed. */
export class LiveListing {
  /** By name. After a change it is `null` if the tools could not be listed, so that no tool is known to be safe. */
  private current: Map<string, Tool[]> | null = null;
  private hasChanged = false;
  private failures = 0;
  private refreshing: Promise<void> = Promise.resolve();
  /** Every tool that has been listed, by name, in its latest form. */
  private readonly latest = new Map<string, Tool>();

  constructor(
    private readonly connection: Connection,
    private readonly first: Tool[],
    private readonly settings: Record<string, ToolSettings>,
  ) {}

  /** Why a tool that is no longer offered was not called. */
  get whyNot(): string {
    return this.current
      ? 'the server withdrew or changed it during the run'
      : 'the server announced a change of its tools, and then did not list them';
  }

  /** Whether the server still lists this tool, with the inputs and the effect for which it was chosen. */
  async stillOffers(tool: Tool): Promise<boolean> {
    await this.refresh();
    return !this.hasChanged || this.matches(tool);
  }

  private matches(tool: Tool): boolean {
    const now = this.current?.get(tool.name) ?? [];
    const effect = ({ kind, action }: ReturnType<typeof classify>): string => `${kind} ${action}`;
    return (
      now.some(({ inputSchema }) => canonicalJson(inputSchema) === canonicalJson(tool.inputSchema)) &&
      effect(classOfName(tool.name, now)) === effect(classify(tool))
    );
  }

  /** The tools that are new or changed, and so are none of `known`. */
  async unlike(known: Tool[]): Promise<Tool[]> {
    await this.refresh();
    if (!this.hasChanged) return [];
    const kept = new Set(known.filter((tool) => this.matches(tool)).map(({ name }) => name));
    return [...(this.current?.values() ?? [])].flat().filter(({ name }) => !kept.has(name));
  }

  /** The first listing with what has changed or been added since. A tool that was withdrawn stays. */
  definitions(): Json[] {
    const names = new Set(this.first.map(({ name }) => name));
    const kept = this.first.map(
      (tool) => (this.latest.has(tool.name) && !this.matches(tool) ? this.latest.get(tool.name) : tool) ?? tool,
    );
    return [...kept, ...[...this.latest.values()].filter(({ name }) => !names.has(name))].map(({ raw }) => raw);
  }

  /** Calls that overlap wait for the same listing. */
  private refresh(): Promise<void> {
    this.refreshing = this.refreshing.then(() => this.listAgain());
    return this.refreshing;
  }

  private async listAgain(): Promise<void> {
    const { connection } = this;
    if (this.failures === MAX_FAILURES || (!connection.toolsChanged && this.failures === 0)) return;
    connection.toolsChanged = false;
    this.hasChanged = true;
    try {
      const tools = withSettings((await listTools(connection)).tools.map(toolOf), this.settings);
      for (const tool of tools) this.latest.set(tool.name, tool);
      this.current = groupBy(tools, ({ name }) => name);
      this.failures = 0;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.current = null;
      this.failures++;
    }
  }
}
