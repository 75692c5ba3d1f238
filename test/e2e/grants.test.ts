import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';
import { ORDER_STEPS, serveOrderForm } from '../pages/order-form.ts';
import { enterInPopup, openPopup } from './person.ts';

// Chrome itself takes every name under localhost to this machine.
const subdomains = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *.localhost';
const stack = useStack({ broker: [], agent: false, browser: { args: [subdomains] } });
const COUNTER = '<title>Counter</title><button onclick="this.textContent++">0</button>';
const CLICK = { action: 'click', target: 'css=button' };

const settingsFile = () => join(stack.home, 'settings.json');
const save = (settings) => writeFileSync(settingsFile(), JSON.stringify(settings));
const allowedSites = () => JSON.parse(readFileSync(settingsFile(), 'utf8')).allowedOrigins;
const claim = (agent, page) => agent.call('browser_tabs', { action: 'claim', url: page.url() });

async function connect(answer, options) {
  const agent = await stack.connectAgent([], options);
  onTestFinished(() => agent.close());
  return Object.assign(agent, { answer });
}

async function order(agent) {
  const page = await stack.open(serveOrderForm(stack.site));
  await claim(agent, page);
  for (const steps of ORDER_STEPS) await agent.act(...steps);
  expect(await page.title()).toBe('Thanks');
  return agent.asked;
}

beforeEach(() => save({}));

test('the three-page form costs one question, and one more for the order', async () => {
  const agent = await connect(({ requestedSchema }) =>
    requestedSchema.properties.allow.enum.includes('conversation') ? 'conversation' : 'once',
  );
  expect(await order(agent)).toEqual([
    `Allow the agent to use ${stack.site.origin}? It wants to work in your tab "Contact".`,
    expect.stringMatching(/about to click "Place order".* looks like paying/),
  ]);
});

test('answered "once" it costs five, which say each step as a person would', async () => {
  const asked = await order(await connect('once'));
  expect(asked).toHaveLength(5);
  expect(asked[1]).toBe(
    `On ${stack.site.origin}, allow the agent to:\n1. Fill in "Name"\n2. Untick "Newsletter"\n3. Click "Next"`,
  );
  expect(asked[2]).toContain('2. Choose "France" in "Country"');
});

test.each([
  ['a tab', ['always']],
  ['a step', ['once', 'always']],
])('"always" to %s leaves later conversations only the risky step, until the site is removed', async (_, answers) => {
  save({ allowedOrigins: [stack.site.origin] });
  const first = await connect(() => answers[first.asked.length - 1]);
  await claim(first, await stack.open(COUNTER));
  expect(outcomesOf(await first.act(CLICK))).toEqual(['verified']);
  expect(first.asked).toHaveLength(answers.length);

  const later = await connect('once');
  expect(await order(later)).toEqual([expect.stringContaining('looks like paying')]);

  const popup = await openPopup(stack);
  await expect.poll(popup.text).toContain('only risky steps ask');
  await popup.press(`Remove ${stack.site.origin}`);
  await expect.poll(allowedSites).toEqual([]);
  later.answer = 'decline';
  expect(await later.observe()).toMatch(/^refused ORIGIN_DENIED/);
  await popup.page.close();
});

test('a wildcard that is added in the popup covers its subdomains and their frames, and no public suffix', async () => {
  const on = (host, url) => url.replace('127.0.0.1', `${host}.localhost`);
  const frame = (host) => `<iframe src="${on(host, stack.site.page(`<button>In ${host}</button>`))}"></iframe>`;
  const page = await stack.open(
    on('www.shop', stack.site.page(`<title>Shop</title>${frame('pay.shop')}${frame('ads')}`)),
  );
  const popup = await openPopup(stack);
  expect(await popup.page.$eval('[name=site]', (input) => input.value)).toBe(new URL(page.url()).origin);
  await enterInPopup(popup, 'site', '*.co.uk');
  await expect.poll(popup.text).toContain('too wide');
  await enterInPopup(popup, 'site', `*.Shop.localhost:${stack.site.port}/`);
  await expect.poll(allowedSites).toEqual([`http://*.shop.localhost:${stack.site.port}`]);

  const agent = await connect('once');
  const seen = await claim(agent, page);
  expect(agent.asked).toEqual([expect.stringMatching(/^Let the agent work in your tab "Shop"/)]);
  expect(seen).toContain('button "In pay.shop"');
  expect(seen).not.toContain('In ads');
  await popup.page.close();
});

test('the side panel allows the site of the tab beside it', async () => {
  await stack.open(COUNTER);
  const panel = await stack.open(stack.browser.extensionUrl('panel.html'), { background: true });
  // Polled from here, since a tab in the background draws no frames.
  await expect.poll(() => panel.$$eval('.site button:enabled', (buttons) => buttons.length)).toBe(1);
  await panel.$eval('.site button', (button) => button.click());
  await expect.poll(allowedSites).toEqual([stack.site.origin]);
  await expect.poll(() => panel.$('.site')).toBe(null);
});

test('where the browser speaks Chinese, so do questions in the popup', async () => {
  const agent = await connect('once', { elicitation: false });
  const page = await stack.open(COUNTER);
  const popup = await stack.open('about:blank');
  await popup.evaluateOnNewDocument("if (globalThis.chrome?.i18n) chrome.i18n.getUILanguage = () => 'zh-CN'");
  await popup.goto(stack.browser.extensionUrl('popup.html'));
  const claiming = claim(agent, page);
  await expect
    .poll(() => popup.evaluate(() => document.body.innerText))
    .toContain(`允许智能体使用 ${stack.site.origin} 吗？它想要在你的标签页 "Counter" 中操作。`);
  await popup.locator('.choices .primary:enabled').click();
  expect(await claiming).toContain('button "0"');
});

test('an MCP client that runs in a Chinese locale is asked in Chinese', async () => {
  const agent = await connect('once', { env: { ...stack.env, LC_ALL: 'zh_CN.UTF-8' } });
  await claim(agent, await stack.open(COUNTER));
  await agent.act(CLICK);
  expect(agent.asked[1]).toBe(`在 ${stack.site.origin} 上，允许智能体点击 "0"？`);
});
