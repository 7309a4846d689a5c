import { unique } from '../../../base/lists.js';
import { fit } from '../../../base/schema/fit.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { inputActs } from '../../../mcp/effects/side-effects.js';
import { readsFeed } from '../../../mcp/effects/tool-class.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call, CallPurpose } from '../../evidence/types.js';
import { broughtData } from '../../infer/replies/answers.js';
import { factsIn } from '../../infer/replies/facts.js';
import { isBuiltToFail, optionalsNamedIn, succeeded } from '../../infer/replies/outcome.js';
import { type Draft, type DraftOptions, draftArguments, type Sources } from '../arguments/draft.js';
import { controlCase, edgeCases, invalidCases, type Variation } from '../arguments/variations.js';
import type { Caller } from './caller.js';

/** How many learned values are tried for one tool, and how long a chain of tools that feed each other may be. */
const MAX_RANKS = 3;
const MAX_ROUNDS = 5;
const MAX_TYPICAL_CALLS = 8;
const MAX_OPTIONAL_RETRIES = 3;

interface State {
  tool: Tool;
  /** The arguments already sent, as JSON. */
  sent: Set<string>;
  typicalCalls: number;
  /** The call that worked, which edge and invalid calls vary. */
  working: Draft | null;
  /** Whether that call brought any data. Until one does, other values are worth a try. */
  hasData: boolean;
  /** The last valid call, to vary when none worked. */
  last: Draft | null;
}

/** Calls the read tools, feeding each what the others returned. */
export class ReadCalls {
  private readonly states: State[];

  constructor(
    tools: Tool[],
    private readonly caller: Caller,
    private readonly sources: Sources,
  ) {
    this.states = tools.map((tool) => ({
      tool,
      sent: new Set(),
      typicalCalls: 0,
      working: null,
      hasData: false,
      last: null,
    }));
  }

  async callValid(): Promise<void> {
    for (const state of this.states) await this.callDefault(state);
    await this.settleWithRealValues();
    for (const state of this.states.filter(({ working }) => !working)) await this.tryTypical(state, this.draft(state));
    await this.settleWithRealValues();
  }

  /** After writes there are records to read where there were none. */
  async callAgain(): Promise<void> {
    for (const state of this.states) {
      const draft = this.draft(state);
      if (draft.inputs.some(({ from }) => from !== undefined)) await this.tryTypical(state, draft);
    }
  }

  async callInvalid(): Promise<void> {
    for (const state of this.states) {
      const empty = this.draft(state, { bare: true });
      if (fit(state.tool.inputSchema, empty.arguments).verdict === 'misfit') await this.send(state, 'default', empty);
      const base = state.working ?? state.last;
      const control = state.working && state.hasData ? controlCase(state.tool, state.working) : [];
      for (const { purpose, draft, varied } of base ? [...control, ...invalidCases(state.tool, base, false)] : []) {
        await this.send(state, purpose, draft, varied);
      }
    }
  }

  /** Reads each feed or log once more, now that our own calls could be in it. */
  async callFeeds(): Promise<void> {
    for (const { tool, working } of this.states) {
      if (working && readsFeed(tool))
        await this.caller.call({ tool, purpose: 'feed', draft: working, repeatable: true });
    }
  }

  private unsettled(): State[] {
    return this.states.filter((state) => !state.hasData);
  }

  private draft(state: State, options?: DraftOptions): Draft {
    return draftArguments(state.tool, this.sources, options);
  }

  private async callDefault(state: State): Promise<void> {
    const draft = this.draft(state, { bare: true });
    // An invalid `{}` waits for the other invalid calls, so that a crash on it costs no valid one.
    const call = draft.valid ? await this.send(state, 'default', draft) : null;
    if (!call) return;
    await this.follow(state, call, draft);
    // The user's values deserve a call even where none is needed.
    await this.tryTypical(state, this.draft(state));
  }

  private async settleWithRealValues(): Promise<void> {
    for (let round = 0; round < MAX_ROUNDS && this.unsettled().length > 0; round++) {
      const before = this.caller.calls.length;
      for (const state of this.unsettled()) await this.tryRealValues(state);
      if (this.caller.calls.length === before) await this.explore();
      if (this.caller.calls.length === before) return;
    }
  }

