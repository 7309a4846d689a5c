import { isObject, type Json } from '../../base/json.js';
import type { Happening } from './types.js';

type FieldCheck = (value: Json | undefined) => boolean;

const text: FieldCheck = (value) => typeof value === 'string';
const textIfAny: FieldCheck = (value) => text(value ?? '');
const texts: FieldCheck = (value) => Array.isArray(value) && value.every(text);

/** The fields of each kind of event that are shown as text. */
const FIELDS: Record<Happening['type'], Record<string, FieldCheck>> = {
  tool: { tool: text, input: (value) => value !== undefined, output: text, answeredBy: textIfAny, fate: textIfAny },
  user: { text },
  reply: { text },
  log: { text },
  model: { text: textIfAny },
  egress: { host: text },
  judge: { question: text, reason: text },
  truth: { when: text, values: texts },
  verdict: { outcome: text, reason: textIfAny },
};

/** Whether a line of a transcript can be shown. A kind from a later version is shown by its `text`. */
export function isValidEvent(event: Json | undefined): boolean {
  if (!isObject(event) || typeof event.type !== 'string') return false;
  const fields = Object.hasOwn(FIELDS, event.type) ? FIELDS[event.type as Happening['type']] : { text: textIfAny };
  return Object.entries(fields).every(([name, check]) => check(event[name]));
}
