import { join } from 'node:path';
import { digest } from '../field/files.js';
import { CACHE } from '../field/paths.js';
import type { Run } from '../field/runner.js';
import type { SlipServer } from './servers.js';
import { type Slip, slipsOf } from './slips.js';

/** The runs of one server. */
export interface Plan {
  server: SlipServer;
  baseline: Run;
  /** The unchanged server against its own baseline. Unless it passes, a failure says nothing about a slip. */
  control: Run;
  planted: { slip: Slip; run: Run }[];
}

/** Named for the change itself, so that a saved report is never taken for that of an edited or moved slip. */
const nameOf = ({ tool, file, find, replace }: Slip): string =>
  `${tool}-${digest(JSON.stringify([file, find, replace])).slice(0, 8)}`;

export function planFor(server: SlipServer, reports: string): Plan {
  const run = (title: string): Run => ({
    server,
    mode: 'write',
    title,
    out: join(CACHE, 'reports', reports, 'slips', server.name, title),
  });
  const baseline = run('baseline');
  const compared = (title: string): Run => ({ ...run(title), baseline: join(baseline.out, 'report.json') });
  return {
    server,
    baseline,
    control: compared('control'),
    planted: slipsOf(server).map((slip) => ({ slip, run: compared(nameOf(slip)) })),
  };
}
