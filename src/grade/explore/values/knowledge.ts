import type { Json, JsonObject } from '../../../base/json.js';
import { METERED_ENGINE } from '../../../lexicon/statements.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call, Origin } from '../../evidence/types.js';
import type { Fact } from '../../infer/replies/facts.js';
import { factsIn } from '../../infer/replies/facts.js';
import { FactStore } from './fact-store.js';
import { GivenValues } from './given.js';
import type { WorkingFolder } from './working-folder.js';

/** A value that an input could be sent. `undefined` leaves the input out, or has an object built from its parts. */
export interface Candidate {
  value: Json | undefined;
  origin: Origin;
  /** The tool that returned it. */
  from?: string;
  fact?: Fact;
  /** The values that belong with it, by `contextKey`. */
  context?: JsonObject;
  /** Set where it must name something real, and may well not. */
  longShot?: boolean;
  /** Set for a statement that only asks what there is to ask for. */
  isStep?: boolean;
}

/** A value that brought data. */
export interface Kept extends Candidate {
  records: number;
  /** The fields of one of those records. */
  sample: JsonObject;
}

/** All that a run knows and can take values from. */
export interface Knowledge {
  given: GivenValues;
  facts: FactStore;
  /** By the `contextKey` of the input that took it. */
  kept: Map<string, Kept>;
  /** By the name of a tool, the arguments with which the user's tests have called it. */
  examples: Map<string, { arguments: JsonObject; onlyReads: boolean }[]>;
  /** `null` for a server that is not a process of ours. */
  folder: WorkingFolder | null;
  /** The kinds of thing that the server's tools are about. */
  subjects: ReadonlySet<string | undefined>;
  /** Whether its database bills each query by what it scans, whatever the query's limit. */
  isMetered: boolean;
  seed: number;
}

/** `about` is what the server says of itself. */
export function knowledgeOf(
  tools: Tool[],
  { args = {}, seed = 1 }: { args?: JsonObject; seed?: number } = {},
  about = '',
): Knowledge {
  return {
    given: new GivenValues(args, tools),
    facts: new FactStore(),
    kept: new Map(),
    examples: new Map(),
    folder: null,
    subjects: new Set(tools.map(subjectOf)),
    isMetered:
      METERED_ENGINE.test(about) || tools.some(({ name, description }) => METERED_ENGINE.test(name + description)),
    seed,
  };
}

/** Takes in a call of the user's tests. A later step may have deleted what it names, so none of its values is sure. */
export function learnExample({ examples, facts }: Knowledge, tool: Tool, call: Call, onlyReads: boolean): void {
  examples.set(tool.name, [...(examples.get(tool.name) ?? []), { arguments: call.arguments, onlyReads }]);
  facts.add(factsIn(call, tool).map((fact) => ({ ...fact, exact: false })));
}

/** The same, knowing of no records but these. */
export const narrowedTo = (knowledge: Knowledge, facts: Fact[]): Knowledge => ({
  ...knowledge,
  given: knowledge.given.withoutShared(),
  facts: new FactStore(facts),
  folder: null,
});
