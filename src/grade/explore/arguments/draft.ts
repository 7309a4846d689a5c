import { arrayOr, type Json, type JsonObject, ownValue } from '../../../base/json.js';
import { fit } from '../../../base/schema/fit.js';
import { accepts, buildArguments, type InputSlot, nearestNumber, numberOr } from '../../../base/schema/sample.js';
import { stemsOf, wordSet } from '../../../base/words.js';
import type { InputRole } from '../../../mcp/effects/roles.js';
import { isAddressRole, isKeyRole, roleOf } from '../../../mcp/effects/roles.js';
import { choiceActs, choiceReads } from '../../../mcp/effects/side-effects.js';
import { statementInputs } from '../../../mcp/effects/statement-inputs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Input, Origin } from '../../evidence/types.js';
import type { Fact } from '../../infer/replies/facts.js';
import { coerce, type GivenValues } from './given.js';
import { invent, shortWait, UNUSED_NUMBER, uuidFrom } from './invent.js';
import { type FactMatch, matchesFor, wantsFolder } from './matching.js';

/** Arguments for one call, with the source of each value. */
export interface Draft {
  arguments: JsonObject;
  inputs: Input[];
  /** Whether they are known to fit the schema. */
  valid: boolean;
  /** The longest wait that they ask for. */
  waitMs: number;
  /** Whether a value that must name something real had to be made up, or is a long shot. */
  inventsKey: boolean;
  /** An input of a tool that writes, for which no value could be found that is surely not somebody's record. */
  unsafeInput: string | null;
}

export interface Sources {
  given: GivenValues;
  facts: Fact[];
  /** The kinds of thing that the server's tools are about. */
  subjects: ReadonlySet<string | undefined>;
  seed: number;
}

export interface DraftOptions {
  /** 0 takes the best learned value for each input, 1 the second best, and so on. */
  rank?: number;
  /** Whether `--arg name=value` applies. To a tool that writes it never does. */
  shared?: boolean;
  /** Searches for a common letter, and not for a name that some other tool returned. */
  broadSearch?: boolean;
  /** Optional inputs to fill. */
  include?: string[];
  /** Values of this run's own records, by the name of the input that takes them. */
  fixed?: JsonObject;
  /** Leaves out everything but waits and timeouts. */
  bare?: boolean;
  /** For a tool that writes: makes a fresh marked value. `facts` then holds this run's own records only. */
  mark?: () => string;
}

interface Filled {
  value: Json;
  origin: Origin;
  from?: string;
}

export function draftArguments(tool: Tool, sources: Sources, options: DraftOptions = {}): Draft {
  return new Drafter(tool, sources, options).draft();
}

const POSITIONS = wordSet('number num no index idx position line row parent');
const QUANTITIES =
  wordSet(`amount quantity qty price cost total value width height length weight age year month day hour score
  rating priority level volume temperature lat latitude lon lng longitude x y z percent rate serving minute`);

const isQuantity = ({ name, schema, type }: InputSlot): boolean =>
  type === 'null' || stemsOf(name).some((word) => QUANTITIES.has(word)) || numberOr(schema.maximum, Infinity) <= 10;

const HARMLESS_SQL = 'SELECT 1';

const isWait = (role: InputRole): boolean => role === 'wait' || role === 'timeout';

class Drafter {
  private readonly result: Draft = {
    arguments: {},
    inputs: [],
    valid: false,
    waitMs: 0,
    inventsKey: false,
    unsafeInput: null,
  };
  /** The record that the first learned value came from. Its fields belong together, as an owner and a repository do. */
  private context: JsonObject | null = null;
  private readonly picked = new Map<string, Json>();
  private readonly used = new Set<Json>();
  /** By the words of each input's name. */
  private readonly chosen = new Map<string, Filled>();

  /** The objects that were built from their parts. */
  private readonly objects: string[] = [];
  private readonly statements: string[];

  constructor(
    private readonly tool: Tool,
    private readonly sources: Sources,
    private readonly options: DraftOptions,
  ) {
    this.statements = statementInputs(tool);
  }

  draft(): Draft {
    const { inputSchema } = this.tool;
    const schema = this.options.bare
      ? { ...inputSchema, required: [], anyOf: undefined, oneOf: undefined }
      : inputSchema;
    const args = buildArguments(schema, { choose: (slot) => this.choose(slot), include: (slot) => this.include(slot) });
    const { inputs } = this.result;
    for (const path of this.objects.toReversed())
      if (!inputs.some((input) => input.path.startsWith(`${path}.`)))
        inputs.push({ path, origin: 'empty', role: 'other' });
    return { ...this.result, arguments: args, valid: fit(inputSchema, args, { formats: true }).verdict === 'fits' };
  }

  private given(slot: InputSlot): Filled | undefined {
    const fixed = ownValue(this.options.fixed, slot.name);
    if (fixed !== undefined)
      return slot.type === 'array' || slot.type === 'object'
        ? undefined
        : { value: coerce(fixed, slot), origin: 'own' };
    if (slot.path.endsWith('[]')) return undefined;
    const own = this.sources.given.forTool(this.tool, slot);
    if (own !== undefined) return { value: own, origin: 'given' };
    // A value for all tools is given with reading in mind, and must not become the database that gets dropped.
    const shared = this.options.shared === false || this.options.mark ? undefined : this.sources.given.forAny(slot);
    return shared === undefined ? undefined : { value: shared, origin: 'shared' };
  }

