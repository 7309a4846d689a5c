import { ServerError } from '../../../base/errors.js';
import type { Connection } from '../../../mcp/client/connection.js';
import { listFeatures } from '../../../mcp/client/features.js';
import { listTools } from '../../../mcp/client/listing.js';
import { namesOf } from '../../../mcp/protocol/pager.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, unknown } from './core/define.js';
import { exchange, isServed, usualRequest, varying, withHeaders } from './core/http.js';

export const sessionsCheck = defineCheck({
  name: 'sessions',
  order: 76,
  run: checkSessions,
  rules: [
    {
      id: 'second-client-fails',
      severity: 'error',
      summary:
        'A second client could not connect over HTTP, beside the first or after another had left, or it put the first one out.',
      fix: 'Make a server object and a transport for each session, and keep them by session ID.',
    },
    {
      id: 'session-not-renewable',
      severity: 'error',
      summary:
        'A session that has ended, or that the server does not know, was refused with another status than 404. Clients start a new session only on 404, so after a restart they stay broken.',
      fix: 'Answer 404 when Mcp-Session-Id names no session. Keep 400 for a request that has none.',
    },
  ],
});
type Found = Outcome<'second-client-fails' | 'session-not-renewable'>;

const SESSION = 'mcp-session-id';

/** Connects another client and lists its tools. Resolves to why that failed, or to `null`. */
async function visit(
  first: Connection,
  meanwhile: (other: Connection, names: string[]) => Promise<void>,
): Promise<string | null> {
  const other = first.sibling();
  try {
    const { capabilities } = await other.open();
    const { tools } = await listTools(other);
    await meanwhile(other, [...namesOf(tools), ...namesOf((await listFeatures(other, capabilities)).prompts ?? [])]);
    return null;
  } catch (error) {
    // A rate limit is no fault.
    if (error instanceof ServerError) return other.retrier.wasLimited ? null : error.message;
    throw error;
  } finally {
    await other.abort();
  }
}

async function checkEnded({ connection }: CheckContext, ended: string): Promise<Found[]> {
  const http = await varying(connection);
  const inSession = (id: string) => http?.send(withHeaders(usualRequest(connection), { [SESSION]: id }));
  if (!/^[!-~]+$/.test(ended)) connection.watch.note('harmless', 'makes session IDs that are not visible ASCII', null);
  // A server may refuse to end a session. An ID of the same form then stands for one that it has forgotten.
  const first = await inSession(ended);
  const answer =
    first && isServed(first)
      ? await inSession(ended.replace(/.{4}$/, (end) => (end === 'fade' ? 'face' : 'fade')))
      : first;
  if (!answer || isServed(answer) || [401, 403].includes(answer.status)) return [];
  return answer.status === 404
    ? [pass('It answers 404 for a session that has ended.')]
    : [
        fail(
          'session-not-renewable',
          'The server does not answer 404 for a session that has ended, so clients never start a new one.',
          `it answered HTTP ${answer.status}`,
        ),
      ];
}

async function checkSessions(context: CheckContext): Promise<Found[]> {
  const { connection, listing } = context;
  const { endpoint, transport } = connection;
  if (!endpoint) return [];
  /** `null` when the answer was lost on the way. */
  const isUp = async (): Promise<boolean | null> => {
    if (transport === 'sse') return ['result', 'error'].includes((await connection.ping()).kind);
    const answer = await exchange(endpoint, usualRequest(connection));
    return answer && isServed(answer);
  };
  if (!(await isUp())) return [unknown('A second client was not tried, since the first got no answer to a ping.')];
  const broken = (message: string, seen: string): Found[] => [fail('second-client-fails', message, seen)];
  let [ended, isOusted]: [string | undefined, boolean] = [undefined, false];
  const beside = (): Promise<string | null> =>
    visit(connection, async (other, names) => {
      ended = other.sessionHeaders[SESSION];
      isOusted = (await isUp()) === false;
      const ours = [...namesOf(listing.tools), ...namesOf(listing.prompts ?? [])];
      if (
        connection.stateless &&
        !connection.interceptor &&
        !connection.toolsHaveChanged &&
        names.sort().join() !== ours.sort().join()
      )
        connection.watch.note('harmless', 'lists other tools or prompts for a second client', null);
    });
  const refusal = (await beside()) && (await beside());
  if (refusal) return broken('A second client cannot connect while the first is there.', refusal);
  if (isOusted) context.caller.markStale();
  if (isOusted)
    return broken('A second client ends the session of the first.', 'a ping of the first one was then refused');
  const later = (): Promise<string | null> => visit(connection, async () => {});
  const afterwards = (await later()) && (await later());
  if (afterwards) return broken('A client cannot connect after another has left.', afterwards);
  return [pass('It serves several clients.'), ...(ended ? await checkEnded(context, ended) : [])];
}
