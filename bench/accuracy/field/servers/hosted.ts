import { NODE_22, npm } from '../packages.js';
import type { FieldServer } from '../types.js';

/** They show what the grader says of a server that it cannot exercise. */
export const HOSTED_SERVERS: FieldServer[] = [
  {
    name: 'context7',
    packages: [npm('@upstash/context7-mcp@4.1.1'), NODE_22],
    lacksBackend: true,
    command: ['context7-mcp'],
    env: { CONTEXT7_API_KEY: 'dummy-7c1e52b9a4d0' },
  },
  {
    name: 'supabase',
    packages: [npm('@supabase/mcp-server-supabase@0.13.0'), NODE_22],
    lacksBackend: true,
    // With the feature `docs`, it cannot even list its tools offline.
    command: ['mcp-server-supabase', '--features=account,database,debugging,development,functions,branching'],
    env: { SUPABASE_ACCESS_TOKEN: 'dummy-7c1e52b9a4d0' },
  },
  {
    name: 'circleci',
    packages: [npm('@circleci/mcp-server-circleci@0.20.0'), NODE_22],
    lacksBackend: true,
    command: ['mcp-server-circleci'],
    env: { CIRCLECI_TOKEN: 'dummy-7c1e52b9a4d0' },
  },
];
