import { lastResult } from '../request.js';
import { type Access, known, loadedBy, offeredBy } from './access.js';

const MOST_MATCHES = 20_000;

/** The Responses API's `tool_search`, which ranks tools by the words of a query. */
export const byQuery: Access = {
  exposure: 'search',
  opens: ({ kind }) => kind === 'search',
  *load(door, _first, server, hints) {
    const words = [server, ...hints].join(' ');
    const query = `${words} ${words.replace(/[^\p{L}\p{N}]+/gu, ' ')}`;
    const request = yield { calls: [{ tool: door, input: { query, limit: MOST_MATCHES } }] };
    return { tools: offeredBy(request, server).map(known), texts: [lastResult(request)?.text ?? ''] };
  },
  *search(door, query, limit) {
    return loadedBy(yield { calls: [{ tool: door, input: { query, limit } }] });
  },
};
