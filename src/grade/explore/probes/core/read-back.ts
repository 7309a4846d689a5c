import { isObject, type Json, type JsonObject } from '../../../../base/json.js';
import { OPENS_WITH_NONE } from '../../../../lexicon/writes.js';
import { withoutClocks } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Call } from '../../../evidence/types.js';
import { contentsOf, recordIn, recordsIn } from '../../../infer/replies/records.js';
import { type CreatedRecord, marksOf } from '../../calls/created-record.js';

/** A read that looked for a record of ours. */
export interface ReadBack {
  call: Call;
  tool: Tool;
  /** Whether the reader was asked for this very record, and not for a list. */
  direct: boolean;
  /** Empty if the call was refused. */
  text: string;
}

/** What a reply shows of one record, without the rest of a list. */
export interface View {
  text: string;
  fields: JsonObject;
}

/** A reply that names the writer is a log of calls, and shows what was sent whether or not it was stored. */
const isCallLog = ({ text }: ReadBack, { tool }: CreatedRecord): boolean =>
  /[_.-]|[a-z][A-Z]/.test(tool.name) && text.split('\n').includes(tool.name);

/** Whether a reply holds the record. A mark that the reader was given may be a mere echo, unless it stands in a listed record. */
export function shows(look: ReadBack | null, made: CreatedRecord): boolean {
  if (!look || OPENS_WITH_NONE.test(look.text) || isCallLog(look, made)) return false;
  const asked = JSON.stringify(look.call.arguments);
  const { rows, sure } = recordsIn(look.call);
  const isListed = (mark: string): boolean => !look.direct && sure && rows.some(({ text }) => text.includes(mark));
  return marksOf(made).some((mark) => (asked.includes(mark) ? isListed(mark) : look.text.includes(mark)));
}

/** The objects that hold a mark in a field of their own. */
function holdersOf(value: Json | undefined, hasMark: (text: string) => boolean): JsonObject[] {
  if (typeof value !== 'object' || value === null) return [];
  const isOwn = (inner: Json | undefined): boolean =>
    [inner].flat().some((one) => typeof one === 'string' && hasMark(one));
  const own = isObject(value) && Object.values(value).some(isOwn) ? [value] : [];
  return [...own, ...Object.values(value).flatMap((inner) => holdersOf(inner, hasMark))];
}

export function viewOf(look: ReadBack | null, made: CreatedRecord): View | null {
  if (!look || !shows(look, made)) return null;
  const hasMark = (text: string): boolean => marksOf(made).some((mark) => text.includes(mark));
  const marksIn = (one: JsonObject): number =>
    Object.values(one).filter((value) => typeof value === 'string' && hasMark(value)).length;
  // An envelope may repeat the one mark that was asked for, and then lies around the record.
  const [fields] = holdersOf(contentsOf(look.call).data, hasMark)
    .reverse()
    .sort((a, b) => marksIn(b) - marksIn(a));
  if (fields) return { fields, text: look.direct ? look.text : JSON.stringify(fields) };
  if (look.direct) return { fields: recordIn(look.call), text: look.text };
  const row = recordsIn(look.call).rows.find(({ text }) => hasMark(text));
  return row ? { fields: row.fields, text: `${row.group ?? ''}\n${row.text}` } : null;
}

/** Times move by themselves, and with every write. */
export const looksTheSame = (a: View | null, b: View | null): boolean =>
  withoutClocks(a?.text ?? '') === withoutClocks(b?.text ?? '');
