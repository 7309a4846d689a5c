import { calcPrice } from '@pydantic/genai-prices';
import type { Price } from '../specs/harnesses.js';
import type { HeardUsage } from './wires/types.js';

/** What the APIs that count cache writes charge for them, as multiples of other input. */
const WRITE_FACTOR = 1.25;
const HOUR_FACTOR = 2;

function costAt(price: Price, usage: HeardUsage): number {
  const {
    input,
    output,
    cachedInput = input,
    cacheWrite = input * WRITE_FACTOR,
    cacheWriteHour = input * HOUR_FACTOR,
  } = price;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheHourTokens = 0 } = usage;
  // Counts that contradict each other must not earn a refund.
  const fresh = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  const written = Math.max(0, cacheWriteTokens - cacheHourTokens) * cacheWrite + cacheHourTokens * cacheWriteHour;
  return (fresh * input + cacheReadTokens * cachedInput + written + outputTokens * output) / 1e6;
}

/** In US dollars, by the user's price or else by the list price. `null` if there is neither. */
export function costOf(model: string, usage: HeardUsage, price?: Price): number | null {
  if (price) return costAt(price, usage);
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheHourTokens } = usage;
  const counts = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: cacheReadTokens,
    cache_write_tokens: cacheWriteTokens,
    ...(cacheHourTokens ? { cache_write_1h_tokens: cacheHourTokens } : {}),
  };
  try {
    return calcPrice(counts, model)?.total_price ?? null;
  } catch {
    // The counts contradict each other.
    return null;
  }
}

export const hasPrice = (model: string, price?: Price): boolean =>
  costOf(model, { inputTokens: 1, outputTokens: 1 }, price) !== null;
