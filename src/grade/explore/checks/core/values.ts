import { arrayOr, type JsonObject, objectOr, textOf } from '../../../../base/json.js';
import { toolOf } from '../../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../../evidence/trust.js';
import type { CheckContext } from './define.js';

/** Where the least certain of some values came from. */
export type Source = 'completed' | 'learned' | 'guessed';

export interface Variable {
  name: string;
  description?: string;
}

/** Values for the variables of a template or a prompt: what the server completes, or else what its tools have taught. */
export async function valuesFor(
  { caller, listing, knowledge }: CheckContext,
  owner: { name: string; ref: JsonObject },
  variables: Variable[],
): Promise<{ values: Record<string, string>; source: Source }> {
  const properties = Object.fromEntries(
    variables.map(({ name, description }) => [name, { type: 'string', description }]),
  );
  const inputSchema = { type: 'object', properties, required: Object.keys(properties) };
  // Loaded late, since lint reads the checks for their rules alone.
  const { draftRead } = await import('../../arguments/read-draft.js');
  const draft = draftRead(toolOf({ name: `get_${owner.name}`, inputSchema }), knowledge);
  const values: Record<string, string> = {};
  let source: Source = 'completed';
  for (const { name } of variables) {
    const question = { ref: owner.ref, argument: { name, value: '' }, context: { arguments: { ...values } } };
    const result = objectOr(listing.capabilities).completions
      ? await caller.ask('completion/complete', question)
      : null;
    const [offered] = arrayOr(objectOr(result?.completion).values);
    values[name] = textOf(offered ?? draft.arguments[name] ?? 'example');
    const isLearned: boolean =
      source !== 'guessed' && draft.inputs.some((input) => input.path === name && !isMadeUp(input));
    if (offered === undefined) source = isLearned ? 'learned' : 'guessed';
  }
  return { values, source };
}
