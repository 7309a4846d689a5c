import { UsageError } from '../../base/errors.js';
import { bold, dim, type FormatOptions, Page, type TableCell } from '../../base/output/page.js';
import { didYouMean, listOf, percent, plural } from '../../base/text.js';
import type { CheckResult, Finding, Report } from '../score/types.js';
import { TOOL_CHECKS } from '../score/weights.js';
import { writeFinding } from './findings.js';

function narrowFindings<T extends Finding>(findings: T[], name: string): T[] {
  return findings.flatMap((finding) => {
    const places = finding.places.filter(({ tool }) => tool === name);
    const [first] = places;
    return first
      ? {
          ...finding,
          key: first.key,
          tools: [name],
          message: first.message,
          path: first.path,
          evidence: first.evidence,
          places,
        }
      : [];
  });
}

export function requireTool(tools: { name: string }[], name: string): void {
  const known = tools.map((tool) => tool.name);
  if (known.includes(name)) return;
  throw new UsageError(
    `The server has no tool named ${name}.`,
    `${didYouMean(name, known)}It lists ${listOf(known, 8) || 'nothing'}.`,
  );
}

/** The report with only one tool and its findings, each under the key that dismisses it for that tool alone. */
export function narrowToTool(report: Report, name: string): Report {
  requireTool(report.tools, name);
  return {
    ...report,
    tools: report.tools.filter((tool) => tool.name === name),
    findings: narrowFindings(report.findings, name),
    ignored: narrowFindings(report.ignored, name),
  };
}

function outcome({ score }: CheckResult): TableCell {
  if (score === null) return dim('n/a');
  if (score === 1) return { text: 'pass', style: 'green' };
  return score === 0 ? { text: 'fail', style: 'red' } : { text: percent(score), style: 'yellow' };
}

/** One tool's quality checks and findings, with their keys. */
export function formatTool(report: Report, name: string, options: FormatOptions = {}): string {
  const { tools, findings, ignored } = narrowToTool(report, name);
  const page = new Page(options);
  for (const tool of tools.slice(0, 1)) {
    page.line(
      bold(tool.name),
      `  quality ${tool.quality?.toFixed(1) ?? '-'}/10, ${plural(tool.tokens, 'token')}, class ${tool.class}`,
      tool.state ? `, ${tool.state}` : '',
    );
    if (tool.reason) page.wrap(dim('Why  '), `${tool.reason}. ${tool.settle ?? ''}`);
    page.gap();
    const titleOf = (id: string): string => TOOL_CHECKS.find((check) => check.id === id)?.title ?? id;
    const rows = tool.checks.map((check) => [
      outcome(check),
      titleOf(check.check),
      String(check.weight),
      check.keys.join(' '),
    ]);
    page.table([['', 'Check', 'Weight', 'Key'].map(bold), ...rows], 'llrl');
  }
  for (const [index, finding] of findings.entries()) {
    page.gap();
    writeFinding(page, finding, index + 1, true);
  }
  page.gap();
  for (const { key, reason } of ignored) page.wrap(dim('Ignored  '), `${key}: ${reason}`);
  if (findings.length > 0) page.line(dim('To dismiss one: mcp-assay ignore KEY --reason "…"'));
  return page.toString();
}
