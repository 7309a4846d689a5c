import { canonicalJson, type Json, type JsonObject, ownValue, stringOr } from '../../../base/json.js';
import { compareRanks, uniqueBy } from '../../../base/lists.js';
import { buildArguments, type InputSlot } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { WIDENS } from '../../../lexicon/inputs.js';
import { KIND_FIELD } from '../../../lexicon/records.js';
import { inputActs } from '../../../mcp/effects/side-effects.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { type InputModel, inputsOf, opensFile, wantsFolder } from '../../infer/model/inputs.js';
import { contextKey } from '../../infer/replies/facts.js';
import type { Candidate, Knowledge } from '../values/knowledge.js';
import { fromContext } from '../values/sources/context.js';
import { VALUE_SOURCES } from '../values/sources/index.js';
import { fromInvention } from '../values/sources/invention.js';
import { declaredValues } from '../values/sources/schema.js';
import { isComposite, type Need } from '../values/sources/source.js';
import { assemble, type Draft, fixedValue, leadsTo, modelOfSlot } from './draft.js';

/** How many sets of values are looked at in search of one that has not been sent. */
const MAX_DRAFTS = 60;

export interface ReadDraft extends Draft {
  /** Whether a value that must name something real had to be made up, or is a long shot. */
  isLongShot: boolean;
  /** By the path of each input, how many values there are for it. */
  counts: Map<string, number>;
}

/** What refusals have taught about one tool. */
export interface Lessons {
  /** Optional inputs to fill, by path. */
  include: string[];
  /** The errors that blamed an input, and the value that it had then. */
  blamed: { path: string; value: Json | undefined; error: string }[];
}

export interface ReadOptions extends Partial<Lessons> {
  /** Values of this run's own records, by the name of the input that takes them. */
  fixed?: JsonObject;
  /** The operation to ask for, by the name of the input that picks it. */
  operation?: JsonObject;
  /** The scope that the call is to be in, by `contextKey`. */
  context?: JsonObject;
  /** By the path of an input, which of its values to take. The first by default. */
  picks?: Record<string, number>;
}

const OMITTED: Candidate = { value: undefined, origin: 'schema' };

const namesKind = ({ slot }: InputModel): boolean => KIND_FIELD.test(stemsOf(slot.name).join(' '));

/** An optional input that is left out at first, and may be what an empty answer lacked. */
const isSpare = ({ required, use, slot }: InputModel): boolean =>
  !required && (use === 'scope' || (use === 'flag' && WIDENS.test(stemsOf(slot.name).join(' ')) && !inputActs(slot)));

/** Picks the values of one read. The innermost key comes first, and the rest follow from where its record was found. */
class ReadDrafter {
  private readonly context: JsonObject;
  private readonly counts = new Map<string, number>();
  private readonly resolved = new Map<string, Candidate[]>();
  private readonly descriptions = new Map<string, string>();
  private readonly used = new Set<Json | undefined>();

  constructor(
    private readonly tool: Tool,
    private readonly knowledge: Knowledge,
    private readonly options: ReadOptions,
  ) {
    this.context = { ...options.context };
  }

  draft(): ReadDraft {
    const { tool } = this;
    const scalars: InputModel[] = [];
    const choose = (slot: InputSlot): Json | undefined => {
      const input = modelOfSlot(tool, slot);
      this.descriptions.set(
        slot.path,
        stringOr(slot.schema.description, this.descriptions.get(slot.path.replace(/\[\]$/, '')) ?? ''),
      );
      if (isComposite(input)) return this.resolve(input).value;
      scalars.push(input);
      return null;
    };
    buildArguments(tool.inputSchema, {
      choose,
      include: (slot) => this.asksFor(slot) || isSpare(modelOfSlot(tool, slot)),
    });
    for (const input of scalars.sort((a, b) => compareRanks(this.urgency(b), this.urgency(a)))) this.resolve(input);

    const draft = assemble(tool, {
      includes: (slot) => this.asksFor(slot) || this.resolved.get(slot.path)?.[0]?.value !== undefined,
      fill: ({ path }) => this.resolved.get(path)?.shift(),
    });
    return { ...draft, isLongShot: [...draft.chosen.values()].some(({ longShot }) => longShot), counts: this.counts };
  }

  private urgency(input: InputModel): number[] {
    const isOwnKey = input.use === 'key' && input.thing === subjectOf(this.tool);
    const isSure = this.settled(input.slot) !== undefined || this.knowledge.given.forAny(input.slot) !== undefined;
    const isInnermost = input.use === 'statement' || (input.use === 'key' && input.role !== 'other');
    return [isSure, input.slot.schema.enum !== undefined && namesKind(input), input.required, isOwnKey, isInnermost]
      .map(Number)
      .concat(input.depth ?? -1);
  }

