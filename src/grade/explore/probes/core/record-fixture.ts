import { setTimeout as sleep } from 'node:timers/promises';
import { type JsonObject, leaves } from '../../../../base/json.js';
import type { InputSlot } from '../../../../base/schema/sample.js';
import { isKeyRole, topInputs } from '../../../../mcp/effects/roles.js';
import { inputActs } from '../../../../mcp/effects/side-effects.js';
import { readsFeed } from '../../../../mcp/effects/tool-class.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import { readReply } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Call } from '../../../evidence/types.js';
import { saysNotFound, topicsOf } from '../../../infer/replies/error-words.js';
import { type Fact, sentFacts } from '../../../infer/replies/facts.js';
import { succeeded } from '../../../infer/replies/outcome.js';
import { type Draft, draftArguments } from '../../arguments/draft.js';
import { assignedIds, offeredIds } from '../../calls/own-records.js';
import type { WriteCalls } from '../../calls/write-calls.js';
import { type CreatedRecord, markOf, marksOf, type ReadBack, shows } from './created-record.js';
import { askingForAll } from './list-inputs.js';
import type { Pairing } from './pairing.js';
import { giveWriterValues, type ProbeContext, ProbeStopped, RUN_AGAIN } from './probe.js';
import { argumentsForRecord } from './record-arguments.js';
import { valuesText } from './records.js';

/** How long a server that indexes in the background gets before a record counts as missing. */
const SETTLE_MS = 400;

/** Inputs that say where a record goes. A value of the user's for any other key names a record of theirs. */
const SCOPES = /^(project|parent|owner|workspace|team|org|repo|folder)/;

const isFreeText = ({ type, schema, name }: InputSlot): boolean =>
  type === 'string' && !schema.enum && !schema.format && !schema.pattern && !/date|time|due/i.test(name);

/** One kind of record: how to write one with marked values, and how to find it again. */
export class RecordFixture {
  readonly made: CreatedRecord[] = [];
  /** The reader that has been seen to show these records. */
  reader: Tool | null = null;
  /** Whether new records get their optional text inputs too. */
  fillsOptionals = true;

  constructor(
    readonly context: ProbeContext,
    readonly pairing: Pairing,
    private readonly writes: WriteCalls,
  ) {}

  mark(): string {
    return this.writes.mark();
  }

  /** Arguments for a new record. `fixed` sets inputs by name. */
  draft(fixed: JsonObject = {}): Draft {
    const { create, declared } = this.pairing;
    const include = topInputs(create)
      .filter(
        ({ slot, role }) =>
          this.fillsOptionals &&
          (role === 'text' || role === 'other') &&
          isFreeText(slot) &&
          !SCOPES.test(slot.name) &&
          !inputActs(slot),
      )
      .map(({ slot }) => slot.name);
    const key = declared?.key ? { [declared.key]: this.mark() } : {};
    const draft = this.writes.draftNew(create, { include, fixed: { ...key, ...fixed } });
    const users = draft.inputs.find(
      ({ origin, role, path }) => origin === 'given' && isKeyRole(role) && !SCOPES.test(path),
    );
    const unsafe = draft.unsafeInput ?? users?.path;
    if (unsafe)
      throw new ProbeStopped(
        `its input ${unsafe} cannot be kept to records of this run`,
        'Probes need a key that takes any text.',
      );
    return draft;
  }

  async create(draft: Draft = this.draft()): Promise<CreatedRecord> {
    if (!draft.valid)
      throw new ProbeStopped('no marked record fits its schema', giveWriterValues(this.pairing.create.name));
    return this.register(await this.context.call(this.pairing.create, draft.arguments, draft.inputs));
  }

  /** Works out what a call to the writer made. */
  async register(call: Call, known?: Fact[]): Promise<CreatedRecord> {
    const { create: tool, declared } = this.pairing;
    const { context } = this;
    const strings = leaves(call.arguments).filter(
      ({ value }) => typeof value === 'string' && value.includes(this.writes.marker),
    );
    const sent = strings.map(({ path, value }) => {
      const name = String(path.findLast((key) => typeof key === 'string'));
      const input = call.inputs.find((one) => one.path.replace(/\[\]$/, '').split('.').at(-1) === name);
      return { name, role: input?.role ?? 'other', value: String(value), isParent: input?.from !== undefined };
    });
    const own = sent.filter(({ isParent }) => !isParent);
    const key = own.find(({ name, role }) => (declared?.key ? name === declared.key : isKeyRole(role))) ?? null;
    const search = {
      call,
      tool,
      marks: own.map(markOf),
      readers: this.readers(),
      caller: context.caller,
      sources: context.sources,
      purpose: 'probe' as const,
    };
    const offered = succeeded(call) ? offeredIds(call, tool) : [];
    const ids = known ?? (succeeded(call) ? await assignedIds(search) : []);
    context.sources.facts.push(...ids);
    const facts = [...ids, ...sentFacts(call, tool, this.writes.marker)];
    const made: CreatedRecord = {
      call,
      key,
      values: own.filter((one) => one !== key),
      id: ids[0] ?? null,
      facts,
      offered,
      deleted: !succeeded(call),
    };
    this.made.push(made);
    return made;
  }

  private readers(): Tool[] {
    return this.pairing.read ? [this.pairing.read] : this.context.readers.filter((tool) => !readsFeed(tool));
  }

