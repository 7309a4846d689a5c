import { uniqueBy } from '../../../base/lists.js';
import { shellLine } from '../../../base/text.js';
import { readingFormOf } from '../../../mcp/effects/reading-calls.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { classOfName, isKnownToAct } from '../../../mcp/effects/tool-class.js';
import { requireTools } from '../../../mcp/protocol/require.js';
import { describesInput, hasName, type Tool, toolsNamed } from '../../../mcp/protocol/tool.js';
import type { SkippedTool } from '../../evidence/types.js';
import { readsWhen } from '../../infer/model/server.js';
import type { Knowledge } from '../values/knowledge.js';

export interface Permissions {
  /** Also call tools that change data, on records that this run makes. */
  allowWrites?: boolean;
  /** Tools to call whatever they do. */
  allow?: string[];
  /** Tools never to call. This wins over `allow`. */
  skip?: string[];
  /** The same, but a name that the server does not list is no error. */
  skipIfListed?: string[];
  /** @internal Tools that no client may call over this transport. */
  dropped?: string[];
}

export interface ChosenTool {
  tool: Tool;
  /** Whether it may change something, and so gets only marked values. */
  writes: boolean;
  /** Whether the user allowed it by name. */
  named: boolean;
  reason: string;
}

/** `held` is set when it is known to act and was not allowed, or the user skipped it. `needsValues`, when its flag gives values. */
export type Skipped = SkippedTool & { held?: boolean; needsValues?: true };

export interface ToolSelection {
  chosen: ChosenTool[];
  skipped: Skipped[];
}

export const allowFlag = (tool: Tool): string => shellLine(['--allow', tool.name]);

export function selectTools(tools: Tool[], permissions: Permissions, knowledge: Knowledge): ToolSelection {
  // A mistyped `--skip` would call the very tool that the user meant to protect.
  requireTools('--allow', permissions.allow ?? [], tools);
  requireTools('--skip', permissions.skip ?? [], tools);
  return decideAll(tools, permissions, knowledge);
}

export function decideAll(tools: Tool[], permissions: Permissions, knowledge: Knowledge): ToolSelection {
  const decisions = uniqueBy(tools, (tool) => tool.name).map((tool) => decide(tool, tools, permissions, knowledge));
  return {
    chosen: decisions.filter((decision) => 'writes' in decision),
    skipped: decisions.filter((decision) => 'flag' in decision),
  };
}

function decide(
  tool: Tool,
  tools: Tool[],
  { allowWrites, allow = [], skip = [], skipIfListed = [], dropped = [] }: Permissions,
  { given, isMetered }: Knowledge,
): ChosenTool | Skipped {
  if ([...skip, ...skipIfListed].includes(tool.name))
    return { tool: tool.name, reason: 'you asked to skip it', flag: null, held: true };
  const hold = (reason: string, flag: string | null = null): Skipped => ({
    tool: tool.name,
    reason,
    flag,
    held: !allow.includes(tool.name) && toolsNamed(tool.name, tools).some(isKnownToAct),
  });
  if (!hasName(tool)) return hold('it has no name');
  if (!describesInput(tool)) return hold('it has no input schema to build a call from');
  if (dropped.includes(tool.name)) return hold('its x-mcp-header is invalid, so clients drop it');

  const { kind, reason } = classOfName(tool.name, tools);
  const named = allow.includes(tool.name);
  if (kind === 'read') return { tool, writes: false, named, reason };
  const form = toolsNamed(tool.name, tools).length === 1 ? readingFormOf(tool) : null;
  const isSteered = topInputs(tool).some(
    ({ slot }) => slot.name === form?.input && given.forTool(tool, slot) !== undefined,
  );
  const isBilled = form?.choices === null && isMetered;
  if (form && !isBilled && !(isSteered && (named || allowWrites)))
    return { tool, writes: false, named, reason: `it only reads when ${readsWhen(tool)}` };
  if (isBilled && !named) return hold('its database bills each query', allowFlag(tool));
  if (named) return { tool, writes: true, named, reason: '--allow names it' };
  if (kind !== 'write') return hold(reason, allowFlag(tool));
  if (allowWrites) return { tool, writes: true, named, reason: `--allow-writes, and ${reason}` };
  // With no input, nothing keeps it to our records, so `--allow-writes` would hold it back again.
  return hold(reason, tool.fields.length === 0 ? allowFlag(tool) : '--allow-writes');
}
