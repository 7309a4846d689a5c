import { UsageError } from '../../base/errors.js';
import { didYouMean } from '../../base/text.js';
import type { Turn } from './evals.js';

/** For each turn, the names of the tools that each server listed, or `null` where the app had not asked. */
export const offeredIn = new WeakMap<Turn, Map<string, string[] | null>>();

/** A name that is far from all others is let through, since another cell may have that server or tool. */
export function refuseMisspelt(turn: Turn, server: string, tool?: string): void {
  const offered = offeredIn.get(turn);
  if (!offered) return;
  const [missing, name, known] = offered.has(server)
    ? [`${server} lists no tool`, tool, offered.get(server)]
    : ['There is no server', server, [...offered.keys()]];
  const hint = name && known && !known.includes(name) ? didYouMean(name, known) : '';
  if (hint)
    throw new UsageError(
      `${missing} ${name}, so .not.toHaveCalledMcp cannot fail.`,
      `${hint}If it is in other cells only, test c.attempt.cell first.`,
    );
}
