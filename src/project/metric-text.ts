import { percent, plural } from '../base/text.js';
import { dollars, rateText } from '../eval/formats/rates.js';
import type { Measure } from './metrics.js';

export const LAYER_TITLES = { 1: 'Server checks', 2: 'Agent behaviour', 3: 'Outcome and cost' } as const;

export function measureText({ unit, value, rate }: Measure): string {
  if (rate) return rateText(rate);
  if (unit === 'share') return percent(value);
  return unit === 'dollars' ? dollars(value) : plural(value, unit.slice(0, -1));
}
