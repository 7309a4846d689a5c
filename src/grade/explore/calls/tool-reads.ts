import { canonicalJson, holds, type JsonObject } from '../../../base/json.js';
import { compareRanks } from '../../../base/lists.js';
import { fit } from '../../../base/schema/fit.js';
import { inputActs } from '../../../mcp/effects/side-effects.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isGuess, isMadeUp } from '../../evidence/trust.js';
import type { Call, CallPurpose } from '../../evidence/types.js';
import { type InputModel, inputsFor, inputsOf } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import { broughtData } from '../../infer/replies/answers.js';
import { isOutside, namesInput, quotesValue, topicsOf } from '../../infer/replies/error-words.js';
import { contextKey, type Fact, factsIn } from '../../infer/replies/facts.js';
import { isBuiltToFail, optionalsNamedIn, succeeded } from '../../infer/replies/outcome.js';
import { recordsIn } from '../../infer/replies/records.js';
import { bareDraft } from '../arguments/draft.js';
import { exampleDraft } from '../arguments/example-draft.js';
import { largeQueries } from '../arguments/large-queries.js';
import { draftRead, type Lessons, type ReadDraft, type ReadOptions, readDrafts } from '../arguments/read-draft.js';
import {
  type Arguments,
  controlCase,
  edgeCases,
  invalidCases,
  nullCase,
  variableInputs,
  vary,
} from '../arguments/variations.js';
import type { Kept, Knowledge } from '../values/knowledge.js';
import { keptName } from '../values/sources/kept.js';
import type { Lane } from './caller.js';

/** Of typical calls to one tool: in all, and before what other tools have learned is looked at again. */
const MAX_TRIES = 14;
const MAX_TRIES_IN_A_ROW = 5;
const MAX_OPTIONAL_RETRIES = 3;
const MAX_FILTERS = 6;
const MAX_EXAMPLES = 3;
/** With fewer records than this, so many further scopes are tried. */
const ENOUGH_RECORDS = 3;
const MAX_FURTHER_SCOPES = 2;

/** What a call that went through brought: nothing, data for a long shot, or data for real values. */
export const WORTH = { nothing: 0, guessed: 1, real: 2 } as const;

/** How far the reads of one tool have got. A tool that has several operations which read has one for each. */
export interface Reading {
  tool: Tool;
  operation?: JsonObject;
  /** The arguments already sent, as JSON. */
  sent: ReadonlySet<string>;
  tries: number;
  furtherScopes: number;
  lessons: Lessons;
  /** The call that worked best, which edge and invalid calls vary. */
  best: { draft: ReadDraft; worth: number; records: number; characters: number } | null;
  /** The last valid call, to vary when none worked. */
  last: Arguments | null;
  /** Set once it has said that it lacks something which no value would give it. */
  isBlocked: boolean;
  hasEdges: boolean;
}

export const startReading = (tool: Tool, operation?: JsonObject): Reading => ({
  tool,
  operation,
  sent: new Set(),
  tries: 0,
  furtherScopes: 0,
  lessons: { include: [], blamed: [] },
  best: null,
  last: null,
  isBlocked: false,
  hasEdges: false,
});

/** Whether other values are still worth a try. */
export function isOpen({ tool, best, tries, furtherScopes, isBlocked }: Reading): boolean {
  if (isBlocked || tries >= MAX_TRIES) return false;
  if (best?.worth !== WORTH.real) return true;
  const isScoped = inputsFor(tool, 'scope', 'statement').some(({ slot }) => best.draft.chosen.get(slot.path)?.from);
  return isScoped && best.records < ENOUGH_RECORDS && furtherScopes < MAX_FURTHER_SCOPES;
}

/** One turn of calls to one tool. It works on a copy, and what it learns is the run's only once the turn is over. */
export class ToolReads {
  readonly reading: Reading;
  readonly facts: Fact[] = [];
  readonly kept: [string, Kept][] = [];
  private readonly sent: Set<string>;
  private readonly tool: Tool;

  constructor(
    before: Reading,
    private readonly lane: Lane,
    private readonly knowledge: Knowledge,
  ) {
    this.sent = new Set(before.sent);
    this.reading = { ...before, sent: this.sent };
    this.tool = before.tool;
  }

  /** The reads in the user's tests, which are the first choice to vary. */
  async callExamples(): Promise<void> {
    const { operation = {} } = this.reading;
    const examples = (this.knowledge.examples.get(this.tool.name) ?? []).filter(
      (one) => one.onlyReads && holds(one.arguments, operation) && Object.keys(one.arguments).length > 0,
    );
    for (const example of examples.slice(0, MAX_EXAMPLES))
      await this.attempt('typical', exampleDraft(this.tool, example.arguments));
  }

