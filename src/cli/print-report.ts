import { formatReport } from '../report/terminal.js';
import { formatTool, narrowToTool } from '../report/tool.js';
import type { Report } from '../score/types.js';
import type { ReportFlags } from './flags.js';
import { formatFor, printJson } from './output.js';

export function printReport(
  report: Report,
  { json, tool, verbose }: Pick<ReportFlags, 'json' | 'tool' | 'verbose'>,
): void {
  const format = formatFor(process.stdout, verbose);
  if (json) printJson(tool === undefined ? report : narrowToTool(report, tool));
  else process.stdout.write(tool === undefined ? formatReport(report, format) : formatTool(report, tool, format));
}
