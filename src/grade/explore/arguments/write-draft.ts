import { type Json, type JsonObject, objectOr, ownValue, textOf } from '../../../base/json.js';
import { accepts, type InputSlot, nearestNumber, numberOr } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { POSITIONS, QUANTITIES } from '../../../lexicon/inputs.js';
import { ID_WORDS, type InputRole } from '../../../lexicon/roles.js';
import { NAMES_THE_FUTURE } from '../../../lexicon/writes.js';
import { languageOf } from '../../../mcp/effects/reading-calls.js';
import { isAddressRole, isKeyRole } from '../../../mcp/effects/roles.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { type InputModel, inputsFor, inputsOf, wantsFolder } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import { contextKey, type Fact } from '../../infer/replies/facts.js';
import { FactStore } from '../values/fact-store.js';
import { invent, UNUSED_NUMBER, uuidFrom } from '../values/invent.js';
import type { Candidate, Kept, Knowledge } from '../values/knowledge.js';
import { matchesFor } from '../values/matching.js';
import { declaredValues } from '../values/sources/schema.js';
import { isComposite } from '../values/sources/source.js';
import { assemble, type Draft, fixedValue, leadsTo, modelOfSlot } from './draft.js';

export interface WriteDraft extends Draft {
  /** An input for which no value could be found that is surely not somebody's record. */
  unsafeInput: string | null;
}

export interface WriteOptions {
  /** Makes a fresh marked value. */
  mark(): string;
  /** What names the records of this run. A tool that writes gets no other value from a reply, but for its scopes. */
  own: Fact[];
  /** Whether it only adds a record, and so may do that in a real scope. */
  adds?: boolean;
  /** The scope of the record that it is aimed at, by `contextKey`. */
  scope?: JsonObject;
  /** Optional inputs to fill, by path. */
  include?: string[];
  /** Values by the name of the input that takes them. */
  fixed?: JsonObject;
}

const HARMLESS_SQL = 'SELECT 1';

export const isQuantity = ({ name, schema, type }: InputSlot): boolean =>
  type === 'null' || stemsOf(name).some((word) => QUANTITIES.has(word)) || numberOr(schema.maximum, Infinity) <= 10;

export const containersOf = (tool: Tool): InputModel[] =>
  inputsFor(tool, 'scope').filter(({ depth }) => depth !== null);

class WriteDrafter {
  private unsafeInput: string | null = null;
  private readonly own: FactStore;
  private readonly used = new Set<Json>();
  /** The innermost real scope that the call enters. */
  private entered: Kept | undefined;

  constructor(
    private readonly tool: Tool,
    private readonly knowledge: Knowledge,
    private readonly options: WriteOptions,
  ) {
    this.own = new FactStore(options.own);
  }

  draft(): WriteDraft {
    const draft = assemble(this.tool, { includes: (slot) => this.includes(slot), fill: (slot) => this.fill(slot) });
    return { ...draft, unsafeInput: this.unsafeInput };
  }

  private includes(slot: InputSlot): boolean {
    const { tool, options } = this;
    const isOnlySql = languageOf(tool, slot) === 'sql' && inputsFor(tool, 'statement').length === 1;
    const isOfScope =
      modelOfSlot(tool, slot).use === 'scope' && ownValue(options.scope, contextKey(slot.name)) !== undefined;
    const isSet = ownValue(options.fixed, slot.name) !== undefined || this.given(slot) !== undefined;
    return isSet || isOnlySql || isOfScope || leadsTo(slot, options.include);
  }

  /** A value for all tools is given with reading in mind, and must not become the database that gets dropped. */
  private given(slot: InputSlot): Candidate | undefined {
    const value = slot.path.endsWith('[]') ? undefined : this.knowledge.given.forTool(this.tool, slot);
    return value === undefined ? undefined : { value, origin: 'given' };
  }

