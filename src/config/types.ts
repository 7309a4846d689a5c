import type { Environment, EnvironmentSpec } from '../agents/specs/environment.js';
import type { HarnessChoice } from '../agents/specs/harnesses.js';
import type { JsonObject } from '../base/json.js';
import type { ProbeSettings } from '../grade/explore/probes/probe.js';
import type { Budgets, Settings } from '../grade/rules/core/settings.js';
import type { OAuthOptions } from '../mcp/target/target.js';

export type ConfigTarget =
  /** A command line, a URL or the path of a saved listing. */
  | string
  | { command: string; args?: string[]; env?: Record<string, string>; cwd?: string }
  | { url: string; transport?: 'http' | 'sse'; headers?: Record<string, string>; oauth?: Omit<OAuthOptions, 'open'> }
  | { mcpConfig: string; server?: string }
  | { sample: true; bugs?: string[] };

/** The contents of `mcp-assay.config.ts`, `.yaml` or `.json`. A flag wins over the same setting here. */
export interface Config
  extends Partial<Omit<Settings, 'budgets'>>,
    Pick<EnvironmentSpec, 'mode' | 'sandbox' | 'egress'> {
  target?: ConfigTarget;
  /** Seconds per request. */
  timeout?: number;
  /** Values for inputs, by `name`, by `tool.name`, or as `{ tool: { name: value } }`. */
  args?: JsonObject;
  allowWrites?: boolean;
  allow?: string[];
  skip?: string[];
  seed?: number;
  /** Pairs and bounds that `--probes` cannot find by itself. */
  probes?: ProbeSettings;
  /** A grade, or a quality from 1 to 10. */
  failUnder?: string | number;
  /** The least share, from 0 to 1, of the tools that are not held which `test` must prove. */
  minProved?: number;
  budgets?: Partial<Budgets>;
  /** Patterns for the files of evals and jobs. */
  include?: string[];
  harness?: HarnessChoice | HarnessChoice[];
  /** Every eval's environment is laid over this one. */
  environment?: Environment;
  /** The model behind `c.judge`. By default the attempt's own. */
  judge?: HarnessChoice;
  runs?: number;
  concurrency?: number;
  /** Seconds for each attempt. */
  attemptTimeout?: number;
  /** In US dollars, for each run. */
  maxCost?: number;
}

/** Gives a TypeScript config its types. */
export function defineConfig(config: Config): Config {
  return config;
}
