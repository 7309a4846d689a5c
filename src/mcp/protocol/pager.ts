import { type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { formatNumber } from '../../base/text.js';
import { ListingMeter } from './listing-limits.js';
import { resultOf } from './reply.js';
import type { Reply } from './types.js';

const MAX_PAGES = 2000;
const MAX_CURSOR_CHARS = 2 ** 16;

export interface Paged {
  tools: Json[];
  pages: number;
  /** A cursor that came back after it had been followed, or that brought a page again. */
  repeatedCursor: string | null;
  /** The result that held the last page. */
  last: JsonObject;
  /** The reply that held no page, if the list ended on one. */
  failure?: Reply;
  /** The limit of ours that the list went past, in words. */
  excess?: string;
}

export const namesOf = (tools: Json[]): string[] => tools.map((tool) => stringOr(objectOr(tool).name, ''));

/** Follows `tools/list` to its last page, to a cursor or a page that comes again, or to a page that `isEnough`. */
export async function readPages(
  ask: (params: { cursor?: string }) => Promise<Reply>,
  isEnough: (page: Json[]) => boolean = () => false,
): Promise<Paged> {
  const paged: Paged = { tools: [], pages: 0, repeatedCursor: null, last: {} };
  const [cursors, pages, meter] = [new Set<string>(), new Set<string>(), new ListingMeter()];
  for (let cursor: string | undefined; cursors.size < MAX_PAGES; ) {
    const reply = await ask(cursor === undefined ? {} : { cursor });
    // "" is a cursor by the specification, but some servers mean "no more" by it.
    if (cursor === '' && reply.kind === 'error') return paged;
    const result = resultOf(reply);
    const { tools, nextCursor } = result;
    if (!Array.isArray(tools)) return { ...paged, failure: reply };

    const names = JSON.stringify(namesOf(tools).sort());
    // A page that comes again adds nothing, and would make every tool on it look like a duplicate.
    if (tools.length > 0 && pages.has(names)) return { ...paged, repeatedCursor: cursor || null };
    const excess =
      meter.add(tools) ?? (stringOr(nextCursor, '').length > MAX_CURSOR_CHARS ? 'a cursor of more than 64 KiB' : null);
    if (excess) return { ...paged, excess };
    pages.add(names);
    Object.assign(paged, { tools: paged.tools.concat(tools), pages: pages.size, last: result });
    if (typeof nextCursor !== 'string' || isEnough(tools)) return paged;
    if (cursors.has(nextCursor)) return { ...paged, repeatedCursor: nextCursor };
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  return { ...paged, excess: `more than ${formatNumber(MAX_PAGES)} pages` };
}
