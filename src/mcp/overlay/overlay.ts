import { isObject, type Json, type JsonObject, objectOr, stringOr, textOf } from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import { fit } from '../../base/schema/fit.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { INTERNAL_ERROR, INVALID_PARAMS } from '../protocol/error-codes.js';
import { readPages } from '../protocol/pager.js';
import type { Listing, Reply } from '../protocol/types.js';
import { SERVER_INFO_KEY, statelessVersionOf } from '../protocol/versions.js';
import {
  applyOverrides,
  isForAnother,
  restraintsOf,
  type Served,
  servedInstructions,
  serverNameOf,
  type ToolRoute,
} from './apply.js';
import { failedResult, runChain } from './chain.js';
import { withDefaults } from './defaults.js';
import type { Ask, Interceptor } from './interceptor.js';
import { withAgentsNames } from './renamed-errors.js';
import type { Chain, Overrides, Stale, ToolEdit } from './types.js';

/** The same object for each call, so that a schema is compiled, or given up on, only once. */
const schemaOfChain = memoize(({ inputSchema }: Chain): JsonObject => ({ type: 'object', ...inputSchema }));

/** An agent's arguments as the server expects them. Those that are no object are left for the server to refuse. */
function argumentsFor({ tool, inputs, editedSchema }: ToolRoute, given: Json | undefined): Json | undefined {
  if (given !== undefined && given !== null && !isObject(given)) return given;
  const originalOf = new Map(Object.entries(inputs).map(([original, renamed]) => [renamed, original]));
  const entries = Object.entries(given ?? {}).map(([name, value]) => [originalOf.get(name) ?? name, value]);
  const named: JsonObject = Object.fromEntries(entries);
  const filled = editedSchema ? withDefaults(named, tool.inputSchema, editedSchema) : named;
  return Object.keys(filled).length === 0 ? given : filled;
}

/** Serves one connection's listing with overrides, and maps its calls back to what the server expects. */
export class Overlay implements Interceptor {
  /** As the server last gave it. */
  original: Listing = { protocolVersion: null, serverInfo: null, capabilities: null, instructions: null, tools: [] };
  served: Served | null = null;
  private readonly mask = <T>(value: T): T => this.secrets.maskDefinitions(value);

  constructor(
    private readonly overrides: Overrides,
    private readonly secrets: Secrets,
    private readonly onStale: (stale: Stale) => void = () => {},
  ) {}

  /** Of another server's overrides only the restraints hold, since it may be the same one under a new name. */
  get applies(): boolean {
    return !isForAnother(this.overrides, this.original);
  }

  /** The server's greeting, with the instructions that agents get. */
  greet(result: JsonObject): JsonObject {
    const serverInfo = objectOr(result._meta)[SERVER_INFO_KEY] ?? result.serverInfo ?? null;
    this.original = { ...this.original, serverInfo, instructions: stringOr(result.instructions, null) };
    this.served = null;
    if (this.applies)
      return {
        ...result,
        instructions: servedInstructions(this.original.instructions, this.overrides, this.mask).text ?? undefined,
      };
    this.onStale({
      tool: null,
      message:
        `The overrides are for the server ${this.overrides.server}, so ${serverNameOf(this.original)} gets only those ` +
        'that hide or guard a tool. If it is the same server, run fix --keep.',
    });
    return result;
  }

  handles(method: Json | undefined): boolean {
    const restrains = (edit: ToolEdit): boolean => Object.values(restraintsOf(edit)).some(Boolean);
    if (method !== 'tools/list' && method !== 'tools/call') return false;
    return this.applies || Object.values(this.overrides.tools ?? {}).some(restrains);
  }

  async answer(method: string, params: JsonObject, ask: Ask): Promise<Reply> {
    const _meta = params._meta && { ...objectOr(params._meta), progressToken: undefined };
    if (method === 'tools/list') return this.list({ _meta }, ask);
    const listed = this.served ? null : await this.list({ _meta }, ask);
    if (listed && !this.served) return listed;
    const route = this.served?.routes.get(textOf(params.name));
    if (!route) return { kind: 'error', error: { code: INVALID_PARAMS, message: `Unknown tool: ${params.name}` } };
    const given = objectOr(params.arguments);
    if ('tool' in route) {
      const { tool, inputs } = route;
      const mapped = { ...params, name: tool.name, arguments: argumentsFor(route, params.arguments) };
      return withAgentsNames(await ask(method, mapped, tool.inputSchema), inputs, given);
    }
    // No server checks these arguments, and a bad one would show only after the first steps had run.
    const checked = fit(schemaOfChain(route.chain), given);
    const schemaOf = (name: string): JsonObject | undefined =>
      route.tools.find((tool) => tool.name === name)?.inputSchema;
    const reply =
      checked.verdict === 'misfit'
        ? failedResult(`Correct the arguments${checked.path && ` at ${checked.path}`}: ${checked.reason}`)
        : await runChain(route.chain, given, (name, args) =>
            ask(method, { _meta, name, arguments: args }, schemaOf(name)),
          );
    return reply.kind === 'result' && statelessVersionOf(params)
      ? { kind: 'result', result: { resultType: 'complete', ...objectOr(reply.result) } }
      : reply;
  }

  /** All pages as one, since a name that an override gives may clash with one on any page. */
  private async list(params: JsonObject, ask: Ask): Promise<Reply> {
    const { tools, last, failure, excess } = await readPages((page) => ask('tools/list', { ...params, ...page }));
    if (failure) return failure;
    if (excess)
      return {
        kind: 'error',
        error: { code: INTERNAL_ERROR, message: `The tool list has ${excess}, which is past our limit.` },
      };
    this.original = { ...this.original, tools };
    const unconfirmed = { server: null, tools: this.overrides.tools, basis: { tools: {} } };
    this.served = applyOverrides(this.original, this.applies ? this.overrides : unconfirmed, this.mask);
    if (this.applies) for (const stale of this.served.stale) this.onStale(stale);
    const { nextCursor, ...rest } = last;
    return { kind: 'result', result: { ...rest, tools: this.served.listing.tools } };
  }
}
