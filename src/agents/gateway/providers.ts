import { UsageError } from '../../base/errors.js';
import { HTTP_TOKEN } from '../../base/schema/header-params.js';
import { isSecretName } from '../../base/secrets/credential-names.js';
import { isLoopback, isPrivateAddress } from '../sandbox/hosts.js';
import type { ModelOptions } from '../specs/harnesses.js';
import type { WireName } from './wires/types.js';

export type Variables = Record<string, string | undefined>;

/** How an app documents the use of a subscription in CI. Its vendor allows the token for that app alone. */
export interface Subscription {
  variable: string;
  /** Where it is not the vendor's usual API. */
  baseUrl?: string;
  /** What else the API wants beside the token. */
  headersFor?(token: string, variables: Variables): Promise<Record<string, string>>;
}

/** A model API behind the gateway. Its address and headers may hold `${NAME}`, and so no secret. */
export interface Provider extends Pick<ModelOptions, 'price'> {
  wire: WireName;
  /** Up to and with the API's version, and then any query. */
  baseUrl: string;
  /** `null` for an endpoint that takes no key. */
  keyVariable: string | null;
  /** Whether the key goes as a Bearer token, whatever the API's own way is. */
  isBearer: boolean;
  headers: Record<string, string>;
  /** Holds more of them, as lines of `Name: value`. */
  headersVariable?: string;
  subscription: Subscription | null;
  /** An open model on this machine or its network. */
  isLocal: boolean;
}

/** What an app with a vendor of its own fixes. */
interface AppTerms {
  wire?: WireName;
  subscription?: Subscription;
}

interface Vendor {
  origin: string;
  version: string;
  urlVariable: string;
  keyVariable: string;
  /** For a company's gateway. */
  bearerVariable?: string;
  headersVariable?: string;
}

const OPENAI: Vendor = {
  origin: 'https://api.openai.com/v1',
  version: '',
  urlVariable: 'OPENAI_BASE_URL',
  keyVariable: 'OPENAI_API_KEY',
};
const VENDORS: Record<WireName, Vendor> = {
  anthropic: {
    origin: 'https://api.anthropic.com',
    version: '/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    bearerVariable: 'ANTHROPIC_AUTH_TOKEN',
    headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
  },
  responses: OPENAI,
  chat: OPENAI,
  gemini: {
    origin: 'https://generativelanguage.googleapis.com',
    version: '/v1beta',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariable: 'GEMINI_API_KEY',
  },
};
export const KEY_VARIABLES: string[] = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY'];
export const BEARER_VARIABLES: string[] = Object.values(VENDORS).flatMap(({ bearerVariable }) => bearerVariable ?? []);

/** As of December 2026. */
export const MODEL_ALIASES: Record<string, string> = {
  opus: 'claude-opus-5-5',
  sonnet: 'claude-sonnet-5-5',
  haiku: 'claude-haiku-5-5',
  gpt: 'gpt-6.1-sol',
};

/** From GPT-5.6 on, Chat Completions refuses tools. */
const NEEDS_RESPONSES = /^gpt-(5\.([6-9]|\d\d)|[6-9]|\d\d(?!-turbo))/;
/** Nobody runs these at home, so a local address that serves one is a proxy to its vendor. */
const CLOSED_MODEL = /(^|[/.])(claude-|gemini-|gpt-\d|grok-|o\d(-|$))|^(opus|sonnet|haiku)$/;

function wireOf({ model = '', baseUrl, api }: ModelOptions, variables: Variables): WireName | undefined {
  if (api) return api;
  if (baseUrl) return NEEDS_RESPONSES.test(model) ? 'responses' : 'chat';
  if (model.startsWith('claude-')) return 'anthropic';
  if (model.startsWith('gemini-')) return 'gemini';
  if (/^(gpt-\d|o\d)/.test(model)) return 'responses';
  return variables.OPENAI_BASE_URL ? 'chat' : undefined;
}

function urlOf(text: string, owner: string): URL {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError(`${owner} is not a URL.`, 'Write it in full, such as http://localhost:11434/v1.');
}

/** A harness is stored with its run, so it must name its secrets and not hold them. */
function requireNoSecret(url: URL, headers: Record<string, string>): void {
  const [name] =
    [...url.searchParams, ...Object.entries(headers), ['password', url.password] as const].find(
      ([key, value]) => isSecretName(key) && value !== '' && !/\$\{\w+\}/.test(value),
    ) ?? [];
  if (name !== undefined)
    throw new UsageError(
      `The harness's ${name} holds a secret, which would be stored with the run.`,
      'Put it in a variable, and write ${NAME} in a header or the query. In a shell, use single quotes.',
    );
  const odd = Object.keys(headers).find((header) => !HTTP_TOKEN.test(header));
  if (odd !== undefined) throw new UsageError(`"${odd}" is not the name of a header.`, 'Write Name: value.');
}

function isLocalModel({ hostname }: URL, model: string | undefined): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  const isNear = isLoopback(host) || /\.(local|internal|localhost)$/.test(host) || isPrivateAddress(host);
  return isNear && model !== undefined && !CLOSED_MODEL.test(model);
}

/** An address that the user gives gets no vendor's key unless they say so. */
function ownProvider(wire: WireName, options: ModelOptions & { baseUrl: string }, offered?: Subscription): Provider {
  const { baseUrl, apiKeyEnv = null, bearer = false, headers = {}, price, model } = options;
  const url = urlOf(baseUrl, 'The base URL of a harness');
  requireNoSecret(url, headers);
  const subscription = offered?.variable === apiKeyEnv ? offered : null;
  const isBearer = bearer || subscription !== null;
  return {
    wire,
    baseUrl,
    keyVariable: apiKeyEnv,
    isBearer,
    headers,
    price,
    subscription,
    isLocal: isLocalModel(url, model),
  };
}

function vendorProvider(wire: WireName, options: ModelOptions, variables: Variables, offered?: Subscription): Provider {
  const { apiKeyEnv, bearer = false, headers = {}, price } = options;
  const { origin, version, urlVariable, keyVariable, bearerVariable } = VENDORS[wire];
  // In the order in which the apps themselves choose.
  const chosen = apiKeyEnv ?? [bearerVariable, keyVariable, offered?.variable].find((name) => name && variables[name]);
  const subscription = offered && chosen === offered.variable ? offered : null;
  const url = urlOf(subscription?.baseUrl ?? (variables[urlVariable] || origin), urlVariable);
  url.pathname = url.pathname.replace(/\/+$/, '') + version;
  requireNoSecret(new URL(origin), headers);
  return {
    wire,
    baseUrl: url.href,
    keyVariable: chosen ?? keyVariable,
    isBearer: bearer || subscription !== null || (chosen !== undefined && chosen === bearerVariable),
    headers,
    headersVariable: VENDORS[wire].headersVariable,
    price,
    subscription,
    isLocal: isLocalModel(url, options.model),
  };
}

export function providerOf(options: ModelOptions, variables: Variables, app: AppTerms = {}): Provider {
  const { model, baseUrl } = options;
  const wire = app.wire ?? wireOf(options, variables);
  if (!wire)
    throw new UsageError(
      `It is not clear who serves the model ${model}.`,
      'Add --base-url, such as http://localhost:11434/v1 for Ollama.',
    );
  return baseUrl
    ? ownProvider(wire, { ...options, baseUrl }, app.subscription)
    : vendorProvider(wire, options, variables, app.subscription);
}
