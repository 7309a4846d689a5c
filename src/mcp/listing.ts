import { ServerError, UsageError } from '../base/errors.js';
import { type Json, objectOr, stringOr } from '../base/json.js';
import { didYouMean, formatNumber, listOf } from '../base/text.js';
import { ListingMeter } from '../evidence/listing-limits.js';
import { METHOD_NOT_FOUND } from '../evidence/reply.js';
import { inputNodes, type Tool } from '../evidence/tool.js';
import type { Connection } from './connection.js';

export const MAX_PAGES = 2000;
const MAX_CURSOR_CHARS = 2 ** 16;

export interface Listed {
  tools: Json[];
  pages: number;
  repeatedCursor: string | null;
}

/** Follows `tools/list` to its last page, or to a cursor that has been seen before. */
export async function listTools(connection: Connection): Promise<Listed> {
  let tools: Json[] = [];
  const cursors = new Set<string>();
  const meter = new ListingMeter();
  const pages = new Set<string>();
  for (let cursor: string | undefined; cursors.size < MAX_PAGES; ) {
    const reply = await connection.request('tools/list', cursor === undefined ? {} : { cursor });
    const done = { tools, pages: Math.max(pages.size, 1), repeatedCursor: null };
    const hasNoTools =
      cursor === undefined && reply.kind === 'error' && objectOr(reply.error).code === METHOD_NOT_FOUND;
    // "" is a cursor by the specification, but some servers mean "no more" by it.
    if (hasNoTools || (cursor === '' && reply.kind === 'error')) return done;
    const { tools: page, nextCursor } = objectOr(reply.kind === 'result' ? reply.result : null);
    if (!Array.isArray(page)) throw connection.failure('list', reply);

    const names = JSON.stringify(namesOf(page).sort());
    // A page that comes again adds nothing, and would make every tool on it look like a duplicate.
    if (page.length > 0 && pages.has(names)) return { ...done, repeatedCursor: cursor || null };
    const excess =
      meter.add(page) ?? (stringOr(nextCursor, '').length > MAX_CURSOR_CHARS ? 'a cursor of more than 64 KiB' : null);
    if (excess) throw pastLimit(connection.secrets.mask(excess));
    pages.add(names);
    tools = tools.concat(page);
    if (typeof nextCursor !== 'string') return { tools, pages: pages.size, repeatedCursor: null };
    if (cursors.has(nextCursor)) return { tools, pages: pages.size, repeatedCursor: nextCursor };
    cursors.add(nextCursor);
    cursor = nextCursor;
  }
  throw pastLimit(`more than ${formatNumber(MAX_PAGES)} pages`);
}

function pastLimit(excess: string): ServerError {
  return new ServerError(
    `The tool list has ${excess}, which is past our limit.`,
    'Check that the last page has no nextCursor, and that no definition is generated without bound.',
  );
}

export function requireTools(flag: string, names: string[], tools: Tool[]): void {
  const known = tools.map((tool) => tool.name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `${flag} names ${unknown}, which the server does not list.`,
    `${didYouMean(unknown, known)}It lists ${listOf(known, 8) || 'nothing'}.`,
  );
}

/** The names of a tool's inputs, at any depth. */
export const inputNamesOf = (name: string, tools: Tool[]): string[] =>
  tools
    .filter((tool) => tool.name === name)
    .flatMap(inputNodes)
    .flatMap((node) => node.name ?? []);

export function requireInputs(owner: string, tool: string, names: string[], known: string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `${owner} names the input ${unknown}, which ${tool} does not have.`,
    `${didYouMean(unknown, known)}Its inputs: ${known.join(', ')}.`,
  );
}

function namesOf(tools: Json[]): string[] {
  return tools.map((tool) => stringOr(objectOr(tool).name, ''));
}

/** By the number of tools: enough listings that a random order passes for a fixed one less than once in 500 runs. */
const RELISTINGS = [0, 0, 9, 4, 2, 2];

/** The names in further listings, to show whether their order holds. */
export async function relist(connection: Connection, first: Listed): Promise<string[][]> {
  const orders: string[][] = [];
  const times = first.repeatedCursor === null ? (RELISTINGS[first.tools.length] ?? 1) : 0;
  try {
    while (orders.length < times) orders.push(namesOf((await listTools(connection)).tools));
  } catch (error) {
    // The first listing stands. Only its order goes unchecked.
    if (!(error instanceof ServerError)) throw error;
    await connection.restart();
  }
  return orders;
}
