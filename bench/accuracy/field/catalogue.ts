import { PROJECT_FILES } from './backends/project.js';
import { HELD_OUT } from './held-out/index.js';
import { DATABASE_SERVERS } from './servers/databases.js';
import { HOSTED_SERVERS } from './servers/hosted.js';
import { LOCAL_SERVERS } from './servers/local.js';
import type { Backend, FieldServer, Package } from './types.js';

export const IN_VIEW: FieldServer[] = [...DATABASE_SERVERS, ...LOCAL_SERVERS, ...HOSTED_SERVERS];
export const SERVERS: FieldServer[] = [...IN_VIEW, ...HELD_OUT];

export function named<T extends { name: string }>(all: T[], name: string): T {
  const found = all.find((one) => one.name === name);
  if (!found) throw new Error(`Nothing is named ${name}.`);
  return found;
}

export const isHeldOut = (server: FieldServer): boolean => HELD_OUT.includes(server);

export const backendsOf = (server: FieldServer): Backend[] => [...new Set([PROJECT_FILES, ...(server.backends ?? [])])];

export const packagesOf = (server: FieldServer): Package[] => [
  ...server.packages,
  ...backendsOf(server).flatMap(({ packages }) => packages),
];
