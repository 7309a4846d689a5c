import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

const [UNIT, SYSTEM] = ['test/**/*.unit.test.ts', 'test/**/*.system.test.ts'];

export default defineConfig({
  test: {
    // Most tests start real processes, which a busy machine makes slow.
    testTimeout: 60_000,
    // Removing a folder with its own node_modules is slow there too.
    hookTimeout: 120_000,
    // Much of that time is spent waiting, so even two cores have room for more files at once.
    maxWorkers: 4,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: [UNIT], globalSetup: 'test/support/prebuilt.ts', isolate: false },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT, SYSTEM],
          // No app is installed there, so a test that needs one fails here, and not on a newcomer's machine.
          env: { MCP_ASSAY_CACHE: resolve('node_modules/.cache/no-apps') },
          isolate: false,
        },
      },
      {
        extends: true,
        test: { name: 'system', include: [SYSTEM], env: { MCP_ASSAY_CACHE: resolve('node_modules/.cache/mcp-assay') } },
      },
    ],
  },
});
