import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { isHeldOut } from './catalogue.js';
import { REPOSITORY } from './paths.js';
import type { FieldServer } from './types.js';

const WHERE = {
  /** Any of these tools. Without it, the server and every tool. */
  tools: z.array(z.string()).optional(),
  /** A pattern for the message or the evidence, where one rule can have two causes on one tool. */
  says: z.string().optional(),
};

const FAULT = z.strictObject({
  what: z.string(),
  rules: z.array(z.string()).default([]),
  ...WHERE,
  /** Set for one that direct calls found and release 0.1 missed. */
  hard: z.literal(true).optional(),
});

const LABELS = z.strictObject({
  /** What is known to be wrong. Any of its rules finds it, and one that has none is always missed. */
  faults: z.array(FAULT).default([]),
  /** Whether an error or a warning is true. The first label that fits a place decides. */
  findings: z.array(z.strictObject({ rule: z.string(), ...WHERE, correct: z.boolean(), why: z.string() })).default([]),
});

export type Labels = z.infer<typeof LABELS>;

export function labelsOf(server: FieldServer): Labels {
  const folder = join(REPOSITORY, 'bench/accuracy/field', isHeldOut(server) ? 'held-out' : '', 'labels');
  const path = join(folder, `${server.name}.yaml`);
  const parsed = LABELS.safeParse((existsSync(path) && parse(readFileSync(path, 'utf8'))) || {});
  if (!parsed.success) throw new Error(`${path}\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