  /**
   * Arguments that aim `tool` at this record, or `null` if that cannot be done safely. An ID can pass to another record,
   * as a position in a list does, so it is used only just after a read has shown our mark under it.
   */
  async aim(
    tool: Tool,
    made: CreatedRecord,
    declaredKey: string | undefined,
    fixed: JsonObject = {},
  ): Promise<Draft | null> {
    const options = { declaredKey, fixed, sources: this.context.sources, mark: () => this.mark() };
    const aimed = (): Draft | null => argumentsForRecord(tool, made, options);
    const byKey = made.id ? null : aimed();
    return byKey ?? ((await this.confirmId(made)) ? aimed() : null);
  }

  /** Whether a read shows our mark under the record's ID. A list may show that the ID has changed, and it is then updated. */
  async confirmId(made: CreatedRecord): Promise<boolean> {
    const { id } = made;
    const look = await this.look(made);
    if (!look || !shows(look, made)) return false;
    if (id && look.direct && leaves(look.call.arguments).some(({ value }) => String(value) === String(id.value)))
      return true;
    const marks = marksOf(made);
    const current = offeredIds(look.call, look.tool).find(({ record }) => marks.some((mark) => record.includes(mark)));
    if (current) {
      made.facts = [current, ...made.facts.filter(({ value }) => value !== id?.value)];
      made.id = current;
    }
    return current !== undefined;
  }

  /** Whether a delete can be sent again: by a marked key, or by an ID that no record has now. */
  async canDeleteAgain(made: CreatedRecord): Promise<boolean> {
    const look = made.id ? await this.look(made) : null;
    return !made.id || (look?.direct === true && saysNotFound(readReply(look.call.reply).text));
  }

  async lookWith(tool: Tool, made: CreatedRecord): Promise<ReadBack | null> {
    const { declared } = this.pairing;
    const [word] = [made.key ?? made.values[0] ?? []].flat().map(markOf);
    const handle = (made.id ?? made.offered[0])?.value ?? made.key?.value;
    const query = topInputs(tool).find(({ role }) => role === 'query')?.slot.name;
    const fixed = {
      ...(query && word ? { [query]: word } : {}),
      ...(declared?.readKey && handle !== undefined ? { [declared.readKey]: handle } : {}),
    };
    const facts = [...(made.id ? [] : made.offered), ...made.facts];
    const draft = draftArguments(tool, { ...this.context.sources, facts }, { shared: false, fixed });
    if (!draft.valid || draft.inputs.some(({ origin, role }) => origin === 'invented' && isKeyRole(role))) return null;
    const call = await this.context.call(
      tool,
      askingForAll(tool, draft.arguments, this.context.settings),
      draft.inputs,
    );
    const direct = declared?.readKey !== undefined || draft.inputs.some(({ role }) => isKeyRole(role));
    return { call, tool, direct, text: succeeded(call) ? valuesText(call) : '' };
  }

  /** Reads a record with the reader that `findReader` chose. */
  async look(made: CreatedRecord): Promise<ReadBack | null> {
    const look = this.reader && (await this.lookWith(this.reader, made));
    const said = look && !succeeded(look.call) ? readReply(look.call.reply).text : '';
    // A read that fails for a reason of its own does not show that the record is gone.
    if (!['not-found', 'input', 'state', undefined].includes(topicsOf(said)[0])) {
      throw new ProbeStopped(`${this.reader?.name} stopped working`, RUN_AGAIN);
    }
    return look;
  }

  /** Tries every reader on a new record, and keeps the one that shows most of it. Resolves to all that were tried. */
  async findReader(made: CreatedRecord): Promise<ReadBack[]> {
    const related = (tool: Tool): number => Number(subjectOf(tool) === subjectOf(this.pairing.create));
    const worth = (look: ReadBack): number =>
      made.values.filter(({ value }) => look.text.includes(value)).length * 2 + Number(look.direct);
    let looks: ReadBack[] = [];
    for (const wait of [0, SETTLE_MS]) {
      await sleep(wait);
      looks = [];
      for (const tool of this.readers()
        .toSorted((a, b) => related(b) - related(a))
        .slice(0, 12)) {
        const look = await this.lookWith(tool, made);
        if (look) looks.push(look);
        if (look && shows(look, made) && worth(look) === made.values.length * 2 + 1) break;
      }
      this.reader = looks.filter((look) => shows(look, made)).sort((a, b) => worth(b) - worth(a))[0]?.tool ?? null;
      if (this.reader) break;
    }
    return looks;
  }

  /** Reads the record, and again after a moment if it is not yet as `expected`. */
  async lookUntil(made: CreatedRecord, expected: (look: ReadBack | null) => boolean): Promise<ReadBack | null> {
    const look = await this.look(made);
    if (expected(look)) return look;
    await sleep(SETTLE_MS);
    return this.look(made);
  }

  /** Resolves to `null` if no tool can be aimed at this record alone. */
  async remove(made: CreatedRecord): Promise<Call | null> {
    const { remove, declared } = this.pairing;
    const draft = remove && (await this.aim(remove, made, declared?.deleteKey));
    if (!remove || !draft || draft.inputs.some(({ origin }) => origin === 'invented')) return null;
    const call = await this.context.call(remove, draft.arguments, draft.inputs);
    made.deleted ||= succeeded(call);
    return call;
  }
}
