import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { readText } from './files.js';

export const LOCAL_VARIABLES = '.env.local';

/** The environment, over what `.env.local` in that folder sets. An empty value counts as unset. */
export function readVariables(folder: string): Record<string, string> {
  const path = join(folder, LOCAL_VARIABLES);
  const entries = [existsSync(path) ? parse(readText(path)) : {}, process.env].flatMap((source) =>
    Object.entries(source),
  );
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => Boolean(entry[1])));
}
