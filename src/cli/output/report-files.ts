import { relative } from 'node:path';
import { isFile, isWithin } from '../../base/files.js';
import { writeAtomically, writeJson } from '../../base/write.js';
import { formatBadge } from '../../grade/formats/badge.js';
import { formatJUnit } from '../../grade/formats/junit.js';
import { formatMarkdown } from '../../grade/formats/markdown.js';
import { formatSarif } from '../../grade/formats/sarif.js';
import type { Report } from '../../grade/score/types.js';
import type { Target } from '../../mcp/target/target.js';
import type { ReportFlags } from '../options/flags.js';
import { pathsIn } from '../options/output-paths.js';

/** The file in this folder that stands best for the server. */
function fileOf(target: Target): string {
  const inside = pathsIn(target)
    .filter((path) => isWithin(path, '.'))
    .map((path) => relative('.', path));
  return [...inside, 'package.json', 'pyproject.toml'].find(isFile) ?? 'README.md';
}

/** Also for a server that got no grade, so that no file from an earlier run is left to stand for this one. */
export async function writeReportFiles(report: Report, target: Target, flags: ReportFlags): Promise<void> {
  if (flags.report) writeJson(flags.report, report);
  if (flags.markdown) writeAtomically(flags.markdown, formatMarkdown(report));
  if (flags.junit) writeAtomically(flags.junit, formatJUnit(report));
  if (flags.sarif) writeAtomically(flags.sarif, formatSarif(report, fileOf(target)));
  if (flags.badge) writeAtomically(flags.badge, await formatBadge(report));
}
