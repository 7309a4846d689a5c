import { setTimeout as sleep } from 'node:timers/promises';
import { type JsonObject, leaves } from '../../../../base/json.js';
import { PLACES } from '../../../../lexicon/writes.js';
import { isKeyRole } from '../../../../mcp/effects/roles.js';
import { classify, readsFeed } from '../../../../mcp/effects/tool-class.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import { readReply } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../../evidence/trust.js';
import type { Call } from '../../../evidence/types.js';
import { inputsFor, inputsOf } from '../../../infer/model/inputs.js';
import { saysNotFound, topicsOf } from '../../../infer/replies/error-words.js';
import { succeeded } from '../../../infer/replies/outcome.js';
import { recordsIn, valuesText } from '../../../infer/replies/records.js';
import { draftRead } from '../../arguments/read-draft.js';
import { containersOf, type WriteDraft } from '../../arguments/write-draft.js';
import { currentId } from '../../calls/assigned-ids.js';
import { type CreatedRecord, markOf } from '../../calls/created-record.js';
import type { WriteCalls } from '../../calls/write-calls.js';
import { narrowedTo } from '../../values/knowledge.js';
import type { ProbeContext } from './context.js';
import { askingForAll } from './list-inputs.js';
import { giveWriterValues, ProbeStopped, RUN_AGAIN } from './outcome.js';
import type { Pairing } from './pairing.js';
import { type ReadBack, shows, type View, viewOf } from './read-back.js';
import { argumentsForRecord, conditionsFor } from './record-arguments.js';
import { takesMark } from './settable.js';

/** How long a server that indexes in the background gets before a record counts as missing. */
const SETTLE_MS = 400;
const MAX_READERS = 12;

/** One kind of record: how to write one with marked values, and how to find it again. */
export class RecordFixture {
  /** The reader that shows most of these records. */
  reader: Tool | null = null;
  /** The other readers that have been seen to show one. */
  others: Tool[] = [];
  /** Whether new records get their optional text inputs too. */
  fillsOptionals = true;

  constructor(
    readonly context: ProbeContext,
    readonly pairing: Pairing,
    private readonly writes: WriteCalls,
  ) {}

  get made(): CreatedRecord[] {
    return this.writes.ledger.madeBy(this.pairing.create);
  }

  mark(): string {
    return this.writes.ledger.mark();
  }

  /** Arguments for a new record. `fixed` sets inputs by name. */
  draft(fixed: JsonObject = {}): WriteDraft {
    const { create, declared } = this.pairing;
    const include = inputsOf(create).flatMap((input) =>
      this.fillsOptionals && takesMark(input) ? input.slot.path : [],
    );
    const key = declared?.key ? { [declared.key]: this.mark() } : {};
    const draft = this.writes.draftNew(create, { include, fixed: { ...key, ...fixed } });
    const isPlace = (path: string): boolean =>
      PLACES.test(path) || containersOf(create).some(({ slot }) => slot.path === path);
    const users = draft.inputs.find(
      ({ origin, role, path }) => origin === 'given' && isKeyRole(role) && !isPlace(path),
    );
    const unsafe = draft.unsafeInput ?? users?.path;
    if (unsafe)
      throw new ProbeStopped(
        `its input ${unsafe} cannot be kept to records of this run`,
        'Probes need a key that takes any text.',
      );
    return draft;
  }

  async create(draft: WriteDraft = this.draft()): Promise<CreatedRecord> {
    if (!draft.valid) throw new ProbeStopped('no marked record fits its schema', giveWriterValues(this.pairing.create));
    return this.register(await this.context.call(this.pairing.create, draft, true));
  }

  register(call: Call): Promise<CreatedRecord> {
    return this.writes.ledger.register(call, this.pairing.create, { ...this.context.means, readers: this.readers() });
  }

