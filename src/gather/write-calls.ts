import { randomBytes } from 'node:crypto';
import { leaves } from '../base/json.js';
import { ID_WORDS, isKeyRole } from '../evidence/roles.js';
import { classify } from '../evidence/tool-class.js';
import type { Call, SkippedTool } from '../evidence/types.js';
import { wordingOf } from '../evidence/verbs.js';
import { argFlags, succeeded } from '../evidence/verdict.js';
import { type Draft, draftArguments, type Sources } from './arguments.js';
import type { Caller } from './caller.js';
import { type Fact, factsIn, sentFacts } from './facts.js';
import { allowFlag, type ChosenTool } from './selection.js';
import { invalidCases, type Variation } from './variations.js';

const creates = ({ tool }: ChosenTool): boolean => classify(tool).action === 'create';
const removes = ({ tool }: ChosenTool): boolean => ['delete', 'wipe'].includes(classify(tool).action ?? '');

/** Calls the tools that change data, and gives them only marked values and records that this run made. */
export class WriteCalls {
  /** Random, whatever the seed: a record left by an earlier run is not this run's own. */
  readonly marker: string = `assay${randomBytes(3).toString('hex')}`;
  private readonly own: Fact[] = [];
  private marks = 0;

  constructor(private readonly sources: Sources) {}

  /** Why a tool cannot be kept to this run's records, or `null` if it can. */
  objection(chosen: ChosenTool): SkippedTool | null {
    const { tool, named } = chosen;
    const { unsafeInput, inputs } = this.draft(chosen);
    if (unsafeInput !== null) {
      const reason = `any value for ${unsafeInput} could name a real record`;
      return { tool: tool.name, reason, flag: argFlags(tool, [{ path: unsafeInput }]) };
    }
    const confined = creates(chosen)
      ? inputs.some(({ origin }) => origin !== 'schema')
      : inputs.some(({ role }) => isKeyRole(role));
    return confined || named
      ? null
      : { tool: tool.name, reason: 'no input keeps it to the records of this run', flag: allowFlag(tool) };
  }

  async callCreators(tools: ChosenTool[], caller: Caller): Promise<void> {
    const needsParent = (chosen: ChosenTool): number =>
      Number(this.draft(chosen).inputs.some(({ role }) => role === 'id'));
    for (const chosen of tools.filter(creates).sort((a, b) => needsParent(a) - needsParent(b))) {
      const call = await this.exercise(chosen, caller);
      if (call && succeeded(call)) this.adopt(call, chosen);
    }
  }

  /** Deleting comes last, so that the other tools find our records still there. */
  async callOthers(tools: ChosenTool[], caller: Caller): Promise<void> {
    const others = tools.filter((chosen) => !creates(chosen));
    for (const chosen of others.sort((a, b) => Number(removes(a)) - Number(removes(b))))
      await this.exercise(chosen, caller);
  }

  private draft(chosen: ChosenTool): Draft {
    // A creator needs a fresh key for its own kind of record, and may hang it on any other of ours.
    const subject = wordingOf(chosen.tool).nouns.at(-1);
    const facts = creates(chosen) ? this.own.filter((fact) => fact.owner.at(-1) !== subject && !fact.entry) : this.own;
    // `--arg path=…` is given with reading in mind, and must not become the file that gets overwritten.
    const shared = chosen.named && classify(chosen.tool).kind !== 'write';
    return draftArguments(
      chosen.tool,
      { ...this.sources, facts },
      { shared, mark: () => `${this.marker}-${++this.marks}` },
    );
  }

  private async exercise(chosen: ChosenTool, caller: Caller): Promise<Call | null> {
    const { tool } = chosen;
    const draft = this.draft(chosen);
    if (!draft.valid) return null;
    const call = await caller.call({ tool, purpose: 'typical', draft, repeatable: false });
    for (const invalid of this.invalidCases(chosen)) await caller.call({ tool, ...invalid, repeatable: false });
    return call;
  }

  /** None for a tool that deletes, executes, sends or spends, or that works on a record of the user's choosing. */
  invalidCases(chosen: ChosenTool): Variation[] {
    const draft = this.draft(chosen);
    const onceOnly =
      classify(chosen.tool).kind !== 'write' ||
      removes(chosen) ||
      draft.inputs.some(({ origin }) => origin === 'given');
    return onceOnly ? [] : invalidCases(chosen.tool, draft, true);
  }

  /** Takes as ours the keys that we sent, and the ID that the server gave the new record. */
  private adopt(call: Call, { tool }: ChosenTool): void {
    const subject = wordingOf(tool).nouns.at(-1);
    const isId = ({ field, owner }: Fact): boolean =>
      ID_WORDS.has(field.at(-1) ?? '') && (field.at(-2) ?? owner.at(-1)) === subject;
    const ids = factsIn({ ...call, arguments: {}, inputs: [] }, tool).filter(isId);
    const marked = ids.filter(({ context }) =>
      leaves(context).some(({ path, value }) => path.length === 1 && String(value).includes(this.marker)),
    );
    // A reply that holds several IDs may be listing other people's records beside ours.
    const assigned = marked.length > 0 ? marked : new Set(ids.map(({ value }) => String(value))).size === 1 ? ids : [];
    const facts = [...assigned, ...sentFacts(call, tool, this.marker)];
    this.own.push(...facts);
    this.sources.facts.push(...facts);
  }
}
