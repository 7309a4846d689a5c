import { UsageError } from '../../base/errors.js';
import { isObject, parseJson } from '../../base/json.js';
import { didYouMean, visible } from '../../base/text.js';
import { callTool } from '../../grade/explore/call-tool.js';
import { formatCall } from '../../grade/formats/call.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { resolveProject, splitPair } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { printResult } from '../output/output.js';
import { withProgress } from '../output/progress.js';

interface CallCommandFlags extends TargetFlags {
  args?: string;
  arg?: string[];
  tool?: string;
}

export async function run({ words, command }: Operands, flags: CallCommandFlags): Promise<ExitCode> {
  const tool = flags.tool ?? words.at(-1);
  if (
    tool === undefined ||
    (words.length === 1 &&
      !flags.tool &&
      /\s|:\/\//.test(tool) &&
      command.length === 0 &&
      !flags.sample &&
      !flags.mcpConfig)
  ) {
    throw new UsageError('No tool is named.', 'Name it after the target: mcp-assay call "node server.js" list_notes');
  }
  const args = parseJson(flags.args ?? '{}');
  if (!isObject(args))
    throw new UsageError('--args is not a JSON object.', `Write --args '{"name": "value"}', or --arg name=value.`);
  const textArguments = Object.fromEntries((flags.arg ?? []).map((pair) => splitPair(pair, '--arg')));
  const { target, timeout } = await resolveProject({ words: flags.tool ? words : words.slice(0, -1), command }, flags);

  let notice = '';
  const onUnlisted = (listed: string[]): void => {
    notice = `The server does not list ${tool}. ${didYouMean(tool, listed)}`;
  };
  const result = await withProgress((onProgress) =>
    callTool(target, tool, { arguments: args, textArguments, timeout, onProgress, onUnlisted }),
  );
  printResult(result, formatCall, flags);
  if (notice) process.stderr.write(`${visible(notice).trim()}\n`);
  return result.ok ? EXIT.done : EXIT.gateFailed;
}
