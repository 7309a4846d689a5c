import { statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { folderOf, statePath } from '../base/state-folder.js';
import { isRun, runDirectories } from '../eval/store/runs.js';
import { isForAnother } from '../mcp/overlay/apply.js';
import { noFile, OVERRIDES_FILE } from '../overrides/file.js';
import { Workbench } from '../overrides/workbench.js';
import { IGNORE_FILE } from '../project/ignores.js';
import { openProject, type ProjectState } from '../project/project.js';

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
  private cached: { stamp: string; opened: Promise<Opened> } | null = null;

  constructor(readonly options: ProjectOptions) {
    this.folder = folderOf(options.config);
  }

  open(): Promise<Opened> {
    const { folder } = this;
    const stamp = stampOf(statePath(folder, 'latest'), join(folder, IGNORE_FILE), join(folder, OVERRIDES_FILE));
    if (this.cached?.stamp !== stamp) this.cached = { stamp, opened: this.read() };
    return this.cached.opened;
  }

  /** A workbench of its own, so that an edit which fails leaves the shared one as it was. */
  async workbench(): Promise<Workbench> {
    const { newest, judging } = (await this.open()).project;
    if (!newest) throw new UsageError('No server has been seen here yet.', 'Run mcp-assay test on one.');
    return Workbench.open(newest.evidence, join(this.folder, OVERRIDES_FILE), judging);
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

  private async read(): Promise<Opened> {
    const project = await openProject(this.options.config);
    const { newest, judging, draft } = project;
    if (!newest) return { project, workbench: null };
    const path = join(this.folder, OVERRIDES_FILE);
    // Another server's overrides do not stop this one's results from being shown.
    const file = draft && isForAnother(draft, newest.evidence.listing) ? noFile() : project.overridesFile;
    return { project, workbench: new Workbench(newest.evidence, file, path, judging) };
  }
}
