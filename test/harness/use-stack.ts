import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, test } from 'vitest';
import { serveSite } from './site.ts';
import { startStack } from './stack.ts';

/** Stands for a stack that a hook has yet to start. */
const proxyFor = (current) =>
  new Proxy({}, { get: (_, key) => current()[key], set: (_, key, value) => Reflect.set(current(), key, value) });

async function endTest(stack) {
  await stack.closeTabs();
  if (!stack.agent) return;
  await stack.agent.endTurn();
  Object.assign(stack.agent, { asked: [], answer: 'accept' });
}

/** One stack for a whole test file. After each test its tabs are closed and the agent's turn is ended. */
export function useStack({ keepTabs = false, ...options } = {}) {
  let stack = null;
  beforeAll(async () => {
    stack = await startStack(options);
  });
  afterEach(async () => {
    if (stack && !keepTabs) await endTest(stack);
  });
  afterAll(() => stack?.close());
  return proxyFor(() => stack);
}

const inWorker = test.extend({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const stack = await startStack({ agent: false });
      await use({ stack, wholeJournal: stack.journal });
      await stack.close();
    },
    { scope: 'worker' },
  ],
});

/**
 * As `useStack`, on the default browser and broker that the worker's files share. Each file gets a new site and
 * conversation, and `journal()` holds only its own steps. Not for tests that stop, kill or reconfigure a process.
 */
export function useSharedStack({ reuseTab = true } = {}) {
  let stack = null;
  inWorker.beforeAll(async ({ shared }) => {
    const startedAt = Date.now();
    stack = shared.stack;
    stack.reuseTab = reuseTab;
    stack.journal = async () => (await shared.wholeJournal()).filter(({ at }) => at >= startedAt);
    stack.site = await serveSite();
    stack.agent = await stack.connectAgent();
  });
  afterEach(async () => {
    if (stack) await endTest(stack);
  });
  afterAll(async () => {
    if (!stack) return;
    await stack.agent?.close();
    const [, ...leftOpen] = await stack.browser.puppeteer.pages();
    await Promise.all(leftOpen.map((page) => page.close()));
    stack.site.close();
    rmSync(join(stack.home, 'settings.json'), { force: true });
  });
  return proxyFor(() => stack);
}
