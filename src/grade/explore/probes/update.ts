import type { Json, JsonObject } from '../../../base/json.js';
import { isObject, objectOr } from '../../../base/json.js';
import { listOf } from '../../../base/text.js';
import { DRY_RUN, SAYS_REPLACES, STATE_FIELD } from '../../../lexicon/writes.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { type CreatedRecord, contentOf } from '../calls/created-record.js';
import { type Change, changesOf, inputFor, inputLike } from './core/changes.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { DECLARE_PAIR, fail, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { shows, type View } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';
import { hasValue, isUnmoved } from './core/settable.js';

export const updateProbe = writeProbe({
  name: 'update',
  order: 30,
  tools: ({ changers }) => changers,
  run: probeUpdate,
  rules: [
    {
      id: 'probe-update',
      severity: 'error',
      summary:
        'An update drops a field that it was sent, clobbers one that it was not, changes another record too, or is carried out in a dry run.',
      fix: 'Change exactly the fields that are present in the arguments, in the one record that they name.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-update'>;

const MAX_FIELDS = 12;
const DECLARE_UPDATE = 'Declare update and updateKey under probes.pairs in the config.';

/** Changes one record of ours a field at a time, and keeps track of what it should hold. */
class Updates {
  /** The values other than marked texts that it was seen to take, by field. */
  private readonly taken = new Map<string, Json>();

  constructor(
    private readonly fixture: RecordFixture,
    private readonly tool: Tool,
    private readonly made: CreatedRecord,
    private view: View,
  ) {}

  /** Resolves to the paths of the inputs that were sent, or to `null` if the call could not be made or was refused. */
  private async send(fixed: JsonObject, value: Json): Promise<string[] | null> {
    const { fixture, tool, made } = this;
    // An input that the update cannot do without is sent as it stands.
    const required = contentOf(made).flatMap((sent) =>
      tool.fields
        .filter(({ name, required }) => required && name === inputFor(tool, sent.name))
        .map(({ name }) => [name, sent.value]),
    );
    const draft = await fixture.aim(tool, made, fixture.pairing.declared?.updateKey, {
      ...Object.fromEntries(required),
      ...fixed,
    });
    if (!draft || !JSON.stringify(draft.arguments).includes(JSON.stringify(value))) return null;
    return claimsDone(await fixture.context.call(tool, draft, true)) ? draft.inputs.map(({ path }) => path) : null;
  }

  /** Reads the record by its new text as well as by its old one, since either may be there. */
  private async readAfter({ field, replaces }: Change, value: Json, isExpected = true): Promise<View | null> {
    const { fixture, made } = this;
    const fresh = replaces && { ...replaces, value: String(value) };
    const values = fresh
      ? [...made.values.map((one) => (one === replaces ? fresh : one)), replaces, fresh]
      : made.values;
    const renamed = { ...made, values, key: made.key === replaces && fresh ? fresh : made.key };
    const view = await fixture.view(renamed, (one) => !isExpected || (one !== null && hasValue(one, field, value)));
    return view ?? fixture.view(made);
  }

  async check(change: Change, extra: JsonObject = {}): Promise<Outcome | null> {
    const { input, field, replaces } = change;
    const { value, fixed } = change.draw(this.view) ?? {};
    const sent = value === undefined ? null : await this.send({ ...fixed, ...extra }, value);
    if (value === undefined || !sent) return null;
    const [before, after] = [this.view, await this.readAfter(change, value)];
    if (!after)
      return unknown(`changed a record that could no longer be read, when it was sent ${input}.`, DECLARE_PAIR);
    this.view = after;
    if (!hasValue(after, field, value)) {
      const isDropped = replaces ? after.text.includes(replaces.value) : isUnmoved(before, after, field);
      if (!isDropped) return unknown(`was sent a ${input} that no read was seen to show.`, DECLARE_PAIR);
      const what = typeof value === 'boolean' ? `${input}: ${value}` : `the ${input}`;
      return fail('probe-update', `reports success, but drops ${what} that it was sent.`, replaces ? 'high' : 'medium');
    }
    this.adopt(change, value);
    const wasSent = (name: string): boolean =>
      // `notes` rightly replaces what `notes_append` added.
      name.startsWith(field) || sent.some((path) => path.endsWith(inputFor(this.tool, name) ?? '\0'));
    const lostTexts = contentOf(this.made).filter(
      (one) => before.text.includes(one.value) && !after.text.includes(one.value),
    );
    // A status and a flag such as `done` may rightly move each other.
    const mayBeTied = (name: string): boolean => !replaces && [name, field].some((one) => STATE_FIELD.test(one));
    const lostOthers = [...this.taken].filter(
      ([name, kept]) => !mayBeTied(name) && hasValue(before, name, kept) && !hasValue(after, name, kept),
    );
    const lost = [...lostTexts.map(({ name }) => name), ...lostOthers.map(([name]) => name)].filter(
      (name) => !wasSent(name),
    );
    if (!replaces) this.taken.set(field, value);
    if (lost.length === 0) return pass(`changed ${field} and nothing else.`);
    const isSure = lostTexts.length > 0 && !SAYS_REPLACES.test(this.tool.description);
    return fail('probe-update', `clobbers ${listOf(lost)} when it is sent only ${input}.`, isSure ? 'high' : 'medium');
  }

  /** Two fields that each change alone must both change in one call. */
  async checkTogether(first: Change, second: Change): Promise<Outcome | null> {
    const [a, b] = [first.draw(this.view), second.draw(this.view)];
    if (!a || !b) return null;
    const fixed = { ...a.fixed, ...b.fixed };
    for (const [name, row] of Object.entries(a.fixed))
      if (isObject(row)) fixed[name] = { ...row, ...objectOr(fixed[name]) };
    if (!JSON.stringify(fixed).includes(JSON.stringify(a.value)) || !(await this.send(fixed, b.value))) return null;
    const drawn = [
      { change: first, value: a.value, old: first.replaces?.value ?? null },
      { change: second, value: b.value, old: second.replaces?.value ?? null },
    ];
    const takenIn = (view: View | null): typeof drawn =>
      drawn.filter(({ change, value }) => view && hasValue(view, change.field, value));
    // The record may be found by either text, new or old.
    for (const { change, value } of drawn) this.adopt(change, value);
    let after = await this.fixture.view(this.made, (view) => takenIn(view).length === drawn.length);
    for (const one of drawn) if (!takenIn(after).includes(one)) this.adopt(one.change, one.old);
    after ??= await this.fixture.view(this.made);
    if (!after) return null;
    const taken = takenIn(after);
    for (const { change, value } of taken) this.adopt(change, value);
    this.view = after;
    const names = `${first.input} and ${second.input}`;
    return taken.length === drawn.length
      ? pass(`changed ${names} in one call.`)
      : fail('probe-update', `reports success, but does not store both ${names} when they are sent together.`);
  }

  private adopt({ replaces }: Change, value: Json): void {
    if (!replaces) return;
    for (const fact of this.made.facts) if (fact.value === replaces.value) fact.value = String(value);
    replaces.value = String(value);
  }

  async checkDryRun(change: Change, flag: string): Promise<Outcome | null> {
    const { value, fixed } = change.draw(this.view) ?? {};
    if (value === undefined || !(await this.send({ ...fixed, [flag]: true }, value))) return null;
    const after = await this.readAfter(change, value, false);
    if (after && hasValue(after, change.field, value))
      return fail('probe-update', `changes the record although ${flag} is true.`);
    return after && pass(`changes nothing when ${flag} is true.`);
  }
}

/** Does an update change the field that it was sent, and nothing else? */
async function probeUpdate(fixture: RecordFixture, tool: Tool): Promise<Outcome[]> {
  const [bystander, made] = [await fixture.create(), await fixture.create()];
  const [untouched, view] = [await fixture.view(bystander), await fixture.view(made)];
  const changes = view ? changesOf(tool, made, view, () => fixture.mark()).slice(-MAX_FIELDS) : [];
  const updates = view && new Updates(fixture, tool, made, view);
  const dryRun = inputLike(tool, DRY_RUN);
  const outcomes: Outcome[] = [];
  const record = (outcome: Outcome | null | undefined, input: string): void =>
    void (outcome && outcomes.push({ ...outcome, input }));
  for (const change of changes) {
    const check = async (): Promise<Outcome | null | undefined> =>
      updates?.check(change, dryRun ? { [dryRun]: false } : {});
    const isFlag =
      tool.fields.some(({ name }) => name === change.input) && typeof change.draw(view as View)?.value === 'boolean';
    const outcome = await check();
    // A careless handler takes `false` for absent, so a flag is set both ways.
    const back = isFlag && outcome?.verdict === 'pass' ? await check() : null;
    record(
      back?.verdict === 'fail'
        ? back
        : (outcome ?? unknown(`was not seen to take a new ${change.input}.`, DECLARE_UPDATE)),
      change.input,
    );
  }
  const hasPassed = ({ input }: Change): boolean =>
    outcomes.some((one) => one.input === input && one.verdict === 'pass');
  const [first, second] = changes.filter((change) => change.replaces && hasPassed(change)).slice(-2);
  const together = first && second && !dryRun ? await updates?.checkTogether(first, second) : null;
  if (together) outcomes.push({ ...together, aspect: 'together' });
  const last = changes.at(-1);
  if (dryRun && last) record(await updates?.checkDryRun(last, dryRun), dryRun);
  if (!outcomes.some(({ verdict }) => verdict !== 'unknown'))
    return tool === fixture.pairing.update
      ? [unknown(`could not be matched to the fields that ${fixture.pairing.create.name} writes.`, DECLARE_UPDATE)]
      : [];

  const now = untouched && (await fixture.look(bystander));
  if (!untouched || !now) return outcomes;
  const isIntact = contentOf(bystander).every(
    ({ value }) => now.text.includes(value) || !untouched.text.includes(value),
  );
  // A list may merely have pushed it off its page.
  const isHit =
    !isIntact && (now.direct ? contentOf(made).some(({ value }) => now.text.includes(value)) : shows(now, bystander));
  const other = isHit
    ? fail('probe-update', 'changes another record than the one that it is aimed at.')
    : pass('leaves other records as they are.');
  return isHit || isIntact ? [...outcomes, { ...other, aspect: 'other records' }] : outcomes;
}
