import { mapStrings } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import { isSecretName } from '../../base/secrets/credential-names.js';
import type { Provider, Variables } from './providers.js';
import type { WireName } from './wires/types.js';

const VARIABLE = /\$\{(\w+)\}/g;
const KEY_HEADERS: Partial<Record<WireName, string>> = { anthropic: 'x-api-key', gemini: 'x-goog-api-key' };

/** A provider with its variables filled in. */
export interface ApiAccess {
  wire: WireName;
  baseUrl: string;
  headers: Record<string, string>;
  /** The values that must reach no app and no log. */
  secrets: string[];
}

/** The variables that must be set to reach a provider. */
export function variablesOf({ keyVariable, baseUrl, headers }: Provider): string[] {
  const named = [baseUrl, ...Object.values(headers)].flatMap((text) => [...text.matchAll(VARIABLE)]);
  return unique([...(keyVariable ? [keyVariable] : []), ...named.map(([, name = '']) => name)]);
}

function headerLines(text = ''): [string, string][] {
  return [...text.matchAll(/^\s*([\w-]+)\s*:(.*)$/gm)].map(([, name = '', value = '']) => [name, value.trim()]);
}

export async function accessTo(provider: Provider, variables: Variables): Promise<ApiAccess> {
  const { wire, keyVariable, isBearer, subscription, headersVariable = '' } = provider;
  const valueFor = (name: string): string => variables[name]?.trim() ?? '';
  const fill = (text: string): string => text.replace(VARIABLE, (_, name) => valueFor(name));
  const key = keyVariable && valueFor(keyVariable);
  const keyHeader = isBearer ? undefined : KEY_HEADERS[wire];
  const custom = headerLines(variables[headersVariable]);
  const headers = [
    ...(key ? [keyHeader ? [keyHeader, key] : ['authorization', `Bearer ${key}`]] : []),
    ...Object.entries((key && (await subscription?.headersFor?.(key, variables))) || {}),
    ...custom,
    ...Object.entries(mapStrings(provider.headers, fill, (name) => name)),
  ];
  const baseUrl = provider.baseUrl.replace(VARIABLE, (_, name) => encodeURIComponent(valueFor(name)));
  const inPlaces = [...custom, ...new URL(baseUrl).searchParams].filter(([name]) => isSecretName(name));
  return {
    wire,
    baseUrl,
    headers: Object.fromEntries(headers.map(([name = '', value = '']) => [name.toLowerCase(), value])),
    secrets: [...variablesOf(provider).map(valueFor), ...inPlaces.map(([, value]) => value.replace(/^Bearer /i, ''))],
  };
}
