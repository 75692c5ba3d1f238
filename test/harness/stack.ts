import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startBrowser } from './browser.ts';
import { createHome } from './home.ts';
import { refOf } from './results.ts';
import { serveSite } from './site.ts';
import { until } from './until.ts';

/**
 * The real chain: browser, extension, native host, broker, `reins mcp`, MCP client.
 * `broker` and `agent` are command-line arguments, or false to start none; `settings` is saved first.
 * With `reuseTab`, a test's first page loads in the front tab of the test before it, which halves its cost.
 */
export async function startStack({
  broker = ['--access-mode', 'personal'],
  agent = ['--approval', 'personal'],
  settings,
  browser,
  reuseTab = false,
  ...homeOptions
} = {}) {
  const stack = createHome(homeOptions);
  const opened = [];
  const reused = { page: undefined, free: true };

  Object.assign(stack, {
    reuseTab,

    connected: (count = 1) =>
      until(`${count} connected browsers`, async () => (await stack.status())?.browsers.length === count),

    async restartBroker(args = broker || undefined) {
      const browsers = (await stack.status())?.browsers.length || 1;
      await stack.killBroker();
      await stack.startBroker(args);
      await stack.connected(browsers);
    },

    /** Another browser on the same broker. */
    async addBrowser(options) {
      const before = (await stack.status()).browsers.length;
      const added = await startBrowser(stack, options);
      await stack.connected(before + 1);
      return added;
    },

    /** Opens HTML or a URL in a new tab, as the person would, and returns puppeteer's Page. */
    async open(content, options = {}) {
      const url = /^[a-z-]+:\S*$/.test(content) ? content : stack.site.page(content);
      if (stack.reuseTab && reused.free && !options.background && !options.browser) {
        reused.free = false;
        if (!reused.page || reused.page.isClosed()) reused.page = await stack.browser.open(url);
        else await reused.page.goto(url);
        return reused.page;
      }
      const page = await (options.browser ?? stack.browser).open(url, options);
      opened.push(page);
      return page;
    },

    /** Opens HTML or a URL and has the agent claim it. */
    async claim(content, options = {}) {
      const { agent: holder = stack.agent } = options;
      const page = await stack.open(content, options);
      const id = await holder.tabOf(page.url().split(/[?#]/)[0]);
      const observation = await holder.call('browser_tabs', { action: 'claim', tab: id });
      if (observation.startsWith('refused')) throw new Error(observation);
      const call = (tool, input, callOptions) => holder.call(tool, { tab: id, ...input }, callOptions);
      return {
        id,
        page,
        url: page.url(),
        observation,
        call,
        ref: (name, nth) => refOf(observation, name, nth),
        act: (...steps) => call('browser_act', { steps }),
        observe: (input) => call('browser_observe', input),
        text: (selector) => page.$eval(selector, (element) => element.textContent),
        value: (selector) => page.$eval(selector, (element) => element.value),
      };
    },

    /** Closes the tabs that `open` and `claim` made. A reused tab stays open, so only ending the turn frees it. */
    async closeTabs() {
      await Promise.all(opened.splice(0).map((page) => page.close().catch(() => {})));
      if (reused.free) return;
      await stack.agent.endTurn();
      reused.free = true;
    },
  });

  try {
    if (settings) {
      mkdirSync(stack.home, { mode: 0o700 });
      writeFileSync(join(stack.home, 'settings.json'), JSON.stringify(settings));
    }
    stack.site = await serveSite();
    stack.onClose(stack.site.close);
    // The broker comes before the agent, which would otherwise start an automatic one.
    if (broker) await stack.startBroker(broker);
    [stack.browser, stack.agent] = await Promise.all([
      startBrowser(stack, browser),
      agent ? stack.connectAgent(agent) : undefined,
    ]);
    stack.person = stack.browser.person;
    if (broker) await stack.connected();
  } catch (error) {
    await stack.close();
    throw error;
  }
  return stack;
}
