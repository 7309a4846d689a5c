import { type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { anyOf, excerpt } from '../../base/text.js';
import { objectsIn } from './wires/parts.js';

const LONGEST_WAIT_MS = 60_000;
/** Money has run out, which no wait will cure. It comes as a 400 or a 429. */
const OUT_OF_CREDIT =
  /insufficient_quota|credit balance|credit_balance_exhausted|spend limit|spend_limit_(reached|exceeded)|usage_limit_exceeded|API usage limits/i;
const DAILY_QUOTA = /PerDay|"(quotaId|quota_limit)":\s*"[^"]*Daily/;
const BAD_ACCOUNT = /api key|authentication_error/i;
const WRONG_API = /v1\/responses|Responses API/i;
const NO_TOOLS = anyOf(
  /(does not|doesn't) support (tool|function)|tool choice requires|endpoints found that support tool|--jinja/i,
  /(tools|(tool|function) (calling|use))\W? (is|are) not (supported|enabled)/i,
);
const NO_IMAGES =
  /\b(image|vision|multi-?modal)\b.{0,60}\b(not |only |un)supported|(not|that) support.{0,20}\b(image|vision|multi-?modal)/i;
const OVERFLOW = /context[ _](length|window|size)|prompt is too long|token count.{0,40}exceeds/i;
const BAD_CONTENT = /\btools?\b|schema|function|too (long|large)/i;
const BLOCKED = 'the prompt was blocked';

export type Cause =
  /** Every later request would fail too: the key, the address, the API or the model will not do. */
  | 'account'
  | 'wrong-api'
  | 'no-tools'
  | 'unreachable'
  /** It may pass. */
  | 'service'
  /** The API refused the server's tools or results. */
  | 'content'
  | 'no-images'
  | 'window'
  | 'output-limit'
  | 'filter'
  /** The model wrote a call that its API could not read. */
  | 'garbled'
  | 'request';

export interface ModelFailure {
  message: string;
  cause: Cause;
}

/** The stop reasons of the four APIs that mean no whole answer. Any other word is taken for a normal end. */
const STOPS: [reasons: RegExp, cause: Cause, message: string][] = [
  [/^(error|other|insufficient_system_resource)$/i, 'service', 'the model stopped with an error'],
  [/^(length|max_tokens|max_output_tokens)$/i, 'output-limit', 'the reply was cut off'],
  [/^model_(context_window_exceeded|length)$/, 'window', 'the reply was cut off'],
  [
    /^(refusal|content_filter|(image_)?(safety|prohibited_content|recitation)|blocklist|spii|language)$/i,
    'filter',
    'the reply was withheld',
  ],
  [
    /^(malformed_\w+|unexpected_tool_call|too_many_tool_calls)$/i,
    'garbled',
    'the model wrote a call that could not be used',
  ],
];

function failureOfStop(stop: string | null): ModelFailure | null {
  const [, cause, message] = STOPS.find(([reasons]) => reasons.test(stop ?? '')) ?? [];
  return cause ? { cause, message: `${message} (stop reason ${stop})` } : null;
}

const isSpent = (status: number, text: string): boolean =>
  OUT_OF_CREDIT.test(text) || (status === 429 && DAILY_QUOTA.test(text));

/** What the text alone shows. Some servers send these with the status 500. */
function lackOf(text: string): Cause | null {
  if (NO_TOOLS.test(text)) return 'no-tools';
  if (NO_IMAGES.test(text)) return 'no-images';
  return OVERFLOW.test(text) ? 'window' : null;
}

/** An error inside a stream comes with the status 200. */
export function causeOf(status: number, text: string): Cause {
  if ([400, 404].includes(status) && WRONG_API.test(text)) return 'wrong-api';
  const lack = status === 429 ? null : lackOf(text);
  if (lack) return lack;
  if ([401, 402, 403, 404].includes(status) || isSpent(status, text) || BAD_ACCOUNT.test(text)) return 'account';
  if (status === 413 || ([200, 400, 422].includes(status) && BAD_CONTENT.test(text))) return 'content';
  if (text.startsWith(BLOCKED)) return 'filter';
  return [400, 422].includes(status) ? 'request' : 'service';
}

/** What the vendors' own clients try again, less the limits that last for hours. */
export function mayPass({ status, headers }: Response, body: string): boolean {
  const advice = headers.get('x-should-retry');
  if (advice === 'false' || isSpent(status, body) || (status !== 429 && lackOf(body))) return false;
  return advice === 'true' || [408, 409, 429].includes(status) || status >= 500;
}

function askedWait(headers: Headers, body: string): number | undefined {
  const after = headers.get('retry-after') ?? '';
  // Gemini names the wait in the body.
  const [, amount, unit] = /"retryDelay":\s*"([\d.]+)(m?s)"/.exec(body) ?? /retry in ([\d.]+)(m?s)/.exec(body) ?? [];
  return [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(amount) * (unit === 's' ? 1000 : 1),
  ].find((wait) => wait >= 0);
}

export function waitBefore(tries: number, headers: Headers = new Headers(), body = ''): number {
  // The spread keeps attempts that were refused together from coming back together.
  return Math.min(LONGEST_WAIT_MS, askedWait(headers, body) ?? 2 ** (tries - 1) * 1000 * (0.5 + Math.random() / 2));
}

/** The error that a body or an event reports, if any. */
export function complaintIn(message: JsonObject = {}): string | null {
  const { blockReason } = objectOr(message.promptFeedback);
  if (typeof blockReason === 'string' && !/^$|UNSPECIFIED$/.test(blockReason))
    return excerpt(`${BLOCKED} (${blockReason})`, 300);
  const error =
    message.error ??
    objectOr(message.response).error ??
    objectsIn(message.choices)[0]?.error ??
    (message.type === 'error' ? message : null);
  if (!error) return null;
  const { message: text, code } = objectOr(error);
  return excerpt(`${stringOr(text, JSON.stringify(error))}${typeof code === 'string' ? ` (${code})` : ''}`, 300);
}

/** Why a reply that came with the status 200 is no answer, or `null`. */
export function failureIn(messages: JsonObject[], stop: string | null): ModelFailure | null {
  const message = messages.map((one) => complaintIn(one)).find(Boolean);
  if (!message) return failureOfStop(stop);
  // An error in a choice comes once the model has begun, so the request itself was taken.
  return { cause: stop === 'error' ? 'service' : causeOf(200, message), message };
}
