import { canonicalJson, type Json } from '../../../../base/json.js';
import { compareRanks } from '../../../../base/lists.js';
import { withoutClocks } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../../evidence/trust.js';
import type { Call } from '../../../evidence/types.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import { broughtData, emptinessOf } from '../../../infer/replies/answers.js';
import type { Row } from '../../../infer/replies/forms/form.js';
import { isBuiltToFail, succeeded } from '../../../infer/replies/outcome.js';
import { recordsIn, saysMore, steadyText } from '../../../infer/replies/records.js';
import { type Arguments, vary } from '../../arguments/variations.js';
import type { ProbeContext } from './context.js';
import { askingForAll, limitInputs, MANY } from './list-inputs.js';
import { ProbeStopped } from './outcome.js';

/** Of the calls to a tool that have worked, the plainest one that brought the most records. */
export function richestOf(calls: Call[]): Call | undefined {
  const ranked = calls
    .filter((call) => !isBuiltToFail(call) && succeeded(call))
    .map((call) => {
      const isPlain = call.purpose !== 'edge' && call.purpose !== 'probe';
      const records = rowsOf(call).length;
      // One record for a search of made-up words is more likely a notice that nothing was found.
      const isMiss = records < 2 && call.inputs.some((input) => input.role === 'query' && isMadeUp(input));
      return {
        call,
        rank: [broughtData(call), isPlain || !isMiss, isPlain && records >= 3, records, isPlain].map(Number),
      };
    });
  return ranked.sort((a, b) => compareRanks(b.rank, a.rank))[0]?.call;
}

/** The records of a reply. A notice that nothing was found is none. */
export const rowsOf = (call: Call): Row[] => (emptinessOf(call) === null ? recordsIn(call).rows : []);

/** The same for one record in two replies, although its age may have moved. */
export const identityOf = ({ text }: Row): string => withoutClocks(text);

export const sameRecords = (a: Call, b: Call): boolean =>
  rowsOf(a).map(identityOf).join('\n') === rowsOf(b).map(identityOf).join('\n');

/** One read tool with a call that works, from which probes change one input at a time. */
export class ReadFixture {
  private readonly richest: Call | undefined;
  private readonly made = new Map<string, { call: Call; kept: Call[] }>();

  constructor(
    readonly context: ProbeContext,
    readonly tool: Tool,
    /** By the name of each read tool, its calls so far. */
    readonly earlier: ReadonlyMap<string, Call[]>,
  ) {
    this.richest = richestOf(earlier.get(tool.name) ?? []);
  }

  /** Whether any call to it has worked. */
  get isUsable(): boolean {
    return this.richest !== undefined;
  }

  get base(): Call {
    if (this.richest) return this.richest;
    throw new ProbeStopped('it had no call that worked', 'Call it once in a tests file, with real values.');
  }

  /** The base call, asking for as many records as is reasonable. */
  get wide(): Arguments {
    return askingForAll(this.tool, this.base, this.context.means.settings);
  }

  /** Makes a call, unless a probe of this tool has just made it. */
  async ask(draft: Arguments): Promise<Call> {
    const key = canonicalJson(draft.arguments);
    const known = this.made.get(key);
    if (known) this.context.cited.push(...known.kept);
    const call = known?.call ?? (await this.askAgain(draft));
    if (!known) this.made.set(key, { call, kept: this.context.lane.calls.slice(-1) });
    return call;
  }

  askAgain(draft: Arguments): Promise<Call> {
    return this.context.call(this.tool, draft);
  }

  with(input: InputModel, value: Json | undefined, base: Arguments = this.wide): Arguments {
    return vary(this.tool, base, input, value, 'learned');
  }

  /** Resolves to `null` if the value does not fit the schema, or is refused. */
  async tryWith(input: InputModel, value: Json | undefined, base: Arguments = this.wide): Promise<Call | null> {
    const draft = this.with(input, value, base);
    const call = draft.valid ? await this.ask(draft) : null;
    return call && succeeded(call) ? call : null;
  }

  /** All the records, with this input left out if it can be. */
  async without(input: InputModel): Promise<Call> {
    const call = (input.required ? null : await this.tryWith(input, undefined)) ?? (await this.ask(this.wide));
    if (!succeeded(call))
      throw new ProbeStopped(
        'it refused a call for many records',
        'Put the largest limit that it takes in its schema.',
      );
    return call;
  }

  /** Whether the same call still gets the same answer. */
  async holdsStill(call: Call): Promise<boolean> {
    const again = await this.askAgain(call);
    return recordsIn(call).sure ? sameRecords(call, again) : steadyText(call) === steadyText(again);
  }

  /** Whether a reply surely holds every record that its call asked for. */
  isWhole(call: Call): boolean {
    const [limit] = limitInputs(this.tool, this.context.means.settings);
    const count = rowsOf(call).length;
    const most = Math.min(Number(limit?.slot.schema.maximum ?? MANY), MANY);
    // A round number may be a cap that the server keeps to itself.
    return count < most && (count < 10 || count % 5 !== 0) && !saysMore(call);
  }
}
