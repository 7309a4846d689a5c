import { UsageError } from '../../base/errors.js';
import { didYouMean, listOf } from '../../base/text.js';
import { APPS } from '../apps/index.js';
import { MODEL_ALIASES, type Variables } from '../gateway/providers.js';
import { appNamed } from '../install/locate.js';
import { APP_NAMES } from '../specs/apps.js';
import type { HarnessChoice, HarnessSpec, ModelOptions } from '../specs/harnesses.js';
import { ACP_PRESETS, acpAgent } from './acp-agent.js';
import type { Agent } from './agent.js';
import { appAgent } from './app-agent.js';
import { directAgent } from './direct-agent.js';
import { fakeAgent } from './fake-agent.js';

const HARNESS_NAMES: string[] = [
  ...APP_NAMES,
  ...Object.keys(MODEL_ALIASES),
  'direct',
  'acp',
  ...Object.keys(ACP_PRESETS),
  'fake',
];

function specOf(choice: HarnessChoice): HarnessSpec {
  if (typeof choice !== 'string') return choice;
  const [, use = '', version, model] = /^([^@:]*)(?:@([^:]*))?(?::(.*))?$/s.exec(choice.trim()) ?? [];
  return { use: use.toLowerCase(), ...(version === undefined ? {} : { version }), ...(model ? { model } : {}) };
}

function labelOf({ label, use, app, version, model }: HarnessSpec): string {
  if (label) return label;
  if (use === 'direct' && model) return model;
  return `${app ? `${app}-acp` : use}${version ? `@${version}` : ''}${model ? `:${model}` : ''}`;
}

/** Throws a `UsageError` for a harness that cannot work as it is described. `reach` wins over its own settings. */
export function agentOf(choice: HarnessChoice, variables: Variables, reach: ModelOptions = {}): Agent {
  const given = Object.fromEntries(Object.entries(reach).filter(([, value]) => value !== undefined));
  const spec: HarnessSpec = { ...specOf(choice), ...given };
  const { use } = spec;
  const label = labelOf(spec);
  const owner = Object.values(APPS).find(
    ({ subscription }) => subscription && subscription.variable === spec.apiKeyEnv,
  );
  if (owner && ![owner.name, owner.command].includes(use))
    throw new UsageError(
      `${spec.apiKeyEnv} is a subscription's token, for ${owner.name} alone.`,
      `Give ${label} an API key.`,
    );
  if (use === 'fake') return fakeAgent(spec, label);
  if (use === 'direct') return directAgent(spec, label, variables);
  if (Object.hasOwn(MODEL_ALIASES, use)) return directAgent({ model: use, ...spec }, label, variables);
  if (use === 'acp' && spec.app) return appAgent(APPS[appNamed(spec.app)], spec, label, variables);
  if (use === 'acp' || Object.hasOwn(ACP_PRESETS, use)) return acpAgent(spec, label, variables);
  const app = Object.values(APPS).find(({ name, command }) => use === name || use === command);
  if (app) return appAgent(app, spec, label, variables);
  throw new UsageError(
    `There is no harness named ${use}.`,
    `${didYouMean(use, HARNESS_NAMES)}The harnesses are ${listOf(HARNESS_NAMES, 20)}.`,
  );
}
