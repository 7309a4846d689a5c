import { UsageError } from '../../base/errors.js';
import type { ModelOptions } from '../specs/harnesses.js';
import type { WireName } from './wires/types.js';

/** A model API behind the gateway. */
export interface Provider extends Pick<ModelOptions, 'price'> {
  wire: WireName;
  /** Up to and with the API's version. */
  baseUrl: string;
  /** `null` for an endpoint that takes no key. */
  keyVariable: string | null;
}

export type Variables = Record<string, string | undefined>;

const OPENAI = {
  origin: 'https://api.openai.com/v1',
  version: '',
  urlVariable: 'OPENAI_BASE_URL',
  keys: ['OPENAI_API_KEY'],
};
const VENDORS = {
  anthropic: {
    origin: 'https://api.anthropic.com',
    version: '/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keys: ['ANTHROPIC_API_KEY'],
  },
  responses: OPENAI,
  chat: OPENAI,
  gemini: {
    origin: 'https://generativelanguage.googleapis.com',
    version: '/v1beta',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    keys: ['GEMINI_API_KEY'],
  },
};
export const KEY_VARIABLES: string[] = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY'];

/** As of December 2026. */
export const MODEL_ALIASES: Record<string, string> = {
  opus: 'claude-opus-5-5',
  sonnet: 'claude-sonnet-5-5',
  haiku: 'claude-haiku-5-5',
  gpt: 'gpt-6.1-sol',
};

function wireOfModel(model = ''): WireName | undefined {
  if (model.startsWith('claude-')) return 'anthropic';
  if (model.startsWith('gemini-')) return 'gemini';
  return /^(gpt-\d|o\d)/.test(model) ? 'responses' : undefined;
}

/** `ownWire` is the only API that an app speaks. */
export function providerOf(
  { model, baseUrl, api, apiKeyEnv, price }: ModelOptions,
  variables: Variables,
  ownWire?: WireName,
): Provider {
  const wire =
    ownWire ?? api ?? (baseUrl ? 'chat' : (wireOfModel(model) ?? (variables.OPENAI_BASE_URL ? 'chat' : undefined)));
  if (!wire)
    throw new UsageError(
      `It is not clear who serves the model ${model}.`,
      'Give the harness a baseUrl, or set OPENAI_BASE_URL.',
    );
  const { origin, version, urlVariable, keys } = VENDORS[wire];
  const url = (baseUrl ?? (variables[urlVariable] || origin).replace(/\/+$/, '') + version).replace(/\/+$/, '');
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new UsageError(
      `${baseUrl ? 'The baseUrl of a harness' : urlVariable} is not a URL.`,
      'Write it in full, such as http://localhost:11434/v1.',
    );
  // A vendor's key is not sent to another address unless the user says so.
  return { wire, baseUrl: url, keyVariable: apiKeyEnv ?? (baseUrl ? null : (keys[0] ?? null)), price };
}
