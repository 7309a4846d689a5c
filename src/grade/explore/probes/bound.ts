import { arrayOr, isObject, objectOr } from '../../../base/json.js';
import { nearestNumber, slotOf } from '../../../base/schema/sample.js';
import { ENDS_OF_A_FILE, PAGE_SIZE, PROMISES_LIMIT } from '../../../lexicon/inputs.js';
import { POINTS_TO_A_PAGE } from '../../../lexicon/records.js';
import { argFlags, isKeyRole } from '../../../mcp/effects/roles.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { type InputModel, inputModelOf, inputsFor, inputsOf, wantsFolder } from '../../infer/model/inputs.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { contentsOf, isPlainText, mentionsMore, recordsIn, valuesText } from '../../infer/replies/records.js';
import { readDrafts } from '../arguments/read-draft.js';
import { NONSENSE } from '../arguments/variations.js';
import { inputProbe } from './core/define.js';
import { fromTheStart, limitInputs, wordsOfInput } from './core/list-inputs.js';
import { fail, MORE_RECORDS, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { identityOf, ReadFixture, rowsOf } from './core/read-fixture.js';
import type { ProbeSettings } from './core/settings.js';

export const boundProbe = inputProbe({
  name: 'bound',
  order: 10,
  inputs: boundsOf,
  run: async (fixture, limit) => probeBound(await withPlainEnds(fixture), limit),
  rules: [
    {
      id: 'probe-bound',
      severity: 'error',
      summary: '`limit` or its kin is ignored or off by one. A limit that only the description offers counts too.',
      fix: 'Return at most, and if there are enough exactly, as many records as were asked for. Put the input in the schema.',
    },
    {
      id: 'probe-silent-cap',
      severity: 'warning',
      summary:
        'The default call returns only part of the records, with no total, cursor or notice. An agent takes it for all of them.',
      fix: 'Return the total, or a cursor, whenever there are more.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-bound' | 'probe-silent-cap'>;

const MAX_FILES = 6;
const PROMISED = slotOf({}, { type: 'integer' }, 'limit', 'limit');

function boundsOf(tool: Tool, settings: ProbeSettings): InputModel[] {
  // A statement of ours has a limit of its own, which a tool may rightly put first.
  if (inputsFor(tool, 'statement').length > 0) return [];
  const limits = limitInputs(tool, settings);
  const isPromised = PROMISES_LIMIT.test(tool.description) && !inputsOf(tool).some(({ slot }) => slot.name === 'limit');
  return limits.length === 0 && isPromised ? [inputModelOf(tool, PROMISED, false)] : limits;
}

const linesOf = (call: Call): string[] => readReply(call.reply).text.replace(/\n$/, '').split('\n');

function givesFileText(tool: Tool, call: Call): boolean {
  const takesFolder = inputsOf(tool).some(({ slot, role }) => role === 'path' && wantsFolder(slot, tool));
  // A file comes as text, or in blocks of it.
  const firstItems = Object.values(objectOr(readReply(call.reply).structured)).map((value) => arrayOr(value)[0]);
  const givesRecords = firstItems.some((item) => isObject(item) && !('text' in item));
  return call.inputs.some(({ role }) => role === 'path') && !isListTool(tool) && !takesFolder && !givesRecords;
}

/** A blank line at the end of a reply may have been trimmed, so a file is looked for that has none near its ends. */
async function withPlainEnds(fixture: ReadFixture): Promise<ReadFixture> {
  const { tool, context } = fixture;
  const isPlain = (call: Call): boolean =>
    linesOf(call).length > 2 &&
    [...linesOf(call).slice(0, 3), ...linesOf(call).slice(-3)].every((line) => line.trim() !== '');
  if (!givesFileText(tool, fixture.base) || isPlain(fixture.base)) return fixture;
  const drafts = [...readDrafts(tool, context.means.knowledge)].filter(({ valid, isLongShot }) => valid && !isLongShot);
  for (const draft of drafts.slice(0, MAX_FILES)) {
    const call = await fixture.ask(draft);
    if (succeeded(call) && isPlain(call)) return new ReadFixture(context, tool, new Map([[tool.name, [call]]]));
  }
  return fixture;
}

/** Does `limit` give exactly that many records, and does a default page say that it is one? */
async function probeBound(fixture: ReadFixture, limit: InputModel): Promise<Outcome[]> {
  const { tool, base, context } = fixture;
  const { name } = limit.slot;
  const all = await fixture.ask(fixture.wide);
  if (!succeeded(all))
    return [unknown('refused a call for many records.', 'Put the largest limit that it takes in its schema.')];
  // A file is bounded in lines, whatever it holds.
  const ofFile = givesFileText(tool, base);
  const itemsOf = (call: Call): string[] =>
    ofFile ? linesOf(call).filter((_, __, lines) => lines.join() !== '') : rowsOf(call).map(identityOf);
  const whole = itemsOf(all);
  // 0 often means "no limit", so it is never tried.
  const least = nearestNumber(limit.slot, 1);
  if (whole.length <= least + 1) return [unknown(`has too few records to show whether ${name} holds.`, MORE_RECORDS)];

  const start = fromTheStart(tool, base, context.means.settings);
  const pages = [
    await fixture.ask(fixture.with(limit, least, start)),
    await fixture.ask(fixture.with(limit, least + 1, start)),
  ];
  if (!pages.every(succeeded))
    return [unknown(`refused a small ${name}.`, 'Put the range that it takes in its schema.')];
  const [short = [], longer = []] = pages.map((page) => {
    // A line that only a short page has, such as its cursor, is no record.
    const shared = itemsOf(page).filter((item) => whole.includes(item));
    return isPlainText(page) && !ofFile && shared.length > 0 ? shared : itemsOf(page);
  });
  const seen = `${name} ${least} and ${least + 1} gave ${short.length} and ${longer.length}`;
  if (short.length === least && longer.length === least + 1) {
    const ends = { first: whole.slice(0, longer.length), last: whole.slice(-longer.length) };
    const [end] = Object.entries(ends).find(([, items]) => items.join('\n') === longer.join('\n')) ?? [];
    const capped = ofFile ? null : await checkDefaultCap(fixture, limit, all);
    return [
      capped ?? pass(`keeps to its bound: ${seen}.`),
      ...(end ? [observed(end, `gives the ${end} records for a small ${name}.`)] : []),
    ];
  }
  // A blank line at the end of a reply may be its own, or may have been trimmed.
  const ends = ENDS_OF_A_FILE.exec(name)?.[0] === 'tail' ? whole.slice(-3) : whole.slice(0, 3);
  if (ofFile && ends.some((line) => line.trim() === ''))
    return [
      unknown(
        'was tried on a file with blank lines at its ends.',
        `Name another with ${argFlags(
          tool,
          base.inputs.filter(({ role }) => role === 'path').map(({ path }) => path),
        )}`,
      ),
    ];

  // If the replies differ in size, the limit bounds something other than what was counted.
  const sizes = new Set(pages.map((call) => valuesText(call).split('\n').length));
  const isSure = !ofFile && recordsIn(all).sure;
  if (short.length === longer.length && short.length === whole.length && sizes.size === 1) {
    if (hasShorterList(all))
      return [unknown(`has a list that is too short to show whether ${name} holds.`, MORE_RECORDS)];
    if (!isListTool(tool) && !ofFile && isPlainText(all) && base.inputs.some(({ role }) => isKeyRole(role)))
      return [unknown(`returns one record, and ${name} may bound something else.`, MORE_RECORDS)];
    if (await isBoilerplate(fixture, all))
      return [unknown('answers every search with the same lines, which may be advice and not records.', MORE_RECORDS)];
    const what = limit.slot === PROMISED ? 'the limit that its description offers and its schema lacks' : name;
    return [fail('probe-bound', `ignores ${what}: ${seen} records.`, isSure || ofFile ? 'high' : 'medium')];
  }
  const offBy = longer.length - short.length === 1 ? short.length - least : null;
  // A last line that pages of two sizes share stands under their records.
  if (offBy === -1 || (offBy === 1 && isSure && short.at(-1) !== longer.at(-1)))
    return [fail('probe-bound', `is off by one: ${seen}.`)];
  return [
    unknown(
      `has replies that could not be counted in records: ${seen}.`,
      'Return the records as JSON, or as a list with one bullet each.',
    ),
  ];
}

/** The limit may be for this list, and not for the longer one that was counted, such as that of its columns. */
const hasShorterList = (call: Call): boolean =>
  !rowsOf(call)[0]?.text.startsWith('{') &&
  contentsOf(call).data.some((value) =>
    Object.values(objectOr(value)).some((list) => Array.isArray(list) && list.length <= 1),
  );

/** In any language, the lines of a text are no matches if a search for nonsense gives as many. */
async function isBoilerplate(fixture: ReadFixture, all: Call): Promise<boolean> {
  const search = inputsFor(fixture.tool, 'search').find(({ slot }) =>
    all.inputs.some(({ path }) => path === slot.path),
  );
  const control = search && isPlainText(all) ? await fixture.tryWith(search, NONSENSE) : null;
  return control !== null && recordsIn(control).rows.length === recordsIn(all).rows.length;
}

async function checkDefaultCap(fixture: ReadFixture, limit: InputModel, all: Call): Promise<Outcome | null> {
  // `count` and `top_k` order an amount. Only a page size stands for "all, up to".
  const isPageSize = PAGE_SIZE.test(wordsOfInput(limit)) && !limit.required && limit.slot !== PROMISED;
  const byDefault = isPageSize ? await fixture.tryWith(limit, undefined) : null;
  const shown = byDefault ? rowsOf(byDefault).length : 0;
  const lastLines = byDefault && isPlainText(byDefault) ? linesOf(byDefault).slice(-2).join('\n') : '';
  if (
    !byDefault ||
    POINTS_TO_A_PAGE.test(lastLines) ||
    shown === 0 ||
    shown >= rowsOf(all).length ||
    mentionsMore(byDefault)
  )
    return null;
  return fail(
    'probe-silent-cap',
    `returns ${shown} records by default when it has more, with no total, cursor or notice.`,
    'medium',
  );
}
