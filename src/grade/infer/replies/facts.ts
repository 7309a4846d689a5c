import { isObject, type Json, type JsonObject, leaves, textOf } from '../../../base/json.js';
import { stemsOf, wordSet } from '../../../base/words.js';
import { isListTool, subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import { embeddedJson, readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { tableRecords, valuesInLine } from './facts-text.js';

const MAX_RECORDS = 40;
const MAX_LINES = 200;
const MAX_VALUE_LENGTH = 300;
/** Keys that wrap records without saying what they are. */
const WRAPPERS = wordSet('data result item value record row entry node edge content list hit match response');

/** A value that a server returned, and that another tool might take. */
export interface Fact {
  value: string | number;
  /** The words of the field that held it. Empty for a bare value. */
  field: string[];
  /** What it is a field of: the key above its record, or else the subject of the tool that returned it. */
  owner: string[];
  /** Whether the reply names its field, so that it was not guessed from the look of a line. */
  exact: boolean;
  /** The line that it stood in, or the plain fields of its record as JSON. */
  record: string;
  /** Set when it is a path in a file tree. */
  entry?: 'file' | 'folder' | 'unknown';
  /** Set for a path that no listing of files gave. Only a tool about the same kind of record may be sent it. */
  outsideTree?: boolean;
  from: string;
  /** The other fields of its record, and the arguments of the call that returned it. */
  context: JsonObject;
}

/** The values in a successful reply, be it structured, JSON in text, or plain lines. */
export function factsIn(call: Call, tool: Tool): Fact[] {
  const { data, text } = readReply(call.reply);
  const pathInput = call.inputs.find((input) => input.role === 'path');
  const path = pathInput && call.arguments[pathInput.path];
  // What a file holds says nothing about the server, and must not be sent back to it.
  if (pathInput && !isListTool(tool)) return [];
  const finder = new FactFinder(tool, call.arguments, typeof path === 'string' ? path : null);
  const embedded = data.length > 0 ? undefined : embeddedJson(text)?.value;
  for (const value of embedded === undefined ? data : [embedded])
    finder.readValue(value, [], finder.subject, finder.folder);
  if (!/^\s*(\{|\[\s*[{"\]])/.test(text)) finder.readLines(text);
  return finder.facts;
}

function entryKind(label: string, name: string): Fact['entry'] {
  if (/dir|folder|tree/i.test(label) || name.endsWith('/')) return 'folder';
  return /file|blob/i.test(label) || /[^./\\]\.\w{1,8}$/.test(name) ? 'file' : 'unknown';
}

const isAbsolute = (path: string): boolean => /^(~?\/|[A-Za-z]:[\\/])/.test(path);
const FILE_NOUNS = wordSet('file dir directory folder tree ls glob path root');
const joinPath = (folder: string, name: string): string =>
  isAbsolute(name) ? name : `${folder.replace(/[\\/]$/, '')}/${name}`;

/** A path is sent only as a fact of its own, which has been checked, and never as a neighbour of another. */
const withoutPaths = (record: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => typeof value !== 'string' || !isAbsolute(value)));

class FactFinder {
  readonly facts: Fact[] = [];
  readonly subject: string[];
  private readonly listsFiles: boolean;

  constructor(
    private readonly tool: Tool,
    private readonly args: JsonObject,
    /** The folder that the call listed, to which the names in its reply are relative. */
    readonly folder: string | null,
  ) {
    this.subject = [subjectOf(tool) ?? ''];
    this.listsFiles = folder !== null || FILE_NOUNS.has(subjectOf(tool) ?? '');
  }

  readValue(
    value: Json | undefined,
    field: string[],
    owner: string[],
    folder: string | null,
    record: JsonObject = {},
  ): void {
    const named = field.length > 0 && !field.every((word) => WRAPPERS.has(word));
    if (Array.isArray(value)) {
      for (const item of value.slice(0, MAX_RECORDS)) {
        if (typeof item === 'object') this.readValue(item, field, owner, folder);
        else this.addScalar(item, named ? field : [], owner, folder, {});
      }
    } else if (isObject(value)) {
      const inside = folder !== null && typeof value.name === 'string' ? joinPath(folder, value.name) : folder;
      for (const [key, child] of Object.entries(value).slice(0, MAX_LINES)) {
        const nested = typeof child === 'object';
        this.readValue(child, stemsOf(key), named ? field : owner, nested ? inside : folder, value);
      }
    } else if (value !== undefined && (named || typeof value !== 'string' || !/[\n[{]/.test(value))) {
      this.addScalar(value, field, owner, folder, record);
    }
  }

  readLines(text: string): void {
    const lines = text.slice(0, 100_000).split('\n', MAX_LINES);
    const table = tableRecords(lines);
    if (table.length > 0) {
      this.readValue(table, [], this.subject, this.folder);
      return;
    }
    const labelled = lines.some((line) => /^\[(FILE|DIR)/i.test(line));
    for (const raw of lines) {
      const line = raw
        .replace(/^\s*([-*•]|\d+[.)])\s+/, '')
        .replace(/[*`]/g, '')
        .trim();
      if (line === '' || line.length > MAX_VALUE_LENGTH || line.endsWith(':')) continue;
      const [, label = '', name = line] = /^\[(FILE|DIR\w*|FOLDER)\]\s+(.+?)(?:\s{2,}.*)?$/i.exec(line) ?? [];
      if (isAbsolute(line))
        this.add({ value: line, entry: entryKind(this.subject.join(' ').replace(/file/, ''), line) });
      else if (this.folder === null) this.readRecordLine(line);
      else if (label !== '' || (!labelled && !/\s/.test(name)))
        this.add({ value: joinPath(this.folder, name), entry: entryKind(label, name) });
    }
  }

  private readRecordLine(line: string): void {
    for (const { value, field, labelled } of valuesInLine(line))
      this.add({ value, field, exact: labelled, record: ` ${line}` });
  }

  private addScalar(value: Json, field: string[], owner: string[], folder: string | null, record: JsonObject): void {
    if (typeof value !== 'number' && typeof value !== 'string') return;
    const last = field.at(-1);
    const isEntry =
      typeof value === 'string' &&
      (/^(path|file|filename)$/.test(last ?? '') ||
        isAbsolute(value) ||
        (folder !== null && (!last || last === 'name')));
    if (!isEntry) {
      this.add({ value, field, owner, exact: true }, record);
      return;
    }
    const path = folder !== null && last !== 'path' ? joinPath(folder, value) : value;
    const label = textOf(record.type ?? record.kind ?? (record.isDirectory || record.is_dir ? 'dir' : field.join(' ')));
    this.add({ value: path, field, owner, exact: true, entry: entryKind(label, path) }, record);
  }

  private add(fact: Partial<Fact> & Pick<Fact, 'value'>, record: JsonObject = {}): void {
    const text = textOf(fact.value);
    // Hidden files are where keys are kept, and a name that hints at one is no safer.
    const name = text.split(/[\\/]/).filter(Boolean).at(-1) ?? '';
    const isPrivate =
      fact.entry &&
      (/^\.|secret|credential|^id_[a-z]+\d*$|\.(pem|key|env)$/i.test(name) ||
        /[\\/]\.[^./\\]/.test(text.slice(this.folder?.length ?? text.length)));
    // A path in a settings dump, a log or a note is only mentioned there, and is nothing that the server offers to open.
    const isPath = fact.entry !== undefined || isAbsolute(text) || text.includes('../');
    const isListed = isListTool(this.tool) && /^(path|file|filename|)$/.test(fact.field?.join(' ') ?? '');
    if (isPath && !this.listsFiles && !isListed) return;
    const outsideTree = isPath && !this.listsFiles;
    if (text === '' || text.length > MAX_VALUE_LENGTH || text.includes('\n') || isPrivate) return;
    this.facts.push({
      field: [],
      owner: this.subject,
      exact: false,
      record: JSON.stringify(
        Object.fromEntries(Object.entries(record).filter(([, inner]) => typeof inner !== 'object')),
      ),
      from: this.tool.name,
      outsideTree,
      context: { ...this.args, ...withoutPaths(record) },
      ...fact,
    });
  }
}

/** The marked values in the arguments of a call that created something. They name records of our own. */
export function sentFacts(call: Call, tool: Tool, marker: string): Fact[] {
  const { nouns } = wordingOf(tool);
  return leaves(call.arguments).flatMap(({ path, value }): Fact[] => {
    if (typeof value !== 'string' || !value.includes(marker)) return [];
    const field = stemsOf(textOf(path.findLast((key) => typeof key === 'string')));
    const entry = /^(path|file|filename)$/.test(field.at(-1) ?? '') ? entryKind(nouns.join(' '), value) : undefined;
    return [
      { value, field, owner: [subjectOf(tool) ?? ''], exact: true, record: '', entry, from: tool.name, context: {} },
    ];
  });
}
