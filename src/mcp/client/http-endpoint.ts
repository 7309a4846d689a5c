import { unescape as decodePercents } from 'node:querystring';
import { messageOf, UsageError } from '../../base/errors.js';
import { patientFetch } from '../../base/patient-fetch.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { HttpFailure, Reply } from '../protocol/types.js';
import type { OAuthOptions, UrlTarget } from '../target/target.js';
import { isTooLarge } from './http-body.js';
import type { OAuthSession } from './oauth.js';
import { TOO_LARGE } from './transport.js';

const MAX_REDIRECTS = 5;
/** After a login that failed or did not help. Without it, each refused call would open the browser. */
const SIGN_IN_PAUSE_MS = 60_000;

export const isChallenge = ({ status, headers }: Response): boolean =>
  status === 401 || (status === 403 && /insufficient_scope/.test(headers.get('www-authenticate') ?? ''));

interface Request {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** A server's address with its credentials, which are never sent to another origin. */
export class HttpEndpoint {
  readonly url: URL;
  private readonly headers: Headers;
  private oauth: OAuthSession | null = null;
  /** The latest demand to log in, by its status. */
  private readonly challenges = new Map<number, Response>();
  private signingIn: Promise<boolean> | null = null;
  private pausedUntil = 0;

  constructor(
    private readonly target: UrlTarget,
    private readonly secrets: Secrets,
  ) {
    this.url = new URL(target.url);
    this.headers = checkedHeaders(target.headers ?? {});
    const { username, password } = this.url;
    if (username === '' && password === '') return;
    // fetch refuses credentials in a URL.
    const basic = Buffer.from(decodePercents(`${username}:${password}`)).toString('base64');
    secrets.add('the password in the URL', basic);
    if (!this.headers.has('authorization')) this.headers.set('authorization', `Basic ${basic}`);
    this.url.username = '';
    this.url.password = '';
  }

  get hasCredentials(): boolean {
    return [...this.headers.keys()].length > 0;
  }

  /** The latest 401. */
  get challenge(): Response | undefined {
    return this.challenges.get(401);
  }

  async fetch(request: Request, url: URL = this.url, redirects = 0): Promise<Response> {
    if (url.origin !== this.url.origin) throw new Error(`it points to another origin, ${url.origin}`);
    const headers = new Headers(this.headers);
    for (const [name, value] of Object.entries(request.headers)) headers.set(name, value);
    const response = await patientFetch(url, { ...request, headers, redirect: 'manual' });
    const location = response.status >= 300 && response.status < 400 ? response.headers.get('location') : null;
    if (location && redirects < MAX_REDIRECTS) {
      await response.body?.cancel();
      return this.fetch(request, new URL(location, url), redirects + 1);
    }
    if (isChallenge(response)) this.challenges.set(response.status, response);
    else this.challenges.delete(response.status);
    return response;
  }

  /** Sends once more if this very try was turned away and OAuth gets a new token. Tries side by side share a login. */
  async withSignIn<T extends Reply | undefined>(timeoutSeconds: number, send: () => Promise<T>): Promise<T> {
    const { oauth } = this.target;
    const credential = this.headers.get('authorization');
    const reply = await send();
    const challenge = reply?.kind === 'http' && this.challenges.get(reply.status);
    if (!challenge || !oauth) return reply;
    if (this.headers.get('authorization') !== credential) return send();
    if (!this.signingIn && Date.now() < this.pausedUntil) return reply;
    this.signingIn ??= this.signIn(challenge, oauth, timeoutSeconds)
      .catch((error) => {
        this.pauseSignIn();
        throw error;
      })
      .finally(() => {
        this.signingIn = null;
      });
    if (!(await this.signingIn)) return reply;
    const again = await send();
    if (again?.kind === 'http' && again.status === 401) this.pauseSignIn();
    return again;
  }

  private pauseSignIn(): void {
    this.pausedUntil = Date.now() + SIGN_IN_PAUSE_MS;
  }

  private async signIn(challenge: Response, options: OAuthOptions, timeoutSeconds: number): Promise<boolean> {
    const { OAuthSession } = await import('./oauth.js');
    this.oauth ??= new OAuthSession(this.url, options, this.secrets, timeoutSeconds);
    const token = await this.oauth.accessToken(challenge);
    if (token !== null) this.headers.set('authorization', `Bearer ${token}`);
    return token !== null;
  }
}

function checkedHeaders(given: Record<string, string>): Headers {
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The original error quotes the value, which may be a secret.
      throw new UsageError(
        `The header ${name} cannot be sent.`,
        'Keep its name and value to printable ASCII on one line.',
      );
    }
  }
  return headers;
}

/** `Retry-After` gives either seconds or a date. */
export function failureOf({ status, headers }: Response): HttpFailure {
  const header = headers.get('retry-after') ?? '';
  const seconds = /^\d+(\.\d+)?$/.test(header) ? Number(header) : Math.ceil((Date.parse(header) - Date.now()) / 1000);
  return Number.isNaN(seconds) ? { status } : { status, retryAfter: Math.max(seconds, 0) };
}

export function brokenConnection(error: unknown): Reply {
  if (isTooLarge(error)) return TOO_LARGE;
  return {
    kind: 'closed',
    detail: `could not be reached (${messageOf(error).replace('fetch failed: ', '')})`,
    stderr: [],
  };
}
