import { uniqueBy } from '../../../base/lists.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Exposure } from '../../specs/apps.js';
import type { Script } from '../script.js';
import type { ModelRequest } from '../wires/types.js';
import { known, type LookUp, offeredBy } from './access.js';
import { byApi, byCatalog } from './by-code.js';
import { byName } from './by-name.js';
import { byQuery } from './by-query.js';

const ACCESSES = [byName, byQuery, byCatalog, byApi];

export interface Discovery extends LookUp {
  /** `null` when no tool of the server was found. */
  exposure: Exposure | null;
}

export type Search = (query: string, limit?: number) => Script<string[]>;

/** The app's own search for tools, if this request offers one. */
export function searchIn({ tools }: ModelRequest): Search | null {
  for (const { opens, search } of ACCESSES) {
    const door = tools.find(opens);
    if (door && search) return (query, limit) => search(door, query, limit);
  }
  return null;
}

/** Finds a server's tools as a model would: by what the request offers, whichever app sent it. */
export function* discover(
  first: ModelRequest,
  server: string,
  listed: Pick<Tool, 'name' | 'description'>[],
): Script<Discovery> {
  // With no prefix, only the description tells the server's tool from one of the app's own.
  const bare = first.tools.filter(({ name, description }) =>
    listed.some((tool) => tool.name === name && tool.description === description),
  );
  const upFront = [...offeredBy(first, server), ...bare].filter(({ deferred }) => !deferred).map(known);
  for (const access of ACCESSES) {
    const door = first.tools.find(access.opens);
    const loaded =
      door &&
      (yield* access.load(
        door,
        first,
        server,
        listed.map(({ name }) => name),
      ));
    const tools = uniqueBy([...upFront, ...(loaded?.tools ?? [])], ({ name }) => name);
    if (loaded && tools.length > upFront.length) return { exposure: access.exposure, tools, texts: loaded.texts };
  }
  return { exposure: upFront.length > 0 ? 'upfront' : null, tools: upFront, texts: [] };
}
