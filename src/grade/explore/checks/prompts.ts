import { arrayOr, type JsonObject, objectOr, stringOr, textOf } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { resultOf } from '../../../mcp/protocol/reply.js';
import { says } from '../../infer/replies/error-words.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, shown, unknown } from './core/define.js';
import { fetchOne, sampleOf } from './core/fetch-one.js';
import { valuesFor } from './core/values.js';

export const promptsCheck = defineCheck({
  name: 'prompts',
  order: 20,
  run: checkPrompts,
  rules: [
    {
      id: 'prompt-failed',
      severity: 'error',
      summary:
        'A listed prompt fails with its required arguments, holds a credential that the server was given, or comes in a form that the official client refuses. One with no message is a warning. A refusal of a made-up value is not counted.',
      fix: 'Answer prompts/get with messages: [{ role: "user" or "assistant", content: { type: "text", text } }]. Arguments arrive as strings.',
    },
  ],
});
type Found = Outcome<'prompt-failed'>;

const SAMPLE = 10;
const requiredOf = (prompt: JsonObject): JsonObject[] =>
  arrayOr(prompt.arguments)
    .map(objectOr)
    .filter(({ required }) => required === true);

async function get(context: CheckContext, prompt: JsonObject): Promise<Found> {
  const name = textOf(prompt.name);
  const [subject, title] = [{ kind: 'prompt' as const, name }, `The prompt ${excerpt(name, 80)}`];
  const variables = requiredOf(prompt).map((one) => ({
    name: textOf(one.name),
    description: stringOr(one.description, undefined),
  }));
  const { values } = await valuesFor(context, { name, ref: { type: 'ref/prompt', name } }, variables);
  const { reply, state, fault, leak } = await fetchOne(context, 'prompts/get', { name, arguments: values });
  const seen = state === 'ok' ? '' : shown(context.connection, reply);
  if (state === 'malformed') return fail('prompt-failed', `${title} comes as ${fault}.`, seen, { subject });
  if (leak) return fail('prompt-failed', `${title} holds ${leak}.`, leak, { subject });
  // No schema says which values an argument takes.
  const mayBeOurs = variables.length > 0 && reply.kind !== 'closed' && !says(seen, 'bug');
  if (state === 'outside' || (state === 'failed' && mayBeOurs))
    return unknown(`${title} was not given: ${seen}`, subject);
  if (state === 'failed') return fail('prompt-failed', `${title} fails.`, seen, { subject });
  return arrayOr(resultOf(reply).messages).length > 0
    ? pass(`${title} was given.`, subject)
    : fail('prompt-failed', `${title} has no message.`, 'messages: []', { subject, severity: 'warning' });
}

async function checkPrompts(context: CheckContext): Promise<Found[]> {
  const { listing, caller, connection } = context;
  const prompts = arrayOr(listing.prompts)
    .map(objectOr)
    .filter(({ name }) => typeof name === 'string');
  const outcomes: Found[] = [];
  for (const prompt of sampleOf(prompts, SAMPLE)) outcomes.push(await get(context, prompt));
  const name = prompts.find((prompt) => requiredOf(prompt).length > 0)?.name;
  if (name === undefined) return outcomes;
  const bare = await caller.request('prompts/get', { name, arguments: {} });
  if (bare.kind === 'result')
    connection.watch.note('harmless', 'gives a prompt although a required argument is missing', name);
  const subject = { kind: 'prompt' as const, name: textOf(name) };
  return bare.kind === 'closed'
    ? [
        ...outcomes,
        fail(
          'prompt-failed',
          `The prompt ${excerpt(subject.name, 80)} ends the server when an argument is missing.`,
          shown(connection, bare),
          { subject },
        ),
      ]
    : outcomes;
}
