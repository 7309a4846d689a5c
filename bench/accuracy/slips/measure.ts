import { isInstalled } from '../field/install.js';
import { installFor, type Run, runAll } from '../field/runner.js';
import type { Options } from '../options.js';
import { type Plan, planFor } from './plan.js';
import type { SlipServer } from './servers.js';
import { patchOf } from './slips.js';
import { printSlips } from './table.js';

/** A server that could not be installed has no source to change, and its runs report that. */
function patchedRuns({ server, planted }: Plan): Run[] {
  const hasSource = server.packages.every(isInstalled);
  return planted.map(({ slip, run }) => (hasSource ? { ...run, patch: patchOf(server, slip) } : run));
}

async function runPlans(plans: Plan[], jobs: number): Promise<void> {
  await installFor(plans.map(({ server }) => server));
  // Made first, so that a slip which does not fit stops the benchmark before anything is run.
  const patched = plans.flatMap(patchedRuns);
  const [baselines, controls] = [plans.map(({ baseline }) => baseline), plans.map(({ control }) => control)];
  await runAll(baselines, jobs);
  await runAll([...controls, ...patched], jobs);
}

/** Grades each server with one slip at a time, against the report of the unchanged server. */
export async function measureSlips(servers: SlipServer[], options: Options): Promise<boolean> {
  try {
    const plans = servers.map((server) => planFor(server, options.reports));
    if (!options.saved) await runPlans(plans, options.jobs);
    return printSlips(plans);
  } catch (error) {
    console.error(`FAILED: ${(error as Error).message}`);
    return false;
  }
}
