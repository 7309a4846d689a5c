import { relative } from 'node:path';
import { isFile, isWithin } from '../../base/files.js';
import { repositoryRoot } from '../../base/walk.js';
import { writeAtomically } from '../../base/write.js';
import { FILE_FORMATS, type FileFormat, FORMAT_NAMES } from '../../grade/formats/index.js';
import type { Report } from '../../grade/score/types.js';
import type { Target } from '../../mcp/target/target.js';
import type { ReportFlags } from '../options/flags.js';
import { pathsIn } from '../options/outputs.js';

/** The file in this folder that stands best for the server. */
function fileOf(target: Target): string {
  const inside = pathsIn(target)
    .filter((path) => isWithin(path, '.'))
    .map((path) => relative('.', path));
  return [...inside, 'package.json', 'pyproject.toml'].find(isFile) ?? 'README.md';
}

/** Also for a server that got no grade, so that no file from an earlier run is left to stand for this one. */
export async function writeReportFiles(report: Report, target: Target, flags: ReportFlags): Promise<void> {
  for (const name of FORMAT_NAMES) {
    const { load }: FileFormat = FILE_FORMATS[name];
    if (flags[name])
      writeAtomically(flags[name], await (await load())(report, fileOf(target), relative(repositoryRoot('.'), '.')));
  }
}
