import { resolve } from 'node:path';
import * as harnesses from '../agents/specs/harnesses.js';
import * as sandboxes from '../agents/specs/sandboxes.js';
import { type AssayError, messageOf, UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { builtFile } from '../base/package.js';
import { excerpt } from '../base/text.js';

/** Runs a TypeScript or JavaScript file of the user's, and resolves to what it exports. */
export async function runModule(path: string): Promise<{ default?: unknown }> {
  const source = readText(path);
  const { createJiti } = await import('jiti');
  const library = await createJiti(import.meta.url).import(builtFile('index.js'));
  // The imports of this package must work even where it is run by npx and not installed.
  const virtualModules = { 'mcp-assay': library, 'mcp-assay/harness': harnesses, 'mcp-assay/sandbox': sandboxes };
  const jiti = createJiti(import.meta.url, { virtualModules, fsCache: false, moduleCache: false });
  try {
    return (await jiti.evalModule(source, { filename: resolve(path), async: true, forceTranspile: true })) as object;
  } catch (error) {
    throw new UsageError(
      `${path} could not be loaded: ${excerpt(messageOf(error), 300)}`,
      // The file's copy of this package has error classes of its own.
      (error as Partial<AssayError> | null)?.cure ?? 'Fix the file.',
    );
  }
}
