// The GitHub Action's script. Plain JavaScript, since the runner starts it as it is.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET_FLAG = /^--(mcp-config|server|sample|bug|config|env|timeout|start|header|transport|oauth[\w-]*)$/;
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

/** The project's own copy, which needs no build and is the version that its authors run. Or else this one. */
function findCli() {
  const folders = createRequire(resolve('package.json')).resolve.paths('mcp-assay') ?? [];
  const installed = folders.map((path) => join(path, 'mcp-assay/dist/cli.cjs')).find(existsSync);
  if (installed) return installed;
  const root = fileURLToPath(new URL('..', import.meta.url));
  const { status } = spawnSync(process.execPath, ['scripts/ensure-built.mjs'], { cwd: root, stdio: 'inherit' });
  return status === 0 ? join(root, 'dist/cli.cjs') : process.exit(status ?? 1);
}

/**
 * Splits at spaces outside quotes. No dependency is installed yet that could.
 * @type {(text: string) => string[]}
 */
const wordsOf = (text) =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

/** @type {(path: string, other: string) => void} */
function addSuites(path, other) {
  const [ours = '', theirs = ''] = [path, other].map((file) => readFileSync(file, 'utf8'));
  /** @type {(xml: string, name: string) => number} */
  const count = (xml, name) => Number(new RegExp(` ${name}="(\\d+)"`).exec(xml)?.[1]);
  const head = ours
    .replace(/<testsuites .*>/, (tag) =>
      tag.replace(/(tests|failures)="\d+"/g, (_, name) => `${name}="${count(ours, name) + count(theirs, name)}"`),
    )
    .replace('</testsuites>\n', '');
  writeFileSync(path, head + theirs.slice(theirs.indexOf('  <testsuite ')));
}

const CLI = findCli();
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
  const { status } = spawnSync(process.execPath, [CLI, command, ...target, '--markdown', summary, ...flags], {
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
const args = wordsOf(inputs.args ?? '');
/** @type {(flag: string) => string | undefined} */
const inArgs = (flag) =>
  args.includes(flag)
    ? args[args.indexOf(flag) + 1]
    : args.find((word) => word.startsWith(`${flag}=`))?.slice(flag.length + 1);
const report = inArgs('--report') ?? join(folder, 'report.json');
const tested = assay('test', [
  ...switches('probes', 'allow-writes'),
  ...valueFlags('fail-under', 'min-proved', 'baseline', 'badge', 'sarif', 'junit'),
  ...repeated('--tests', inputs.tests, /\n/),
  '--report',
  report,
  ...args,
]);
const [junit, changes] = [inArgs('--junit') ?? inputs.junit, join(folder, 'lock.xml')];
// These say how to reach the server, which diff must too.
const reach = args.filter((word, at) =>
  TARGET_FLAG.test((word.startsWith('--') ? word.split('=')[0] : args[at - 1]) ?? ''),
);
const diffFlags = [...valueFlags('lock', 'fail-on'), ...(junit ? ['--junit', changes] : []), ...reach];
const compared = inputs.lock && tested <= 1 ? assay('diff', diffFlags) : 0;
if (junit && existsSync(junit) && existsSync(changes)) addSuites(junit, changes);
if (GITHUB_OUTPUT && existsSync(report)) {
  const { grade, score, incomplete } = JSON.parse(readFileSync(report, 'utf8'));
  appendFileSync(
    GITHUB_OUTPUT,
    `grade=${grade ?? ''}\nscore=${score ?? ''}\nincomplete=${Boolean(incomplete)}\nreport=${report}\n`,
  );
}
process.exitCode = Math.max(tested, compared);
