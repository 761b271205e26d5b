import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/scratch-tmp.ts'],
    setupFiles: ['test/support/scratch-home.ts'],
    // Many tests start processes, and a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
