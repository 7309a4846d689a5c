import { arrayOr, type JsonObject, objectOr } from '../../../base/json.js';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../../../mcp/protocol/error-codes.js';
import { TASKS_EXTENSION } from '../../../mcp/protocol/extensions.js';
import { errorOf, readReply } from '../../../mcp/protocol/reply.js';
import { isOutside, topicsOf } from '../../infer/replies/error-words.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, shown, unknown } from './core/define.js';

export const capabilitiesCheck = defineCheck({
  name: 'capabilities',
  order: 30,
  run: checkCapabilities,
  rules: [
    {
      id: 'capability-unserved',
      severity: 'warning',
      summary:
        'The server declares resources, prompts, logging or completions, and fails the request that goes with it. Some clients send that as they connect, and give up.',
      fix: 'Answer the method, or take the capability out of the declaration.',
    },
  ],
});

type Demand = [capability: string, method: string, params: JsonObject];

/** A list that has come already is not asked for again. */
function demandsOf({ listing, connection }: CheckContext): Demand[] {
  const prompt = arrayOr(listing.prompts)
    .map(objectOr)
    .find((one) => arrayOr(one.arguments).length > 0);
  const argument = { name: objectOr(arrayOr(prompt?.arguments)[0]).name, value: '' };
  const all: (Demand | false | undefined)[] = [
    !listing.resources && ['resources', 'resources/list', {}],
    !listing.prompts && ['prompts', 'prompts/list', {}],
    // The usual level, since a server may apply it to all of its clients.
    !connection.stateless && ['logging', 'logging/setLevel', { level: 'info' }],
    prompt && ['completions', 'completion/complete', { ref: { type: 'ref/prompt', name: prompt.name }, argument }],
  ];
  return all.filter((demand) => Array.isArray(demand)).filter(([name]) => objectOr(listing.capabilities)[name]);
}

async function checkCapabilities(context: CheckContext): Promise<Outcome<'capability-unserved'>[]> {
  const { caller, connection, listing } = context;
  const outcomes: Outcome<'capability-unserved'>[] = [];
  for (const [capability, method, params] of demandsOf(context)) {
    const reply = await caller.request(method, params);
    const isFair =
      capability === 'completions'
        ? errorOf(reply).code !== METHOD_NOT_FOUND
        : isOutside(topicsOf(readReply(reply).text)[0]);
    if (reply.kind === 'result') outcomes.push(pass(`It answers ${method}.`));
    else if (isFair) outcomes.push(unknown(`${method} was not answered: ${shown(connection, reply)}`));
    else
      outcomes.push(
        fail(
          'capability-unserved',
          `The server declares ${capability}, and fails ${method}.`,
          shown(connection, reply),
        ),
      );
  }
  const pong = connection.stateless ? null : await connection.ping(1);
  if (pong?.kind === 'error') connection.watch.note('harmless', 'answers ping with an error', pong.error);
  const extensions = Object.keys(objectOr(objectOr(listing.capabilities).extensions));
  const bare = extensions.find((id) => !id.includes('/'));
  if (bare) connection.watch.note('harmless', 'declares an extension whose ID has no prefix', bare);
  if (connection.stateless && extensions.includes(TASKS_EXTENSION)) {
    const reply = await caller.request('tasks/get', { taskId: 'mcp-assay-no-such-task' });
    if (errorOf(reply).code !== INVALID_PARAMS)
      connection.watch.note('task', 'does not refuse an unknown task with -32602', reply);
  }
  return outcomes;
}
