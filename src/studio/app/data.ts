import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { type Actions, addressOf, type Views } from '../types.js';

const saved: Record<string, unknown> | null = JSON.parse(document.getElementById('saved')?.textContent ?? 'null');
const token = new URLSearchParams(location.search).get('token');

/** False in a page that `--html` wrote. */
export const isLive: boolean = saved === null;

type Calls = Views & Actions;

export async function ask<Name extends keyof Calls>(
  name: Name,
  ...args: Parameters<Calls[Name]>
): Promise<ReturnType<Calls[Name]>> {
  if (saved) {
    if (addressOf(name, args) in saved) return saved[addressOf(name, args)] as ReturnType<Calls[Name]>;
    throw new Error('This file does not hold that. Run mcp-assay studio in the project to see it.');
  }
  const response = await fetch(`/api/${name}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(args),
  }).catch(() => {
    throw new Error('The studio has stopped. Start it again with mcp-assay studio.');
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body;
}

/** `revision` goes up whenever the project may have changed, and each view is then asked for again. */
export const Refresh = createContext({ revision: 0, refresh: (_announcement?: string): void => {} });

export interface Loaded<T> {
  /** `undefined` until it has come. */
  value: T | undefined;
  error: string | null;
}

export function useView<Name extends keyof Views>(
  name: Name,
  ...args: Parameters<Views[Name]>
): Loaded<ReturnType<Views[Name]>> {
  const { revision } = useContext(Refresh);
  const address = addressOf(name, args);
  const [state, setState] = useState<Loaded<ReturnType<Views[Name]>> & { address?: string }>({
    value: undefined,
    error: null,
  });
  useEffect(() => {
    let isCurrent = true;
    ask<Name>(name, ...(args as Parameters<Calls[Name]>)).then(
      (value) => isCurrent && setState({ value: value as ReturnType<Views[Name]>, error: null, address }),
      (error) => isCurrent && setState({ value: undefined, error: error.message, address }),
    );
    return () => {
      isCurrent = false;
    };
  }, [address, revision]);
  return state.address === address ? state : { value: undefined, error: null };
}

export interface Acting {
  /** Runs the work, announces it, and has the views refreshed. Resolves to whether it went well. */
  act<T>(announcement: string | ((result: T) => string), work: () => Promise<T>): Promise<boolean>;
  error: string | null;
  busy: boolean;
}

export function useAction(): Acting {
  const { refresh } = useContext(Refresh);
  const [state, setState] = useState<Omit<Acting, 'act'>>({ error: null, busy: false });
  const act: Acting['act'] = async (announcement, work) => {
    if (state.busy) return false;
    setState({ error: null, busy: true });
    const { error, said } = await work().then(
      (result) => ({ error: null, said: typeof announcement === 'string' ? announcement : announcement(result) }),
      ({ message }) => ({ error: message as string, said: undefined }),
    );
    setState({ error, busy: false });
    // A refusal often means that the project has changed.
    refresh(said);
    return error === null;
  };
  return { act, ...state };
}

export const linkTo = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  try {
    return hash.split('/').slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}