  private async tryRealValues(state: State): Promise<void> {
    const ranks = Array.from({ length: MAX_RANKS }, (_, rank) => ({ rank, shared: false }));
    for (const options of [{}, ...ranks, { broadSearch: true }]) {
      const draft = this.draft(state, options);
      if (!draft.inventsKey) await this.tryTypical(state, draft);
      if (state.hasData) return;
    }
  }

  /** Some tool still lacks a value. The first folder or project may have been empty, so list the next ones. */
  private async explore(): Promise<void> {
    for (const state of this.states.filter(({ tool, working }) => working && isListTool(tool))) {
      for (let rank = 1; rank < MAX_TYPICAL_CALLS; rank++) {
        const draft = this.draft(state, { rank, shared: false });
        const isChain = draft.inputs.some(({ role, from }) => from !== undefined && role !== 'query');
        if (isChain && (await this.tryTypical(state, draft))) break;
      }
    }
  }

  /** Resolves to whether a call was made. */
  private async tryTypical(state: State, draft: Draft): Promise<boolean> {
    if (!draft.valid || state.typicalCalls >= MAX_TYPICAL_CALLS) return false;
    const call = await this.send(state, 'typical', draft);
    if (!call) return false;
    state.typicalCalls++;
    await this.follow(state, call, draft);
    return true;
  }

  private async follow(state: State, call: Call, draft: Draft): Promise<void> {
    state.last = draft;
    if (state.working ? !state.hasData && broughtData(call) : succeeded(call)) return this.settle(state, call, draft);
    if (!state.working) await this.addOptionals(state, call);
    if (!state.working && !draft.inventsKey) await this.tryOtherChoices(state, draft);
  }

  /** The first value of an enum may be the one that is broken. */
  private async tryOtherChoices(state: State, refused: Draft): Promise<void> {
    const isChoice = ({ draft, varied }: Variation): boolean =>
      varied in refused.arguments && draft.inputs.some(({ path, origin }) => path === varied && origin === 'schema');
    for (const { draft } of edgeCases(state.tool, refused).filter(isChoice)) {
      const call = state.typicalCalls++ < MAX_TYPICAL_CALLS ? await this.send(state, 'typical', draft) : null;
      if (call && succeeded(call)) return this.settle(state, call, draft);
    }
  }

  private async settle(state: State, call: Call, working: Draft): Promise<void> {
    state.working = working;
    state.hasData = broughtData(call);
    for (const { purpose, draft, varied } of edgeCases(state.tool, working))
      await this.send(state, purpose, draft, varied);
  }

  /** The refusal may mean that an optional input is not optional. */
  private async addOptionals(state: State, refused: Call): Promise<void> {
    const { tool } = state;
    const named = optionalsNamedIn(readReply(refused.reply).text, tool, refused);
    const optional = topInputs(tool).filter(({ required }) => !required);
    const unnamed = refused.purpose === 'default' && optional.length <= MAX_OPTIONAL_RETRIES ? optional : [];
    // The others are tried too, since any one of them may do instead.
    const candidates = unique([...optional.filter(({ slot }) => named.includes(slot.name)), ...unnamed]);
    const harmless = candidates.filter(
      ({ slot, role }) => slot.type !== 'boolean' && !inputActs(slot) && (role !== 'path' || named.includes(slot.name)),
    );
    let working: [Call, Draft] | null = null;
    for (const { slot } of harmless.slice(0, MAX_OPTIONAL_RETRIES)) {
      const draft = this.draft(state, { include: [slot.name] });
      const call = draft.valid ? await this.send(state, 'with-optional', draft, slot.name) : null;
      if (call && succeeded(call)) working ??= [call, draft];
    }
    if (working) await this.settle(state, ...working);
  }

  private async send(state: State, purpose: CallPurpose, draft: Draft, varied?: string): Promise<Call | null> {
    const key = JSON.stringify(draft.arguments);
    if (state.sent.has(key)) return null;
    state.sent.add(key);
    const call = await this.caller.call({ tool: state.tool, purpose, draft, varied, repeatable: true });
    if (call && !isBuiltToFail(call) && broughtData(call)) this.sources.facts.push(...factsIn(call, state.tool));
    return call;
  }
}
