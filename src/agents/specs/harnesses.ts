// What `mcp-assay/harness` exports. Each function only describes a harness, so a YAML file can say the same.
import type { JsonObject } from '../../base/json.js';

export const MODEL_APIS = ['anthropic', 'responses', 'chat', 'gemini'] as const;

/** In US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** By default the price of other input. */
  cachedInput?: number;
  /** Of input that is written to the cache. By default 1.25 times `input`. */
  cacheWrite?: number;
  /** The same for a cache that lasts an hour. By default twice `input`. */
  cacheWriteHour?: number;
}

export interface GivenPrice extends Price {
  /** A harness or its model. Without it, the price is for those that have none, or else for all. */
  for?: string;
}

export interface ModelOptions {
  /** Its name in reports. */
  label?: string;
  model?: string;
  /** The API's address, up to and with its version, such as `http://localhost:11434/v1`. It may have a query. */
  baseUrl?: string;
  /** By default it follows from the model's name, and is `chat` for a name that we do not know. */
  api?: (typeof MODEL_APIS)[number];
  /** The variable that holds the key. */
  apiKeyEnv?: string;
  /** Send the key as a Bearer token, as a company's gateway to Anthropic or Gemini may want. */
  bearer?: boolean;
  /** Sent with each request. In these and in the query of `baseUrl`, `${NAME}` stands for a variable. */
  headers?: Record<string, string>;
  price?: Price;
}

export interface AppHarnessOptions extends ModelOptions {
  /** Installs this version. By default the copy on PATH or in the cache is used. */
  version?: string;
}

export interface AcpOptions extends AppHarnessOptions {
  /** One of our apps that has an ACP mode, in place of a command. */
  app?: string;
  command?: string[];
  /** In both, `${GATEWAY_URL}`, `${GATEWAY_KEY}` and `${MODEL}` are filled in. Files go into the agent's home. */
  env?: Record<string, string>;
  files?: Record<string, string>;
  /** The ID of the method to authenticate with, for an agent that demands one. */
  authMethod?: string;
}

/** `mcp` is `server/tool`. */
export type FakeStep = { mcp: string; arguments?: JsonObject } | { reply: string };

export interface FakeOptions extends Pick<ModelOptions, 'label'> {
  /** The steps of each turn. Without a script, a job's intended call is made and its result is the reply. */
  script?: FakeStep[][];
}

export interface HarnessSpec extends AcpOptions, FakeOptions {
  use: string;
}

/** A harness, or its short form `NAME[@VERSION][:MODEL]`. */
export type HarnessChoice = HarnessSpec | string;

type Describe<Options> = (options?: Options) => HarnessSpec;
const describe =
  <Options>(use: string): Describe<Options> =>
  (options) => ({ ...options, use });

export const claudeCode: Describe<AppHarnessOptions> = describe('claude-code');
export const codex: Describe<AppHarnessOptions> = describe('codex');
export const opencode: Describe<AppHarnessOptions> = describe('opencode');
export const geminiCli: Describe<AppHarnessOptions> = describe('gemini-cli');
export const pi: Describe<AppHarnessOptions> = describe('pi');
/** Any agent that speaks the Agent Client Protocol on stdio. */
export const acp: Describe<AcpOptions> = describe('acp');
export const cursor: Describe<AcpOptions> = describe('cursor');
export const goose: Describe<AcpOptions> = describe('goose');
export const grokBuild: Describe<AcpOptions> = describe('grok-build');
/** A model with the servers' tools and no app. */
export const direct: Describe<ModelOptions> = describe('direct');
/** Plays a script, and really calls the servers. It needs no key. */
export const fakeHarness: Describe<FakeOptions> = describe('fake');
