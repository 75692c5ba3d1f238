import { defineConfig } from 'vitest/config';
import { SharedStackLast } from './test/harness/sequencer.ts';

export default defineConfig({
  test: {
    // The DSH tests need a newer Node, so they have a command and a config of their own.
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/unit/**/*.test.ts'] } },
      // Not isolated, so that a worker loads puppeteer once and its files can share a stack.
      { extends: true, test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], isolate: false } },
    ],
    // Limits for a hang, wide enough for a loaded machine. No test measures time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
    maxWorkers: 2,
    sequence: { sequencer: SharedStackLast },
  },
});
