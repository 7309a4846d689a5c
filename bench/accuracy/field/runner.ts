import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { backendsOf, packagesOf } from './catalogue.js';
import { install, isInstalled } from './install.js';
import { CACHE } from './paths.js';
import { inParallel } from './processes.js';
import { inSandbox } from './sandbox.js';
import type { FieldServer, Mode, Patch } from './types.js';

const INSTALLS_AT_ONCE = 3;

export interface Run {
  server: FieldServer;
  mode: Mode;
  /** Where its report, evidence and output go. */
  out: string;
  /** What the lines of progress call it, if not by its mode. */
  title?: string;
  /** The path of a report to compare with. */
  baseline?: string;
  patch?: Patch;
}

/** Seeds are made anew by each benchmark, so that none is older than the code that describes it. */
let seeds: string | undefined;
const seeded = new Map<string, Promise<void>>();

function seedsFolder(): string {
  if (seeds) return seeds;
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, 'seeds-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  seeds = folder;
  return folder;
}

export async function seedOnce(server: FieldServer): Promise<void> {
  for (const { name } of backendsOf(server).filter(({ seed }) => seed)) {
    const log = join(CACHE, 'logs', `seed-${name}.log`);
    const job = { kind: 'seed', backend: name, out: join(seedsFolder(), name) } as const;
    if (!seeded.has(name)) seeded.set(name, inSandbox(job, log));
    await seeded.get(name);
  }
}

/** A package that fails is reported, and costs only the servers that need it. */
export async function installFor(servers: FieldServer[]): Promise<void> {
  const packages = new Map(servers.flatMap(packagesOf).map((one) => [one.id, one]));
  const missing = [...packages.values()].filter((one) => !isInstalled(one));
  await inParallel(missing, INSTALLS_AT_ONCE, async (one) => {
    console.error(`Installing ${one.id}`);
    await install(one).catch((error: Error) => console.error(`Could not install ${one.id}: ${error.message}`));
  });
}

/** A run that breaks leaves no run.json, which is how the tables learn of it. */
export async function runAll(runs: Run[], width: number): Promise<void> {
  let done = 0;
  await inParallel(runs, width, async ({ server, mode, out, title = mode, baseline, patch }) => {
    const started = performance.now();
    try {
      rmSync(out, { recursive: true, force: true });
      if (!packagesOf(server).every(isInstalled)) throw new Error('It is not installed.');
      await seedOnce(server);
      await inSandbox(
        { kind: 'grade', server: server.name, mode, seeds: seedsFolder(), out, baseline },
        join(out, 'sandbox.log'),
        patch,
      );
      const seconds = Math.round((performance.now() - started) / 1000);
      console.error(`[${++done}/${runs.length}] ${server.name}, ${title}: ${seconds} s`);
    } catch (error) {
      console.error(`[${++done}/${runs.length}] ${server.name}, ${title} did not run. ${(error as Error).message}`);
    }
  });
}
