import { formatReport } from '../../grade/formats/terminal.js';
import { formatTool, narrowToTool } from '../../grade/formats/tool.js';
import type { Report } from '../../grade/score/types.js';
import type { ReportFlags } from '../options/flags.js';
import { formatFor, printJson } from './output.js';

export function printReport(
  report: Report,
  { json, tool, verbose }: Pick<ReportFlags, 'json' | 'tool' | 'verbose'>,
): void {
  const format = formatFor(process.stdout, verbose);
  if (json) printJson(tool === undefined ? report : narrowToTool(report, tool));
  else process.stdout.write(tool === undefined ? formatReport(report, format) : formatTool(report, tool, format));
}
