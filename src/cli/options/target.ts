import { join } from 'node:path';
import { AssayError, UsageError } from '../../base/errors.js';
import { HTTP_TOKEN } from '../../base/schema/header-params.js';
import { folderOf } from '../../base/state-folder.js';
import { listOf } from '../../base/text.js';
import { type LoadedConfig, loadConfig, targetOfConfig } from '../../config/load.js';
import type { Config } from '../../config/schema.js';
import { targetDifference } from '../../mcp/target/same-target.js';
import { commandTarget, parseTarget, sampleTarget, type Target, type UrlTarget } from '../../mcp/target/target.js';
import { envWords, secretsOf, urlFlagWords } from '../../mcp/target/target-secrets.js';
import { CLIENT_SECRET_VARIABLE, type Operands, type TargetFlags } from './flags.js';

/** What the flags and the config say together. */
export interface Project {
  target: Target;
  config: Config;
  /** Why the config's permissions and values are not for this target. `null` when they are. */
  mismatch: string | null;
  timeout: number | undefined;
}

/** Where the project keeps a file of this name: beside its config, or else in this folder. */
export const besideConfig = (configPath: string | undefined, name: string): string => join(folderOf(configPath), name);

export const overridesPath = ({ overrides, config }: TargetFlags): string =>
  overrides ?? besideConfig(config, 'mcp-assay.overrides.json');

export function splitPair(text: string, flag: string): [string, string] {
  const at = text.indexOf('=');
  if (at < 1) throw new UsageError(`${flag} needs a name and a value.`, `Write ${flag} name=value.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

export function variablesOf(flags: string[] = []): Record<string, string> {
  const pairs = flags.map((flag) => {
    if (flag.includes('=')) return splitPair(flag, '--env');
    const value = process.env[flag];
    if (value === undefined)
      throw new UsageError(`--env ${flag}: that variable is not set here.`, `Export it, or write --env ${flag}=value.`);
    return [flag, value];
  });
  return Object.fromEntries(pairs);
}

export function headersOf(flags: string[] = [], name = '--header'): Record<string, string> {
  const pairs = flags.map((flag) => {
    const [, header = '', value = ''] = /^([^:=]*)[:=](.*)$/s.exec(flag) ?? [];
    if (!HTTP_TOKEN.test(header.trim()))
      throw new UsageError(`${name} needs a name and a value.`, `Write ${name} "Name: value".`);
    return [header.trim(), value.trim()];
  });
  return Object.fromEntries(pairs);
}

/** How many targets the command line names. */
export const namesTarget = ({ words, command }: Operands, flags: TargetFlags): number =>
  [words.length > 0, command.length > 0, flags.mcpConfig !== undefined, flags.sample === true].filter(Boolean).length;

async function namedTarget(
  { words, command }: Operands,
  flags: TargetFlags,
  variables: Record<string, string>,
): Promise<Target | null> {
  const [word, ...extra] = words;
  if (extra.length > 0)
    throw new UsageError(
      'The target is more than one word.',
      'Put the command in quotes, as in "node server.js", or after --.',
    );
  if (namesTarget({ words, command }, flags) > 1)
    throw new UsageError('More than one target is given.', 'Give a command, a URL, a file, --mcp-config or --sample.');
  if (flags.server && !flags.mcpConfig)
    throw new UsageError("--server picks from an app's config.", 'Add --mcp-config FILE.');
  if (flags.bug && !flags.sample) throw new UsageError('--bug is for the sample server.', 'Add --sample.');

  if (flags.sample) return sampleTarget(flags.bug);
  if (word !== undefined) return parseTarget(word);
  if (command.length > 0)
    return command.length === 1 && /^https?:\/\//.test(command[0] ?? '')
      ? parseTarget(command[0] ?? '')
      : commandTarget(command);
  if (!flags.mcpConfig) return null;
  const { readAppConfig } = await import('../../mcp/target/app-config.js');
  const target = await readAppConfig(flags.mcpConfig, { server: flags.server, variables });
  return { ...target, words: ['--mcp-config', flags.mcpConfig, '--server', target.alias ?? ''] };
}

async function configuredTarget(
  { config, path }: LoadedConfig,
  flags: TargetFlags,
  variables: Record<string, string>,
): Promise<Target> {
  if (config.target === undefined || path === null) {
    throw new UsageError(
      'No server is given.',
      'Give its command in quotes ("node server.js") or its URL, or try --sample.',
    );
  }
  return {
    ...(await targetOfConfig(config.target, path, variables)),
    words: flags.config ? ['--config', flags.config] : [],
  };
}

function httpSettings(flags: TargetFlags): Pick<UrlTarget, 'headers' | 'transport' | 'oauth'> {
  const {
    oauth: browser,
    oauthClientId: clientId,
    oauthScope: scope,
    oauthIssuer: issuer,
    oauthPort: port,
    transport,
  } = flags;
  const clientSecret = clientId && process.env[CLIENT_SECRET_VARIABLE];
  if (!browser && !clientSecret && (clientId || scope || issuer || port)) {
    throw new UsageError(
      'The OAuth flags do not say how to log in.',
      `Add --oauth for the browser, or give --oauth-client-id and set ${CLIENT_SECRET_VARIABLE}.`,
    );
  }
  const oauth = browser || clientSecret ? { browser, clientId, clientSecret, scope, issuer, port } : undefined;
  return { headers: headersOf(flags.header), transport, oauth };
}

function withFlags(base: Target, flags: TargetFlags, env: Record<string, string>): Target {
  const http = httpSettings(flags);
  if (base.kind !== 'url' && (flags.header || flags.start || http.transport || http.oauth)) {
    throw new UsageError(
      '--start, --header, --transport and the OAuth flags are for a URL.',
      'To give a stdio server a key, use --env.',
    );
  }
  if (base.kind === 'file') return base;
  if (base.kind === 'url' && flags.env && !base.words)
    throw new UsageError('--env is for a server that is started here.', 'To send a key to a URL, use --header.');
  const target: Target =
    base.kind === 'stdio'
      ? { ...base, env: { ...base.env, ...env } }
      : {
          ...base,
          headers: { ...base.headers, ...http.headers },
          transport: http.transport ?? base.transport,
          oauth: http.oauth ?? base.oauth,
          start: flags.start ?? base.start,
        };
  if (!base.words) return target;
  const secrets = secretsOf(target);
  return {
    ...target,
    words: [...base.words, ...envWords(env, secrets), ...urlFlagWords({ ...http, start: flags.start }, secrets)],
  };
}

/** Leave to write to a test instance must not carry over to another that is named on the command line. */
async function mismatchOf(
  named: Target,
  loaded: LoadedConfig,
  flags: TargetFlags,
  variables: Record<string, string>,
): Promise<string | null> {
  if (loaded.config.target === undefined) return flags.sample ? 'the target is the sample server' : null;
  try {
    const own = await configuredTarget(loaded, flags, variables);
    // The flags would be laid over the config's own target too, so they make no difference.
    const difference = targetDifference(named, own.kind === named.kind ? withFlags(own, flags, variables) : own);
    return difference && `this target differs from the config's in its ${difference}`;
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    return "the config's own target cannot be worked out here";
  }
}

