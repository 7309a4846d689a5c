import { type Json, type JsonObject, leaves } from '../../../base/json.js';
import { type InputSlot, nearestNumber, numberOr } from '../../../base/schema/sample.js';
import { echoedShare, readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { readProbe } from './core/define.js';
import { askingForAll, fromTheStart, limitInputs, pagingInput } from './core/list-inputs.js';
import {
  fail,
  MORE_RECORDS,
  noWorkingCall,
  type ProbeContext,
  type ProbeOutcome,
  ProbeStopped,
  pass,
  unknown,
} from './core/probe.js';
import { isPlainText, rowsIn } from './core/records.js';

export const pagingProbe = readProbe({
  name: 'paging',
  order: 20,
  run: probePaging,
  rules: [
    {
      id: 'probe-paging',
      severity: 'error',
      summary: 'A cursor, an offset or a page number repeats or skips records.',
      fix: 'Start each page just after the last record of the one before, in a fixed order.',
    },
  ],
});

const MAX_PAGES = 4;
const NEXT = /^(next|end)_?(cursor|page_?token|token)?$|^(cursor|continuation_?token)$/i;

const textsOf = (call: Call): string[] => rowsIn(call).rows.map(({ text }) => text);

function cursorIn(call: Call): Json | undefined {
  const { data, text } = readReply(call.reply);
  const outside = data
    .flatMap(leaves)
    .filter(
      ({ path, value }) => value && path.every((key) => typeof key === 'string') && NEXT.test(String(path.at(-1))),
    );
  const stated = outside.find(({ path }) => /next/i.test(String(path.at(-1)))) ?? outside[0];
  return data.length > 0 ? stated?.value : /(?:cursor|token)\W{1,3}([\w=+/-]+)/i.exec(text)?.[1];
}

/** A server may page its text alone, and send the whole structured half with every page. */
function pagesOnlyText(first: Call, later: Call): boolean {
  const [one, other] = [readReply(first.reply), readReply(later.reply)];
  const isSameData =
    one.structured !== undefined && JSON.stringify(one.structured) === JSON.stringify(other.structured);
  return isSameData && (echoedShare(other) ?? 0) < (echoedShare(one) ?? 0);
}

/** The pages in order, as far as they go or up to a few. `records` are the lines that are known to be records. */
async function turnPages(
  context: ProbeContext,
  tool: Tool,
  input: InputSlot,
  args: JsonObject,
  records: string[] | null,
): Promise<string[][] | null> {
  const first = await context.call(tool, args);
  let call = first;
  // A last line that the whole list lacks is a cursor or a notice.
  const recordsOf = (page: Call): string[] =>
    textsOf(page).filter(
      (text, at, all) => !records || !isPlainText(page) || at < all.length - 1 || records.includes(text),
    );
  const pages = [recordsOf(call)];
  const stated = numberOr(input.schema.default ?? input.schema.minimum, null);
  const isNumbered = input.type !== 'string' && /page/i.test(input.name);
  let firstPage = stated ?? 1;
  if (isNumbered && stated === null)
    firstPage = recordsOf(await context.call(tool, { ...args, [input.name]: 1 })).join() === pages[0]?.join() ? 1 : 0;
  while (succeeded(call) && pages.length < MAX_PAGES && pages.at(-1)?.length === pages[0]?.length) {
    const position = isNumbered
      ? firstPage + pages.length
      : /offset|skip|index/i.test(input.name)
        ? pages.flat().length + (stated ?? 0)
        : cursorIn(call);
    if (position === undefined) break;
    call = await context.call(tool, {
      ...args,
      [input.name]: input.type === 'string' ? String(position) : Number(position),
    });
    if (pagesOnlyText(first, call))
      throw new ProbeStopped('it pages its text and not its structured content', 'Page both halves alike.');
    if (succeeded(call)) pages.push(recordsOf(call));
  }
  return pages[0]?.length ? pages : null;
}

/** Do the pages, put together, hold each record once? */
async function probePaging(context: ProbeContext, tool: Tool): Promise<ProbeOutcome | null> {
  const input = pagingInput(tool);
  if (!input) return null;
  const base = context.richestCall(tool);
  if (!base) return noWorkingCall(tool);
  if (base.inputs.some(({ role }) => role === 'path')) return null;
  const [limit] = limitInputs(tool, context.settings);
  const everything = askingForAll(tool, base.arguments, context.settings);
  const listed = await context.call(tool, everything);
  const all = textsOf(listed);
  if (all.length < (limit ? 3 : 1) || new Set(all).size < all.length)
    return unknown('has too few distinct records to page through.', MORE_RECORDS);

  const size = limit ? { [limit.name]: nearestNumber(limit, 2) } : {};
  const pages = await turnPages(
    context,
    tool,
    input,
    { ...fromTheStart(tool, base.arguments, context.settings), ...size },
    limit ? all : null,
  );
  if (!pages || pages.length < 2) return unknown(`gave no second page to follow with ${input.name}.`, MORE_RECORDS);
  // A heading or a footer is on every page, and is no record that repeats.
  const pagesDiffer = new Set(pages.map((page) => page.join())).size === pages.length;
  const frame = [0, -1].flatMap((end) => {
    const isShared = pages.every((page) => page.at(end) === all.at(end) && page.length > (limit ? 2 : 1));
    return isShared && isPlainText(listed) && (pagesDiffer || !rowsIn(listed).sure) ? (all.at(end) ?? []) : [];
  });
  // Some servers answer a page past the end with the last one.
  const seen = pages
    .filter((_, index) => pages.slice(0, index).flat().length < all.length || !limit)
    .flat()
    .filter((text) => !frame.includes(text));
  const repeats = new Set(seen).size < seen.length;
  const reach =
    pages.length < MAX_PAGES || pages.at(-1)?.length !== pages[0]?.length
      ? all.length
      : all.findLastIndex((text) => seen.includes(text));
  const skips =
    limit !== undefined && all.slice(0, reach).some((text) => !frame.includes(text) && !seen.includes(text));
  if (!repeats && !skips) return pass(`gave each record once over ${pages.length} pages.`, limit ? 'high' : 'medium');
  if (
    textsOf(await context.call(tool, everything)).join() !== all.join() ||
    (limit && !seen.some((text) => all.includes(text)))
  ) {
    return unknown('has records that change between calls.', 'Run it on data that holds still.');
  }
  return fail('probe-paging', `${repeats ? 'repeats' : 'skips'} records when paged with ${input.name}.`);
}