  private include(slot: InputSlot): boolean {
    const role = roleOf(slot);
    if (isWait(role) && shortWait(slot, role)) return true;
    if (this.options.bare) return false;
    if (this.options.include?.includes(slot.path) || ownValue(this.options.fixed, slot.name) !== undefined) return true;
    if (this.options.mark && this.statements.length === 1 && this.takesSql(slot)) return true;
    const given = this.given(slot);
    // An optional path on a read tool is usually a file to write the result to.
    return given !== undefined && (given.origin === 'given' || role !== 'path' || wantsFolder(slot, this.tool));
  }

  private choose(slot: InputSlot): Json | undefined {
    const role = roleOf(slot);
    const filled = (this.options.bare ? undefined : this.given(slot)) ?? this.confirmed(slot) ?? this.fill(slot, role);
    if (!filled) return undefined;
    this.chosen.set(stemsOf(slot.name).join(), filled);
    const { value, origin, from } = filled;
    this.result.inputs.push({ path: slot.path, origin, role, ...(from ? { from } : {}) });
    return value;
  }

  /** `confirmPath` must repeat `path`. */
  private confirmed(slot: InputSlot): Filled | undefined {
    const words = stemsOf(slot.name);
    const rest = words.filter((word) => !/^confirm(ation)?$/.test(word));
    const earlier = rest.length < words.length ? this.chosen.get(rest.join()) : undefined;
    return earlier && accepts(slot, earlier.value) ? earlier : undefined;
  }

  private fill(slot: InputSlot, role: InputRole): Filled | undefined {
    const wait = isWait(role) ? shortWait(slot, role) : undefined;
    if (wait) {
      if (role === 'wait') this.result.waitMs = Math.max(this.result.waitMs, wait.milliseconds);
      return { value: wait.value, origin: 'schema' };
    }
    const declared = declaredValue(slot, role);
    if (declared !== undefined && !(this.options.mark && isKeyRole(role) && !slot.schema.enum)) {
      if (this.options.mark && isKeyRole(role)) this.result.unsafeInput ??= slot.path;
      return { value: declared, origin: 'schema' };
    }
    if (slot.type === 'object') this.objects.push(slot.path);
    if (slot.type === 'object' || slot.type === 'array') return undefined;
    if (this.takesSql(slot)) return { value: HARMLESS_SQL, origin: 'invented' };
    return this.learned(slot, role) ?? { value: this.madeUp(slot, role), origin: 'invented' };
  }

  private takesSql(slot: InputSlot): boolean {
    const words = `${slot.name} ${JSON.stringify(slot.schema.description)} ${this.tool.name} ${this.tool.description}`;
    return this.statements.includes(slot.path) && /sql|\bSELECT\b/i.test(words) && accepts(slot, HARMLESS_SQL);
  }

  private learned(slot: InputSlot, role: InputRole): Filled | undefined {
    const { mark, rank = 0, broadSearch } = this.options;
    if (broadSearch && role === 'query') return undefined;
    const sibling = mark || role === 'text' || isAddressRole(role) ? undefined : ownValue(this.context, slot.name);
    if (sibling !== undefined && sibling !== null && accepts(slot, sibling))
      return { value: sibling, origin: 'learned' };

    const matches = matchesFor(slot, this.tool, this.sources.facts).filter(
      // Numbers repeat across kinds of record: our note 7 says nothing about whose comment 7 is.
      (match) => (typeof match.value === 'number' || !this.used.has(match.value)) && (!mark || match.related),
    );
    // The rank varies the first learned value. The others follow it: a ticket of this project, and not of another.
    const agrees = ({ fact }: FactMatch): boolean =>
      [...this.picked].every(([name, value]) => (ownValue(fact.context, name) ?? value) === value);
    const match = this.context ? (matches.find(agrees) ?? matches[0]) : matches[Math.min(rank, matches.length - 1)];
    if (!match) return undefined;
    this.picked.set(slot.name, match.value);
    this.used.add(match.value);
    if (match.lastResort) this.result.inventsKey = true;
    this.context ??= match.fact.context;
    return { value: match.value, origin: mark ? 'own' : match.origin, from: match.fact.from };
  }

  private madeUp(slot: InputSlot, role: InputRole): Json {
    const { mark } = this.options;
    // To a tool that writes, the number 1 may be somebody's ticket.
    const mayBeKey = isKeyRole(role) || (role === 'other' && slot.type !== 'string' && !isQuantity(slot));
    const isNumberedKey =
      mayBeKey && stemsOf(slot.name).some((word) => POSITIONS.has(word) || this.sources.subjects.has(word));
    const marked = mark && !isAddressRole(role) ? markedValue(slot, isNumberedKey ? 'id' : role, mark()) : undefined;
    if (marked !== undefined) return marked;
    if (mark && mayBeKey) this.result.unsafeInput ??= slot.path;
    if (role === 'path' && wantsFolder(slot, this.tool) && accepts(slot, '.')) return '.';
    if (isKeyRole(role) || (role === 'other' && slot.type === 'string')) this.result.inventsKey = true;
    return invent(slot, role, this.sources.seed);
  }
}

/** A value that the schema itself offers. */
function declaredValue({ schema, type, ...slot }: InputSlot, role: InputRole): Json | undefined {
  if (schema.const !== undefined) return schema.const;
  const fallback = schema.default;
  const usable = fallback !== undefined && fallback !== null && fallback !== '' && !isAddressRole(role);
  if (usable && accepts({ ...slot, schema, type }, fallback)) return fallback;
  const choices = arrayOr(schema.enum).filter((choice) => choice !== null && choice !== '');
  if (schema.enum)
    return (
      choices.find(choiceReads) ??
      choices.find((choice) => !choiceActs(choice)) ??
      choices[0] ??
      arrayOr(schema.enum)[0]
    );
  return type === 'boolean' ? false : undefined;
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
