import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { benchApps } from './apps.js';
import { benchManyAttempts, benchSandbox } from './attempts.js';
import { benchLint, benchTest } from './grading.js';
import { CACHE, CLI } from './measure.js';
import { benchPhases } from './phases.js';
import { benchProxy } from './proxy.js';
import { benchScale } from './scale.js';

const PARTS: Record<string, () => Promise<void>> = {
  test: benchTest,
  phases: benchPhases,
  lint: benchLint,
  scale: benchScale,
  proxy: benchProxy,
  apps: benchApps,
  sandbox: benchSandbox,
  attempts: benchManyAttempts,
};

process.env.MCP_ASSAY_CACHE = CACHE;
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. Choose from ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}
if (chosen.includes('apps') || chosen.includes('sandbox')) execFileSync(process.execPath, [CLI, 'apps', '--install']);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores`);
for (const name of chosen) await PARTS[name]?.();
