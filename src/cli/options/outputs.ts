import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { FORMAT_NAMES, flagOf } from '../../grade/formats/index.js';
import type { Target } from '../../mcp/target/target.js';
import type { ReportFlags } from './flags.js';

const OUTPUT_FLAGS = ['save', ...FORMAT_NAMES, 'html'] as const;

/** What may be files of the server: its saved listing, or each argument of its command. */
export function pathsIn(target: Target): string[] {
  if (target.kind === 'file') return [resolve(target.path)];
  return target.kind === 'stdio' ? (target.args ?? []).map((word) => resolve(target.cwd ?? '.', word)) : [];
}

/** A slip of the shell's completion would put a report in the place of the server's source. */
export function refuseOverwritingTarget(target: Target, flags: ReportFlags): void {
  const program = target.kind === 'stdio' ? resolve(target.cwd ?? '.', target.command) : undefined;
  const read = [
    ...pathsIn(target),
    ...[program, flags.config, flags.mcpConfig].flatMap((path) => (path ? resolve(path) : [])),
  ];
  for (const flag of OUTPUT_FLAGS) {
    const path = flags[flag];
    if (path && read.includes(resolve(path)) && existsSync(path))
      throw new UsageError(
        `${flagOf(flag)} would overwrite ${path}, which the target is made of.`,
        'Name another file.',
      );
  }
}
