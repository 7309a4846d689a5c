import { getProxyForUrl } from 'proxy-from-env';

export const isLoopback = ({ hostname }: URL): boolean => /^(127(\.\d+){3}|localhost|\[::1\])$/.test(hostname);

// undici's own Agent could lift the time limits too, but it would pass by a proxy that the user has set for `fetch`.
interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
}

/** Where Node keeps the dispatcher of `fetch`, which may be a user's proxy. Each form of handler has its own. */
function globalDispatcher(handler: object): Dispatcher {
  const ofVersion = (version: number): Dispatcher =>
    Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`));
  return ('onRequestStart' in handler && ofVersion(2)) || ofVersion(1);
}

const patient = (dispatcherFor: (handler: object) => Dispatcher): Dispatcher => ({
  dispatch: (options, handler) =>
    dispatcherFor(handler).dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
});

const proxyAgents = new Map<string, Dispatcher>();

/**
 * Node's `fetch` gives up after 300 seconds of silence, and ignores HTTPS_PROXY and its kin. This one waits until the
 * request's signal aborts, and uses the proxy for any other machine.
 */
export const patientFetch: typeof fetch = async (input, init) => {
  const url = new URL(String(input));
  const uri = isLoopback(url) ? '' : getProxyForUrl(url.href);
  if (!uri) return fetch(url, { ...init, dispatcher: patient(globalDispatcher) } as RequestInit);
  const undici = await import('undici');
  const agent = proxyAgents.get(uri) ?? new undici.ProxyAgent({ uri, proxyTunnel: false });
  proxyAgents.set(uri, agent);
  // An agent works only with the `fetch` of its own version.
  return (undici.fetch as unknown as typeof fetch)(url, { ...init, dispatcher: patient(() => agent) } as RequestInit);
};
