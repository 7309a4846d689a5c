import { groupBy } from '../../../base/lists.js';
import { resultText } from '../../../mcp/protocol/reply.js';
import { again } from './core/again.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, type Read, shown } from './core/define.js';

export const overlapCheck = defineCheck({
  name: 'overlap',
  order: 50,
  run: checkOverlap,
  rules: [
    {
      id: 'answers-mixed',
      severity: 'error',
      summary:
        "Of two reads that were sent at once, one got the other's answer, twice over. Each was right when sent alone.",
      fix: 'Keep the state of a call in its own variables, and not in ones that all calls share.',
    },
  ],
});

const MAX_MS = 3000;
const answerOf = ({ call }: Read): string => resultText(call.reply);

/** Two reads with different answers. Those of one tool share the most code. */
function pairOf(reads: Read[]): [Read, Read] | null {
  const quick = reads.filter(({ call }) => call.milliseconds < MAX_MS);
  for (const [first, ...rest] of [...groupBy(quick, ({ tool }) => tool).values(), quick]) {
    const differs = (one: Read): boolean =>
      one.tool !== first?.tool || JSON.stringify(one.call.arguments) !== JSON.stringify(first.call.arguments);
    const other = first && rest.find((one) => differs(one) && answerOf(one) !== answerOf(first));
    if (first && other) return [first, other];
  }
  return null;
}

async function checkOverlap({ caller, connection, reads }: CheckContext): Promise<Outcome<'answers-mixed'>[]> {
  const pair = caller.mayOverlap && pairOf(reads);
  if (!pair) return [];
  const known = pair.map(answerOf);
  const mixed = async (): Promise<Read | undefined> => {
    const replies = await Promise.all(pair.map((read) => again(caller, read)));
    return pair.find((_, at) => replies[at] && resultText(replies[at].reply) === known[1 - at]);
  };
  const victim = (await mixed()) && (await mixed());
  if (!victim) return [pass('Two calls at once did not get one answer.')];
  for (const [at, read] of pair.entries()) {
    const alone = await again(caller, read);
    if (!alone || resultText(alone.reply) !== known[at]) return [];
  }
  const other = pair.find((read) => read !== victim) ?? victim;
  const subject = { kind: 'tool' as const, name: victim.tool.name };
  const message = `returns the answer of another call to ${other.tool.name} when the two overlap.`;
  return [fail('answers-mixed', message, shown(connection, other.call.reply), { subject })];
}
