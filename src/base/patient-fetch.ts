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

const dispatcher: Dispatcher = {
  dispatch: (options, handler) =>
    globalDispatcher(handler).dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
};

/** Node's `fetch` gives up after 300 seconds of silence. This one waits until the request's signal aborts. */
export const patientFetch: typeof fetch = (url, init) => fetch(url, { ...init, dispatcher } as RequestInit);
