import { GOES_BY_POSITION, MAY_REPLACE, OVERWRITES, SINGLETONS } from '../../../lexicon/writes.js';
import { argFlags, isKeyRole } from '../../../mcp/effects/roles.js';
import { classify, isKnownToAct, makesRecords } from '../../../mcp/effects/tool-class.js';
import { subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { inputsOf } from '../../infer/model/inputs.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { invalidCases, type Variation } from '../arguments/variations.js';
import { draftWrite, type WriteDraft, type WriteOptions } from '../arguments/write-draft.js';
import type { Knowledge } from '../values/knowledge.js';
import { isStillOurs } from './assigned-ids.js';
import type { Caller } from './caller.js';
import type { Ledger } from './ledger.js';
import { allowFlag, type ChosenTool, type Skipped } from './selection.js';

const overwrites = (tool: Tool): boolean => OVERWRITES.test(wordingOf(tool).name?.word ?? '');
const creates = ({ tool }: ChosenTool): boolean => makesRecords(tool);
const removes = ({ tool }: ChosenTool): boolean => ['delete', 'wipe'].includes(classify(tool).action ?? '');

/** Calls the tools that change data, and gives them only marked values and records that this run made. */
export class WriteCalls {
  private readonly creatable: Set<string | undefined>;

  constructor(
    private readonly knowledge: Knowledge,
    readonly ledger: Ledger,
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

  private isConfined(chosen: ChosenTool, inputs: WriteDraft['inputs']): boolean {
    const keys = inputs.filter(({ role }) => isKeyRole(role));
    if (keys.some(({ role, origin }) => role !== 'name' || origin === 'given')) return true;
    if (SINGLETONS.has(subjectOf(chosen.tool) ?? '')) return false;
    if (creates(chosen)) {
      return overwrites(chosen.tool)
        ? keys.length > 0
        : inputs.some(({ origin }) => origin !== 'schema' && origin !== 'empty');
    }
    // A name picks the record to delete or move. To an update it may be the new value, unless such records are made by name.
    const picks = removes(chosen) || keys.length > 1 || this.creatable.has(subjectOf(chosen.tool));
    return keys.length > 0 && picks;
  }

  async callCreators(tools: ChosenTool[], readers: Tool[], caller: Caller): Promise<void> {
    // What holds other records is made before them.
    const needsParent = ({ tool }: ChosenTool): number =>
      inputsOf(tool).filter(
        ({ required, role, thing, use }) =>
          required && (role === 'id' || use === 'scope' || (thing !== subjectOf(tool) && this.creatable.has(thing))),
      ).length;
    for (const chosen of tools.filter(creates).sort((a, b) => needsParent(a) - needsParent(b))) {
      const call = await this.exercise(chosen, caller);
      if (call && succeeded(call))
        await this.ledger.register(call, chosen.tool, { readers, caller, knowledge: this.knowledge });
    }
  }

  /** Deleting comes last, so that the other tools find our records still there. */
  async callOthers(tools: ChosenTool[], readers: Tool[], caller: Caller): Promise<void> {
    const { marker } = this.ledger;
    const others = tools.filter((chosen) => !creates(chosen));
    for (const chosen of others.sort((a, b) => Number(removes(a)) - Number(removes(b)))) {
      for (const made of this.ledger.shared()) {
        const { id } = made;
        if (!id || (await isStillOurs(id, marker, { readers, caller, knowledge: this.knowledge }))) continue;
        made.facts = made.facts.filter(({ value }) => String(value).includes(marker));
        made.id = null;
      }
      await this.exercise(chosen, caller);
    }
  }

  /** A creator needs a fresh key for its own kind of record, and may hang it on any other of ours. */
  draftNew(tool: Tool, options: Partial<WriteOptions> = {}): WriteDraft {
    const own = this.ledger.facts().filter((fact) => fact.owner.at(-1) !== subjectOf(tool) && !fact.entry);
    // What may replace a whole scope, or reach beyond it, is kept out of real ones.
    const adds =
      classify(tool).kind === 'write' &&
      classify(tool).action === 'create' &&
      !overwrites(tool) &&
      !MAY_REPLACE.test(tool.description);
    return draftWrite(tool, this.knowledge, { mark: () => this.ledger.mark(), own, adds, ...options });
  }

  draft(chosen: ChosenTool): WriteDraft {
    if (creates(chosen)) return this.draftNew(chosen.tool);
    return draftWrite(chosen.tool, this.knowledge, { mark: () => this.ledger.mark(), own: this.ledger.facts() });
  }

  private async exercise(chosen: ChosenTool, caller: Caller): Promise<Call | null> {
    const { tool } = chosen;
    const draft = this.draft(chosen);
    if (!draft.valid || draft.unsafeInput !== null) return null;
    const call = await caller.call({ tool, purpose: 'typical', draft, repeatable: false });
    // The call may have moved our record, and its old position would then be somebody else's.
    const byPosition =
      draft.inputs.some(({ origin, role }) => origin === 'own' && role === 'id') &&
      GOES_BY_POSITION.test(tool.description);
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
