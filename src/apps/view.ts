import { basename } from 'node:path';
import type { KnownTool } from '../agents/gateway/access/access.js';
import { type Discovery, discover } from '../agents/gateway/access/index.js';
import { pairByName } from '../agents/gateway/access/naming.js';
import { lastResult, textsOf } from '../agents/gateway/request.js';
import type { Script } from '../agents/gateway/script.js';
import type { ModelRequest } from '../agents/gateway/wires/types.js';
import type { Workspace } from '../agents/sandbox/workspace.js';
import { APP_TITLES, type AppName } from '../agents/specs/apps.js';
import { AppError, problemOf } from '../base/errors.js';
import { largest, sum, uniqueBy } from '../base/lists.js';
import { MASK } from '../base/secrets/secrets.js';
import { keptOf } from '../base/text-overlap.js';
import { countTokens } from '../base/tokens/tokenizer.js';
import type { AppView, ToolView } from '../grade/evidence/app-views.js';
import { readReply } from '../mcp/protocol/reply.js';
import type { Tool } from '../mcp/protocol/tool.js';
import type { Exchange } from '../mcp/proxy/relay.js';
import { ServerWatch } from '../mcp/proxy/server-watch.js';
import { showsTools } from './control.js';
import type { Replay } from './replays.js';
import { type AppUnderTest, type OfferedServer, runApp } from './run-app.js';

export interface ServerUnderTest extends OfferedServer {
  /** As listed to mcp-assay. */
  tools: Tool[];
  replays: Replay[];
}

const TOO_SLOW = 'The server may be too slow to start for it.';
/** Two runs of one app differ by a few tokens. */
const NOISE_TOKENS = 10;

export const unmeasured = (app: AppName, version: string | null): AppView => ({
  app,
  version,
  model: null,
  problem: null,
  exposure: null,
  usualExposure: null,
  upFrontTokens: null,
  refusal: null,
  instructions: null,
  tools: null,
  calls: [],
});

/** Without what differs from one run to the next: the name of the workspace, and IDs. */
function steadyTokens(request: ModelRequest, { root }: Workspace): number {
  const unique = basename(root).slice(-6);
  const steady = (text: string): string =>
    text.replace(new RegExp(unique, 'gi'), 'x').replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, 'x');
  return sum(textsOf(request).map((text) => countTokens(steady(text))));
}

/** The tokens of the app's first request when it has no server. */
export function baselineOf(underTest: AppUnderTest): Promise<number> {
  // biome-ignore lint/correctness/useYield: the first request is all that is wanted
  return runApp(underTest, null, function* (first, workspace) {
    return steadyTokens(first, workspace);
  });
}

function instructionsView(
  sent: string | null,
  first: ModelRequest,
  { texts, tools }: Discovery,
): AppView['instructions'] {
  if (!sent?.trim()) return null;
  const most = (places: string[]): number => largest(places.map((text) => keptOf(sent, text).chars)) ?? 0;
  const upFront = most(textsOf(first));
  const onLookUp = most([...texts, ...tools.slice(0, 1).map(({ description }) => description)]);
  return { sent: sent.length, upFront, onLookUp: Math.max(upFront, onLookUp) };
}

function toolView({ name, description, inputSchema }: Tool, known: KnownTool | undefined): ToolView {
  const seen = known ? { name: known.name, description: known.description, schema: known.schema } : null;
  return { name, description, inputSchema, seen };
}

