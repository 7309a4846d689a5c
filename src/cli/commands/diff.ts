import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { writeAtomically } from '../../base/write.js';
import { parseTarget, type Target } from '../../mcp/target/target.js';
import { formatDiff, formatDiffJUnit, formatDiffMarkdown } from '../../pin/format.js';
import { LOCK_FILE } from '../../pin/lock.js';
import { diff } from '../../pin/pin.js';
import type { Change } from '../../pin/types.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { besideConfig, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { printResult } from '../output/output.js';
import { withProgress } from '../output/progress.js';

interface DiffFlags extends TargetFlags {
  lock?: string;
  failOn: 'any' | 'breaking';
  markdown?: string;
  junit?: string;
}

/** Each side takes the flags that suit its kind, so that a command can be compared with a URL. */
async function side(operands: Operands, flags: DiffFlags, mixed: boolean): ReturnType<typeof resolveProject> {
  const [word] = operands.words;
  const kind = word === undefined ? undefined : parseTarget(word).kind;
  const { config, timeout, env } = flags;
  if (!mixed || kind === undefined) return resolveProject(operands, flags);
  return resolveProject(
    operands,
    kind === 'url'
      ? { ...flags, env: undefined, sample: undefined, bug: undefined, mcpConfig: undefined, server: undefined }
      : { config, timeout, env },
  );
}

function lockTarget(flags: DiffFlags): Target {
  const path = flags.lock ?? besideConfig(flags.config, LOCK_FILE);
  if (existsSync(path)) return { kind: 'file', path };
  throw new UsageError(
    `There is no ${path} to compare with.`,
    'Write it with mcp-assay pin, or give two targets: diff OLD NEW.',
  );
}

export async function run({ words, command }: Operands, flags: DiffFlags): Promise<ExitCode> {
  const namedByFlag = command.length > 0 || flags.sample || flags.mcpConfig !== undefined;
  const hasOld = words.length === (namedByFlag ? 1 : 2);
  if (hasOld && flags.lock)
    throw new UsageError('There are two targets and a lock.', 'Leave out --lock, or the old target.');
  const { target, timeout } = await side({ words: words.slice(hasOld ? 1 : 0), command }, flags, hasOld);
  const before = hasOld
    ? (await side({ words: words.slice(0, 1), command: [] }, flags, true)).target
    : lockTarget(flags);
  const result = await withProgress((onProgress) => diff(before, target, { timeout, onProgress }));
  printResult(result, formatDiff, flags);
  if (flags.markdown) writeAtomically(flags.markdown, formatDiffMarkdown(result));
  const fails = ({ breaking }: Change): boolean => breaking || flags.failOn === 'any';
  if (flags.junit) writeAtomically(flags.junit, formatDiffJUnit(result, fails));
  return result.changes.some(fails) ? EXIT.gateFailed : EXIT.done;
}
