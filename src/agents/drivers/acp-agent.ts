import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { AppError, UsageError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { SHARED_SKILL_FOLDER } from '../apps/harness.js';
import { MODEL_ALIASES, type Provider, providerOf, type Variables } from '../gateway/providers.js';
import { findOnPath } from '../sandbox/process.js';
import { secret } from '../specs/environment.js';
import type { HarnessSpec } from '../specs/harnesses.js';
import type { Agent } from './agent.js';
import { SCRIPT, stageFor } from './staging.js';

interface Preset extends Pick<Agent, 'keys' | 'lacksSse'> {
  command(model: string | undefined): string[];
  /** For an agent that can be pointed at the gateway. */
  env?(provider: Provider): Record<string, string>;
}

const modelFlag = (model?: string): string[] => (model ? ['--model', model] : []);

/** From each vendor's documentation. None has been run. */
export const ACP_PRESETS: Record<string, Preset> = {
  cursor: {
    command: (model) => ['cursor-agent', ...modelFlag(model), 'acp'],
    keys: { CURSOR_API_KEY: secret.fromEnv('CURSOR_API_KEY', { hosts: ['*.cursor.sh'] }) },
  },
  'grok-build': {
    // In this mode it reads only the options that follow `agent`.
    command: (model) => ['grok', '--no-auto-update', 'agent', ...modelFlag(model), 'stdio'],
    keys: { XAI_API_KEY: secret.fromEnv('XAI_API_KEY', { hosts: ['*.x.ai'] }) },
  },
  goose: {
    command: () => ['goose', 'acp'],
    lacksSse: true,
    env({ wire }) {
      const vendor = { anthropic: 'anthropic', gemini: 'google', chat: 'openai', responses: 'openai' }[wire];
      return {
        GOOSE_PROVIDER: vendor,
        GOOSE_MODEL: '${MODEL}',
        GOOSE_DISABLE_KEYRING: '1',
        [`${vendor.toUpperCase()}_HOST`]: '${GATEWAY_URL}',
        [`${vendor.toUpperCase()}_API_KEY`]: '${GATEWAY_KEY}',
        OPENAI_BASE_PATH: wire === 'responses' ? 'v1/responses' : 'v1/chat/completions',
      };
    },
  },
};

function located([name = '', ...args]: string[], label: string): string[] {
  const [program] = /[\\/]/.test(name) ? [resolve(name)].filter(existsSync) : findOnPath(name);
  if (!program)
    throw new AppError(
      `${label} was not found: there is no ${name}${isAbsolute(name) ? '' : ' on PATH'}.`,
      'Install it, or give the harness a command.',
    );
  // The agent starts in another folder, so a script of the project's is named in full.
  return [program, ...args.map((word) => (SCRIPT.test(word) && existsSync(word) ? resolve(word) : word))];
}

/** Any agent that speaks the Agent Client Protocol: a preset, or a command of the user's. */
export function acpAgent(spec: HarnessSpec, label: string, variables: Variables): Agent {
  const preset = ACP_PRESETS[spec.use];
  const usesGateway = preset ? preset.env !== undefined : Boolean(spec.model ?? spec.api ?? spec.baseUrl);
  const model = usesGateway ? (MODEL_ALIASES[spec.model ?? ''] ?? spec.model) : spec.model;
  const command = spec.command ?? preset?.command(model);
  if (!command?.length)
    throw new UsageError(
      'The acp harness names no agent.',
      "Give it a command, such as ['my-agent', 'acp'], or an app.",
    );
  if (preset?.env && !model)
    throw new UsageError(`${spec.use} has no model of its own.`, `Name one, as in ${spec.use}:sonnet.`);
  const provider = usesGateway ? providerOf({ ...spec, model }, variables) : null;
  return {
    label,
    spec,
    kind: 'app',
    model,
    provider,
    keys: preset?.keys,
    lacksSse: preset?.lacksSse,
    unverified: preset !== undefined,
    async prepare(sandbox) {
      const words = sandbox.hasOwnSystem ? command : located(command, label);
      return {
        version: null,
        async open(stage) {
          const values = { GATEWAY_URL: stage.gateway?.url, GATEWAY_KEY: stage.gateway?.key, MODEL: model };
          const fill = (text: string): string =>
            text.replace(
              /\$\{(GATEWAY_URL|GATEWAY_KEY|MODEL)\}/g,
              (_, name: keyof typeof values) => values[name] ?? '',
            );
          const given = { env: { ...(provider && preset?.env?.(provider)), ...spec.env }, files: spec.files ?? {} };
          const { env, files } = mapStrings(given, fill, (key) => key);
          const staged = await stageFor(stage, SHARED_SKILL_FOLDER);
          stage.workspace.writeHome(files);
          const { openAcp } = await import('./acp-session.js');
          return openAcp(staged.start({ words }, [], env, true), staged.endpoints, stage, label, spec.authMethod);
        },
      };
    },
  };
}
