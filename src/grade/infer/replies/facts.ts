import { isObject, type Json, type JsonObject, leaves, textOf } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { stemsOf } from '../../../base/words.js';
import {
  FILE_LABEL,
  FILE_NOUNS,
  FOLDER_LABEL,
  OPENS_A_FILE,
  PATH_FIELD,
  PATH_FIELD_OR_NONE,
  PRIVATE_FILE,
} from '../../../lexicon/files.js';
import { KIND_FIELD, SECRET_FIELD, WRAPPERS } from '../../../lexicon/records.js';
import { isListTool, subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { depthOf, inputsOf, wantsFolder } from '../model/inputs.js';
import { valueAt } from '../model/values.js';
import { openingIds, valuesInLine, WHOLE_KEY } from './forms/line-values.js';
import { withoutMarkup } from './forms/lines.js';
import { contentsOf, isPlainText, recordsIn } from './records.js';

const MAX_RECORDS = 40;
const MAX_LINES = 200;
const MAX_FACTS = 1500;
const MAX_VALUE_LENGTH = 300;

/** A value that a server returned, and that another tool might take. */
export interface Fact {
  /** Set for the one value that picks a record of this run out of its scope. */
  isHandle?: true;
  value: string | number;
  /** The words of the field that held it. Empty for a bare value. */
  field: string[];
  /** What it is a field of: the key above its record, or else the subject of the tool that returned it. */
  owner: string[];
  /** What else its record is said to be, by a `kind` of its own or of the call. */
  kinds: string[];
  /** Whether the reply names its field, so that it was not guessed from the look of a line. */
  exact: boolean;
  /** The line that it stood in, or the plain fields of its record as JSON. */
  record: string;
  /** The plain fields of its record. */
  fields: JsonObject;
  /** Set when it is a path in a file tree. */
  entry?: 'file' | 'folder' | 'unknown';
  /** Set for a path that no listing of files gave. Only a tool about the same kind of record may be sent it. */
  outsideTree?: boolean;
  from: string;
  /** Where it lies: the arguments of the call that returned it and the fields of its record, by `contextKey`. */
  context: JsonObject;
}

/** `table`, `table_name` and `tableName` are one thing. */
export function contextKey(name: string): string {
  const words = stemsOf(name);
  return (words.length > 1 && words.at(-1) === 'name' ? words.slice(0, -1) : words).join('');
}

/** The values in a successful reply. */
export function factsIn(call: Call, tool: Tool): Fact[] {
  const pathInput = call.inputs.find((input) => input.role === 'path');
  const slot = inputsOf(tool).find((input) => pathInput?.path.startsWith(input.slot.path))?.slot;
  const isOfFile = pathInput !== undefined && !(slot && wantsFolder(slot, tool));
  // What a file holds says nothing about the server, and must not be sent back to it.
  if (isOfFile && (isPlainText(call) || stemsOf(tool.name).some((word) => OPENS_A_FILE.has(word)))) return [];
  const path = pathInput && !isOfFile && valueAt(call.arguments, pathInput.path);
  const subject = subjectOf(tool);
  const listsFolder = typeof path === 'string' && (FILE_NOUNS.has(subject ?? 'file') || pathInput?.path === 'path');
  const finder = new FactFinder(tool, call, listsFolder ? path : null);
  const { data, prose } = contentsOf(call);
  const links = readReply(call.reply).blocks.filter(({ type }) => type === 'resource_link');
  for (const value of [...data, links]) finder.readValue(value, [], finder.subject, finder.folder);
  const isOnlySummed = readReply(call.reply).structured !== undefined && !data.some(hasList);
  if (data.length === 0 || isOnlySummed) finder.readLines(prose, call);
  return finder.facts;
}

const hasList = (value: Json | undefined): boolean =>
  Array.isArray(value) || (isObject(value) && Object.values(value).some(hasList));

/** The values in data that no call to a tool gave, such as a list of resources. */
export function factsOfData(value: Json, tool: Tool): Fact[] {
  const finder = new FactFinder(tool, { arguments: {}, inputs: [] }, null);
  finder.readValue(value, [], finder.subject, null);
  return finder.facts;
}

function entryKind(label: string, name: string): Fact['entry'] {
  if (FOLDER_LABEL.test(label) || name.endsWith('/')) return 'folder';
  return FILE_LABEL.test(label) || /[^./\\]\.\w{1,8}$/.test(name) ? 'file' : 'unknown';
}

const isAbsolute = (path: string): boolean => /^(~?\/|[A-Za-z]:[\\/])/.test(path);
const joinPath = (folder: string, name: string): string =>
  isAbsolute(name) ? name : `${folder.replace(/[\\/]$/, '')}/${name}`;
const isWrapper = (words: string[]): boolean => words.every((word) => WRAPPERS.has(word));

type Around = Pick<Fact, 'record' | 'fields' | 'context' | 'kinds'>;

class FactFinder {
  readonly facts: Fact[] = [];
  readonly subject: string[];
  private readonly listsFiles: boolean;
  private readonly ofCall: Around;

  constructor(
    private readonly tool: Tool,
    { arguments: args, inputs }: Pick<Call, 'arguments' | 'inputs'>,
    /** The folder that the call listed, to which the names in its reply are relative. */
    readonly folder: string | null,
  ) {
    this.subject = [subjectOf(tool) ?? ''];
    this.listsFiles = folder !== null || FILE_NOUNS.has(subjectOf(tool) ?? '');
    const sent = inputs
      .filter(({ role, origin }) => !['query', 'text', 'limit', 'cursor'].includes(role) && origin !== 'written')
      .map(({ path }) => [path.split('.').at(-1) ?? path, valueAt(args, path)]);
    this.ofCall = { ...this.around(Object.fromEntries(sent), null), record: '{}', fields: {} };
  }

  /** A record inside another lies in the same scopes. Its other fields are its own. */
  private scopesOf({ context }: Around): Around {
    const scopes = Object.entries(context).filter(([key]) => depthOf(key) !== null);
    return { ...this.ofCall, context: { ...this.ofCall.context, ...Object.fromEntries(scopes) } };
  }

  /** What the facts of one record share. */
  private around(record: JsonObject, outer: Around | null): Around {
    const inner = Object.entries(record).flatMap(([key, child]) =>
      isObject(child) && isWrapper(stemsOf(key)) ? Object.entries(child) : [[key, child] as const],
    );
    const plain = inner.filter(([, child]) => child !== undefined && typeof child !== 'object').slice(0, MAX_LINES);
    const kinds = plain.flatMap(([key, child]) =>
      KIND_FIELD.test(stemsOf(key).join(' ')) && typeof child === 'string' ? stemsOf(child).slice(-1) : [],
    );
    // A path is sent only as a fact of its own, which has been checked, and never as a neighbour of another.
    const shared = plain.filter(([, child]) => !outer || typeof child !== 'string' || !isAbsolute(child));
    const fields = Object.fromEntries(plain);
    return {
      fields,
      record: JSON.stringify(fields),
      kinds: unique([...kinds, ...(outer?.kinds ?? [])]),
      context: { ...outer?.context, ...Object.fromEntries(shared.map(([key, child]) => [contextKey(key), child])) },
    };
  }

  readValue(
    value: Json | undefined,
    field: string[],
    owner: string[],
    folder: string | null,
    around = this.ofCall,
  ): void {
    if (this.facts.length >= MAX_FACTS) return;
    const named = field.length > 0 && !isWrapper(field);
    if (Array.isArray(value)) {
      for (const item of value.slice(0, MAX_RECORDS)) {
        if (typeof item === 'object') this.readValue(item, field, owner, folder, this.scopesOf(around));
        else this.addScalar(item, named ? field : [], owner, folder, this.scopesOf(around));
      }
    } else if (isObject(value)) {
      const inside = folder !== null && typeof value.name === 'string' ? joinPath(folder, value.name) : folder;
      const own = this.around(value, field.length > 0 && !named ? around : this.scopesOf(around));
      // Plain fields come first, so that the bulk of a deep record cannot crowd them out.
      const entries = Object.entries(value).slice(0, MAX_LINES);
      for (const [key, child] of entries.toSorted(
        ([, a], [, b]) => Number(typeof a === 'object') - Number(typeof b === 'object'),
      ))
        this.readValue(child, stemsOf(key), named ? field : owner, typeof child === 'object' ? inside : folder, own);
    } else if (value !== undefined && (named || typeof value !== 'string' || !/[\n[{]/.test(value))) {
      this.addScalar(value, field, owner, folder, around);
    }
  }

  readLines(text: string, call: Call): void {
    const lines = text.slice(0, 100_000).split('\n', MAX_LINES).map(withoutMarkup);
    const labelled = lines.some((line) => /^\[(FILE|DIR)/i.test(line));
    const rows = isPlainText(call) ? recordsIn(call).rows.slice(0, MAX_LINES) : [];
    const rowOf = new Map(rows.flatMap((row) => row.text.split('\n').map((line) => [withoutMarkup(line), row])));
    // With no noun in the tool's name, the heading says what is listed.
    const owner = this.subject[0] || !lines[0]?.endsWith(':') ? this.subject : stemsOf(lines[0]).slice(-1);
    for (const line of lines) {
      const isLong = line.length > MAX_VALUE_LENGTH;
      if (line === '' || line.endsWith(':') || (isLong && (isAbsolute(line) || this.folder !== null))) continue;
      const [, label = '', name = line] = /^\[(FILE|DIR\w*|FOLDER)\]\s+(.+?)(?:\s{2,}.*)?$/i.exec(line) ?? [];
      if (isAbsolute(line))
        this.add({ value: line, entry: entryKind(this.subject.join(' ').replace(/file/, ''), line) });
      else if (this.folder === null) {
        const row = rowOf.get(line);
        const around = { ...this.around(row?.fields ?? {}, this.ofCall), record: ` ${row?.text ?? line}` };
        const isWhole = row !== undefined && isListTool(this.tool) && WHOLE_KEY.test(line);
        for (const { value, field, labelled } of isLong ? openingIds(line) : valuesInLine(line))
          this.add({ ...around, value, field, owner, exact: labelled || (isWhole && value === line) });
      } else if (label !== '' || (!labelled && !/\s/.test(name)))
        this.add({ value: joinPath(this.folder, name), entry: entryKind(label, name) });
    }
  }

  private addScalar(value: Json, field: string[], owner: string[], folder: string | null, around: Around): void {
    if ((typeof value !== 'number' && typeof value !== 'string') || SECRET_FIELD.test(field.join(' '))) return;
    // Such a number was rounded on its way here.
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return;
    const last = field.at(-1);
    const isEntry =
      typeof value === 'string' &&
      (PATH_FIELD.test(last ?? '') || isAbsolute(value) || (folder !== null && (!last || last === 'name')));
    if (!isEntry) {
      this.add({ ...around, value, field, owner, exact: true });
      return;
    }
    const { type, kind, isDirectory, is_dir } = around.fields;
    const path = folder !== null && last !== 'path' ? joinPath(folder, value) : value;
    const label = textOf(type ?? kind ?? (isDirectory || is_dir ? 'dir' : field.join(' ')));
    this.add({ ...around, value: path, field, owner, exact: true, entry: entryKind(label, path) });
  }

  private add(fact: Partial<Fact> & Pick<Fact, 'value'>): void {
    const text = textOf(fact.value);
    const name = text.split(/[\\/]/).filter(Boolean).at(-1) ?? '';
    const isPrivate =
      fact.entry && (PRIVATE_FILE.test(name) || /[\\/]\.[^./\\]/.test(text.slice(this.folder?.length ?? text.length)));
    // A path in a settings dump, a log or a note is only mentioned there, and is nothing that the server offers to open.
    const isPath = fact.entry !== undefined || isAbsolute(text) || text.includes('../');
    const isListed = isListTool(this.tool) && PATH_FIELD_OR_NONE.test(fact.field?.join(' ') ?? '');
    if (isPath && !this.listsFiles && !isListed) return;
    const isJunk = text === '' || text.length > MAX_VALUE_LENGTH || text.includes('\n') || /^<.*>$/.test(text);
    if (isJunk || isPrivate) return;
    const outsideTree = isPath && !this.listsFiles;
    this.facts.push({
      ...this.ofCall,
      field: [],
      owner: this.subject,
      exact: false,
      from: this.tool.name,
      outsideTree,
      ...fact,
    });
  }
}

/** The marked values in the arguments of a call that created something. They name records of our own. */
export function sentFacts(call: Call, tool: Tool, marker: string): Fact[] {
  const { nouns } = wordingOf(tool);
  const around = { record: '', fields: {}, kinds: [], context: {} };
  return leaves(call.arguments).flatMap(({ path, value }): Fact[] => {
    if (typeof value !== 'string' || !value.includes(marker)) return [];
    const field = stemsOf(textOf(path.findLast((key) => typeof key === 'string')));
    const entry = PATH_FIELD.test(field.at(-1) ?? '') ? entryKind(nouns.join(' '), value) : undefined;
    return [{ ...around, value, field, owner: [subjectOf(tool) ?? ''], exact: true, entry, from: tool.name }];
  });
}