  async callDefault(): Promise<void> {
    const draft = { ...bareDraft(this.tool), isLongShot: false, counts: new Map() };
    // An invalid `{}` waits for the other invalid calls, so that a crash on it costs no valid one.
    if (!draft.valid || this.reading.operation || !(await this.attempt('default', draft))) return;
    // The user's values deserve a call even where none is needed.
    const typical = draftRead(this.tool, this.knowledge);
    if (!typical.isLongShot && typical.valid) await this.attempt('typical', typical);
  }

  /** Tries one set of values after another, learning from each refusal. */
  async search(allowsLongShots: boolean): Promise<void> {
    const { reading } = this;
    const isWanted = (): boolean => isOpen(reading) && (!allowsLongShots || !reading.best?.worth);
    for (let tries = 0; tries < MAX_TRIES_IN_A_ROW && isWanted(); tries++) {
      if (reading.best?.worth === WORTH.real) reading.furtherScopes++;
      if (!(await this.tryNext((draft) => allowsLongShots || !draft.isLongShot))) return;
    }
  }

  /** Lists the next folder or project, since the first may lack what another tool needs. */
  async listFurther(): Promise<void> {
    await this.tryNext(
      ({ inputs, isLongShot }) => !isLongShot && inputs.some(({ role, from }) => from && role !== 'query'),
    );
  }

  /** After writes there are records to read where there were none. */
  async callAgain(): Promise<void> {
    const draft = draftRead(this.tool, this.knowledge, this.options);
    if (draft.valid && draft.inputs.some(({ from }) => from !== undefined)) await this.attempt('typical', draft);
  }

  async callEdges(): Promise<void> {
    const { tool, reading } = this;
    if (!reading.best) return;
    reading.hasEdges = true;
    // The other inputs of such a tool may belong to any of its operations.
    for (const { purpose, draft, varied } of reading.operation ? [] : edgeCases(tool, reading.best.draft))
      await this.send(purpose, draft, varied);
    for (const input of reading.operation ? [] : this.unusedFilters(reading.best.draft)) {
      const { arguments: args, chosen } = draftRead(tool, this.knowledge, { include: [input.slot.path] });
      const origin = chosen.get(input.slot.path)?.origin ?? 'invented';
      const draft = vary(tool, reading.best.draft, input, valueIn(args, input.slot), origin);
      if (draft.valid) await this.send('edge', draft, input.slot.path);
    }
    for (const { purpose, draft, varied } of largeQueries(tool, reading.best, this.knowledge))
      if ((await this.send(purpose, draft, varied))?.whole) break;
  }

  async callInvalid(triesNull: boolean): Promise<void> {
    const { tool } = this;
    const { best, last } = this.reading;
    const empty = bareDraft(tool);
    if (fit(tool.inputSchema, empty.arguments).verdict === 'misfit') await this.send('default', empty);
    const base = best?.draft ?? last;
    if (!base) return;
    const cases = [
      ...(best?.worth ? controlCase(tool, base) : []),
      ...invalidCases(tool, base, false),
      ...(best && triesNull ? nullCase(tool, base) : []),
    ];
    for (const { purpose, draft, varied } of cases) await this.send(purpose, draft, varied);
  }

  /** The optional filters of free text that no call has set yet. */
  private unusedFilters(base: Arguments): InputModel[] {
    const isUnused = ({ slot, use, role }: InputModel): boolean =>
      use === 'filter' &&
      slot.type === 'string' &&
      !slot.schema.enum &&
      role !== 'text' &&
      valueIn(base.arguments, slot) === undefined;
    return variableInputs(this.tool).filter(isUnused).slice(0, MAX_FILTERS);
  }

  private get options(): ReadOptions {
    return { ...this.reading.lessons, operation: this.reading.operation };
  }

  /** Resolves to whether a call was made. */
  private async tryNext(isWanted: (draft: ReadDraft) => boolean): Promise<boolean> {
    if (this.reading.tries >= MAX_TRIES) return false;
    let isFirst = true;
    for (const draft of readDrafts(this.tool, this.knowledge, this.options)) {
      // Long shots are ranked last, so no later draft can do without one either.
      if (isFirst && draft.isLongShot && !isWanted(draft)) return false;
      isFirst = false;
      if (draft.valid && isWanted(draft) && !this.sent.has(canonicalJson(draft.arguments)))
        return (await this.attempt('typical', draft)) !== null;
    }
    return false;
  }

  private async attempt(purpose: CallPurpose, draft: ReadDraft, varied?: string): Promise<Call | null> {
    const { reading } = this;
    const call = await this.send(purpose, draft, varied);
    if (!call) return null;
    reading.tries++;
    if (purpose !== 'with-optional') reading.last = draft;
    if (succeeded(call)) this.weigh(call, draft);
    else if (purpose !== 'with-optional') await this.learnFrom(call, draft);
    return call;
  }

