// The public documents by which a client finds out how to log in. They are fetched with no credentials.

import { isObject, type JsonObject, parseJson } from '../../../../base/json.js';
import { isLoopback, patientFetch } from '../../../../base/patient-fetch.js';
import { withoutSlash } from '../../../../base/text.js';
import { readBody } from '../../../../mcp/client/http-body.js';

const PATIENCE_MS = 5000;
const MAX_BYTES = 2 ** 20;

/** A server elsewhere must not be able to point us at this machine, or at anything without TLS. */
export const mayFetch = (url: URL, server: URL): boolean =>
  url.origin === server.origin ||
  (isLoopback(url) ? isLoopback(server) : url.protocol === 'https:' && /\.[a-z]+$/i.test(url.hostname));

/** The first of these that exists. `unreached` if one of them gave no answer, or led elsewhere. */
export async function firstDocument(urls: URL[]): Promise<JsonObject | 'missing' | 'unreached'> {
  let result: 'missing' | 'unreached' = 'missing';
  for (const url of urls) {
    try {
      const response = await patientFetch(url, {
        redirect: 'error',
        headers: { accept: 'application/json' },
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const document = parseJson(await readBody(response, MAX_BYTES));
      if (response.ok && isObject(document)) return document;
      if (response.status === 429 || response.status >= 500) result = 'unreached';
    } catch {
      result = 'unreached';
    }
  }
  return result;
}

const pathOf = ({ pathname }: URL): string => withoutSlash(pathname);
const wellKnown = (url: URL, name: string, path = pathOf(url)): URL =>
  new URL(`${url.origin}/.well-known/${name}${path}`);

export const resourceDocuments = (server: URL): URL[] =>
  [pathOf(server), ''].map((path) => wellKnown(server, 'oauth-protected-resource', path));

export const issuerDocuments = (issuer: URL): URL[] => [
  wellKnown(issuer, 'oauth-authorization-server'),
  wellKnown(issuer, 'openid-configuration'),
  new URL(`${issuer.origin}${pathOf(issuer)}/.well-known/openid-configuration`),
];
