import { createHash } from 'node:crypto';
import { arrayOr, type Json, ownValue, stringOr, textOf } from '../../../base/json.js';
import {
  accepts,
  type InputSlot,
  nearestNumber,
  numberOr,
  sized,
  stringFromPattern,
} from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { ENDS_A_RANGE, IN_MINUTES, IN_SECONDS } from '../../../lexicon/inputs.js';
import type { InputRole } from '../../../lexicon/roles.js';
import { isAddressRole } from '../../../mcp/effects/roles.js';

/** Addresses are reserved ones (RFC 2606, 5737 and 3849, and the fictional 555-01 numbers), which reach nobody. */
const BY_ROLE: Partial<Record<InputRole, string[]>> = {
  url: ['https://example.invalid/'],
  email: ['assay@example.invalid', 'assay@example.com'],
  host: ['example.invalid', 'example.com'],
  ip: ['192.0.2.1', '2001:db8::1'],
  phone: ['+12025550100', '202-555-0100', '2025550100'],
  // One common letter matches most records, which gives other tools something to learn from.
  query: ['a'],
  text: ['Example text'],
};
const BY_FORMAT: Record<string, string> = {
  date: '2024-01-15',
  'date-time': '2024-01-15T12:00:00Z',
  time: '12:00:00Z',
};

/** An ID that fits 32 bits and that no real record is likely to have. */
export const UNUSED_NUMBER = 2_147_480_000;

export function uuidFrom(seed: string): string {
  const hex = createHash('sha256').update(seed).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

function wordFor(slot: InputSlot, role: InputRole): string | undefined {
  const words = stemsOf(slot.name);
  const description = stringOr(slot.schema.description, '');
  if (
    role === 'query' &&
    words.some((word) => word === 'pattern' || word === 'glob') &&
    !/reg(ular )?ex/i.test(description)
  )
    return '*';
  if (words.includes('date') || /YYYY-MM-DD/i.test(description)) return BY_FORMAT.date;
  return /ISO[ -]?8601/i.test(description) ? BY_FORMAT['date-time'] : undefined;
}

/** A plain value for a slot that nobody has a real one for. The same seed gives the same value. */
export function invent(slot: InputSlot, role: InputRole, seed: number): Json {
  // An example address may be somebody's real one.
  const examples = isAddressRole(role)
    ? []
    : arrayOr(slot.schema.examples).filter((value) => !/:\/\/|@/.test(textOf(value)));
  const example = examples.find((value) => accepts(slot, value));
  if (example !== undefined) return example;
  if (slot.type === 'null') return null;
  if (slot.type !== 'string') return nearestNumber(slot, role === 'limit' ? 2 : 1);

  const format = stringOr(slot.schema.format, '');
  const special =
    format === 'uuid' ? uuidFrom(`${seed} ${slot.path}`) : (ownValue(BY_FORMAT, format) ?? wordFor(slot, role));
  const endsRange = stemsOf(slot.name).some((word) => ENDS_A_RANGE.test(word));
  const candidates = [
    ...(special ? [endsRange ? special.replace('2024-01-15', '2024-01-22') : special] : []),
    ...(BY_ROLE[role] ?? ['example']),
  ];
  const plain = candidates
    .map((text) => (isAddressRole(role) ? text : sized(slot, text)))
    .find((text) => accepts(slot, text));
  // A random string that fits an address pattern could be a real address.
  const patterned = slot.schema.pattern && !isAddressRole(role) ? stringFromPattern(slot, seed) : undefined;
  return plain ?? patterned ?? candidates[0] ?? '';
}

function millisecondsPerUnit({ name, schema }: InputSlot): number {
  const text = `${stemsOf(name).join(' ')} ${stringOr(schema.description, '')}`;
  if (/\b(ms|millis?|milliseconds?)\b/i.test(text)) return 1;
  if (IN_MINUTES.test(text)) return 60_000;
  return !IN_SECONDS.test(text) && numberOr(schema.default ?? schema.minimum, 0) >= 1000 ? 1 : 1000;
}

const WAIT_MS = 20;
/** A timeout bounds real work, which too small a value would make fail. */
const TIMEOUT_MS = 1000;

/** The short value for an input that sets a wait or a timeout, and how long that is. */
export function shortWait(slot: InputSlot, role: InputRole): { value: Json; milliseconds: number } | undefined {
  const wanted = role === 'timeout' ? TIMEOUT_MS : WAIT_MS;
  const unit = millisecondsPerUnit(slot);
  const numbers = arrayOr(slot.schema.enum).filter((choice) => typeof choice === 'number');
  if (numbers.length > 0) return { value: Math.min(...numbers), milliseconds: Math.min(...numbers) * unit };
  if (slot.schema.enum) return undefined;
  if (slot.type === 'string') {
    const sample = `${stringOr(slot.schema.default, '')} ${stringOr(slot.schema.description, '')}`;
    const value =
      slot.schema.format === 'duration' || /\bPT?\d/.test(sample) ? 'PT1S' : /\d(ms|s|m)\b/.test(sample) ? '1s' : null;
    return value && accepts(slot, value) ? { value, milliseconds: 1000 } : undefined;
  }
  const value = nearestNumber(
    slot,
    slot.type === 'integer' || role === 'timeout' ? Math.ceil(wanted / unit) : wanted / unit,
  );
  return { value, milliseconds: value * unit };
}
