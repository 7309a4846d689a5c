import { unique } from '../../../base/lists.js';
import { textsOf } from '../request.js';
import { type Access, known, loadedBy, offeredBy, prefixOf } from './access.js';

const NAMES_AT_ONCE = 100;

/** The prompt lists the names, and `ToolSearch` loads the ones that the model selects. */
export const byName: Access = {
  exposure: 'search',
  opens: ({ name }) => name === 'ToolSearch',
  *load(door, first, server) {
    const line = new RegExp(`^(?=mcp)${prefixOf(server)}[\\w.-]*$`, 'gm');
    const names = unique(textsOf(first).flatMap((text) => text.match(line) ?? []));
    let request = first;
    // The app may load fewer than it was asked for, so ask again for as long as that helps.
    for (let wanted = names; wanted.length > 0; ) {
      const batch = wanted.slice(0, NAMES_AT_ONCE);
      request = yield {
        calls: [{ tool: door, input: { query: `select:${batch.join(',')}`, max_results: NAMES_AT_ONCE } }],
      };
      const loaded = new Set(request.tools.map(({ name }) => name));
      const left = wanted.filter((name) => !loaded.has(name));
      wanted = left.length < wanted.length ? left : wanted.slice(batch.length);
    }
    return { tools: offeredBy(request, server).map(known), texts: [] };
  },
  *search(door, query, limit) {
    return loadedBy(yield { calls: [{ tool: door, input: { query, max_results: limit } }] });
  },
};