/** Fills `view` in as it goes, so that an app which fails half-way leaves what was measured. */
function* inspect(
  view: AppView,
  server: ServerUnderTest,
  watch: ServerWatch & { calls: Exchange[] },
  first: ModelRequest,
  workspace: Workspace,
): Script {
  const found = yield* discover(first, server.alias, server.tools);
  // A page that the app never asked for holds tools that are lost all the same.
  const served = new Set(watch.tools?.map(({ name }) => name));
  const listed = [...(watch.tools ?? []), ...server.tools.filter(({ name }) => !served.has(name))];
  const pairs = pairByName(listed, found.tools, server.alias);
  view.exposure = found.exposure;
  view.instructions = instructionsView(watch.instructions, first, found);
  view.tools = listed.map((tool) => toolView(tool, pairs.get(tool)));

  const callable = new Map(uniqueBy(pairs, ([{ name }]) => name).map(([{ name }, known]) => [name, known]));
  for (const { call, position } of server.replays) {
    const tool = callable.get(call.tool);
    if (!tool) continue;
    const before = watch.calls.length;
    const got = lastResult(yield { calls: [tool.call(call.arguments)] });
    const exchange = watch.calls.slice(before).at(-1);
    if (watch.lost) return;
    const isComparable =
      !exchange || (exchange.answeredBy === 'server' && readReply(exchange.reply).status !== 'broken');
    // A masked value may no longer fit the output schema, and an app that refuses it then proves nothing.
    const isAltered =
      got &&
      exchange &&
      JSON.stringify(readReply(exchange.reply).structured)?.includes(MASK) &&
      !got.text.includes(MASK);
    if (got && isComparable && !isAltered)
      view.calls.push({
        call: position,
        reply: exchange?.reply ?? null,
        got,
        namesFile: got.text.includes(workspace.root),
      });
  }
}

/** An app that shows no tool is the server's fault only if it reached the server, and shows another server's. */
async function requireFairTrial(
  view: AppView,
  underTest: AppUnderTest,
  server: ServerUnderTest,
  watch: ServerWatch,
): Promise<void> {
  const title = APP_TITLES[view.app];
  const { name, testedVersion } = underTest.copy.harness;
  const noTools = view.exposure === null;
  if (watch.lost) {
    if (noTools) view.tools = null;
    throw new AppError(
      `While ${title} used it, ${watch.lost}.`,
      'To see why, run mcp-assay test on the server.',
      watch.stderr,
    );
  }
  if (!noTools || watch.refusal) return;
  const { tools } = view;
  view.tools = null;
  if (!(await showsTools(underTest, server.transport))) {
    const message = `${title} showed its model no tool of a known good server over ${server.transport}.`;

    throw new AppError(message, `Try --app ${name}@${testedVersion} with no --model.`);
  }
  if (!watch.tools) throw new AppError(`${title} did not get as far as listing the tools.`, TOO_SLOW, watch.stderr);
  view.tools = tools;
}

/** Runs one app with the server, and records what its model was given. A failure becomes the view's `problem`. */
export async function viewThrough(
  underTest: AppUnderTest,
  server: ServerUnderTest,
  baseline: Promise<number | AppError>,
): Promise<AppView> {
  const { harness, version } = underTest.copy;
  const view = { ...unmeasured(harness.name, version), usualExposure: underTest.model ? null : harness.exposure };
  const calls: Exchange[] = [];
  const watch = Object.assign(new ServerWatch((call) => calls.push(call)), { calls });
  let tokens: number | null = null;
  try {
    await runApp(underTest, { ...server, proxy: { ...server.proxy, tap: () => watch } }, (first, workspace) => {
      view.model = first.model;
      tokens = steadyTokens(first, workspace);
      return inspect(view, server, watch, first, workspace);
    });
    await requireFairTrial(view, underTest, server, watch);
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    // Some apps will not start without a server that has refused them, which is a result.
    if (watch.refusal && !view.tools) view.tools = server.tools.map((tool) => toolView(tool, undefined));
    else
      view.problem = {
        ...problemOf(error),
        cure: watch.contacted && !watch.tools && !watch.lost ? TOO_SLOW : error.cure,
      };
    if (view.problem && server.transport === 'sse' && harness.lacksSse)
      view.problem = {
        message: `${APP_TITLES[view.app]} has no SSE transport, and did not reach the server.`,
        cure: 'Serve streamable HTTP too.',
        stderr: [],
      };
  }
  view.refusal = watch.refusal;
  const without = await baseline;
  if (without instanceof AppError) view.problem ??= problemOf(without);
  else if (tokens !== null && view.exposure !== null && tokens > without - NOISE_TOKENS)
    view.upFrontTokens = Math.max(0, tokens - without);
  return view;
}
