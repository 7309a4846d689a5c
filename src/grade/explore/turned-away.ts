import { ServerError } from '../../base/errors.js';
import type { Connection } from '../../mcp/client/connection.js';
import type { ServerTarget } from '../../mcp/target/target.js';
import { targetWords } from '../../mcp/target/target-secrets.js';
import { evidenceOfListing } from '../evidence/builders.js';
import type { Evidence } from '../evidence/types.js';
import { checkSignIn, signInCheck } from './checks/sign-in.js';

/** A server's demand to log in is all that was seen of it. `evidence` holds the checks of that demand. */
export type TurnedAway = ServerError & { evidence: Evidence };

export const isTurnedAway = (error: unknown): error is TurnedAway =>
  error instanceof ServerError && 'evidence' in error;

export async function withSignInChecked(
  error: ServerError,
  connection: Connection,
  target: ServerTarget,
): Promise<TurnedAway> {
  const { secrets } = connection;
  const learned = {};
  const outcomes = await checkSignIn({ connection, learned });
  const listing = { protocolVersion: null, serverInfo: null, capabilities: null, instructions: null, tools: [] };
  const serverChecks = secrets.maskAll(outcomes.map((outcome) => ({ check: signInCheck.name, ...outcome })));
  return Object.assign(error, {
    evidence: { ...evidenceOfListing(listing, targetWords(target, secrets)), ...learned, calls: [], serverChecks },
  });
}