  private readers(): Tool[] {
    const { read } = this.pairing;
    return read
      ? [read]
      : this.context.means.readers.filter(
          (tool) =>
            classify(tool).kind === 'read' &&
            (!readsFeed(tool) || subjectOf(tool) === subjectOf(this.pairing.create)) &&
            inputsFor(tool, 'statement').length === 0,
        );
  }

  /**
   * Arguments that aim `tool` at this record, or `null` if that cannot be done safely. An ID can pass to another record,
   * as a position in a list does, so it is used only just after a read has shown our mark under it. Conditions are used
   * only just after a read has taken the same ones, and found this record alone.
   */
  async aim(
    tool: Tool,
    made: CreatedRecord,
    declaredKey: string | undefined,
    fixed: JsonObject = {},
  ): Promise<WriteDraft | null> {
    const options = { declaredKey, fixed, knowledge: this.context.means.knowledge, mark: () => this.mark() };
    const aimed = (): WriteDraft | null => argumentsForRecord(tool, made, options);
    const conditions = conditionsFor(tool, made);
    if (conditions) {
      const look = await this.look(made);
      const isSame = look && Object.keys(conditions).every((name) => name in look.call.arguments);
      return isSame && shows(look, made) && recordsIn(look.call).rows.length === 1 ? aimed() : null;
    }
    const byKey = made.id ? null : aimed();
    return byKey ?? ((await this.confirmId(made)) ? aimed() : null);
  }

  /** Whether a read shows our mark under the record's ID. A list may show that the ID has changed, and it is then updated. */
  async confirmId(made: CreatedRecord): Promise<boolean> {
    const { id } = made;
    const first = await this.look(made);
    // A list may hide a record that is done or archived.
    const look = shows(first, made) ? first : await this.findElsewhere(made);
    if (!look) return false;
    if (id && look.direct && leaves(look.call.arguments).some(({ value }) => String(value) === String(id.value)))
      return true;
    const current = currentId(look, made, this.writes.ledger.marker, this.context.means.knowledge);
    if (current) {
      made.id = { ...current, context: made.scope, isHandle: true };
      made.facts = [made.id, ...made.facts.filter(({ value }) => value !== id?.value)];
    }
    return current !== undefined;
  }

  /** The first read by another reader that shows the record. */
  async findElsewhere(made: CreatedRecord): Promise<ReadBack | null> {
    for (const tool of this.others) {
      const look = await this.lookWith(tool, made);
      if (shows(look, made)) return look;
    }
    return null;
  }

  /** Whether a delete can be sent again: by a marked key, or by an ID that no record has now. */
  async canDeleteAgain(made: CreatedRecord): Promise<boolean> {
    const look = made.id ? await this.look(made) : null;
    return !made.id || (look?.direct === true && saysNotFound(readReply(look.call.reply).text));
  }

  /** What a reply offers may only look like an ID, as a checksum does. So a miss by it is checked by the key. */
  async lookWith(tool: Tool, made: CreatedRecord): Promise<ReadBack | null> {
    const look = await this.read(tool, made);
    const isByGuess = look?.direct && !made.id && made.offered.length > 0;
    if (!isByGuess || !made.key || shows(look, made)) return look;
    const byKey = await this.read(tool, { ...made, offered: [] });
    return shows(byKey, made) ? byKey : look;
  }

