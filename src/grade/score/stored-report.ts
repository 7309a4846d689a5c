import { UsageError } from '../../base/errors.js';
import { readData, requireFormat } from '../../base/files.js';
import { arrayOr, isObject, objectOr } from '../../base/json.js';
import type { Report } from './types.js';

/** A report with the fields that were added after it was stored. What it did not measure is `null`. */
export function withNewFields(report: Report): Report {
  const { incomplete = null, coverage, tools = [], inconclusive = [], baseline } = report;
  const { proved = null, failed = null, unproved = null, held = null } = coverage ?? {};
  return {
    ...report,
    incomplete,
    coverage: { ...coverage, proved, failed, unproved, held },
    tools: tools.map((tool) => ({
      ...tool,
      state: tool.state ?? null,
      reason: tool.reason ?? null,
      settle: tool.settle ?? null,
    })),
    inconclusive: inconclusive.map((one) => ({ ...one, caution: one.caution ?? null })),
    baseline: baseline ? { ...baseline, lost: baseline.lost ?? [] } : null,
  };
}

/** Reads a report that `--json` or `--report` wrote. */
export async function loadReport(path: string): Promise<Report> {
  const data = objectOr(await readData(path));
  requireFormat(data.format, path);
  const isListOfObjects = (list: unknown): boolean => Array.isArray(list) && list.every(isObject);
  const isWhole =
    [data.findings, data.tools ?? [], data.inconclusive ?? [], data.probes ?? []].every(isListOfObjects) &&
    arrayOr(data.findings).every((finding) => isListOfObjects(objectOr(finding).places));
  if (isWhole && isObject(data.metrics)) return withNewFields(data as unknown as Report);
  throw new UsageError(`${path} is not a report.`, 'Write one with --report FILE or --json.');
}
