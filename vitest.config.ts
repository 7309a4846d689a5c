import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Most tests start real processes, which a busy machine makes slow.
    testTimeout: 60_000,
    // Much of that time is spent waiting, so even two cores have room for more files at once.
    maxWorkers: 3,
  },
});
