import { randomBytes } from 'node:crypto';
import { leaves } from '../../../base/json.js';
import { isKeyRole } from '../../../mcp/effects/roles.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { inputsOf } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import { contextKey, type Fact, sentFacts } from '../../infer/replies/facts.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { containersOf } from '../arguments/write-draft.js';
import { assignedIds, offeredIds, type Readers } from './assigned-ids.js';
import { type CreatedRecord, markOf } from './created-record.js';

/** Knows which records are ours. No tool that writes is aimed at any other. */
export class Ledger {
  /** Random, whatever the seed: a record left by an earlier run is not this run's own. */
  readonly marker: string = `assay${randomBytes(3).toString('hex')}`;
  readonly records: CreatedRecord[] = [];
  private marks = 0;

  /** By the name of a creator, the input that the config says names its records. */
  constructor(private readonly declaredKeys: ReadonlyMap<string, string | undefined>) {}

  mark(): string {
    return `${this.marker}-${String(++this.marks).padStart(3, '0')}`;
  }

  madeBy(tool: Tool): CreatedRecord[] {
    return this.records.filter((made) => made.tool === tool);
  }

  /** The records that any tool may be aimed at. Those of a probe are that probe's alone. */
  shared(): CreatedRecord[] {
    return this.records.filter(({ call, deleted }) => call.purpose !== 'probe' && !deleted);
  }

  /** What names the shared records. */
  facts(): Fact[] {
    return this.shared().flatMap(({ facts }) => facts);
  }

  /** Works out what a call to a creator made, and enters it. */
  async register(call: Call, tool: Tool, means: Readers): Promise<CreatedRecord> {
    const sent = leaves(call.arguments).map(({ path, value }) => {
      const name = String(path.findLast((key) => typeof key === 'string'));
      const input = call.inputs.find((one) => one.path.replace(/\[\]$/, '').split('.').at(-1) === name);
      const isParent = input?.from !== undefined || input?.origin === 'entered';
      return { name, role: input?.role ?? 'other', value: String(value), isParent };
    });
    // A parent that the user's test has named holds the record as a scope does.
    const parentsGiven = inputsOf(tool).filter(
      ({ slot, role }) =>
        isKeyRole(role) && call.inputs.some(({ path, origin }) => path === slot.path && origin === 'entered'),
    );
    const containers = [...containersOf(tool), ...parentsGiven].map(({ slot }) => slot);
    const own = sent.filter(
      ({ name, value, isParent }) =>
        value.includes(this.marker) && !isParent && !containers.some((slot) => slot.name === name),
    );
    const declared = this.declaredKeys.get(tool.name);
    const key = own.find(({ name, role }) => (declared ? name === declared : isKeyRole(role))) ?? null;
    const entered = containers.map((slot) => [contextKey(slot.name), valueIn(call.arguments, slot)]);
    const scope = Object.fromEntries(entered.filter(([, value]) => value !== undefined));

    const purpose = call.purpose === 'probe' ? 'probe' : 'typical';
    const ids = succeeded(call)
      ? await assignedIds({ ...means, call, tool, marks: own.map(markOf), marker: this.marker, scope, purpose })
      : [];
    const parents = this.facts().filter((fact) =>
      sent.some(({ value, isParent }) => isParent && value === String(fact.value)),
    );
    const marked = sentFacts(call, tool, this.marker).filter((fact) => own.some(({ value }) => value === fact.value));
    // `assignee_name` names somebody, and picks no task.
    const isOwnKey = ({ value, field, owner }: Fact): boolean =>
      value === key?.value && (declared !== undefined || field.length < 2 || field.at(-2) === owner.at(-1));
    const handle = ids[0] ?? marked.find(isOwnKey);
    const facts = [...ids, ...marked].map(
      (fact): Fact => ({ ...fact, context: scope, ...(fact === handle && { isHandle: true }) }),
    );
    const made: CreatedRecord = {
      tool,
      call,
      key,
      values: own.filter((one) => one !== key),
      id: ids.length > 0 ? (facts[0] ?? null) : null,
      facts,
      parents,
      offered: succeeded(call) ? offeredIds(call, tool) : [],
      scope,
      deleted: !succeeded(call),
    };
    this.records.push(made);
    if (!made.deleted) means.knowledge.facts.add(purpose === 'probe' ? facts.slice(0, ids.length) : facts);
    return made;
  }
}
