import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Mock } from '../../mcp/proxy/mocks.js';
import type { Target } from '../../mcp/target/target.js';
import type { SandboxChoice } from './sandboxes.js';

export const MODES = ['read-only', 'dry', 'mock', 'live'] as const;
/** What reaches a server. */
export type Mode = (typeof MODES)[number];

/** `allow-all` means every public host. A host is `name`, `name:port` or `*.name`. */
export type EgressPolicy = 'allow-all' | 'deny-all' | string[];

/** Text with `${NAME}` in it, which is filled in outside the sandbox when an attempt starts. */
export interface Secret {
  kind: 'secret';
  made: 'template' | 'fromEnv';
  template: string;
  /** The only hosts that are sent the real value. */
  hosts: string[];
}

export interface FileReference {
  kind: 'file';
  path: string;
}

export interface ServerOptions {
  mode?: Mode;
  /** Tools that `read-only` lets through all the same. */
  allow?: string[];
  /** Have `read-only` also refuse tools that give no sign of what they do, as it does for a jobs file. */
  strict?: boolean;
  mocks?: Mock[];
  /** A file from `serve --record` or `test --save`, whose results `mock` answers with. */
  recording?: FileReference;
}

type Values = Record<string, string | Secret>;
type ServerAddress =
  | { kind: 'http' | 'sse'; url: string; headers?: Values }
  | { kind: 'stdio'; command: string; args: string[]; env?: Values }
  | { kind: 'target'; target?: Target | string };
export type McpServer = ServerAddress & ServerOptions;

export interface EnvironmentSpec {
  mcp?: Record<string, McpServer>;
  /** By their paths in the working folder: a text, or a file or folder to copy. */
  files?: Record<string, string | FileReference>;
  /** Folders that each hold a SKILL.md. */
  skills?: FileReference[];
  /** The agent's variables. */
  env?: Values;
  egress?: EgressPolicy;
  sandbox?: SandboxChoice;
  mode?: Mode;
}

export interface Environment {
  kind: 'environment';
  name: string;
  spec: EnvironmentSpec;
  extendEnvironment(name: string, definition: Definition): Environment;
}

type Definition =
  EnvironmentSpec | ((helpers: { mcp: typeof mcp; file: typeof file; secret: typeof secret }) => EnvironmentSpec);

/** A file or folder, by its path from the file that names it. */
export function file(path: string): FileReference {
  const trace = { stack: '' };
  Error.captureStackTrace(trace, file);
  const [, caller] = /^\s*at (?:[^(\n]*\()?((?:file:|[A-Za-z]:|\/).*?):\d+:\d+\)?$/m.exec(trace.stack) ?? [];
  const folder = caller ? dirname(caller.startsWith('file:') ? fileURLToPath(caller) : caller) : '.';
  return { kind: 'file', path: resolve(folder, path) };
}

export const secret = {
  template: (template: string, { hosts = [] }: { hosts?: string[] } = {}): Secret => ({
    kind: 'secret',
    made: 'template',
    template,
    hosts,
  }),
  fromEnv: (name: string, { hosts = [] }: { hosts?: string[] } = {}): Secret => ({
    kind: 'secret',
    made: 'fromEnv',
    template: `\${${name}}`,
    hosts,
  }),
};

export const mcp = {
  http: (url: string, options: ServerOptions & { headers?: Values } = {}): McpServer => ({
    ...options,
    kind: 'http',
    url,
  }),
  sse: (url: string, options: ServerOptions & { headers?: Values } = {}): McpServer => ({
    ...options,
    kind: 'sse',
    url,
  }),
  /** Runs in the sandbox, in the working folder. */
  stdio: (command: string, args: string[] = [], options: ServerOptions & { env?: Values } = {}): McpServer => ({
    ...options,
    kind: 'stdio',
    command,
    args,
  }),
  /** Runs outside the sandbox, as it would for `test`. By default the config's target. */
  target: (target?: Target | string, options: ServerOptions = {}): McpServer => ({
    ...options,
    kind: 'target',
    target,
  }),
};

/** `over` adds to the servers, files, skills and variables of `base`, and replaces the rest. */
export function layered(base: EnvironmentSpec, over: EnvironmentSpec): EnvironmentSpec {
  return {
    ...base,
    ...over,
    mcp: { ...base.mcp, ...over.mcp },
    files: { ...base.files, ...over.files },
    env: { ...base.env, ...over.env },
    skills: [base.skills ?? [], over.skills ?? []].flat(),
  };
}

const specOf = (definition: Definition): EnvironmentSpec =>
  typeof definition === 'function' ? definition({ mcp, file, secret }) : definition;

/** What an agent is given. */
export function defineEnvironment(name: string, definition: Definition = {}): Environment {
  const environment: Environment = {
    kind: 'environment',
    name,
    spec: specOf(definition),
    extendEnvironment: (...extension) => extendEnvironment(environment, ...extension),
  };
  return environment;
}

export function extendEnvironment(base: Environment, name: string, definition: Definition): Environment {
  return defineEnvironment(name, layered(base.spec, specOf(definition)));
}