  private fill(slot: InputSlot): Candidate | undefined {
    const input = modelOfSlot(this.tool, slot);
    const { role } = input;
    const set =
      ownValue(this.options.fixed, slot.name) === undefined ? this.given(slot) : fixedValue(this.options.fixed, slot);
    const scope = set ?? (input.use === 'scope' ? this.scope(input) : undefined);
    if (scope) return scope;
    const example = this.ours(input, false) ? undefined : this.example(input);
    if (example) return example;
    const [declared] = declaredValues(input);
    if (declared !== undefined && !(isKeyRole(role) && !slot.schema.enum)) {
      if (isKeyRole(role)) this.unsafeInput ??= slot.path;
      return { value: declared, origin: 'schema' };
    }
    if (isComposite(input)) return this.row(input);
    if (languageOf(this.tool, slot) === 'sql' && accepts(slot, HARMLESS_SQL))
      return { value: HARMLESS_SQL, origin: 'written' };
    return this.ours(input) ?? { value: this.madeUp(input), origin: 'invented' };
  }

  /** The scope of our own record. For a new one, a scope that this run made, or else the one that reads found most in. */
  private scope(input: InputModel): Candidate | undefined {
    const { adds, scope } = this.options;
    const key = contextKey(input.slot.name);
    const ofRecord = ownValue(scope, key);
    const kept = this.knowledge.kept.get(key);
    if (adds && kept && (ofRecord ?? kept.value) === kept.value && (input.depth ?? -1) >= 0) this.entered = kept;
    if (ofRecord !== undefined) return { value: ofRecord, origin: 'entered' };
    if (!adds || input.depth === null) return undefined;
    const inner = containersOf(this.tool).map(({ slot }) => this.knowledge.kept.get(contextKey(slot.name))?.context);
    const value = inner.map((context) => ownValue(context, key)).findLast((one) => one !== undefined) ?? kept?.value;
    const isReal = kept !== undefined && value !== undefined && accepts(input.slot, value);
    return this.ours(input) ?? (isReal ? { value, origin: 'entered' } : undefined);
  }

  /** A free-form record for a table or a collection, shaped like one that is there and marked in each text. */
  private row({ slot, use }: InputModel): Candidate | undefined {
    const isFreeForm = slot.type === 'object' && Object.keys(objectOr(slot.schema.properties)).length === 0;
    const isTable = containersOf(this.tool).some(({ thing }) => thing === 'table' || thing === 'collection');
    if (!this.options.adds || !isFreeForm || !isTable || use === 'filter') return undefined;
    const table = stemsOf(textOf(this.entered?.value));
    const fields = Object.entries(this.entered?.sample ?? {}).flatMap(([name, value], at): [string, Json][] => {
      const words = stemsOf(name);
      const isOwnId = ID_WORDS.has(words.at(-1) ?? '') && (words.length === 1 || table.includes(words.at(-2) ?? ''));
      if (typeof value === 'object' || value === undefined || isOwnId) return [];
      const isText = typeof value === 'string' && !/^\d/.test(value) && !ID_WORDS.has(words.at(-1) ?? '');
      // The first column is the likeliest key, and a copy of one could replace its row.
      if (at === 0 && !isText) return [];
      return [[name, isText ? this.options.mark() + (value.includes('@') ? '@example.invalid' : '') : value]];
    });
    const isMarked = fields.some(([name, value]) => value !== this.entered?.sample[name]);
    return { value: isMarked ? Object.fromEntries(fields) : { name: this.options.mark() }, origin: 'invented' };
  }

