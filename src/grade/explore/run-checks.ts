import { groupBy } from '../../base/lists.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import type { CheckRecord, Evidence } from '../evidence/types.js';
import { broughtData } from '../infer/replies/answers.js';
import type { Caller } from './calls/caller.js';
import type { Read, ServerCheck } from './checks/core/define.js';
import * as checks from './checks/index.js';
import type { Knowledge } from './values/knowledge.js';

export type Checked = Pick<Evidence, 'signIn'> & { serverChecks: CheckRecord[] };

function readsOf({ calls }: Caller, readers: Tool[]): Read[] {
  const tools = groupBy(readers, ({ name }) => name);
  const plain = calls.filter(
    (call) => call.valid && ['default', 'typical', 'edge'].includes(call.purpose) && !call.asked && !call.whole,
  );
  return plain
    .flatMap((call) => (tools.get(call.tool) ?? []).slice(0, 1).map((tool) => ({ tool, call })))
    .filter(({ call }) => broughtData(call))
    .sort((a, b) => b.call.milliseconds - a.call.milliseconds);
}

/** Runs each check of the server as a whole, and adds to `checked` as it goes, so that a run that is stopped keeps what it has. */
export async function runChecks(
  caller: Caller,
  listing: Listing,
  knowledge: Knowledge,
  readers: Tool[],
  checked: Checked,
): Promise<void> {
  const context = {
    caller,
    connection: caller.connection,
    listing,
    knowledge,
    reads: readsOf(caller, readers),
    learned: checked,
  };
  const all: ServerCheck[] = Object.values(checks);
  for (const { name, run } of all.sort((a, b) => a.order - b.order)) {
    const outcomes = await caller.deadline.within(async () => ((await caller.revive()) ? run(context) : []));
    checked.serverChecks.push(...outcomes.map((outcome) => ({ check: name, ...outcome })));
  }
}
