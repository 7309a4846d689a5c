import { arrayOr } from '../../base/json.js';
import { groupBy } from '../../base/lists.js';
import { plural, shellLine } from '../../base/text.js';
import { classify, isKnownToAct } from '../../mcp/effects/tool-class.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Evidence } from '../evidence/types.js';
import type { ToolOutcome, ToolState } from '../infer/states.js';
import { LACKS } from '../infer/verdicts/types.js';
import type { Coverage } from './types.js';

export function countStates(outcomes: ToolOutcome[]): Record<ToolState, number> {
  const count = (wanted: ToolState): number => outcomes.filter(({ state }) => state === wanted).length;
  return { proved: count('proved'), failed: count('failed'), unproved: count('unproved'), held: count('held') };
}

/** How many tools are not held, or `null` if none was to be called. */
export const openTools = ({ tools, held }: Coverage): number | null =>
  typeof held === 'number' ? (tools ?? 0) - held : null;

/** The share of the tools that are not held which are proved. */
export function provedShare(coverage: Coverage): number | null {
  const open = openTools(coverage);
  return open ? (coverage.proved ?? 0) / open : null;
}

/** Why the calls show too little for a letter, or `null` if they show enough or none was to be made. */
export function shortfallOf(coverage: Coverage): string | null {
  const open = openTools(coverage);
  if (open === null) return null;
  const { features } = coverage;
  if (coverage.tools === 0 && features)
    return features.read + features.failed > 0 ? null : 'No resource or prompt was shown to work.';
  const needed = Math.max(Math.ceil((open * 2) / 3), 1);
  const settled = coverage.settled ?? 0;
  if (settled >= needed) return null;
  if (open === 0) return 'Every tool is held, so none was shown to work.';
  return `Of ${plural(open, 'tool')} not held, ${settled} ${settled === 1 ? 'is' : 'are'} proved or failed. A grade needs ${needed}.`;
}

/** The cause that most of the unproved tools share, if it lies around the server. */
export function commonLack(outcomes: ToolOutcome[]): string | null {
  const unproved = outcomes.filter(({ state }) => state === 'unproved');
  const [lack, group] =
    [...groupBy(unproved, ({ lacks }) => lacks)].find(([, some]) => some.length * 2 > unproved.length) ?? [];
  return lack && group ? `The server was not assessed in full: ${LACKS[lack].reason}. ${LACKS[lack].cure}` : null;
}

/** What a hint that would have this tool called must warn of. */
export function cautionFor(tool: Tool): string | null {
  if (classify(tool).kind === 'read') return null;
  return isKnownToAct(tool)
    ? 'That can change real data, so use a disposable instance.'
    : 'That may change real data. If the tool only reads, use --reads in its place, or set readOnlyHint.';
}

/** The step that would settle a tool which is unproved or held. */
export function settleStep(tool: Tool, { state, flags, lacks }: ToolOutcome): string | null {
  if (lacks) return LACKS[lacks].cure;
  if (flags) return [`Add ${flags}`.replace(/[^…]$/, '$&.'), cautionFor(tool)].filter(Boolean).join(' ');
  return state === 'unproved'
    ? `Run it where it has something to answer, or leave it out with ${shellLine(['--skip', tool.name])}.`
    : null;
}

export function featureCoverage({ listing, serverChecks = [] }: Evidence): Pick<Coverage, 'features'> {
  const resources = arrayOr(listing.resources).length + arrayOr(listing.resourceTemplates).length;
  const prompts = arrayOr(listing.prompts).length;
  const own = serverChecks.filter(({ subject }) => subject?.kind === 'resource' || subject?.kind === 'prompt');
  const count = (wanted: string): number =>
    new Set(own.filter(({ verdict }) => verdict === wanted).map(({ subject }) => subject?.name)).size;
  return resources + prompts > 0
    ? { features: { resources, prompts, read: count('pass'), failed: count('fail') } }
    : {};
}