  /** A new record goes where the user's test put one. Its switches and choices are not copied, since they may act. */
  private example(input: InputModel): Candidate | undefined {
    const [example] = this.options.adds ? (this.knowledge.examples.get(this.tool.name) ?? []) : [];
    const isOwn = ({ role, thing, use }: InputModel): boolean =>
      use !== 'scope' &&
      (role === 'text' || role === 'path' || (isKeyRole(role) && [subjectOf(this.tool), undefined].includes(thing)));
    const isMarked = inputsOf(this.tool).some((one) => one.required && one.slot.type === 'string' && isOwn(one));
    const value = example && valueIn(example.arguments, input.slot);
    const isPlace = input.use === 'scope' || isKeyRole(input.role);
    const isUsable = isMarked && isPlace && !isOwn(input) && /string|number/.test(typeof value);
    return value !== undefined && isUsable ? { value, origin: 'entered' } : undefined;
  }

  private ours(input: InputModel, takes = true): Candidate | undefined {
    const isInScope = ({ context }: Fact): boolean =>
      Object.entries(this.options.scope ?? {}).every(
        ([key, value]) => textOf(ownValue(context, key) ?? value) === textOf(value),
      );
    const match = matchesFor(input, this.tool, this.own).find(
      // Numbers repeat across kinds of record: our note 7 says nothing about whose comment 7 is.
      ({ value, related, fact }) => related && isInScope(fact) && (typeof value === 'number' || !this.used.has(value)),
    );
    if (!match) return undefined;
    if (takes) this.used.add(match.value);
    return { value: match.value, origin: 'own', from: match.fact.from, fact: match.fact };
  }

  private madeUp({ slot, role }: InputModel): Json {
    // To a tool that writes, the number 1 may be somebody's ticket.
    const mayBeKey = isKeyRole(role) || (role === 'other' && slot.type !== 'string' && !isQuantity(slot));
    const isNumberedKey =
      mayBeKey && stemsOf(slot.name).some((word) => POSITIONS.has(word) || this.knowledge.subjects.has(word));
    const marked = isAddressRole(role)
      ? undefined
      : markedValue(slot, isNumberedKey ? 'id' : role, this.options.mark());
    if (marked !== undefined) return marked;
    if (mayBeKey) this.unsafeInput ??= slot.path;
    const isFolder = role === 'path' && wantsFolder(slot, this.tool) && accepts(slot, '.');
    const value = isFolder ? '.' : invent(slot, role, this.knowledge.seed);
    // A deadline or an appointment in the past is often refused.
    return typeof value === 'string' && NAMES_THE_FUTURE.test(stemsOf(slot.name).join(' '))
      ? value.replace(/^2024-/, '2035-')
      : value;
  }
}

/**
 * Arguments for a tool that is not a read: marked values, and records of this run. A record of ours is only ever named in
 * the scope where it was made, since its number is somebody else's in another.
 */
export function draftWrite(tool: Tool, knowledge: Knowledge, options: WriteOptions): WriteDraft {
  const draft = new WriteDrafter(tool, knowledge, options).draft();
  const keys = draft.inputs.filter(
    ({ role, path }) => isKeyRole(role) || containersOf(tool).some(({ slot }) => slot.path === path),
  );
  const facts = keys.flatMap(({ path }) => draft.chosen.get(path)?.fact ?? []);
  // Without the record's own ID or key, a tool that changes could change all of a scope.
  const scopes = facts.filter(({ isHandle }) => isHandle || options.adds).map(({ context }) => context);
  const scope = options.scope ? undefined : scopes.findLast((one) => Object.keys(one).length > 0);
  return scope ? new WriteDrafter(tool, knowledge, { ...options, scope }).draft() : draft;
}

/** A value that names no record of anybody else's, or `undefined` if the schema allows none. */
export function markedValue(slot: InputSlot, role: InputRole, marked: string): Json | undefined {
  if (slot.type !== 'string') {
    const unused = nearestNumber(slot, UNUSED_NUMBER);
    return role === 'id' && unused >= UNUSED_NUMBER ? unused : undefined;
  }
  if (stemsOf(slot.name).includes('date')) return undefined;
  const spellings = [marked, marked.replaceAll('-', '_'), marked.replaceAll('-', ''), uuidFrom(marked)];
  return spellings.find((value) => accepts(slot, value));
}
