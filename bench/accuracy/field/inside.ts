// The first process of a sandbox. Whatever is still running when it ends is ended with it.

import { spawn } from 'node:child_process';
import { mkdirSync, openSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SLIP_SERVERS } from '../slips/servers.js';
import { backendsOf, named, SERVERS } from './catalogue.js';
import { effectsOf, type Snapshots } from './effects.js';
import { writeFiles } from './files.js';
import { binFolder } from './install.js';
import { CLI, dataFolder, PROJECT } from './paths.js';
import { exec } from './processes.js';
import { type Backend, type FieldServer, type GradeJob, type Job, MODES, type RunRecord } from './types.js';

async function seed(backend: Backend, out: string): Promise<void> {
  mkdirSync(dataFolder(backend.name));
  await backend.seed?.();
  await exec('cp', ['-a', dataFolder(backend.name), join(out, 'data')]);
}

async function snapshots(backends: Backend[]): Promise<Snapshots> {
  return Object.fromEntries(await Promise.all(backends.map(async (one) => [one.name, await one.snapshot()])));
}

function test(server: FieldServer, { mode, baseline, out }: GradeJob): Promise<number | null> {
  const env = { DOCKER_HOST: process.env.DOCKER_HOST, ...server.env };
  const tests = join(out, 'first.tests.yaml');
  if (mode === 'set-up') writeFileSync(tests, JSON.stringify({ setup: [server.firstStep] }));
  const args = [
    ...[CLI, 'test', ...MODES[mode], '--report', join(out, 'report.json'), '--save', join(out, 'evidence.json')],
    ...(mode === 'set-up' ? ['--tests', tests] : []),
    ...(baseline ? ['--baseline', baseline] : []),
    ...Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ...['--', ...server.command],
  ];
  const output = openSync(join(out, 'output.txt'), 'w');
  const child = spawn(process.execPath, args, { cwd: PROJECT, stdio: ['ignore', output, output] });
  return new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
}

async function grade(server: FieldServer, job: GradeJob): Promise<void> {
  const { mode, seeds, out } = job;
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
  const exitCode = await test(server, job);
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  const record: RunRecord = { exitCode, seconds, ...effectsOf(mode, before, await snapshots(backends)) };
  writeFiles(out, { 'run.json': record });
  await Promise.all(stops.map((stop) => stop?.()));
}

const job: Job = JSON.parse(process.argv[2] ?? '');
const servers = [...SERVERS, ...SLIP_SERVERS];
if (job.kind === 'seed') await seed(named(servers.flatMap(backendsOf), job.backend), job.out);
else await grade(named(servers, job.server), job);
process.exit(0);
