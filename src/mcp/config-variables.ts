import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';

export interface Scope {
  /** The file that the text comes from. */
  path: string;
  workspace: string;
  variables: Record<string, string | undefined>;
  /** Whether `$NAME` without braces counts. Only Gemini CLI expands it, so it stays as it is when unset. */
  bare?: boolean;
}

const VARIABLE = /\$\{(?:env:|input:)?([^}]+?)(?::-([^}]*))?\}|\{(env|file):([^}]+)\}|\$([A-Za-z_]\w*)/g;

/** Fills in `${NAME}`, `${NAME:-default}`, `${env:NAME}`, `${input:ID}`, `{env:NAME}`, `{file:PATH}` and editor variables. */
export function expandVariables(text: string, { path, workspace, variables, bare }: Scope): string {
  const values: Scope['variables'] = {
    CLAUDE_PROJECT_DIR: workspace,
    ...variables,
    workspaceFolder: workspace,
    workspaceFolderBasename: basename(workspace),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  return text.replace(
    VARIABLE,
    (whole, braced?: string, fallback?: string, kind?: string, named?: string, plain?: string) => {
      if (plain) return (bare ? values[plain] : undefined) ?? whole;
      const name = braced ?? named ?? '';
      if (kind === 'file') return readText(resolve(dirname(path), name.replace(/^~(?=\/)/, homedir()))).trim();
      const value = fallback === undefined ? values[name] : values[name] || fallback;
      if (value !== undefined) return value;
      throw new UsageError(
        `${path} needs ${name}, which is not set.`,
        `Set it in the environment, or add --env ${name}=…`,
      );
    },
  );
}
