import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { REPOSITORY } from '../field/paths.js';
import type { Patch } from '../field/types.js';
import { type SlipServer, sourceOf } from './servers.js';

const ONE_LINE = z.string().regex(/^.*$/, 'A slip changes one line.');

const SLIP = z
  .strictObject({
    what: z.string(),
    /** The tool that shows it best. A slip in shared code can show in others too. */
    tool: z.string(),
    /** Relative to the server's source folder. */
    file: z.string(),
    find: ONE_LINE.min(1),
    replace: ONE_LINE,
  })
  .refine(({ find, replace }) => find !== replace, 'find and replace are the same.');

export type Slip = z.infer<typeof SLIP>;

export function slipsOf(server: SlipServer): Slip[] {
  const path = join(REPOSITORY, 'bench/accuracy/slips/planted', `${server.name}.yaml`);
  const parsed = z.strictObject({ slips: z.array(SLIP) }).safeParse(parse(readFileSync(path, 'utf8')));
  if (!parsed.success) throw new Error(`${path}\n${z.prettifyError(parsed.error)}`);
  return parsed.data.slips;
}

/** The server must be installed. */
export function patchOf(server: SlipServer, slip: Slip): Patch {
  const file = join(sourceOf(server), slip.file);
  const subject = `The slip "${slip.what}" of ${server.name}`;
  if (!existsSync(file)) throw new Error(`${subject} names ${file}, which does not exist.`);
  const around = readFileSync(file, 'utf8').split(slip.find);
  if (around.length !== 2)
    throw new Error(`${subject} must match once, but \`${slip.find}\` is in ${file} ${around.length - 1} times.`);
  return { file, text: around.join(slip.replace) };
}
