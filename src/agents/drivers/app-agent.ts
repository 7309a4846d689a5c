import { UsageError } from '../../base/errors.js';
import { ownValue } from '../../base/json.js';
import type { AppHarness } from '../apps/harness.js';
import { MODEL_ALIASES, providerOf, type Variables } from '../gateway/providers.js';
import { locate, parseChoice } from '../install/locate.js';
import type { HarnessSpec } from '../specs/harnesses.js';
import type { Agent, Send, Stage } from './agent.js';
import { startWith } from './launch.js';
import { brokeDown, type Program, stageFor } from './staging.js';

async function openApp(
  app: AppHarness,
  program: Program,
  { label, model, provider, spec }: Agent,
  stage: Stage,
): Promise<Send> {
  const { workspace, sandbox, gateway } = stage;
  if (!gateway) throw new Error('an app needs a gateway');
  const staged = await stageFor(stage, app.skillFolder);
  const setup = {
    gateway,
    home: workspace.home,
    model,
    wire: provider?.wire,
    servers: staged.endpoints,
    confined: sandbox.isolates,
    subscribed: Boolean(provider?.subscription),
  };
  const overAcp = spec.use === 'acp';
  // Written once only: after the first turn, a path in the home could be a link that the agent made.
  const { files, env } = app.launch({ ...setup, servers: overAcp ? {} : setup.servers, prompt: '' });
  workspace.writeHome(files);
  if (overAcp) {
    const { openAcp } = await import('./acp-session.js');
    return openAcp(
      staged.start(program, app.acpArgs?.(setup) ?? [], env, true),
      staged.endpoints,
      stage,
      label,
      spec.authMethod,
    );
  }
  let resumes = false;
  return async (prompt) => {
    const { args, input } = app.launch({ ...setup, prompt, resumes });
    const running = startWith(input, (piped) => staged.start(program, args, env, piped));
    resumes = true;
    const ending = await running.ended;
    if (!ending.ok) throw brokeDown(label, ending);
    return null;
  };
}

/** A short name means what the app takes it for, which we know of the tested version alone. */
function modelAskedBy(app: AppHarness, model: string | undefined, version: string | null): string | undefined {
  if (!app.models || /\d/.test(model ?? '')) return model;
  return (version ?? app.testedVersion) === app.testedVersion ? ownValue(app.models, model ?? 'default') : undefined;
}

/** One of our five apps, on its command line or in its ACP mode. */
export function appAgent(app: AppHarness, spec: HarnessSpec, label: string, variables: Variables): Agent {
  // An app with a vendor of its own knows that vendor's short names.
  const model = app.wire ? spec.model : (MODEL_ALIASES[spec.model ?? ''] ?? spec.model);
  if (!app.wire && !model)
    throw new UsageError(`${app.name} has no model of its own.`, `Name one, as in ${app.name}:sonnet.`);
  if (spec.use === 'acp' && !app.acpArgs)
    throw new UsageError(`${app.name} has no ACP mode.`, `Use the harness ${app.name}.`);
  const choice = parseChoice(spec.version ? `${app.name}@${spec.version}` : app.name, false);
  const agent: Agent = {
    label,
    spec,
    kind: 'app',
    model,
    provider: providerOf({ ...spec, model }, variables, app),
    expectedModel: (version) => modelAskedBy(app, model, version ?? spec.version ?? null),
    lacksSse: app.lacksSse,
    skipsServerWait: app.skipsServerWait,
    async prepare(sandbox, onInstall) {
      if (sandbox.hasOwnSystem && spec.version && spec.version !== app.testedVersion)
        throw new UsageError(
          `The image holds ${app.name} ${app.testedVersion}.`,
          'Leave the version out, or use another sandbox.',
        );
      const copy = sandbox.hasOwnSystem
        ? { words: [app.command], version: app.testedVersion }
        : await locate(choice, onInstall);
      return { version: copy.version, open: (stage) => openApp(app, copy, agent, stage) };
    },
  };
  return agent;
}
