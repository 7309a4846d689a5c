import { compareRanks, groupBy } from '../../../base/lists.js';
import { keptOf } from '../../../base/text-overlap.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { type KnownTool, prefixOf, squash } from './access.js';

type Listed = Pick<Tool, 'name' | 'description'>;

/** Enough to tell two tools apart, and short of where any app cuts. */
const TELLING_CHARS = 500;
/** A cut name keeps at least this much of its start and end together. */
const SHORTEST_STEM = 12;

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

const reversed = (text: string): string => [...text].reverse().join('');

/** How well a name that an app changed fits a tool, as a list to compare item by item. `null` if it cannot be that tool. */
function likeness(tool: Listed, candidate: KnownTool, bare: string): number[] | null {
  const [own, seen] = [squash(tool.name), squash(bare)];
  const start = sharedStart(own, seen);
  const ends = start + sharedStart(reversed(own), reversed(seen));
  if (ends < Math.min(own.length, SHORTEST_STEM)) return null;
  const opening = tool.description.slice(0, TELLING_CHARS);
  const described = keptOf(opening, candidate.description).whole;
  if (!described && own !== seen) return null;
  // An app's own `web_fetch` looks like the `fetch` of a server named web.
  const isMarked = candidate.name.startsWith('mcp');
  return [Number(described), Number(bare === tool.name), Number(own === seen), ends, opening.length, Number(isMarked)];
}

/** Pairs each listed tool with the one that the model knows it as. Apps replace characters, cut names and add hashes. */
export function pairByName<T extends Listed>(listed: T[], candidates: KnownTool[], server: string): Map<T, KnownTool> {
  const prefix = new RegExp(`^${prefixOf(server)}`);
  const bareOf = ({ name }: KnownTool): string => name.replace(prefix, '');
  const pairs = new Map<T, KnownTool>();
  const seenBySquash = groupBy(candidates, (candidate) => squash(bareOf(candidate)));
  for (const [key, [tool, ...twins]] of groupBy(listed, ({ name }) => squash(name))) {
    const [candidate, ...others] = seenBySquash.get(key) ?? [];
    if (candidate && twins.length + others.length === 0) pairs.set(tool, candidate);
  }

  const taken = new Set(pairs.values());
  const free = candidates.filter((candidate) => !taken.has(candidate));
  const options = listed
    .filter((tool) => !pairs.has(tool))
    .flatMap((tool) =>
      free.flatMap((candidate) =>
        [likeness(tool, candidate, bareOf(candidate))].flatMap((rank) => (rank ? { tool, candidate, rank } : [])),
      ),
    );
  options.sort((a, b) => compareRanks(b.rank, a.rank));
  for (const { tool, candidate } of options) {
    if (pairs.has(tool) || taken.has(candidate)) continue;
    pairs.set(tool, candidate);
    taken.add(candidate);
  }
  return pairs;
}
