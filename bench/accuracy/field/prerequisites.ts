import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { packagesOf } from './catalogue.js';
import { CLI } from './paths.js';
import { onPath } from './processes.js';
import { ISOLATED } from './sandbox.js';
import type { FieldServer } from './types.js';

const needsOf = (server: FieldServer): string[] => [
  'git',
  ...(server.needs ?? []),
  ...packagesOf(server).flatMap(({ needs }) => needs),
];

/** One sentence for each thing that the benchmark cannot install by itself and lacks. */
export function missingPrerequisites(servers: FieldServer[]): string[] {
  const missing = [...new Set(servers.flatMap(needsOf))]
    .filter((program) => !onPath(program))
    .map((program) => {
      const names = servers.filter((server) => needsOf(server).includes(program)).map(({ name }) => name);
      return `Install ${program} and put it on PATH. It is needed for ${names.join(', ')}.`;
    });
  if (spawnSync('bwrap', [...ISOLATED, 'true']).status !== 0)
    missing.push('This needs Linux and a working bubblewrap (bwrap), to keep the servers off the network.');
  if (servers.length > 0 && !existsSync(CLI)) missing.push(`There is no ${CLI}. Run npm run build first.`);
  return missing;
}