const TARGET_SETTINGS = ['allowWrites', 'allow', 'args', 'probes', 'tools'] as const;

/** The config, if it was written for this target. Otherwise nothing, and the user is told what is left out. */
export function settingsForTarget({ config, mismatch }: Project): Config {
  if (mismatch === null) return config;
  const dropped = TARGET_SETTINGS.filter((key) => config[key]);
  if (dropped.length > 0) process.stderr.write(`Not using ${listOf(dropped, 5)} from the config, since ${mismatch}.\n`);
  return {};
}

export async function resolveProject(operands: Operands, flags: TargetFlags): Promise<Project> {
  const loaded = await loadConfig(flags.config);
  const variables = variablesOf(flags.env);
  const named = await namedTarget(operands, flags, variables);
  const target = withFlags(named ?? (await configuredTarget(loaded, flags, variables)), flags, variables);
  const { config } = loaded;
  const mismatch = named && (await mismatchOf(target, loaded, flags, variables));
  const version = flags.draft ? 'draft' : flags.published ? 'published' : null;
  const overrides = version
    ? await (await import('../../overrides/file.js')).loadOverrides(version, overridesPath(flags))
    : undefined;
  return {
    target: { ...target, overrides, ...(named && flags.config && { config: flags.config }) },
    config,
    mismatch,
    timeout: flags.timeout ?? config.timeout,
  };
}
