import { type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { excerpt } from '../../base/text.js';

const LONGEST_WAIT_MS = 60_000;
/** Money has run out, which no wait will cure. It comes as a 400 or a 429. */
const OUT_OF_CREDIT =
  /insufficient_quota|credit balance|credit_balance_exhausted|spend limit|spend_limit_(reached|exceeded)|usage_limit_exceeded|API usage limits/i;
const DAILY_QUOTA = /PerDay|"(quotaId|quota_limit)":\s*"[^"]*Daily/;
const BAD_ACCOUNT = /api key|authentication_error|does not support tools|tool choice requires/i;
const BAD_CONTENT = /\btools?\b|schema|function|too (long|large)|context[ _](length|window)|token count/i;
const BLOCKED = 'the prompt was blocked';

export interface ModelFailure {
  message: string;
  /** `account`: every later request would fail too. `content`: the API refused the server's tools or results. */
  cause: 'account' | 'service' | 'content' | 'request';
}

const isSpent = (status: number, text: string): boolean =>
  OUT_OF_CREDIT.test(text) || (status === 429 && DAILY_QUOTA.test(text));

/** An error inside a stream comes with the status 200. */
export function causeOf(status: number, text: string): ModelFailure['cause'] {
  if ([401, 402, 403, 404].includes(status) || isSpent(status, text) || BAD_ACCOUNT.test(text)) return 'account';
  if (status === 413 || ([200, 400, 422].includes(status) && BAD_CONTENT.test(text))) return 'content';
  return [400, 422].includes(status) || text.startsWith(BLOCKED) ? 'request' : 'service';
}

/** What the vendors' own clients try again, less the limits that last for hours. */
export function mayPass({ status, headers }: Response, body: string): boolean {
  const advice = headers.get('x-should-retry');
  if (advice === 'false' || isSpent(status, body)) return false;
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
  const error = message.error ?? objectOr(message.response).error ?? (message.type === 'error' ? message : null);
  if (!error) return null;
  const { message: text, code } = objectOr(error);
  return excerpt(`${stringOr(text, JSON.stringify(error))}${typeof code === 'string' ? ` (${code})` : ''}`, 300);
}
