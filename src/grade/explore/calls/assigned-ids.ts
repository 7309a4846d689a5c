import type { JsonObject } from '../../../base/json.js';
import { ID_WORDS } from '../../../lexicon/roles.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../evidence/trust.js';
import type { Call, CallPurpose } from '../../evidence/types.js';
import { type Fact, factsIn } from '../../infer/replies/facts.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { draftRead } from '../arguments/read-draft.js';
import { shelfOf } from '../values/fact-store.js';
import { type Knowledge, narrowedTo } from '../values/knowledge.js';
import type { Caller } from './caller.js';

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
    const records = askedById(read)
      ? [wholeText(read)]
      : offeredIds(read, reader).flatMap(({ value, record }) => (String(value) === String(id.value) ? record : []));
    if (succeeded(read) && records.some((record) => record.includes(marker))) return true;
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
  readers,
  caller,
  knowledge,
  scope,
  purpose,
}: Search): Promise<Fact[]> {
  const subject = subjectOf(tool);
  const isId = isIdOf(subject);
  const known = new Set(
    knowledge.facts
      .on([...ID_WORDS].map((word) => shelfOf(word, subject)))
      .filter(isId)
      .map(({ value }) => String(value)),
  );
  const hasMark = (text: string): boolean => marks.some((mark) => text.includes(mark));
  const newIds = (reply: Call, from: Tool): Fact[] =>
    offeredIds(reply, from).filter((fact) => !known.has(String(fact.value)) && !hasMark(String(fact.value)));

  const offered = newIds(call, tool);
  const stated = offered.filter(({ record }) => record.startsWith('{') && hasMark(record));
  if (stated.length > 0) return stated;

  for (const reader of readers.filter((one) => subjectOf(one) === subject)) {
    for (const candidate of offered.length > 0 ? offered.slice(0, MAX_CANDIDATES) : [null]) {
      const facts = candidate ? [{ ...candidate, exact: false }] : [];
      const read = await readWith(reader, facts, purpose, { caller, knowledge, scope });
      if (!read || !succeeded(read) || !hasMark(wholeText(read))) continue;
      if (candidate && askedById(read)) return [candidate];
      const listed = newIds(read, reader).filter(({ record }) => hasMark(record));
      if (new Set(listed.map(({ value }) => String(value))).size === 1) return listed;
    }
  }
  return [];
}