  private async read(tool: Tool, made: CreatedRecord): Promise<ReadBack | null> {
    const { declared } = this.pairing;
    const { knowledge, settings } = this.context.means;
    const [word] = [made.key ?? made.values[0] ?? []].flat().map(markOf);
    const handle = (made.id ?? made.offered[0])?.value ?? made.key?.value;
    const [search] = inputsFor(tool, 'search');
    const fixed = {
      ...(search && word ? { [search.slot.name]: word } : {}),
      ...conditionsFor(tool, made),
      ...(declared?.readKey && handle !== undefined ? { [declared.readKey]: handle } : {}),
    };
    const facts = [...(made.id ? [] : made.offered), ...made.facts, ...made.parents];
    const draft = draftRead(tool, narrowedTo(knowledge, facts), { fixed, context: made.scope });
    const keys = draft.inputs.filter(
      ({ role, path }) => isKeyRole(role) && !containersOf(tool).some(({ slot }) => slot.path === path),
    );
    if (!draft.valid || draft.inputs.some((input) => isMadeUp(input) && isKeyRole(input.role))) return null;
    const call = await this.context.call(tool, askingForAll(tool, draft, settings));
    const isOfParent = ({ path }: Call['inputs'][number]): boolean =>
      made.parents.some((fact) => fact === draft.chosen.get(path)?.fact);
    const direct = declared?.readKey !== undefined || keys.some((key) => !isOfParent(key));
    return { call, tool, direct, text: succeeded(call) ? valuesText(call) : '' };
  }

  /** Reads a record with the reader that `findReader` chose. */
  async look(made: CreatedRecord): Promise<ReadBack | null> {
    const look = this.reader && (await this.lookWith(this.reader, made));
    const said = look && !succeeded(look.call) ? readReply(look.call.reply).text : '';
    // A read that fails for a reason of its own does not show that the record is gone.
    if (!['not-found', 'input', 'state', undefined].includes(topicsOf(said)[0]))
      throw new ProbeStopped(`${this.reader?.name} stopped working`, RUN_AGAIN);
    if (shows(look, made)) made.wasSeen = true;
    return look;
  }

  /** Tries the readers on a new record, and keeps the one that shows most of it. Resolves to all that were tried. */
  async findReader(made: CreatedRecord): Promise<ReadBack[]> {
    const related = (tool: Tool): number => Number(subjectOf(tool) === subjectOf(this.pairing.create));
    const worth = (look: ReadBack): number =>
      made.values.filter(({ value }) => look.text.includes(value)).length * 2 + Number(look.direct);
    const readers = this.readers()
      .toSorted((a, b) => related(b) - related(a))
      .slice(0, MAX_READERS);
    let looks: ReadBack[] = [];
    for (const wait of [0, SETTLE_MS]) {
      await sleep(wait);
      looks = [];
      for (const tool of readers) looks.push(...[await this.lookWith(tool, made)].filter((look) => look !== null));
      const showing = looks.filter((look) => shows(look, made)).sort((a, b) => worth(b) - worth(a));
      [this.reader = null, ...this.others] = showing.map(({ tool }) => tool);
      if (this.reader) break;
    }
    return looks;
  }

  /** Reads the record, and again after a moment if it is not yet as `expected`. */
  async lookUntil(
    made: CreatedRecord,
    expected: (look: ReadBack | null) => boolean,
    tool?: Tool,
  ): Promise<ReadBack | null> {
    const read = (): Promise<ReadBack | null> => (tool ? this.lookWith(tool, made) : this.look(made));
    const look = await read();
    if (expected(look)) return look;
    await sleep(SETTLE_MS);
    return read();
  }

  /** What the reader shows of the record, after a moment if it is not yet as `expected`. */
  async view(made: CreatedRecord, expected: (view: View | null) => boolean = () => true): Promise<View | null> {
    return viewOf(await this.lookUntil(made, (look) => expected(viewOf(look, made))), made);
  }

  /** Resolves to `null` if no tool can be aimed at this record alone. */
  async remove(made: CreatedRecord): Promise<Call | null> {
    const { remove, declared } = this.pairing;
    const draft = remove && (await this.aim(remove, made, declared?.deleteKey));
    if (!remove || !draft || draft.inputs.some(isMadeUp)) return null;
    const call = await this.context.call(remove, draft, true);
    if (succeeded(call)) made.deleteSucceeded = true;
    made.deleted ||= succeeded(call) || saysNotFound(readReply(call.reply).text);
    return call;
  }
}
