// The ways in which the server in a folder may start.
import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isFile, readData, readOwnText } from '../base/files.js';
import { arrayOr, type JsonObject, objectOr, stringOr } from '../base/json.js';
import { unique, uniqueBy } from '../base/lists.js';
import { shellLine } from '../base/text.js';
import type { ConfigTarget } from '../config/schema.js';
import { sourceFilesIn } from '../grade/source/files.js';
import { serversIn } from '../mcp/target/app-servers.js';

export interface Launch {
  target: ConfigTarget;
  /** The command that must run first, for a server that runs from a build. */
  build?: string;
}

const APP_CONFIGS = [
  '.mcp.json',
  '.vscode/mcp.json',
  '.cursor/mcp.json',
  '.gemini/settings.json',
  '.codex/config.toml',
  'opencode.json',
];
const MAKES_A_SERVER = /\bnew (Mcp)?Server\(|\b(FastMCP|MCPServer|Server)\(|\b(mcp\.NewServer|NewMCPServer)\(/;
const BUILT = /^(\.\/)?(dist|build|lib|out)\//;

class Folder {
  readonly servers: { path: string; text: string }[];

  constructor(readonly root: string) {
    this.servers = sourceFilesIn(root)
      .map((path) => ({ path: relative(root, path).replaceAll(sep, '/'), text: readOwnText(path) }))
      .filter(({ text }) => MAKES_A_SERVER.test(text) && /mcp|modelcontextprotocol/i.test(text));
  }

  has(path: string): boolean {
    return isFile(join(this.root, path));
  }

  async data(path: string): Promise<JsonObject> {
    return this.has(path) ? objectOr(await readData(join(this.root, path))) : {};
  }

  /** The command itself, or the URL that it opens if the server's source serves HTTP alone. */
  targetOf(command: string, ending: RegExp): ConfigTarget {
    const text = this.servers.find(({ path }) => ending.test(path))?.text ?? '';
    const isHttp =
      /transport\s*=\s*["'](streamable-)?http|\.listen\(|ListenAndServe\(/.test(text) && !/stdio/i.test(text);
    const [, port = '8000'] = /(?:\bport\b\D{1,40}?|\.listen\(|localhost:|":)(\d{4,5})\b/i.exec(text) ?? [];
    return isHttp ? { url: `http://localhost:${port}/mcp`, start: command } : command;
  }
}

async function ofNode(folder: Folder): Promise<Launch[]> {
  const { bin, main, scripts: all, devDependencies, dependencies } = await folder.data('package.json');
  const scripts = objectOr(all);
  const { outDir, rootDir = 'src' } = objectOr((await folder.data('tsconfig.json')).compilerOptions);
  const sources = folder.servers.map(({ path }) => path).filter((path) => /\.[cm]?[jt]s$/.test(path));
  const compiled = (path: string): string =>
    outDir && /ts$/.test(path)
      ? join(String(outDir), relative(String(rootDir), path))
          .replaceAll(sep, '/')
          .replace(/ts$/, 'js')
      : path;
  const started = /^node (\S+)$/.exec(stringOr(scripts.start, ''))?.[1];
  const entries = [
    started,
    ...(typeof bin === 'string' ? [bin] : Object.values(objectOr(bin))),
    ...sources.map(compiled),
    main,
  ];
  const canBuild = (path: string): boolean => BUILT.test(path) && scripts.build !== undefined;
  const hasTsx = 'tsx' in { ...objectOr(devDependencies), ...objectOr(dependencies) };
  const launch = (words: string[]): ConfigTarget => folder.targetOf(shellLine(words), /\.[cm]?[jt]s$/);
  return [
    ...unique(entries.map((path) => stringOr(path, '').replace(/^\.\//, '')))
      .filter((path) => /js$/.test(path) && (folder.has(path) || canBuild(path)))
      .map((path) => ({ target: launch(['node', path]), build: canBuild(path) ? 'npm run build' : undefined })),
    ...sources
      .filter((path) => /ts$/.test(path))
      .map((path) => ({ target: launch(hasTsx ? ['npx', 'tsx', path] : ['node', path]) })),
    ...(scripts.start && sources.length > 0 ? [{ target: launch(['npm', 'start', '--silent']) }] : []),
  ];
}

async function ofPython(folder: Folder): Promise<Launch[]> {
  const scripts = Object.keys(objectOr(objectOr((await folder.data('pyproject.toml')).project).scripts));
  const bin = ['.venv/bin', 'venv/bin', '.venv/Scripts'].find((path) => existsSync(join(folder.root, path)));
  const run = (program: string, ...args: string[]): string =>
    shellLine([
      ...(folder.has('uv.lock')
        ? ['uv', 'run', program]
        : [bin ? `${bin}/${program}` : program.replace(/^python$/, 'python3')]),
      ...args,
    ]);
  const ofFile = ({ path, text }: Folder['servers'][number]): ConfigTarget =>
    /\.run\(|__main__/.test(text)
      ? folder.targetOf(run('python', path), /\.py$/)
      : run(/^\s*(from|import) fastmcp\b/m.test(text) ? 'fastmcp' : 'mcp', 'run', path);
  const files = folder.servers.filter(({ path }) => path.endsWith('.py'));
  // An installed script may run a copy that edits do not reach.
  const direct = files.filter(({ path, text }) => !path.includes('/') && text.includes('__main__'));
  const ofScripts = scripts.map((name) => folder.targetOf(run(name), /\.py$/));
  return [...direct.map(ofFile), ...ofScripts, ...files.map(ofFile)].map((target) => ({ target }));
}

function ofGo(folder: Folder): Launch[] {
  const mains = (folder.has('go.mod') ? sourceFilesIn(folder.root) : [])
    .filter((path) => path.endsWith('.go') && /^func main\(/m.test(readOwnText(path)))
    .map((path) => relative(folder.root, dirname(path)).replaceAll(sep, '/'));
  const makesServer = (main: string): number =>
    Number(folder.servers.some(({ path }) => dirname(path) === (main || '.')));
  return mains
    .sort((a, b) => makesServer(b) - makesServer(a))
    .map((main) => ({ target: folder.targetOf(shellLine(['go', 'run', main ? `./${main}` : '.']), /\.go$/) }));
}

/** An app's config also lists other people's servers, so one counts only if it runs a file of this folder, or is all there is. */
async function ofApps(folder: Folder): Promise<{ own: Launch[]; only: Launch[] }> {
  const all = [];
  for (const path of APP_CONFIGS.filter((one) => folder.has(one)))
    for (const [server, { entry }] of serversIn(await folder.data(path), path)) {
      const words = [entry.command, ...arrayOr(entry.args)]
        .flat()
        .map((word) => stringOr(word, '').replace(/^\$\{\w+\}\//, ''));
      const isOwn = words.some((word) => folder.has(word) || word.startsWith(folder.root));
      all.push({ target: { mcpConfig: path, server }, isOwn });
    }
  return { own: all.filter(({ isOwn }) => isOwn), only: all.length === 1 && folder.servers.length === 0 ? all : [] };
}

/** The likeliest come first. Only starting one shows whether it is right. */
export async function launchesIn(root: string): Promise<Launch[]> {
  const folder = new Folder(root);
  const { own, only } = await ofApps(folder);
  const ofCode = [...(await ofNode(folder)), ...(await ofPython(folder)), ...ofGo(folder)];
  // An app's entry has the variables that the server needs.
  const ofOwn = own.map((launch) => ({ ...launch, build: ofCode[0]?.build }));
  return uniqueBy([...ofOwn, ...ofCode, ...only], ({ target }) => JSON.stringify(target));
}
