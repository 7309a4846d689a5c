import type { JsonObject } from '../../../base/json.js';
import { ID_WORDS } from '../../../lexicon/roles.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../evidence/trust.js';
import type { Call, CallPurpose } from '../../evidence/types.js';
import { type Fact, factsIn } from '../../infer/replies/facts.js';
import { isOwnId } from '../../infer/replies/forms/own-id.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { draftRead } from '../arguments/read-draft.js';
import { shelfOf } from '../values/fact-store.js';
import { type Knowledge, narrowedTo } from '../values/knowledge.js';
import type { Caller } from './caller.js';
import { type CreatedRecord, marksOf } from './created-record.js';

/** The means to read a record of ours back. */
export interface Readers {
  readers: Tool[];
  caller: Caller;
  knowledge: Knowledge;
}

export interface Search extends Readers {
  /** A successful call that made a record. */
  call: Call;
  tool: Tool;
  /** The marked values that it was sent. */
  marks: string[];
  /** What every mark of this run starts with. */
  marker: string;
  scope: JsonObject;
  purpose: CallPurpose;
}

/** `parent_task_id` is of the same kind of record, and is another's. */
const isIdOf =
  (subject: string | undefined) =>
  ({ field, owner }: Fact): boolean =>
    ID_WORDS.has(field.at(-1) ?? '') && field.length <= 2 && (field.at(-2) ?? owner.at(-1)) === subject;

/** The IDs in a reply that are of the tool's own kind of record. Whose they are is not known. */
export function offeredIds(call: Call, tool: Tool): Fact[] {
  const sent = JSON.stringify(call.arguments);
  const isEcho = ({ value }: Fact): boolean => typeof value === 'string' && value.length > 8 && sent.includes(value);
  return factsIn({ ...call, arguments: {}, inputs: [] }, tool).filter(
    (fact) => isIdOf(subjectOf(tool))(fact) && !isEcho(fact),
  );
}

/** A record in data has named fields. In text, an ID is known only by its look. */
const isInData = ({ record }: Fact): boolean => record.startsWith('{');

/** Whether an ID names the record that it stands in. `marker` opens the values that we wrote, which are no IDs. */
function namesItsRecord(fact: Fact, marker: string): boolean {
  const id = String(fact.value);
  return (
    isInData(fact) || id.includes(marker) || isOwnId(id, fact.record.replace(new RegExp(`${marker}-\\d+`, 'g'), ' '))
  );
}

function learnedIds(tool: Tool, { facts }: Knowledge): Fact[] {
  const subject = subjectOf(tool);
  return facts.on([...ID_WORDS].map((word) => shelfOf(word, subject))).filter(isIdOf(subject));
}

const valuesOf = (facts: Fact[]): Set<string> => new Set(facts.map(({ value }) => String(value)));

/** The IDs under which a reply shows one of `marks`. One that a record of the user's has too is not among them. */
function markedIds(read: Call, reader: Tool, marks: string[], marker: string): Fact[] {
  const offered = offeredIds(read, reader);
  const ofUsers = valuesOf(offered.filter(({ record }) => !record.includes(marker)));
  return offered.filter(
    (fact) =>
      marks.some((mark) => fact.record.includes(mark)) &&
      namesItsRecord(fact, marker) &&
      (isInData(fact) || !ofUsers.has(String(fact.value))),
  );
}

/** The ID under which a list now shows a record of ours, or `undefined` if that is in doubt. */
export function currentId(
  { call, tool }: { call: Call; tool: Tool },
  made: CreatedRecord,
  marker: string,
  knowledge: Knowledge,
): Fact | undefined {
  const shown = markedIds(call, tool, marksOf(made), marker);
  const sure = shown.find(({ value }) => made.id && String(value) === String(made.id.value)) ?? shown.find(isInData);
  if (sure) return sure;
  const isUsers = ({ record, isHandle }: Fact): boolean => !isHandle && !record.includes(marker);
  // Only a list of the user's records too can show that an ID has passed from one of them to ours.
  const taken = valuesOf(offeredIds(call, tool).some(isUsers) ? [] : learnedIds(tool, knowledge).filter(isUsers));
  const free = shown.filter(({ value }) => !taken.has(String(value)));
  return valuesOf(free).size === 1 ? free[0] : undefined;
}

const MAX_CANDIDATES = 2;

const askedById = ({ inputs }: Call): boolean => inputs.some(({ from, role }) => from !== undefined && role === 'id');

function wholeText({ reply }: Call): string {
  const { text, structured } = readReply(reply);
  return text + JSON.stringify(structured);
}

/** Calls a reader with no other learned values than `facts`. Resolves to `null` if it needs a key that they lack. */
async function readWith(
  tool: Tool,
  facts: Fact[],
  purpose: CallPurpose,
  { caller, knowledge, scope }: Pick<Search, 'caller' | 'knowledge' | 'scope'>,
): Promise<Call | null> {
  const draft = draftRead(tool, narrowedTo(knowledge, facts), { context: scope });
  const lacksKey = [...draft.chosen.values()].some((chosen) => chosen.longShot && isMadeUp(chosen));
  return draft.valid && !lacksKey ? caller.call({ tool, purpose, draft, repeatable: true }) : null;
}

/** An ID can pass to another record, as a position in a list does. With no reader to ask, it is taken to hold. */
export async function isStillOurs(id: Fact, marker: string, { readers, caller, knowledge }: Readers): Promise<boolean> {
  let asked = false;
  for (const reader of readers.filter((one) => subjectOf(one) === (id.field.at(-2) ?? id.owner.at(-1)))) {
    const read = await readWith(reader, [id], 'probe', { caller, knowledge, scope: id.context });
    if (!read) continue;
    asked = true;
    const isShown = askedById(read)
      ? wholeText(read).includes(marker)
      : valuesOf(markedIds(read, reader, [marker], marker)).has(String(id.value));
    if (succeeded(read) && isShown) return true;
  }
  return !asked;
}

/**
 * The ID that the server gave a new record. A reply can name other records too, such as the folder that it went into,
 * so an ID counts only if it is new and its record is seen to hold our mark.
 */
export async function assignedIds({
  call,
  tool,
  marks,
  marker,
  readers,
  caller,
  knowledge,
  scope,
  purpose,
}: Search): Promise<Fact[]> {
  const subject = subjectOf(tool);
  const known = valuesOf(learnedIds(tool, knowledge));
  const hasMark = (text: string): boolean => marks.some((mark) => text.includes(mark));
  const isNew = ({ value }: Fact): boolean => !known.has(String(value)) && !hasMark(String(value));

  const offered = offeredIds(call, tool).filter((fact) => isNew(fact) && namesItsRecord(fact, marker));
  const stated = offered.filter((fact) => isInData(fact) && hasMark(fact.record));
  if (stated.length > 0) return stated;

  for (const reader of readers.filter((one) => subjectOf(one) === subject)) {
    for (const candidate of offered.length > 0 ? offered.slice(0, MAX_CANDIDATES) : [null]) {
      const facts = candidate ? [{ ...candidate, exact: false }] : [];
      const read = await readWith(reader, facts, purpose, { caller, knowledge, scope });
      if (!read || !succeeded(read) || !hasMark(wholeText(read))) continue;
      if (candidate && askedById(read)) return [candidate];
      const listed = markedIds(read, reader, marks, marker).filter(isNew);
      if (valuesOf(listed).size === 1) return listed;
    }
  }
  return [];
}
