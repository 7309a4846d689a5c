import { type JsonObject, objectOr } from '../../base/json.js';
import { filled, NothingThere, nameOfStep, referable } from '../protocol/references.js';
import { readReply, resultText } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import type { Chain } from './types.js';

export const failedResult = (text: string): Reply => ({
  kind: 'result',
  result: { content: [{ type: 'text', text }], isError: true },
});

/** Calls each step with the results of those before it, and answers with the last. The first failure ends it. */
export async function runChain(
  { steps, inputSchema }: Chain,
  input: JsonObject,
  call: (tool: string, args: JsonObject) => Promise<Reply>,
): Promise<Reply> {
  const defaults = Object.entries(objectOr(inputSchema?.properties))
    .map(([name, schema]) => [name, objectOr(schema).default])
    .filter(([, value]) => value !== undefined);
  const scope: JsonObject = { input: { ...Object.fromEntries(defaults), ...input } };
  let reply = failedResult('This tool has no steps.');
  for (const [index, step] of steps.entries()) {
    const where = `Step ${index + 1} of ${steps.length} (${step.tool})`;
    const before = index > 0 ? ' The steps before it did run.' : '';
    const last = (): string => (index > 0 ? ` The last answered: ${resultText(reply).slice(0, 500)}` : '');
    try {
      reply = await call(step.tool, objectOr(filled(step.arguments, scope)));
    } catch (error) {
      if (!(error instanceof NothingThere)) throw error;
      return failedResult(`${where} was not run, since there is no ${error.message}.${before}${last()}`);
    }
    const { status, text, data } = readReply(reply);
    if (status === 'broken') return reply;
    if (status !== 'ok') return failedResult(`${where} failed: ${resultText(reply)}${before}`);
    scope[nameOfStep(step)] = referable(text, data[0]);
  }
  return reply;
}
