import type { JsonObject } from '../../../base/json.js';
import type { InputRole } from '../../../lexicon/roles.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import type { Fact } from '../../infer/replies/facts.js';

/** A marked string that was sent. */
export interface Sent {
  name: string;
  role: InputRole;
  value: string;
}

/** A record that this run wrote. */
export interface CreatedRecord {
  tool: Tool;
  call: Call;
  /** The value that names it, if the caller picks one. */
  key: Sent | null;
  /** Its other marked values. */
  values: Sent[];
  /** The ID that the server gave it, if that is proved. */
  id: Fact | null;
  /** What a tool that writes may be given for it. */
  facts: Fact[];
  /** What names the records of ours that it hangs on. */
  parents: Fact[];
  /** IDs in the reply that may be its own. They are only ever read. */
  offered: Fact[];
  /** The database, table or project that it is in, by `contextKey`. */
  scope: JsonObject;
  /** Whether there is nothing more to delete, as far as we were told. */
  deleted: boolean;
  /** Set once a delete of it was answered with a success. */
  deleteSucceeded?: true;
  /** Set once a read has shown it. */
  wasSeen?: true;
}

/** The mark that a value starts with, without any text that was put after it. */
export const markOf = ({ value }: Sent): string => value.split(/[ @]/)[0] ?? value;

export const marksOf = ({ key, values }: CreatedRecord): string[] => [...values, ...(key ? [key] : [])].map(markOf);

/** The marked values that are content. A key is one of them where an ID names the record. */
export const contentOf = ({ id, key, values }: CreatedRecord): Sent[] => [...values, ...(id && key ? [key] : [])];
