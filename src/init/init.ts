import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { type AssayError, ServerError, UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { textOf } from '../base/json.js';
import { packageFile } from '../base/package.js';
import { listOf } from '../base/text.js';
import { repositoryRoot } from '../base/walk.js';
import { writeAtomically } from '../base/write.js';
import { loadConfig, targetOfConfig } from '../config/load.js';
import { writtenTarget } from '../config/write-target.js';
import { test } from '../grade/assess.js';
import type { Evidence } from '../grade/evidence/types.js';
import type { CallOptions } from '../grade/explore/call-plan.js';
import type { Report } from '../grade/score/types.js';
import { testsFilesOf } from '../grade/suite/find.js';
import type { ConnectOptions } from '../mcp/client/connect.js';
import { targetDifference } from '../mcp/target/same-target.js';
import type { Target } from '../mcp/target/target.js';
import { type Launch, launchesIn } from './detect.js';
import { FORMS, StarterTests } from './starter-tests.js';
import { dependsOnAssay, workflowText } from './workflow.js';

const MAX_LAUNCHES = 4;
/** Each round weakens the tests that failed in the one before. */
const ROUNDS = FORMS.length + 1;

export interface InitOptions extends ConnectOptions {
  /** The server. By default the config's, or else the one that is found in the folder. */
  target?: Target;
  /** The path of the config, which need not exist. The other files go beside it. */
  config?: string;
  /** The tests file to write. */
  out?: string;
  /** Variables for a server that is found. */
  env?: Record<string, string>;
  workflow?: boolean;
  /** The folder of skills to add ours to. */
  skill?: string;
}

export interface InitResult {
  files: { path: string; kept: boolean; note: string }[];
  /** `null` when there were tests already, and the server was not started. */
  report: Report | null;
}

interface Explored extends Launch {
  reached: Target;
  report: Report;
  evidence: Evidence;
}

/** Starts the server in one way after another, until one works. */
async function explore(
  launches: (Launch & { reached: Target })[],
  path: string,
  options: ConnectOptions & CallOptions,
): Promise<Explored> {
  const errors: AssayError[] = [];
  for (const launch of launches) {
    const seen: Evidence[] = [];
    const foundTests = launch.build
      ? [{ path, isTrusted: true, text: stringify({ setup: [{ run: launch.build }] }) }]
      : [];
    try {
      const report = await test(launch.reached, { ...options, foundTests, onEvidence: (one) => seen.push(one) });
      if (seen[0]) return { ...launch, report, evidence: seen[0] };
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      errors.push(error);
    }
  }
  const cure = 'Name it, as in: mcp-assay init "node server.js"';
  const [first] = errors;
  if (!first)
    throw new UsageError(
      "No server was found in package.json, pyproject.toml, go.mod, the source files or an app's config.",
      cure,
    );
  const tried = launches.map(({ target }) => textOf(target));
  throw new ServerError(
    `Tried ${listOf(tried)}. ${tried.length > 1 ? `With ${tried[0]}: ` : ''}${first.message.replace(`${path}:2: `, '')}`,
    `${first.cure} If it needs a subcommand such as serve, or starts in another way, ${cure.toLowerCase()}`,
    first.stderr,
  );
}

/** Runs the tests on a fresh process, until none fails. */
async function passingTests(
  { reached, report, evidence, build }: Explored,
  path: string,
  options: ConnectOptions,
): Promise<{ text: string; note: string }> {
  const starter = new StarterTests(report, evidence, path);
  let [passed, gaps] = [0, 0];
  for (let round = 0; round < ROUNDS && report.tools.some(({ state }) => state !== 'held'); round++) {
    const { tests } = await test(reached, {
      ...options,
      onlyTests: true,
      foundTests: [{ path, isTrusted: true, text: starter.text() }],
    });
    const named = (outcome: string): string[] =>
      (tests ?? []).filter((one) => one.outcome === outcome).map(({ name }) => name);
    [passed, gaps] = [named('pass').length, named('skipped').length];
    for (const name of named('fail')) starter.noteFailure(name);
    if (named('fail').length === 0) break;
  }
  return { text: starter.text(build), note: `${passed} passing, ${gaps} to fill in` };
}

/** Writes a config and a first test for each tool. It calls only reads, and overwrites nothing. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const { timeout, onProgress, env = {} } = options;
  const { config, path: existing } = await loadConfig(
    options.config && existsSync(options.config) ? options.config : undefined,
    resolve(options.config ?? 'here', '..'),
  );
  const configPath = existing ?? options.config ?? 'mcp-assay.config.yaml';
  const folder = resolve(configPath, '..');
  const files: InitResult['files'] = [];
  const write = (path: string, text: string, note: string): void => {
    const kept = existsSync(path);
    if (!kept) writeAtomically(path, text);
    files.push({ path: relative('.', path), kept, note: kept ? '' : note });
  };

  const others = options.out ? [options.out].filter(existsSync) : await testsFilesOf(folder, undefined);
  const testsPath =
    options.out ??
    others[0] ??
    relative(
      '.',
      join(
        folder,
        `${
          basename(folder)
            .replace(/-v?\d+(\.\d+)+$/, '')
            .replace(/[^\w.-]+/g, '-')
            .replace(/^\W+/, '') || 'server'
        }.tests.yaml`,
      ),
    );
  let report: Report | null = null;
  if (existing && others.length > 0)
    files.push(...[existing, ...others].map((path) => ({ path: relative('.', path), kept: true, note: '' })));
  else {
    if (
      options.target &&
      config.target !== undefined &&
      !options.out &&
      targetDifference(options.target, await targetOfConfig(config.target, configPath, env))
    )
      throw new UsageError(
        `${relative('.', configPath)} names another server, and would take these tests for its own.`,
        'Leave the target out, or give the tests a place with --out.',
      );
    const found = options.target
      ? []
      : config.target === undefined
        ? await launchesIn(folder)
        : [{ target: config.target }];
    const launches = options.target ? [{ target: writtenTarget(options.target, folder), reached: options.target }] : [];
    for (const launch of found.slice(0, MAX_LAUNCHES)) {
      const target = await targetOfConfig(launch.target, configPath, env);
      const isGiven = target.kind === 'stdio' && Object.keys(env).length > 0;
      const reached = isGiven ? { ...target, env: { ...target.env, ...env } } : target;
      launches.push({
        ...launch,
        reached,
        ...(isGiven && typeof launch.target === 'string' && { target: writtenTarget(reached, folder) }),
      });
    }
    const values = options.target ? {} : { args: config.args, tools: config.tools };
    const explored = await explore(launches, testsPath, { timeout, onProgress, skipIfListed: config.skip, ...values });
    const tests =
      others.length > 0 ? { text: '', note: '' } : await passingTests(explored, testsPath, { timeout, onProgress });
    write(
      configPath,
      stringify({ target: explored.target }),
      typeof explored.target === 'string' ? `starts it with: ${explored.target}` : '',
    );
    write(testsPath, tests.text, tests.note);
    report = explored.report;
  }

  const root = repositoryRoot(folder);
  const owner = dependsOnAssay(folder) ? '' : 'replace OWNER with the owner of the mcp-assay repository that you use';
  if (options.workflow) write(join(root, '.github/workflows/mcp-assay.yml'), workflowText(folder, root), owner);
  if (options.skill)
    write(join(options.skill, 'mcp-assay/SKILL.md'), readText(packageFile('skills/mcp-assay/SKILL.md')), '');
  return { files, report };
}
