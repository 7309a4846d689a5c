import type { InputRole } from '../../../../mcp/effects/roles.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Call } from '../../../evidence/types.js';
import type { Fact } from '../../../infer/replies/facts.js';
import { rowsIn } from './records.js';

/** The mark that a value starts with, without any text that a probe put after it. */
export const markOf = ({ value }: Sent): string => value.split(' ')[0] ?? value;

/** A marked string that was sent. */
export interface Sent {
  name: string;
  role: InputRole;
  value: string;
}

/** A record that this run wrote. */
export interface CreatedRecord {
  call: Call;
  /** The value that names it, if the caller picks one. */
  key: Sent | null;
  /** Its other marked values. */
  values: Sent[];
  /** The ID that the server gave it, if that is proved. */
  id: Fact | null;
  /** What a tool that writes may be given for it. */
  facts: Fact[];
  /** IDs in the reply that may be its own. They are only ever read. */
  offered: Fact[];
  deleted: boolean;
}

export interface ReadBack {
  call: Call;
  tool: Tool;
  /** Whether the reader was asked for this very record, and not for a list. */
  direct: boolean;
  /** Empty if the call was refused. */
  text: string;
}

/** The marked values that are content. A key is one of them where an ID names the record. */
export const contentOf = ({ id, key, values }: CreatedRecord): Sent[] => [...values, ...(id && key ? [key] : [])];

export const marksOf = ({ key, values }: CreatedRecord): string[] => [...values, ...(key ? [key] : [])].map(markOf);

/** Whether a reply holds the record. A mark that the reader was given may be a mere echo, unless it stands in a listed record. */
export function shows(look: ReadBack | null, made: CreatedRecord): boolean {
  if (!look || /^\W*(no |nothing|not found)/i.test(look.text)) return false;
  const asked = JSON.stringify(look.call.arguments);
  const { rows, sure } = rowsIn(look.call);
  const isListed = (mark: string): boolean => !look.direct && sure && rows.some(({ text }) => text.includes(mark));
  return marksOf(made).some((mark) => (asked.includes(mark) ? isListed(mark) : look.text.includes(mark)));
}