  /** A value that nothing may replace. */
  private settled(slot: InputSlot): Candidate | undefined {
    const given = slot.path.endsWith('[]') ? undefined : this.knowledge.given.forTool(this.tool, slot);
    const operation = ownValue(this.options.operation, slot.path);
    if (operation !== undefined) return { value: operation, origin: 'schema' };
    return (
      fixedValue(this.options.fixed, slot) ?? (given === undefined ? undefined : { value: given, origin: 'given' })
    );
  }

  private asksFor(slot: InputSlot): boolean {
    const { tool, options, knowledge } = this;
    const isAsked = (one: InputSlot): boolean => {
      if (leadsTo(one, options.include) || this.settled(one) || ownValue(options.fixed, one.name) !== undefined)
        return true;
      const { role, use } = modelOfSlot(tool, one);
      // An optional path on a read tool is usually a file to write the result to.
      return (
        use === 'statement' ||
        (knowledge.given.forAny(one) !== undefined && (role !== 'path' || wantsFolder(one, tool)))
      );
    };
    const wrapped = inputsOf(tool).filter((input) => input.slot.path.startsWith(`${slot.path}.`));
    return isAsked(slot) || wrapped.some((input) => isAsked(input.slot));
  }

  private resolve(input: InputModel): Candidate {
    const { path, name } = input.slot;
    const candidates = this.candidatesFor(input);
    const picked = candidates[Math.min(this.options.picks?.[path] ?? 0, candidates.length - 1)] ?? OMITTED;
    this.counts.set(path, candidates.length);
    this.resolved.set(path, [...(this.resolved.get(path) ?? []), picked]);
    if (picked.value === undefined || typeof picked.value === 'object') return picked;
    if (picked.fact && typeof picked.value === 'string') this.used.add(picked.value);
    for (const [key, value] of Object.entries(picked.context ?? {})) this.context[key] ??= value;
    if (input.use === 'scope' || input.use === 'key' || namesKind(input)) this.context[contextKey(name)] = picked.value;
    return picked;
  }

  private candidatesFor(input: InputModel): Candidate[] {
    const { tool, knowledge, context } = this;
    const { slot } = input;
    const settled = this.settled(slot);
    if (settled) return [settled];
    const blamed = (this.options.blamed ?? []).filter(({ path }) => path === slot.path);
    const description = this.descriptions.get(slot.path) ?? '';
    const need: Need = { tool, input, description, knowledge, context, errors: blamed.map(({ error }) => error) };
    const shared = slot.path.endsWith('[]') ? undefined : knowledge.given.forAny(slot);
    const mayOverwrite =
      input.role === 'path' && declaredValues(input).length === 0 && !wantsFolder(slot, tool) && !opensFile(tool, slot);
    const all = uniqueBy(
      [
        ...(shared === undefined ? [] : [{ value: shared, origin: 'shared' as const }]),
        ...(mayOverwrite ? fromInvention(need) : VALUE_SOURCES.flatMap((source) => source(need))),
      ],
      ({ value }) => canonicalJson(value),
    );
    const isRefused = ({ value }: Candidate): boolean =>
      value !== undefined && blamed.some((one) => canonicalJson(one.value) === canonicalJson(value));
    const rank = (one: Candidate): number[] =>
      [isRefused(one), one.longShot ?? false, one.fact !== undefined && this.used.has(one.value)].map(Number);
    const ranked = all
      .filter((one, _, { length }) => length === 1 || one.origin !== 'invented' || input.use !== 'statement')
      .sort((a, b) => compareRanks(rank(a), rank(b)))
      .filter((one, at) => at === 0 || !isRefused(one));
    if (!isSpare(input) || this.asksFor(slot)) return ranked;
    if (input.use === 'flag') return [OMITTED, { value: true, origin: 'schema' }];
    const real = ranked.filter(({ longShot, origin }) => !longShot && origin !== 'schema');
    return fromContext(need).length > 0 ? [...ranked.slice(0, 1), OMITTED] : [OMITTED, ...real];
  }
}

export const draftRead = (tool: Tool, knowledge: Knowledge, options: ReadOptions = {}): ReadDraft =>
  new ReadDrafter(tool, knowledge, options).draft();

/** The arguments that a read could be sent: the best, then those that differ from it in one input, then in two. */
export function* readDrafts(tool: Tool, knowledge: Knowledge, options: ReadOptions = {}): Generator<ReadDraft> {
  const queue = new Map<string, Record<string, number>>([['{}', {}]]);
  for (const picks of queue.values()) {
    const draft = draftRead(tool, knowledge, { ...options, picks });
    yield draft;
    for (const [path, count] of draft.counts) {
      const next = { ...picks, [path]: (picks[path] ?? 0) + 1 };
      if ((next[path] ?? 0) < count && queue.size < MAX_DRAFTS) queue.set(canonicalJson(next), next);
    }
  }
}
