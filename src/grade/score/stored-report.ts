import { UsageError } from '../../base/errors.js';
import { readData, requireFormat } from '../../base/files.js';
import { objectOr } from '../../base/json.js';
import type { Report } from './types.js';

const CURE = 'Write one with --report FILE or --json.';

/** Reads a report that `--json` or `--report` wrote. Fields that were added since are `null`. */
export async function loadReport(path: string): Promise<Report> {
  const data = objectOr(await readData(path));
  requireFormat(data.format, path);
  if (!data.findings || !data.metrics) throw new UsageError(`${path} is not a report.`, CURE);
  const { reportSchema } = await import('./types.js');
  return (await import('../../base/checked.js')).checkedStored(reportSchema, data, path, CURE);
}
