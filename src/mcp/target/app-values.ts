import { homedir } from 'node:os';
import { UsageError } from '../../base/errors.js';
import type { ConfigDialect } from './app-servers.js';
import { expandVariables, type Scope } from './config-variables.js';

/** A `word` is the command, an argument or a path. A `setting` is a URL, a header or a part of the login. */
type ValueKind = 'word' | 'env' | 'setting';

function fillForPi(text: string, place: ValueKind, scope: Scope): string {
  if (place === 'word') return text.replace(/^~(?=\/)/, homedir);
  if (text.startsWith('!'))
    throw new UsageError(
      `${scope.path} takes a value from a !command, which is not run here.`,
      'Put the value in a variable, and write ${NAME} in its place.',
    );
  // `$$` and `$!` stand for their second character.
  const pieces = text.split(/\$([$!])/);
  return pieces.map((piece) => expandVariables(piece, { ...scope, forms: ['braced', 'bare'] })).join('');
}

/** A value as its app reads it. What the app passes on unchanged may be a password, or a shell's own variable. */
export function fillValue(dialect: ConfigDialect, text: string, place: ValueKind, scope: Scope): string {
  if (dialect === 'codex') return text;
  if (dialect === 'pi') return fillForPi(text, place, scope);
  if (dialect === 'gemini-cli')
    return expandVariables(text, { ...scope, forms: ['braced', 'bare'], unsetBare: place === 'env' ? '' : undefined });
  return expandVariables(text, { ...scope, forms: [dialect === 'opencode' ? 'tagged' : 'braced'] });
}