  private weigh(call: Call, draft: ReadDraft): void {
    const { reading, tool } = this;
    const worth = !broughtData(call) ? WORTH.nothing : draft.isLongShot ? WORTH.guessed : WORTH.real;
    const { rows } = recordsIn(call);
    const { best } = reading;
    const [isGiven, wasGiven] = [draft, best?.draft].map((one) =>
      Number(one?.inputs.some(({ origin }) => origin === 'given' || origin === 'tested') ?? 0),
    );
    const ranks = [
      [worth, isGiven ?? 0, rows.length],
      [best?.worth ?? -1, wasGiven ?? 0, best?.records ?? 0],
    ] as const;
    if (compareRanks([...ranks[0]], [...ranks[1]]) > 0)
      reading.best = { draft, worth, records: rows.length, characters: readReply(call.reply).text.length };
    if (worth === WORTH.nothing) return;
    const scopes = inputsFor(tool, 'scope').map(({ slot }) => [contextKey(slot.name), valueIn(call.arguments, slot)]);
    const around = { context: Object.fromEntries(scopes), records: rows.length, sample: rows[0]?.fields ?? {} };
    for (const input of inputsOf(tool)) {
      const [name, chosen] = [keptName(input, tool), draft.chosen.get(input.slot.path)];
      if (name === null || !chosen || ['given', 'shared', 'invented', 'schema'].includes(chosen.origin)) continue;
      const origin = isGuess(chosen) ? chosen.origin : 'learned';
      if (worth === WORTH.real) this.kept.push([name, { value: chosen.value, origin, from: chosen.from, ...around }]);
    }
  }

  /** Finds the input that a refusal is about: the one whose value it quotes, the one that it names, or the only guess. */
  private async learnFrom(refused: Call, draft: ReadDraft): Promise<void> {
    const { reading } = this;
    const { text: error } = readReply(refused.reply);
    const [topic] = topicsOf(error);
    const guesses = refused.inputs.filter(isGuess).map(({ path }) => ({ path, value: draft.chosen.get(path)?.value }));
    const quoted = guesses.filter(({ value }) => typeof value === 'string' && quotesValue(error, value));
    const named = guesses.filter(({ path }) => namesInput(error, path.replace(/\[\]$/, '').split('.').at(-1) ?? ''));
    const [culprit] = [quoted, named, guesses].find(({ length }) => length === 1) ?? [];
    if (culprit) reading.lessons = { ...reading.lessons, blamed: [...reading.lessons.blamed, { ...culprit, error }] };
    reading.isBlocked =
      isOutside(topic) &&
      (topic !== 'set-up' || guesses.length === 0) &&
      !refused.inputs.some(({ role }) => role === 'url');
    if (!reading.best && !reading.isBlocked) await this.addOptionals(refused);
  }

  /** The refusal may mean that an optional input is not optional. */
  private async addOptionals(refused: Call): Promise<void> {
    const { tool, reading } = this;
    const named = optionalsNamedIn(readReply(refused.reply).text, tool, refused);
    const optional = inputsOf(tool).filter(
      ({ required, slot }) => !required && valueIn(refused.arguments, slot) === undefined,
    );
    const isNamed = ({ slot }: (typeof optional)[number]): boolean => named.includes(slot.path);
    // The others are tried too, since any one of them may do instead.
    const others = refused.purpose === 'default' && optional.length <= MAX_OPTIONAL_RETRIES ? optional : [];
    const harmless = [...optional.filter(isNamed), ...others.filter((input) => !isNamed(input))].filter(
      (input) =>
        !['flag', 'output'].includes(input.use) && !inputActs(input.slot) && (input.role !== 'path' || isNamed(input)),
    );
    const include = (path: string): string[] => [...this.reading.lessons.include, path];
    const moved: string[] = [];
    for (const { slot } of harmless.slice(0, MAX_OPTIONAL_RETRIES)) {
      const draft = draftRead(tool, this.knowledge, { ...this.options, include: include(slot.path) });
      const call = draft.valid ? await this.attempt('with-optional', draft, slot.path) : null;
      if (!call || readReply(call.reply).text === readReply(refused.reply).text) continue;
      const isReal = !call.inputs.some(isMadeUp);
      moved.splice(isReal && succeeded(call) ? 0 : moved.length, 0, slot.path);
    }
    // Where no one of them helps, the error may be asking for all.
    const paths = moved.length > 0 ? moved.slice(0, 1) : harmless.filter(isNamed).map(({ slot }) => slot.path);
    reading.lessons = { ...reading.lessons, include: [...reading.lessons.include, ...paths] };
  }

  /** Resolves to the call as it is kept, or to `null` if it has been made before or may not be made. */
  private async send(purpose: CallPurpose, draft: Arguments, varied?: string): Promise<Call | null> {
    const { tool, lane } = this;
    const key = canonicalJson(draft.arguments);
    if (this.sent.has(key)) return null;
    this.sent.add(key);
    const call = (await lane.call({ tool, purpose, draft, varied, repeatable: true })) && lane.calls.at(-1);
    if (call && !isBuiltToFail(call) && broughtData(call)) this.facts.push(...factsIn(call, tool));
    return call ?? null;
  }
}
