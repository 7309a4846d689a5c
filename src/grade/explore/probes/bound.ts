import { arrayOr, isObject, type JsonObject, objectOr } from '../../../base/json.js';
import { type InputSlot, nearestNumber } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { wantsFolder } from '../arguments/matching.js';
import { readProbe } from './core/define.js';
import { askingForAll, fromTheStart, limitInputs } from './core/list-inputs.js';
import {
  fail,
  MORE_RECORDS,
  noWorkingCall,
  type ProbeContext,
  type ProbeOutcome,
  pass,
  unknown,
} from './core/probe.js';
import { isPlainText, mentionsMore, rowsIn, valuesText } from './core/records.js';

export const boundProbe = readProbe({
  name: 'bound',
  order: 10,
  run: probeBound,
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

const PROMISES_LIMIT =
  /`limit`|\blimit (param|arg|option|input)|\b(pass|use|set|give|optional|accepts?|takes?|up to) (an? |the )?["']?limit\b/i;
const PROMISED: InputSlot = { name: 'limit', path: 'limit', schema: {}, type: 'integer' };

const MATCHES_NOTHING = 'zqxjvk';

type Counter = (call: Call) => { count: number; sure: boolean };

const countRecords: Counter = (call) => ({ count: rowsIn(call).rows.length, sure: rowsIn(call).sure });
const linesOf = (call: Call): string[] => readReply(call.reply).text.replace(/\n$/, '').split('\n');
/** A file is bounded in lines, whatever it holds. A tool may add a line of its own, so a surplus proves little. */
const countLines: Counter = (call) => ({
  count: readReply(call.reply).text === '' ? 0 : linesOf(call).length,
  sure: false,
});

function givesFileText(tool: Tool, call: Call): boolean {
  const takesFolder = topInputs(tool).some(({ slot, role }) => role === 'path' && wantsFolder(slot, tool));
  // A file comes as text, or in blocks of it.
  const firstItems = Object.values(objectOr(readReply(call.reply).structured)).map((value) => arrayOr(value)[0]);
  const givesRecords = firstItems.some((item) => isObject(item) && !('text' in item));
  return call.inputs.some(({ role }) => role === 'path') && !isListTool(tool) && !takesFolder && !givesRecords;
}

/** Does `limit` give exactly that many records, and does a default page say that it is one? */
async function probeBound(context: ProbeContext, tool: Tool): Promise<ProbeOutcome | null> {
  const declared = limitInputs(tool, context.settings);
  const limits =
    declared.length === 0 && PROMISES_LIMIT.test(tool.description) && !tool.fields.some(({ name }) => name === 'limit')
      ? [PROMISED]
      : declared;
  if (limits.length === 0) return null;
  const base = context.richestCall(tool);
  if (!base) return noWorkingCall(tool);

  const readsFile = givesFileText(tool, base);
  const args = fromTheStart(tool, base.arguments, context.settings);
  const all = await context.call(tool, askingForAll(tool, args, context.settings), base.inputs);
  const edges = [...linesOf(all).slice(0, 3), ...linesOf(all).slice(-3)];
  if (!succeeded(all))
    return unknown('refused a call for many records.', 'Put the largest limit that it takes in its schema.');
  if (readsFile && edges.some((line) => line.trim() === ''))
    return unknown('was tried on a file with blank lines at its ends.', `Name another with --arg ${tool.name}.NAME=…`);

  const count = readsFile ? countLines : countRecords;
  const outcomes: ProbeOutcome[] = [];
  for (const limit of limits)
    outcomes.push(await checkLimit(context, tool, { args, limit, count, all, inputs: base.inputs }));
  const failed = outcomes.find(({ verdict }) => verdict === 'fail');
  const capped = failed || readsFile ? null : await checkDefaultCap(context, tool, args, limits, all);
  return failed ?? capped ?? outcomes.find(({ verdict }) => verdict === 'unknown') ?? (outcomes[0] as ProbeOutcome);
}

interface BoundCall {
  args: JsonObject;
  limit: InputSlot;
  count: Counter;
  all: Call;
  inputs: Call['inputs'];
}

async function checkLimit(
  context: ProbeContext,
  tool: Tool,
  { args, limit, count, all, inputs }: BoundCall,
): Promise<ProbeOutcome> {
  // 0 often means "no limit", so it is never tried.
  const least = nearestNumber(limit, 1);
  const asked = [least, least + 1];
  const available = count(all);
  if (available.count <= least + 1)
    return unknown(`has too few records to show whether ${limit.name} holds.`, MORE_RECORDS);
  const calls: Call[] = [];
  for (const size of asked) calls.push(await context.call(tool, { ...args, [limit.name]: size }, inputs));
  if (!calls.every(succeeded))
    return unknown(`refused a small ${limit.name}.`, 'Put the range that it takes in its schema.');

  // A line that only a short page has, such as its cursor, is no record.
  const whole = new Set(rowsIn(all).rows.map(({ text }) => text));
  const ownLines = (call: Call): number => {
    const foreign =
      isPlainText(call) && count === countRecords ? rowsIn(call).rows.filter(({ text }) => !whole.has(text)) : [];
    return foreign.length < rowsIn(call).rows.length ? foreign.length : 0;
  };
  const [first = 0, second = 0] = calls.map((call) => count(call).count - ownLines(call));
  const seen = `${limit.name} ${asked.join(' and ')} gave ${first} and ${second}`;
  if (first === least && second === least + 1) return pass(`keeps to its bound: ${seen}.`);
  // If the replies differ in size, the limit bounds something other than what was counted.
  const sizes = new Set(calls.map((call) => valuesText(call).split('\n').length));
  if (first === second && first === available.count && sizes.size === 1) {
    if (hasShorterList(all))
      return unknown(`has a list that is too short to show whether ${limit.name} holds.`, MORE_RECORDS);
    if (await isBoilerplate(context, tool, all))
      return unknown('answers every search with the same lines, which may be advice and not records.', MORE_RECORDS);
    return fail(
      'probe-bound',
      `ignores ${limit === PROMISED ? 'the limit that its description offers and its schema lacks' : limit.name}: ${seen} records.`,
      available.sure || count === countLines ? 'high' : 'medium',
    );
  }
  const offBy = second - first === 1 ? first - least : null;
  if (offBy === -1 || (offBy === 1 && available.sure && !endsInFooter(calls)))
    return fail('probe-bound', `is off by one: ${seen}.`);
  return unknown(
    `has replies that could not be counted in records: ${seen}.`,
    'Return the records as JSON, or as a list with one bullet each.',
  );
}

/** The limit may be for this list, and not for the longer one that was counted, such as that of its columns. */
const hasShorterList = (call: Call): boolean =>
  readReply(call.reply).data.some(
    (value) =>
      isObject(value) &&
      Object.values(value).some((list) => Array.isArray(list) && list.length <= 1) &&
      !rowsIn(call).rows[0]?.text.startsWith('{'),
  );

/** A last line that pages of two sizes share stands under their records. */
const endsInFooter = (calls: Call[]): boolean =>
  new Set(calls.map((call) => rowsIn(call).rows.at(-1)?.text)).size === 1;

/** In any language, the lines of a text are no matches if a search for nonsense gives as many. */
async function isBoilerplate(context: ProbeContext, tool: Tool, all: Call): Promise<boolean> {
  const query = all.inputs.find(({ role, path }) => role === 'query' && path in all.arguments);
  if (!query || readReply(all.reply).data.length > 0) return false;
  const control = await context.call(tool, { ...all.arguments, [query.path]: MATCHES_NOTHING }, all.inputs);
  return succeeded(control) && rowsIn(control).rows.length === rowsIn(all).rows.length;
}

async function checkDefaultCap(
  context: ProbeContext,
  tool: Tool,
  args: JsonObject,
  limits: InputSlot[],
  all: Call,
): Promise<ProbeOutcome | null> {
  // `count` and `top_k` order an amount. Only a page size stands for "all, up to".
  const pageSize = limits.find(
    ({ name }) => /limit|size|per page|max/.test(stemsOf(name).join(' ')) && !(name in args),
  );
  if (!pageSize || pageSize === PROMISED) return null;
  const byDefault = await context.call(tool, args);
  const [shown, held] = [byDefault, all].map((call) => rowsIn(call).rows.length) as [number, number];
  if (!succeeded(byDefault) || shown === 0 || shown >= held || mentionsMore(byDefault)) return null;
  return fail(
    'probe-silent-cap',
    `returns ${shown} records by default when it has more, with no total, cursor or notice.`,
    'medium',
  );
}
