import type { Json } from '../../../base/json.js';
import { nearestNumber, numberOr } from '../../../base/schema/sample.js';
import { COUNTS_SKIPPED, CURSOR_IS_A_FIELD } from '../../../lexicon/inputs.js';
import { CURSOR_IN_TEXT, NAMES_A_CURSOR, NEXT_CURSOR } from '../../../lexicon/records.js';
import { echoedShare, readReply } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import { type InputModel, inputsFor } from '../../infer/model/inputs.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { contentsOf, envelopeOf, isPlainText, recordsIn } from '../../infer/replies/records.js';
import type { Arguments } from '../arguments/variations.js';
import { inputProbe } from './core/define.js';
import { descriptionOf, fromTheStart, isConditional, limitInputs } from './core/list-inputs.js';
import { fail, MORE_RECORDS, type ProbeOutcome, ProbeStopped, pass, STILL_DATA, unknown } from './core/outcome.js';
import { identityOf, type ReadFixture, rowsOf } from './core/read-fixture.js';

export const pagingProbe = inputProbe({
  name: 'paging',
  order: 20,
  inputs: (tool) => inputsFor(tool, 'cursor'),
  run: probePaging,
  rules: [
    {
      id: 'probe-paging',
      severity: 'error',
      summary:
        'A cursor, an offset or a page number repeats or skips records, is ignored, or cannot be had from any reply.',
      fix: 'Start each page just after the last record of the one before, in a fixed order.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-paging'>;

const MAX_PAGES = 4;

const textsOf = (call: Call): string[] => rowsOf(call).map(identityOf);
const isOffset = ({ slot }: InputModel): boolean => COUNTS_SKIPPED.test(slot.name);
const isNumbered = ({ slot }: InputModel): boolean => slot.type !== 'string' && /page/i.test(slot.name);
const statedStart = ({ slot }: InputModel): number | null => numberOr(slot.schema.default ?? slot.schema.minimum, null);
const typed = ({ slot }: InputModel, position: Json): Json =>
  slot.type === 'string' ? String(position) : Number(position);

function cursorIn(call: Call): Json | undefined {
  const found = envelopeOf(call).filter(({ path, value }) => value && NEXT_CURSOR.test(String(path.at(-1))));
  const stated = found.find(({ path }) => /next/i.test(String(path.at(-1)))) ?? found[0];
  return stated?.value ?? CURSOR_IN_TEXT.exec(contentsOf(call).prose)?.[1];
}

/** A server may page its text alone, and send the whole structured half with every page. */
function requireBothHalvesPaged(first: Call, later: Call): void {
  const [one, other] = [readReply(first.reply), readReply(later.reply)];
  const isSameData =
    one.structured !== undefined && JSON.stringify(one.structured) === JSON.stringify(other.structured);
  if (isSameData && (echoedShare(other) ?? 0) < (echoedShare(one) ?? 0))
    throw new ProbeStopped('it pages its text and not its structured content', 'Page both halves alike.');
}

/** The pages in order, as far as they go or up to a few. `records` are the lines that are known to be records. */
async function turnPages(
  fixture: ReadFixture,
  input: InputModel,
  start: Arguments,
  records: string[] | null,
): Promise<string[][]> {
  const first = await fixture.ask(start);
  // A last line that the whole list lacks is a cursor or a notice.
  const recordsOf = (page: Call | null): string[] =>
    (page ? textsOf(page) : []).filter(
      (text, at, all) => !records || !isPlainText(first) || at < all.length - 1 || records.includes(text),
    );
  const pages = [recordsOf(first)];
  const startsAtOne = async (): Promise<boolean> =>
    recordsOf(await fixture.tryWith(input, 1, start)).join() === pages[0]?.join();
  const origin = statedStart(input) ?? Number(isNumbered(input) && (await startsAtOne()));
  let call: Call | null = succeeded(first) ? first : null;
  while (call && pages.length < MAX_PAGES && pages.at(-1)?.length === pages[0]?.length) {
    const position: Json | undefined = isNumbered(input)
      ? origin + pages.length
      : isOffset(input)
        ? origin + pages.flat().length
        : cursorIn(call);
    if (position === undefined) break;
    call = await fixture.tryWith(input, typed(input, position), start);
    if (!call) break;
    requireBothHalvesPaged(first, call);
    pages.push(recordsOf(call));
  }
  return pages;
}

/** An offset that works beside a limit may be dropped without one. */
async function checkOffsetAlone(fixture: ReadFixture, input: InputModel, start: Arguments): Promise<Outcome | null> {
  if (!isOffset(input) || isConditional(fixture.tool, input)) return null;
  const [plain, moved] = [
    await fixture.ask(start),
    await fixture.tryWith(input, typed(input, (statedStart(input) ?? 0) + 1), start),
  ];
  const isSame = moved && textsOf(plain).length > 1 && textsOf(plain).join() === textsOf(moved).join();
  return isSame ? fail('probe-paging', `ignores ${input.slot.name} when no limit is sent with it.`) : null;
}

/** With no text at all beside its records, a page can hold no cursor under whatever name. */
const offersNoCursor = (page: Call, input: InputModel): boolean =>
  input.slot.type === 'string' &&
  !isOffset(input) &&
  !CURSOR_IS_A_FIELD.test(descriptionOf(input)) &&
  !isPlainText(page) &&
  contentsOf(page).prose.trim() === '' &&
  envelopeOf(page).every(({ value }) => typeof value !== 'string' || value === '') &&
  !NAMES_A_CURSOR.test(rowsOf(page)[0]?.text ?? '') &&
  !JSON.stringify(page.reply).includes('"_meta"');

/** Do the pages, put together, hold each record once? */
async function probePaging(fixture: ReadFixture, input: InputModel): Promise<Outcome | Outcome[]> {
  const { tool, base, context } = fixture;
  const { name } = input.slot;
  const [limit] = limitInputs(tool, context.means.settings);
  const listed = await fixture.ask(fixture.wide);
  const all = textsOf(listed);
  if (base.inputs.some(({ role }) => role === 'path') && !recordsIn(listed).sure)
    return unknown(`has a reply that ${name} could not be followed through.`, 'Return the records as JSON.');
  if (all.length < (limit ? 3 : 1) || new Set(all).size < all.length)
    return unknown('has too few distinct records to page through.', MORE_RECORDS);

  const start = fromTheStart(tool, base, context.means.settings);
  const small = limit ? fixture.with(limit, nearestNumber(limit.slot, 2), start) : start;
  const pages = await turnPages(fixture, input, small, limit ? all : null);
  const size = pages[0]?.length ?? 0;
  if (pages.length < 2 && size > 0 && size < all.length && offersNoCursor(await fixture.ask(small), input))
    return fail(
      'probe-paging',
      `returns ${size} records of more with no value for ${name}, so the rest cannot be reached.`,
      'medium',
    );
  if (pages.length < 2 || size === 0) return unknown(`gave no second page to follow with ${name}.`, MORE_RECORDS);
  if (limit && size >= all.length) return unknown('gave all its records on the first page.', MORE_RECORDS);
  // A heading or a footer is on every page, and is no record that repeats.
  const pagesDiffer = new Set(pages.map((page) => page.join())).size === pages.length;
  const frame = [0, -1].flatMap((end) => {
    const isShared = pages.every((page) => page.at(end) === all.at(end) && page.length > (limit ? 2 : 1));
    return isShared && isPlainText(listed) && (pagesDiffer || !recordsIn(listed).sure) ? (all.at(end) ?? []) : [];
  });
  // Some servers answer a page past the end with the last one.
  const seen = pages
    .filter((_, index) => pages.slice(0, index).flat().length < all.length || !limit)
    .flat()
    .filter((text) => !frame.includes(text));
  // Among plain lines, a heading may stand on several pages. Records that repeat do so where two pages meet.
  const edges = pages.map((page) => page.filter((text) => !frame.includes(text)));
  const overlaps = edges.some((page, at) => at > 0 && page.includes(edges[at - 1]?.at(-1) ?? ''));
  const repeats = new Set(seen).size < seen.length;
  if (repeats && isPlainText(listed) && !(overlaps && edges.every((page) => page.length <= (limit ? 3 : Infinity))))
    return unknown('has replies whose records could not be told from their headings.', 'Return the records as JSON.');
  const isCutOff = pages.length === MAX_PAGES && pages.at(-1)?.length === size;
  const reach = isCutOff ? all.findLastIndex((text) => seen.includes(text)) : all.length;
  const skips =
    limit !== undefined && all.slice(0, reach).some((text) => !frame.includes(text) && !seen.includes(text));
  if (!repeats && !skips) {
    const alone = limit && !limit.required ? await checkOffsetAlone(fixture, input, start) : null;
    return [
      pass(`gave each record once over ${pages.length} pages.`, limit ? 'high' : 'medium'),
      ...(alone ? [alone] : []),
    ];
  }
  if (!(await fixture.holdsStill(listed)) || (limit && !seen.some((text) => all.includes(text))))
    return unknown('has records that change between calls.', STILL_DATA);
  return fail('probe-paging', `${repeats ? 'repeats' : 'skips'} records when paged with ${name}.`);
}
