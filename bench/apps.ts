import { APPS } from '../src/agents/apps/index.js';
import { launch } from '../src/agents/drivers/launch.js';
import { discover } from '../src/agents/gateway/access/index.js';
import { startGateway } from '../src/agents/gateway/gateway.js';
import { perform, type Script } from '../src/agents/gateway/script.js';
import type { ModelRequest } from '../src/agents/gateway/wires/types.js';
import type { AppCopy } from '../src/agents/install/install.js';
import { locate } from '../src/agents/install/locate.js';
import { inWorkspace } from '../src/agents/sandbox/workspace.js';
import { runApp } from '../src/apps/run-app.js';
import { readOnly } from '../src/mcp/proxy/policy.js';
import { secretsOf } from '../src/mcp/target/target-secrets.js';
import { upstreamOf } from '../src/serve/upstream.js';
import { CLI, compare, node, timed, verdict } from './measure.js';

const SERVER = { kind: 'stdio' as const, command: process.execPath, args: [CLI, 'sample'] };
const CALLS = 20;

function* script(first: ModelRequest): Script {
  const tool = (yield* discover(first, 'notes', [])).tools.find(({ name }) => name.endsWith('list_notes'));
  if (!tool) throw new Error('The app did not show list_notes.');
  for (let call = 0; call < CALLS; call++) yield { calls: [tool.call({})] };
}

async function underApps(copy: AppCopy): Promise<void> {
  const secrets = secretsOf(SERVER);
  const upstream = await upstreamOf(SERVER, secrets, 30);
  const proxy = { upstream, timeoutSeconds: 30, policy: readOnly(), conceal: secrets, hideRoots: true };
  await runApp({ copy }, { alias: 'notes', transport: 'stdio', proxy }, script);
}

/** The app starts the server itself, with nothing of ours between them. */
function byItself(copy: AppCopy): Promise<void> {
  return inWorkspace(async (workspace) => {
    const { model, outcome } = perform(script);
    const gateway = await startGateway(model);
    const app = launch(copy, workspace, { gateway, servers: { notes: SERVER }, prompt: 'Say hello.' });
    await outcome;
    await app.stop();
    gateway.close();
  });
}

export async function benchApps(): Promise<void> {
  const harness = APPS['claude-code'];
  const copy = await locate({ harness, version: harness.testedVersion }, () => {});
  const [work, floor] = [() => timed(() => underApps(copy)), () => timed(() => byItself(copy))];
  await compare(`Claude Code making ${CALLS} calls under apps, to its own run`, work, floor, 1.1, 61);
  const seconds = (await timed(() => node([CLI, 'apps', '--sample', '--install']))) / 1000;
  verdict('apps on the sample', 'all five', seconds, 60, ' s');
}
