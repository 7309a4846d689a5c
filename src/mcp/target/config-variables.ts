import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';

/** `${NAME}` with its variants, OpenCode's `{env:NAME}` and `{file:PATH}`, and `$NAME`. */
type Form = 'braced' | 'tagged' | 'bare';

export interface Scope {
  /** The file that the text comes from. */
  path: string;
  workspace: string;
  variables: Record<string, string | undefined>;
  /** The forms that count. By default all but `bare`. */
  forms?: Form[];
  /** What a `$NAME` that is not set becomes. By default it stays. */
  unsetBare?: string;
  /** The server's own variables. Where we have no value for one, the server is left to fill it in. */
  deferred?: string[];
  /** Receives each value that is filled in, by its name. */
  filled: Record<string, string>;
}

const VARIABLE = /\$\{(?:env:|input:)?([^}]+?)(?::-([^}]*))?\}|\{(env|file):([^}]+)\}|\$([A-Za-z_]\w*)/g;

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:ID}`, `{env:NAME}`, `{file:PATH}` and editor variables. */
export function expandVariables(text: string, scope: Scope): string {
  const { path, workspace, variables, forms = ['braced', 'tagged'], unsetBare, deferred, filled } = scope;
  const values: Scope['variables'] = {
    CLAUDE_PROJECT_DIR: workspace,
    ...variables,
    workspaceFolder: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  const noted = (name: string, value: string): string => {
    // A folder of the editor's is no secret, however opaque its name.
    if (value === variables[name] || !(name in values)) filled[name] = value;
    return value;
  };
  return text.replace(
    VARIABLE,
    (whole, braced?: string, fallback?: string, kind?: string, named?: string, plain?: string) => {
      if (!forms.includes(plain ? 'bare' : kind ? 'tagged' : 'braced')) return whole;
      if (plain) return values[plain] === undefined ? (unsetBare ?? whole) : noted(plain, values[plain]);
      const name = braced ?? named ?? '';
      if (kind === 'file')
        return noted(basename(name), readText(resolve(dirname(path), name.replace(/^~(?=\/)/, homedir()))).trim());
      const value = fallback === undefined ? values[name] : values[name] || fallback;
      if (value !== undefined) return noted(name, value);
      if (whole === `\${${name}}` && deferred?.includes(name)) return whole;
      throw new UsageError(
        `${path} needs ${name}, which is not set.`,
        `Set it in the environment, or add --env ${name}=…`,
      );
    },
  );
}
