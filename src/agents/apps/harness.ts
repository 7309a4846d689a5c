import type { Subscription } from '../gateway/providers.js';
import type { WireName } from '../gateway/wires/types.js';
import type { AppName, Exposure } from '../specs/apps.js';

/** How an app reaches one MCP server. */
export type Endpoint = { kind: 'stdio'; command: string; args: string[] } | { kind: 'http' | 'sse'; url: string };

export interface Setup {
  gateway: { url: string; key: string };
  /** Whether a subscription's token stands behind the gateway. */
  subscribed?: boolean;
  /** The app's throw-away home folder. */
  home: string;
  servers: Record<string, Endpoint>;
  /** By default, the one that the app picks. */
  model?: string;
  /** The API to speak, for an app that can speak several. Chat Completions by default. */
  wire?: WireName;
  prompt: string;
  /** Whether the prompt goes on with the last conversation. */
  resumes?: boolean;
  /** Whether the app runs in a sandbox, where its own tools need no approval. */
  confined?: boolean;
}

export interface Launch {
  /** By their paths under the home folder. Any value but a string is written as JSON. */
  files: Record<string, unknown>;
  env: Record<string, string>;
  args: string[];
  /** Written to its stdin, which is then closed. */
  input?: string;
}

/** Knows how to configure and start one app, and nothing else. All that is measured comes from the proxy and the gateway. */
export interface AppHarness {
  name: AppName;
  command: string;
  /** On npm. */
  package: string;
  testedVersion: string;
  /** How that version presents MCP tools to its default model. */
  exposure: Exposure;
  /** The one API that it speaks. An app without one has no model of its own either. */
  wire?: WireName;
  /** The models that the tested version asks for: by default, and for each short name. */
  models?: { default: string } & Record<string, string>;
  subscription?: Subscription;
  /** A model to which it offers a search for tools, if its default model gets none. */
  searchModel?: string;
  /** Under the home folder. */
  skillFolder: string;
  lacksSse?: boolean;
  /** It starts on a prompt before its servers are up. */
  skipsServerWait?: boolean;
  launch(setup: Setup): Launch;
  /** What starts its ACP mode, in place of the arguments of `launch`. */
  acpArgs?(setup: Pick<Setup, 'model'>): string[];
}

/** For the apps that have no model of their own. No app treats this name specially. */
export const GENERIC_MODEL = 'generic';
export const PROVIDER = 'mcp-assay';
export const SHARED_SKILL_FOLDER = '.agents/skills';

/** The stand-in model has room for every replayed result. A real one is assumed to have the usual window. */
export const limitsOf = (model: string): { context: number; output: number } => ({
  context: model === GENERIC_MODEL ? 1_000_000 : 200_000,
  output: 32_000,
});

export function describeServers<T>(servers: Setup['servers'], describe: (endpoint: Endpoint) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(servers).map(([name, endpoint]) => [name, describe(endpoint)]));
}

/** An entry of `mcpServers`, in the form that several apps share. */
export const commonEntry = ({ kind, ...address }: Endpoint): object => ({ type: kind, ...address });
