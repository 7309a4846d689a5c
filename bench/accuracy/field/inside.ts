// The first process of a sandbox. Whatever is still running when it ends is ended with it.
import { spawn } from 'node:child_process';
import { mkdirSync, openSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { backendsOf, SERVERS } from './catalogue.js';
import { effectsOf, type Snapshots } from './effects.js';
import { writeFiles } from './files.js';
import { binFolder } from './install.js';
import { CLI, dataFolder, PROJECT } from './paths.js';
import { exec } from './processes.js';
import { type Backend, type FieldServer, type Job, MODES, type Mode, type RunRecord } from './types.js';

function named<T extends { name: string }>(all: T[], name: string): T {
  const found = all.find((one) => one.name === name);
  if (!found) throw new Error(`Nothing is named ${name}.`);
  return found;
}

async function seed(backend: Backend, out: string): Promise<void> {
  mkdirSync(dataFolder(backend.name));
  await backend.seed?.();
  await exec('cp', ['-a', dataFolder(backend.name), join(out, 'data')]);
}

async function snapshots(backends: Backend[]): Promise<Snapshots> {
  return Object.fromEntries(await Promise.all(backends.map(async (one) => [one.name, await one.snapshot()])));
}

function test(server: FieldServer, mode: Mode, out: string): Promise<number | null> {
  const env = { DOCKER_HOST: process.env.DOCKER_HOST, ...server.env };
  const args = [
    ...[CLI, 'test', ...MODES[mode], '--report', join(out, 'report.json'), '--save', join(out, 'evidence.json')],
    ...Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ...['--', ...server.command],
  ];
  const output = openSync(join(out, 'output.txt'), 'w');
  const child = spawn(process.execPath, args, { cwd: PROJECT, stdio: ['ignore', output, output] });
  return new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
}

async function grade(server: FieldServer, mode: Mode, seeds: string, out: string): Promise<void> {
  const backends = backendsOf(server);
  for (const { name, seed } of backends) {
    if (seed) await exec('cp', ['-a', join(seeds, name, 'data'), dataFolder(name)]);
    else mkdirSync(dataFolder(name));
  }
  const stops = await Promise.all(backends.map((one) => one.start?.()));
  process.env.PATH = [...server.packages.map(binFolder), process.env.PATH].join(delimiter);
  await server.setUp?.();
  const before = await snapshots(backends);
  const started = performance.now();
  const exitCode = await test(server, mode, out);
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  const record: RunRecord = { exitCode, seconds, ...effectsOf(mode, before, await snapshots(backends)) };
  writeFiles(out, { 'run.json': record });
  await Promise.all(stops.map((stop) => stop?.()));
}

const job: Job = JSON.parse(process.argv[2] ?? '');
if (job.kind === 'seed') await seed(named(SERVERS.flatMap(backendsOf), job.backend), job.out);
else await grade(named(SERVERS, job.server), job.mode, job.seeds, job.out);
process.exit(0);
