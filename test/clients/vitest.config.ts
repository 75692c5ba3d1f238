import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/clients/*.test.ts'],
    // Limits for a hang, wide enough for a download. No test measures time.
    testTimeout: 180_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    maxWorkers: 1,
  },
});
