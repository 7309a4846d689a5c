import { formatNumber, quote } from '../../../base/text.js';
import { LIMITS } from './limits.js';

export interface Cut {
  clients: string[];
  /** "cut at 4,096", and so on. */
  where: string;
  /** The first words that are lost. */
  evidence: string;
}

/** Where apps cut a description or instructions, or `null` if the text arrives whole. */
export function cutOf(text: string): Cut | null {
  const { textChars: current, olderTextChars: older } = LIMITS;
  const limit = [current, older].find(({ value }) => text.trimEnd().length > value);
  if (!limit) return null;
  const where =
    limit === current
      ? `${current.clients} cuts at ${formatNumber(current.value)} (${formatNumber(older.value)} in older versions)`
      : `${older.clients} cuts at ${formatNumber(older.value)} (later versions at ${formatNumber(current.value)})`;
  return { clients: limit.clients, where, evidence: `lost from ${quote(text.slice(limit.value), 100)}` };
}
