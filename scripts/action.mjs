// The GitHub Action's script. Plain JavaScript, since the runner starts it as it is.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
const { ASSAY_INPUTS = '{}', GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, RUNNER_TEMP } = process.env;
/** @type {Record<string, string | undefined>} */
const inputs = JSON.parse(ASSAY_INPUTS);
const folder = mkdtempSync(join(RUNNER_TEMP ?? tmpdir(), 'mcp-assay-'));

/** @type {(...names: string[]) => string[]} */
const valueFlags = (...names) => names.flatMap((name) => (inputs[name] ? [`--${name}=${inputs[name]}`] : []));

/** @type {(...names: string[]) => string[]} */
const switches = (...names) =>
  names.filter((name) => inputs[name]?.toLowerCase() === 'true').map((name) => `--${name}`);

/** @type {(flag: string, text: string | undefined, separator: RegExp) => string[]} */
const repeated = (flag, text, separator) =>
  (text ?? '').split(separator).flatMap((item) => (item.trim() ? [`${flag}=${item.trim()}`] : []));

const target = [
  ...[inputs.command, inputs.url].flatMap((word) => word?.trim() || []),
  ...repeated('--env', inputs['pass-env'], /[\s,]+/),
  ...repeated('--header', inputs.headers, /\n/),
];

/** @type {(command: string, flags: string[]) => number} */
function assay(command, flags) {
  const summary = join(folder, `${command}.md`);
  // The runner obeys lines such as "::error::", and part of this output is the server's own text.
  const token = randomUUID();
  console.log(`::stop-commands::${token}`);
  const { status } = spawnSync(process.execPath, [CLI, command, ...target, ...flags, '--markdown', summary], {
    stdio: ['ignore', 1, 1],
  });
  console.log(`::${token}::`);
  if (GITHUB_STEP_SUMMARY && existsSync(summary))
    appendFileSync(GITHUB_STEP_SUMMARY, `${readFileSync(summary, 'utf8')}\n`);
  return status ?? 1;
}

if (inputs.command && inputs.url) {
  console.log('::error::Give mcp-assay a command or a url, not both.');
  process.exit(2);
}
const report = join(folder, 'report.json');
const tested = assay('test', [
  ...switches('probes', 'allow-writes'),
  ...valueFlags('fail-under', 'min-proved', 'baseline', 'badge', 'sarif', 'junit'),
  '--report',
  report,
]);
const compared = inputs.lock && tested <= 1 ? assay('diff', valueFlags('lock', 'fail-on')) : 0;
if (GITHUB_OUTPUT && existsSync(report)) {
  const { grade, score, incomplete } = JSON.parse(readFileSync(report, 'utf8'));
  appendFileSync(
    GITHUB_OUTPUT,
    `grade=${grade ?? ''}\nscore=${score ?? ''}\nincomplete=${Boolean(incomplete)}\nreport=${report}\n`,
  );
}
process.exitCode = Math.max(tested, compared);
