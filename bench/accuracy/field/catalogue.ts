import { PROJECT_FILES } from './backends/project.js';
import { HELD_OUT } from './held-out/index.js';
import { DATABASE_SERVERS } from './servers/databases.js';
import { HOSTED_SERVERS } from './servers/hosted.js';
import { LOCAL_SERVERS } from './servers/local.js';
import type { Backend, FieldServer, Package } from './types.js';

export const IN_VIEW: FieldServer[] = [...DATABASE_SERVERS, ...LOCAL_SERVERS, ...HOSTED_SERVERS];
export const SERVERS: FieldServer[] = [...IN_VIEW, ...HELD_OUT];

export const isHeldOut = (server: FieldServer): boolean => HELD_OUT.includes(server);

export const backendsOf = (server: FieldServer): Backend[] => [...new Set([PROJECT_FILES, ...(server.backends ?? [])])];

export const packagesOf = (server: FieldServer): Package[] => [
  ...server.packages,
  ...backendsOf(server).flatMap(({ packages }) => packages),
];
