import { ServerError } from '../../base/errors.js';
import { type ConnectOptions, withConnection } from '../../mcp/client/connect.js';
import type { Connection } from '../../mcp/client/connection.js';
import { hasFeatures, listFeatures } from '../../mcp/client/features.js';
import { listTools, relist } from '../../mcp/client/listing.js';
import { preloadValidators } from '../../mcp/protocol/official-schemas.js';
import { requireTools } from '../../mcp/protocol/require.js';
import { toolsOf } from '../../mcp/protocol/tool.js';
import type { FileTarget, ServerTarget, Target } from '../../mcp/target/target.js';
import { addArguments, secretsOf, targetWords } from '../../mcp/target/target-secrets.js';
import { loadEvidence } from '../evidence/stored.js';
import type { Call, Evidence } from '../evidence/types.js';
import { locateTools } from '../source/locate.js';
import type { CallOptions } from './call-plan.js';
import type { TestRun } from './tests/test-run.js';

export interface GatherOptions extends ConnectOptions {
  /** Whether and how to call the tools. Without it they are only listed. */
  calls?: CallOptions;
  /** A tool that the server must list. If it does not, the run ends before any call. */
  tool?: string;
  /** The flag that named it, for the message. */
  toolFlag?: string;
}

/** The evidence of a live server, and what it takes to make its calls again. */
export interface Visit {
  evidence: Evidence;
  /** It is closed, and still holds the secrets and the login. */
  connection: Connection;
  /** With their real arguments. */
  calls: Call[];
}

/** Records what a server lists and answers, or reads what was recorded. No later step of grading touches the server. */
export async function gather(target: Target, options: GatherOptions = {}): Promise<Evidence> {
  return target.kind === 'file' ? gatherSaved(target) : (await visit(target, options)).evidence;
}

async function gatherSaved(target: FileTarget): Promise<Evidence> {
  const saved = secretsOf(target).maskDefinitions(await loadEvidence(target.path));
  return target.overrides ? (await import('./overridden.js')).withOverrides(saved, target.overrides) : saved;
}

/** Starts a server, lists its tools, makes the calls and closes it. */
export async function visit(target: ServerTarget, options: GatherOptions): Promise<Visit> {
  const { calls = {} } = options;
  if (![calls.tests, calls.foundTests, calls.testNames].some((list) => list?.length))
    return visitWith(null, target, options);
  const tests = await (await import('./tests/test-run.js')).TestRun.load(calls, secretsOf(target));
  const visited = await tests.around(() => visitWith(tests, target, options));
  return {
    ...visited,
    evidence: { ...visited.evidence, tests: visited.connection.secrets.maskDefinitions(tests.results()) },
  };
}

function visitWith(tests: TestRun | null, target: ServerTarget, options: GatherOptions): Promise<Visit> {
  const { onProgress = () => {} } = options;
  return withConnection(target, options, async (connection) => {
    const { secrets } = connection;
    connection.requests.offersElicitation = tests?.answersQuestions ?? false;
    const opening = connection.open().catch(async (error) => {
      const isTurnedAway = options.calls && error instanceof ServerError && connection.endpoint?.challenge;
      throw isTurnedAway
        ? await (await import('./turned-away.js')).withSignInChecked(error, connection, target)
        : error;
    });
    if (target.kind === 'stdio') preloadValidators();
    const [greeting, calling] = await Promise.all([opening, options.calls && import('./make-calls.js')]);
    addArguments(secrets, options.calls?.args ?? {});

    onProgress({ stage: 'listing' });
    if (calling) connection.watchTools();
    connection.toolsChanged = false;
    const listed = await listTools(connection);
    const features = await listFeatures(connection, greeting.capabilities);
    const listing = {
      ...greeting,
      tools: listed.tools,
      ...(listed.uiTools && { uiTools: listed.uiTools }),
      ...features,
    };
    const overrides = target.overrides
      ? (await import('./overridden.js')).appliedOn(connection, listing, target.overrides)
      : null;
    if (options.tool !== undefined) requireTools(options.toolFlag ?? '--tool', [options.tool], toolsOf(listing));
    const relistings = await relist(connection, listed);

    const names =
      overrides && target.overrides && (await import('./overridden.js')).servedNamesOf(overrides, target.overrides);
    if (names) tests?.follow(names);
    const callOptions = names?.options(options.calls ?? {}) ?? options.calls ?? {};

    const isEmpty = listed.tools.length === 0 && !hasFeatures(listing);
    if (isEmpty) await tests?.check([], false);
    const made = isEmpty
      ? undefined
      : await calling?.makeCalls(connection, { target, listing, tests }, callOptions, options);
    const { calls = [], breakdowns = [], tools = listed.tools } = made ?? {};

    onProgress({ stage: 'closing' });
    const closing = made?.stopped ? null : connection.close(true);
    const code = locateTools(
      target,
      toolsOf(listing).map(({ name }) => name),
    );
    const exitedOnClose = await closing;
    const evidence: Evidence = {
      format: 1,
      kind: 'evidence',
      source: { transport: connection.transport, words: targetWords(target, secrets), alias: target.alias ?? null },
      listing: secrets.maskDefinitions(
        tools.some((tool, at) => tool !== listed.tools[at]) ? { ...listing, tools } : listing,
      ),
      protocol: secrets.maskDefinitions({
        discover: connection.discover,
        pages: listed.pages,
        repeatedCursor: listed.repeatedCursor,
        relistings,
        strayOutput: connection.strayOutput.map((line) => secrets.mask(line).slice(0, 500)),
        malformed: connection.watch.malformed,
        breaches: connection.watch.breaches,
        breakdowns: breakdowns.map(({ after, reply }) => ({ after, reply: secrets.maskReply(reply) })),
        exitedOnClose,
      }),
      calls: options.calls
        ? calls.map((call) => ({
            ...call,
            arguments: secrets.maskAll(call.arguments),
            reply: secrets.maskReply(call.reply),
          }))
        : null,
      skipped: secrets.maskDefinitions(made?.skipped ?? []),
      ...(made && { options: secrets.maskAll(made.options), model: secrets.maskDefinitions(made.model) }),
      ...(made && secrets.maskAll(made.checked)),
      ...(code && { code }),
      ...(made?.stopped && { stopped: made.stopped }),
      marker: made?.marker ?? null,
      probes: secrets.maskDefinitions(made?.probes ?? null),
      leftBehind: secrets.maskDefinitions(made?.leftBehind ?? []),
      apps: null,
      overrides,
    };
    return { evidence, connection, calls };
  });
}
