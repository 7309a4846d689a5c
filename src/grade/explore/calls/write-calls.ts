import { randomBytes } from 'node:crypto';
import { wordSet } from '../../../base/words.js';
import { argFlags, isKeyRole } from '../../../mcp/effects/roles.js';
import { classify, isKnownToAct, makesRecords } from '../../../mcp/effects/tool-class.js';
import { subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { type Fact, sentFacts } from '../../infer/replies/facts.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { type Draft, type DraftOptions, draftArguments, type Sources } from '../arguments/draft.js';
import { invalidCases, type Variation } from '../arguments/variations.js';
import type { Caller } from './caller.js';
import { assignedIds, isStillOurs } from './own-records.js';
import { allowFlag, type ChosenTool, type Skipped } from './selection.js';

/** Things of which there is usually one, so that saving one overwrites the user's. */
const SINGLETONS = wordSet('profile config configuration setting preference account state option');

const creates = ({ tool }: ChosenTool): boolean => makesRecords(tool);
const removes = ({ tool }: ChosenTool): boolean => ['delete', 'wipe'].includes(classify(tool).action ?? '');

/** Calls the tools that change data, and gives them only marked values and records that this run made. */
export class WriteCalls {
  /** Random, whatever the seed: a record left by an earlier run is not this run's own. */
  readonly marker: string = `assay${randomBytes(3).toString('hex')}`;
  private readonly own: Fact[] = [];
  private readonly ids = new Map<Call, Fact[]>();
  private marks = 0;

  private readonly creatable: Set<string | undefined>;

  constructor(
    private readonly sources: Sources,
    tools: Tool[],
  ) {
    this.creatable = new Set(tools.filter((tool) => classify(tool).action === 'create').map(subjectOf));
  }

  /** Why a tool cannot be kept to this run's records, or `null` if it can. */
  objection(chosen: ChosenTool): Skipped | null {
    const { tool, named } = chosen;
    const { unsafeInput, inputs } = this.draft(chosen);
    if (unsafeInput !== null) {
      const reason = `any value for ${unsafeInput} could name a real record, and the tool would change the one that you give`;
      return {
        tool: tool.name,
        reason,
        flag: argFlags(tool, [unsafeInput]),
        held: isKnownToAct(tool),
        needsValues: true,
      };
    }
    if (named || this.isConfined(chosen, inputs)) return null;
    return {
      tool: tool.name,
      reason: 'no input keeps it to the records of this run',
      flag: allowFlag(tool),
      held: true,
    };
  }

  private isConfined(chosen: ChosenTool, inputs: Draft['inputs']): boolean {
    const keys = inputs.filter(({ role }) => isKeyRole(role));
    if (keys.some(({ role, origin }) => role !== 'name' || origin === 'given')) return true;
    if (SINGLETONS.has(subjectOf(chosen.tool) ?? '')) return false;
    if (creates(chosen)) {
      const overwrites = /^(save|write|put|store|import)$/.test(wordingOf(chosen.tool).name?.word ?? '');
      return overwrites ? keys.length > 0 : inputs.some(({ origin }) => origin !== 'schema' && origin !== 'empty');
    }
    // A name picks the record to delete or move. To an update it may be the new value, unless such records are made by name.
    const picks = removes(chosen) || keys.length > 1 || this.creatable.has(subjectOf(chosen.tool));
    return keys.length > 0 && picks;
  }

  async callCreators(tools: ChosenTool[], readers: Tool[], caller: Caller): Promise<void> {
    const needsParent = (chosen: ChosenTool): number =>
      Number(this.draft(chosen).inputs.some(({ role }) => role === 'id'));
    for (const chosen of tools.filter(creates).sort((a, b) => needsParent(a) - needsParent(b))) {
      const call = await this.exercise(chosen, caller);
      if (!call || !succeeded(call)) continue;
      const { tool } = chosen;
      // A parent's key stays the parent's.
      const sent = sentFacts(call, tool, this.marker).filter(
        ({ value }) => !this.own.some((fact) => fact.value === value),
      );
      const marks = sent.map(({ value }) => String(value));
      const ids = await assignedIds({ call, tool, marks, readers, caller, sources: this.sources });
      this.ids.set(call, ids);
      const facts = [...ids, ...sent];
      this.own.push(...facts);
      this.sources.facts.push(...facts);
    }
  }

  /** Deleting comes last, so that the other tools find our records still there. */
  async callOthers(tools: ChosenTool[], readers: Tool[], caller: Caller): Promise<void> {
    const others = tools.filter((chosen) => !creates(chosen));
    for (const chosen of others.sort((a, b) => Number(removes(a)) - Number(removes(b)))) {
      for (const id of this.own.filter(({ value }) => !String(value).includes(this.marker))) {
        if (!(await isStillOurs(id, this.marker, { readers, caller, sources: this.sources })))
          this.own.splice(this.own.indexOf(id), 1);
      }
      await this.exercise(chosen, caller);
    }
  }

  mark(): string {
    return `${this.marker}-${String(++this.marks).padStart(3, '0')}`;
  }

  /** The IDs that the server was seen to give the record of this call, if that was looked into. */
  idsOf(call: Call): Fact[] | undefined {
    return this.ids.get(call);
  }

  /** A creator needs a fresh key for its own kind of record, and may hang it on any other of ours. */
  draftNew(tool: Tool, options: DraftOptions = {}): Draft {
    const facts = this.own.filter((fact) => fact.owner.at(-1) !== subjectOf(tool) && !fact.entry);
    return draftArguments(tool, { ...this.sources, facts }, { mark: () => this.mark(), ...options });
  }

  draft(chosen: ChosenTool): Draft {
    if (creates(chosen)) return this.draftNew(chosen.tool);
    return draftArguments(chosen.tool, { ...this.sources, facts: this.own }, { mark: () => this.mark() });
  }

  private async exercise(chosen: ChosenTool, caller: Caller): Promise<Call | null> {
    const { tool } = chosen;
    const draft = this.draft(chosen);
    if (!draft.valid) return null;
    const call = await caller.call({ tool, purpose: 'typical', draft, repeatable: false });
    // The call may have moved our record, and its old position would then be somebody else's.
    const byPosition =
      draft.inputs.some(({ origin, role }) => origin === 'own' && role === 'id') &&
      /number|position|index/i.test(tool.description);
    for (const invalid of byPosition ? [] : this.invalidCases(chosen))
      await caller.call({ tool, ...invalid, repeatable: false });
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
}
