import { unescape as decodePercents } from 'node:querystring';
import { type JsonObject, leaves, objectOr, parseJson } from '../../base/json.js';
import { isCredentialName, isSecretName } from '../../base/secrets/credential-names.js';
import { looksOpaque } from '../../base/secrets/credential-values.js';
import { MASK, Secrets } from '../../base/secrets/secrets.js';
import { shellLine } from '../../base/text.js';
import type { OAuthOptions, StdioTarget, Target, UrlTarget } from './target.js';

/** Every value in the target that is, or may be, a credential. */
export function secretsOf(target: Target): Secrets {
  const secrets = new Secrets();
  for (const [name, value] of Object.entries(target.filled ?? {})) addNamed(secrets, name, value);
  if (target.kind === 'stdio') {
    for (const [name, value] of Object.entries(target.env ?? {})) addNamed(secrets, name, value);
    (target.args ?? []).forEach((word, index, words) => {
      const [, name, value] = /^-{0,2}([\w-]+)(?:=|: ?)(?!\/\/)(.+)$/s.exec(word) ?? [];
      const flag = words[index - 1] ?? '';
      if (name && value && isSecretName(name)) addNamed(secrets, name, value);
      else if (/^--[\w-]+$/.test(flag) && isSecretName(flag) && !word.startsWith('-')) addNamed(secrets, flag, word);
      else addFromUrl(secrets, value ?? word);
    });
  } else if (target.kind === 'url') {
    addFromUrl(secrets, target.url);
    addFromCommand(secrets, target.start ?? '');
    for (const [name, value] of Object.entries(target.headers ?? {})) addNamed(secrets, name, value);
    if (target.oauth?.clientSecret) secrets.add('the OAuth client secret', target.oauth.clientSecret);
  }
  return secrets;
}

/** The arguments whose names say that they hold a credential, and the credentials inside any of them. */
export function addArguments(secrets: Secrets, args: JsonObject): void {
  for (const { path, value } of leaves(args)) {
    if (typeof value !== 'string') continue;
    const name = String(path.findLast((key) => typeof key === 'string')).replace(/^.*\./, '');
    if (isCredentialName(name)) secrets.addArgument(name, value);
    for (const password of passwordsIn(value)) secrets.addArgument(`the password in ${name}`, password);
    // A command line gives an object as text.
    if (/^\s*[[{]/.test(value)) addArguments(secrets, { [name]: parseJson(value) });
  }
}

/** The credentials that a command line sets, or takes from the environment. */
export function addFromCommand(secrets: Secrets, line: string): void {
  for (const [, name = '', value = ''] of line.matchAll(/([\w-]+)=["']?([^\s"'$]+)/g)) addNamed(secrets, name, value);
  for (const [, name = ''] of line.matchAll(/\$\{?(\w+)/g)) addNamed(secrets, name, process.env[name] ?? '');
}

const passwordsIn = (text: string): string[] =>
  [...text.matchAll(/\b(?:password|pwd)\s*=\s*([^;\s&]+)/gi)].map(([, password = '']) => password);

function addNamed(secrets: Secrets, name: string, value: string): void {
  const bare = value.replace(/^(Bearer|Basic|Token) +/i, '');
  const isCredential = isCredentialName(name) || (isSecretName(name) && (looksOpaque(bare) || /pass|pwd/i.test(name)));
  if (isCredential && !/^(true|false|none)$/i.test(value)) secrets.add(name, bare);
  else if (looksOpaque(bare) || (isSecretName(name) && /[a-z]/.test(bare) && /\d/.test(bare)))
    secrets.add(name, bare, false);
  addFromUrl(secrets, value);
  for (const password of passwordsIn(value)) secrets.add(`the password in ${name}`, password);
  // Some servers take all their headers as one variable of JSON.
  for (const [key, inner] of Object.entries(objectOr(parseJson(value)))) {
    if (typeof inner === 'string') addNamed(secrets, key, inner);
  }
}

function addFromUrl(secrets: Secrets, text: string): void {
  if (!text.includes('://') || !URL.canParse(text)) return;
  const url = new URL(text);
  if (url.password) secrets.add('the password in the URL', decodePercents(url.password));
  for (const [name, value] of url.searchParams) if (!value.includes('://')) addNamed(secrets, name, value);
  for (const part of [url.username, ...url.pathname.split('/')]) {
    if (part.length >= 20 && looksOpaque(part)) secrets.add('a part of the URL', part, false);
  }
}

/** The command-line words that reach `target`, with no secret among them. */
export function targetWords(target: Target, secrets: Secrets): string[] {
  if (target.overrides)
    return [...targetWords({ ...target, overrides: undefined }, secrets), `--${target.overrides.version}`];
  if (target.config) return [...targetWords({ ...target, config: undefined }, secrets), '--config', target.config];
  if (target.words) return secrets.maskAll(target.words);
  if (target.kind === 'file') return [target.path];
  return target.kind === 'stdio'
    ? stdioWords(target, secrets)
    : [secrets.mask(target.url), ...urlFlagWords(target, secrets)];
}

function stdioWords({ command, args = [], env = {} }: StdioTarget, secrets: Secrets): string[] {
  return [shellLine(secrets.maskAll([command, ...args])), ...envWords(env, secrets)];
}

/** A variable that is secret, or that came from the user's shell, is named without its value. */
export function envWords(env: Record<string, string>, secrets: Secrets): string[] {
  return Object.entries(env).flatMap(([name, value]) => [
    '--env',
    process.env[name] !== value && secrets.mask(value) === value && !isSecretName(name) ? `${name}=${value}` : name,
  ]);
}

export function urlFlagWords(
  { transport, headers = {}, oauth, start }: Partial<UrlTarget>,
  secrets: Secrets,
): string[] {
  const headerWords = Object.entries(headers).flatMap(([name, value]) => [
    '--header',
    `${name}: ${isSecretName(name) ? MASK : secrets.mask(value)}`,
  ]);
  const startWords = start ? ['--start', secrets.mask(start)] : [];
  return [...startWords, ...(transport ? ['--transport', transport] : []), ...headerWords, ...oauthWords(oauth)];
}

function oauthWords(oauth: OAuthOptions | undefined): string[] {
  if (!oauth) return [];
  const values = { 'client-id': oauth.clientId, scope: oauth.scope, issuer: oauth.issuer, port: oauth.port };
  const words = Object.entries(values).flatMap(([name, value]) => (value ? [`--oauth-${name}`, String(value)] : []));
  return oauth.browser || !oauth.clientSecret ? ['--oauth', ...words] : words;
}
