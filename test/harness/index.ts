import { onTestFinished } from 'vitest';
import { createHome } from './home.ts';

export { startBrowser } from './browser.ts';
export { fakeBroker } from './fake-broker.ts';
export { CLI, createHome, DIRECT, isRunning, ROOT, run } from './home.ts';
export { otherRelease } from './release.ts';
export { outcomesOf, refOf } from './results.ts';
export { serveSite } from './site.ts';
export { startStack } from './stack.ts';
export { until } from './until.ts';
export { useSharedStack, useStack } from './use-stack.ts';

/** A home with no browser, for the length of the current test. */
export function testHome(options) {
  const home = createHome(options);
  onTestFinished(home.close);
  return home;
}
