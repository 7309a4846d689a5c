import { isLoopback } from '../../../base/patient-fetch.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, unknown } from './core/define.js';
import { exchange, type HttpRequest, isServed, openingRequest, withHeaders } from './core/http.js';

export const originCheck = defineCheck({
  name: 'origin',
  order: 80,
  run: checkOrigin,
  rules: [
    {
      id: 'origin-unchecked',
      severity: 'error',
      summary:
        'A request with a foreign or look-alike `Origin` was served. On loopback with no login it is an error, since any web page can then call the tools. Elsewhere it is a warning, and where a browser could not send the request, a note.',
      fix: 'Answer 403 unless Origin is absent or exactly one of yours. On loopback, check Host in the same way.',
    },
  ],
});

const FOREIGN = 'mcp-assay.example';
const PATIENCE_MS = 5000;

/** `fetch` sets Host by itself. The request still goes to the server's own address. */
async function servesHost(url: URL, host: string, { method, headers, body }: HttpRequest): Promise<boolean> {
  const { request } = await import('node:http');
  const options = {
    method,
    headers: { ...headers, host, origin: `http://${host}` },
    signal: AbortSignal.timeout(PATIENCE_MS),
  };
  return new Promise((resolve) => {
    request(url, options, (response) => resolve((response.destroy().statusCode ?? 500) < 300))
      .on('error', () => resolve(false))
      .end(body);
  });
}

async function checkOrigin({ connection, learned }: CheckContext): Promise<Outcome<'origin-unchecked'>[]> {
  const { endpoint } = connection;
  if (!endpoint) return [];
  const { url } = endpoint;
  if (!isServed(await exchange(endpoint, openingRequest(connection))))
    return [unknown('Origin was not tried, since a plain request was not served.')];
  const isOpenLocal = isLoopback(url) && learned.signIn === 'none';
  const found = (message: string, seen: string, severity?: 'note'): Outcome<'origin-unchecked'>[] => [
    fail('origin-unchecked', message, seen, { severity: severity ?? (isOpenLocal ? 'error' : 'warning') }),
  ];
  const names = [FOREIGN, ...(url.hostname.startsWith('[') ? [] : [`${url.hostname}.${FOREIGN}`])];
  for (const host of isOpenLocal && url.protocol === 'http:' ? names : [])
    if (await servesHost(url, `${host}:${url.port || 80}`, openingRequest(connection)))
      return found(
        'The server checks neither Origin nor Host, so any web page can call it.',
        `a request from and for ${host} was served`,
      );

  for (const origin of names.map((host) => `${url.protocol}//${host}`)) {
    const from = (more = {}): HttpRequest => withHeaders(openingRequest(connection), { origin, ...more });
    const answer = await exchange(endpoint, from());
    if (!answer) return [];
    if (!isServed(answer)) continue;
    // A page may send JSON only where CORS allows it, and plain text anywhere.
    const isAllowed = ['*', origin].includes(answer.headers.get('access-control-allow-origin') ?? '');
    const seen = `Origin: ${origin} got HTTP ${answer.status}`;
    const takesText =
      connection.transport === 'http' && isServed(await exchange(endpoint, from({ 'content-type': 'text/plain' })));
    return isAllowed || takesText
      ? found('The server serves requests from the web pages of other sites.', seen)
      : found('The server does not check Origin. Only the rules of browsers keep other sites out.', seen, 'note');
  }
  return [pass('It refuses a foreign Origin.')];
}
