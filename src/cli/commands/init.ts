import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { dim, type FormatOptions, Page } from '../../base/output/page.js';
import { plural, shellQuote } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import { coverageText } from '../../grade/formats/grade.js';
import { testsFromRecording } from '../../init/from-recording.js';
import { type InitResult, init } from '../../init/init.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { besideConfig, namesTarget, resolveProject, variablesOf } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor } from '../output/output.js';
import { withProgress } from '../output/progress.js';

interface InitFlags extends TargetFlags {
  workflow?: boolean;
  skill?: string | true;
  from?: string;
  out?: string;
}

function formatInit({ files, report }: InitResult, next: string, options: FormatOptions): string {
  const page = new Page(options);
  if (report) page.line(`${report.server.name ?? 'The server'} has ${coverageText(report.coverage)}.`);
  page.table(
    files.map(({ path, kept, note }) => [kept ? dim('Kept') : { text: 'Wrote', style: 'green' }, path, dim(note)]),
    'lll',
  );
  page.gap();
  page.line(`Next: ${process.env.npm_command === 'exec' ? next.replace('mcp-assay ', 'npx mcp-assay ') : next}`);
  return page.toString();
}

async function fromRecording(recording: string, flags: InitFlags): Promise<string> {
  const path = flags.out ?? besideConfig(flags.config, `${basename(recording).replace(/\.\w+$/, '')}.tests.yaml`);
  if (existsSync(path)) throw new UsageError(`${path} exists.`, 'Name another file with --out NAME.tests.yaml.');
  const { text, count } = await testsFromRecording(recording, path);
  writeAtomically(path, text);
  const files = [{ path, kept: false, note: `${plural(count, 'test')}, not yet run` }];
  return formatInit(
    { files, report: null },
    `read it, and run mcp-assay test --tests ${shellQuote(path)}`,
    formatFor(process.stdout),
  );
}

export async function run(operands: Operands, flags: InitFlags): Promise<ExitCode> {
  if (flags.from) {
    process.stdout.write(await fromRecording(flags.from, flags));
    return EXIT.done;
  }
  const { config, out, timeout, workflow } = flags;
  const named =
    namesTarget(operands, flags) > 0 ? await resolveProject(operands, { ...flags, config: undefined }) : undefined;
  const skill = flags.skill === true ? '.claude/skills' : flags.skill;
  const options = { target: named?.target, env: variablesOf(flags.env), config, out, timeout, workflow, skill };
  const result = await withProgress((onProgress) => init({ ...options, onProgress }));
  process.stdout.write(
    formatInit(result, `mcp-assay test${config ? ` --config ${shellQuote(config)}` : ''}`, formatFor(process.stdout)),
  );
  return EXIT.done;
}
