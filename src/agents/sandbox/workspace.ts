import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import { cannotWrite } from '../../base/write.js';
import { minimalEnvironment } from '../../mcp/client/stdio.js';

const WINDOWS = process.platform === 'win32';
/** The path of a socket may have about 100 bytes. */
const LONGEST_PARENT = 60;
const live = new Set<Workspace>();

/** Apps read instructions and settings from the folders above their own, so that must not be under the user's. */
function parentFolder(): string {
  const folder = tmpdir();
  const isPersonal = [homedir(), process.cwd()].some((own) => `${folder}${sep}`.startsWith(`${own}${sep}`));
  return !WINDOWS && (isPersonal || folder.length > LONGEST_PARENT) ? '/tmp' : folder;
}

function removeAll(): void {
  for (const workspace of live) workspace.remove();
}

/** The throw-away home and working folder of one run of an app. */
export class Workspace {
  readonly root: string;
  readonly home: string;
  readonly work: string;
  /** All that a program may write to. */
  readonly folders: string[];
  private readonly temporary: string;

  constructor() {
    try {
      this.root = realpathSync(mkdtempSync(join(parentFolder(), 'mcp-assay-')));
    } catch (error) {
      throw cannotWrite(parentFolder(), error);
    }
    this.home = join(this.root, 'home');
    this.work = join(this.root, 'work');
    this.temporary = join(this.root, 'tmp');
    this.folders = [this.home, this.work, this.temporary];
    for (const folder of this.folders) mkdirSync(folder);
    if (live.size === 0) process.on('exit', removeAll);
    live.add(this);
  }

  /** Nothing of the user's but PATH and what the system needs. */
  get env(): NodeJS.ProcessEnv {
    const { home, temporary } = this;
    const onWindows = {
      USERPROFILE: home,
      HOMEDRIVE: home.slice(0, 2),
      HOMEPATH: home.slice(2),
      APPDATA: home,
      LOCALAPPDATA: home,
    };
    return {
      ...minimalEnvironment(),
      ...(WINDOWS ? onWindows : {}),
      HOME: home,
      TMPDIR: temporary,
      TEMP: temporary,
      TMP: temporary,
      PWD: this.work,
    };
  }

  socket(name: string): string {
    return WINDOWS ? `\\\\.\\pipe\\${basename(this.root)}-${name}` : join(this.root, `${name}.sock`);
  }

  writeHome(files: Record<string, unknown>): void {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.home, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    }
  }

  remove(): void {
    live.delete(this);
    if (live.size === 0) process.off('exit', removeAll);
    try {
      rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A temporary folder that cannot be removed is no reason to lose a result.
    }
  }
}

export async function inWorkspace<T>(use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = new Workspace();
  try {
    return await use(workspace);
  } finally {
    workspace.remove();
  }
}

/** Sends a program's web traffic to `proxy`. The gateway and the servers are reached directly. */
export function proxyVariables(proxy: string): Record<string, string> {
  const variables = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1' };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [name, name.toLowerCase()].map((key) => [key, value])),
  );
}
