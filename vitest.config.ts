import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/scratch-tmp.ts'],
    setupFiles: ['test/support/scratch-home.ts'],
    // Many tests start processes, and a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Real browsers and clients have races of their own. The report names each test that needed another try.
    retry: process.env.CI ? 2 : 0,
  },
});
