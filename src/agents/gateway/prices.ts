import { calcPrice, type PriceOptions } from '@pydantic/genai-prices';
import type { Price } from '../specs/harnesses.js';
import type { Provider } from './providers.js';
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

/** What decides a request's price, beside the model. */
export type Billing = Partial<Provider>;

/** A subscription is paid for already. A local model sends no bill if it takes no key, or has a tag as Ollama's do. */
export function isFree(model: string, { price, subscription, isLocal, keyVariable, headers = {} }: Billing): boolean {
  const isKeyless = !keyVariable && Object.keys(headers).length === 0;
  return !price && (Boolean(subscription) || (isLocal === true && (isKeyless || model.includes(':'))));
}

/** Where to look for a list price: at the address, by the name alone, and then by the form of the name. */
function sourcesOf(model: string, baseUrl: string | undefined): PriceOptions[] {
  const seller = model.includes('/') ? 'openrouter' : /^[a-z.-]+\.[a-z]/.test(model) ? 'aws' : null;
  return [...(baseUrl ? [{ providerApiUrl: baseUrl }] : []), {}, ...(seller ? [{ providerId: seller }] : [])];
}

/** In US dollars, by the user's price or else by the list price. `null` if there is neither. */
export function costOf(model: string, usage: HeardUsage, billing: Billing = {}): number | null {
  if (billing.price) return costAt(billing.price, usage);
  if (isFree(model, billing)) return 0;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheHourTokens } = usage;
  const counts = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: cacheReadTokens,
    cache_write_tokens: cacheWriteTokens,
    ...(cacheHourTokens ? { cache_write_1h_tokens: cacheHourTokens } : {}),
  };
  try {
    const prices = sourcesOf(model, billing.baseUrl).map((source) => calcPrice(counts, model, source));
    return prices.find(Boolean)?.total_price ?? null;
  } catch {
    // The counts contradict each other.
    return null;
  }
}

export const hasPrice = (model: string, billing?: Billing): boolean =>
  costOf(model, { inputTokens: 1, outputTokens: 1 }, billing) !== null;
