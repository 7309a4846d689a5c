import { relative, resolve, sep } from 'node:path';
import { isSecretName } from '../base/secrets/credential-names.js';
import { MASK } from '../base/secrets/secrets.js';
import type { Target } from '../mcp/target/target.js';
import { secretsOf } from '../mcp/target/target-secrets.js';
import type { ConfigTarget } from './schema.js';

/** A target as a file in `folder` would name it, with a variable in the place of each secret. */
export function writtenTarget(target: Target, folder: string): ConfigTarget {
  const secrets = secretsOf(target);
  const hidden = (text: string): string => secrets.mask(text).replaceAll(MASK, '${SERVER_SECRET}');
  const byName = (values: Record<string, string> = {}): Record<string, string> | undefined => {
    const entries = Object.entries(values).map(([name, value]) => {
      const isOpen = secrets.mask(value) === value && !isSecretName(name) && process.env[name] !== value;
      return [name, isOpen ? value : `\${${name.toUpperCase().replace(/\W/g, '_')}}`];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const from = (path: string): string => relative(folder, resolve(path)).replaceAll(sep, '/') || '.';
  const [flag, value = '', , server] = target.words ?? [];
  if (flag === '--sample')
    return {
      sample: true,
      bugs: target.words?.[1] ? target.words.filter((word) => !word.startsWith('--')) : undefined,
    };
  if (flag === '--mcp-config') return { mcpConfig: from(value), server };
  if (target.kind === 'file') return from(target.path);
  if (target.kind === 'url') {
    const oauth = target.oauth && {
      ...target.oauth,
      open: undefined,
      clientSecret: target.oauth.clientSecret && '${MCP_ASSAY_CLIENT_SECRET}',
    };
    return {
      url: hidden(target.url),
      transport: target.transport,
      headers: byName(target.headers),
      oauth,
      start: target.start && hidden(target.start),
    };
  }
  const cwd = from(target.cwd ?? '.');
  return {
    command: target.command,
    args: target.args?.map(hidden),
    env: byName(target.env),
    cwd: cwd === '.' ? undefined : cwd,
  };
}
