import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { Secrets } from '../base/secrets/secrets.js';
import { folderOf, statePath } from '../base/state-folder.js';
import { readVariables } from '../base/variables.js';
import { CONFIG_NAMES, loadConfig, targetOfConfig } from '../config/load.js';
import { isRun, runDirectories } from '../eval/store/runs.js';
import type { Evidence } from '../grade/evidence/types.js';
import { isForAnother } from '../mcp/overlay/apply.js';
import { readAppConfig } from '../mcp/target/app-config.js';
import { secretsOf } from '../mcp/target/target-secrets.js';
import { noFile, OVERRIDES_FILE } from '../overrides/file.js';
import { Workbench } from '../overrides/workbench.js';
import { IGNORE_FILE } from '../project/ignores.js';
import { openProject, type ProjectState } from '../project/project.js';
import type { StoredResult } from '../project/result-types.js';

export interface ProjectOptions {
  /** The path of the project's config. By default the project is this folder. */
  config?: string;
  /** One more run to show, from outside the project's own folder of runs. */
  run?: string;
}

export interface Opened {
  project: ProjectState;
  /** `null` when no server has been seen. */
  workbench: Workbench | null;
}

export const stampOf = (...paths: string[]): string =>
  paths.map((path) => statSync(path, { throwIfNoEntry: false, bigint: true })?.mtimeNs).join();

/** The project as it is on disk. It is read again whenever a command has changed it. */
export class Session {
  readonly folder: string;
  private ruleFiles: string[] = [];
  private cached: { stamp: string; opened: Promise<Opened> } | null = null;

  constructor(readonly options: ProjectOptions) {
    this.folder = folderOf(options.config);
  }

  open(): Promise<Opened> {
    const { folder, options } = this;
    const configs = options.config === undefined ? CONFIG_NAMES : [options.config];
    const own = [IGNORE_FILE, OVERRIDES_FILE].map((name) => join(folder, name));
    const stamp = stampOf(statePath(folder, 'latest'), ...own, ...configs, ...this.ruleFiles);
    if (this.cached?.stamp !== stamp) this.cached = { stamp, opened: this.read() };
    return this.cached.opened;
  }

  async newest(): Promise<StoredResult> {
    const { newest } = (await this.open()).project;
    if (!newest) throw new UsageError('No server has been seen here yet.', 'Run mcp-assay test on one.');
    return newest;
  }

  /** The result that the grade and the calls on show are from. */
  async graded(): Promise<StoredResult> {
    return (await this.open()).project.test ?? this.newest();
  }

  /** A workbench of its own, so that an edit which fails leaves the shared one as it was. */
  async workbench(): Promise<Workbench> {
    const [{ evidence }, { project }] = [await this.newest(), await this.open()];
    const secrets = await this.secretsOf(evidence);
    const mask = <T>(value: T): T => secrets.maskDefinitions(value);
    return Workbench.open(evidence, join(this.folder, OVERRIDES_FILE), { ...project.judging, mask });
  }

  /** By id, the latest first. */
  runs(): Map<string, string> {
    const { run } = this.options;
    const directories = [...runDirectories(this.folder), ...(run !== undefined && isRun(run) ? [run] : [])];
    return new Map(directories.reverse().map((directory) => [basename(resolve(directory)), directory]));
  }

  directoryOf(id: string): string {
    const directory = this.runs().get(id);
    if (directory === undefined) throw new UsageError('There is no such run.', 'It may have been deleted.');
    return directory;
  }

  /** Those of the config's target or of an app's, and the variables that the last command handed to its own. */
  private async secretsOf({ source: { words } }: Evidence): Promise<Secrets> {
    const { config, path } = await loadConfig(this.options.config);
    const target =
      config.target === undefined || path === null
        ? null
        : await targetOfConfig(config.target, path, readVariables(this.folder)).catch(() => null);
    const secrets = target ? secretsOf(target) : new Secrets();
    if (words[0] === '--mcp-config') {
      const options = { server: words[3], variables: readVariables(this.folder) };
      const named = await readAppConfig(words[1] ?? '', options).catch(() => null);
      if (named) secrets.include(secretsOf(named));
    }
    const passed = words.filter((_, at) => words[at - 1] === '--env').map((name) => [name, process.env[name] ?? '']);
    secrets.include(secretsOf({ kind: 'stdio', command: '', env: Object.fromEntries(passed) }));
    return secrets;
  }

  private async read(): Promise<Opened> {
    const { customRules = [] } = (await loadConfig(this.options.config)).config;
    this.ruleFiles = customRules
      .filter((entry) => typeof entry === 'string')
      .map((entry) => resolve(this.folder, entry));
    const project = await openProject(this.options.config);
    const { newest, judging, draft } = project;
    if (!newest) return { project, workbench: null };
    const path = join(this.folder, OVERRIDES_FILE);
    // Another server's overrides do not stop this one's results from being shown.
    const file = draft && isForAnother(draft, newest.evidence.listing) ? noFile() : project.overridesFile;
    return { project, workbench: new Workbench(newest.evidence, file, path, judging) };
  }
}
