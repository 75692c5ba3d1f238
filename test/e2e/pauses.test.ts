import { expect, onTestFinished, test } from 'vitest';
import { faultsInEachLook, tabTo } from '../harness/accessibility.ts';
import { outcomesOf, until, useStack } from '../harness/index.ts';
import { leaseOn, named, noticeIn, openPopup, pressInNotice } from './person.ts';

const stack = useStack({ settings: { allowedOrigins: ['https://shop.example'] } });
const FORM = '<title>Form</title><textarea></textarea><h1 onclick="this.textContent++">0</h1>';
const CLICK = { action: 'click', target: 'css=h1' };

const tabIcon = () => stack.browser.inWorker(async () => (await chrome.tabs.query({ active: true }))[0].favIconUrl);

/** axe-core cannot see into a closed shadow root, so it is given a copy of the notice in an open one. */
async function faultsInNotice(page, name, button) {
  const shown = await page.waitForSelector(named('button', button));
  await until(`"${button}" to take a press`, () => shown.evaluate(({ disabled }) => !disabled));
  const copy = await stack.open('<div id=copy></div>');
  const { html, css } = await shown.evaluate((element) => {
    const root = element.getRootNode();
    const rules = [...root.adoptedStyleSheets[0].cssRules];
    return { html: root.querySelector('.layer').outerHTML, css: rules.map(({ cssText }) => cssText).join('') };
  });
  await copy.$eval(
    '#copy',
    (host, inner) => {
      host.attachShadow({ mode: 'open' }).innerHTML = inner;
      host.shadowRoot.querySelector('.layer').showPopover();
    },
    `<style>${css}</style>${html}`,
  );
  const faults = await faultsInEachLook(copy, name, '#copy');
  await copy.close();
  await page.bringToFront();
  return faults;
}

/** Presses a button of the notice with real keys. */
async function pressByKeys(page, name) {
  const button = await page.waitForSelector(named('button', name));
  await stack.person.pointAt(page, 'h1');
  await until(`Tab to reach "${name}"`, async () => {
    await stack.person.key('Tab');
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    return button.evaluate((element) => element.matches(':focus'));
  });
  await stack.person.key('Return');
}

test('Stop in the notice is told as a Stop, takes the dot away, and leaves a way back', async () => {
  const tab = await stack.claim(FORM);
  await expect.poll(tabIcon).toMatch(/^data:/);
  expect(await faultsInNotice(tab.page, 'notice-agent', 'Stop')).toEqual([]);
  await stack.person.pointAt(tab.page, named('button', 'Stop'));
  const typing = tab.act({ action: 'type', target: 'css=textarea', value: 'a'.repeat(2000) });
  await until('typing to start', () => tab.value('textarea'));
  await stack.person.xdotool('click', 1);

  expect(await typing).toMatch(/^uncertain .*REVOKED.*pressed Stop/);
  await expect.poll(() => noticeIn(tab.page)).toContain('You stopped test agent');
  await tab.page.waitForSelector('link', { hidden: true });
  await expect.poll(tabIcon).toMatch(/dot-nobody/);
  expect(await faultsInNotice(tab.page, 'notice-stopped', 'Allow again')).toEqual([]);

  await pressByKeys(tab.page, 'Allow again');
  await expect.poll(() => tab.page.$('reins-presence')).toBeNull();
  await tab.call('browser_tabs', { action: 'claim' });
  expect(outcomesOf(await tab.act(CLICK))).toEqual(['verified']);
});

test('Resume after the turn says that the next message goes on, and then it does without a question', async () => {
  const tab = await stack.claim(FORM);
  const popup = await openPopup(stack);
  onTestFinished(() => popup.page.close());
  await stack.person.click(tab.page, 'textarea');
  await expect.poll(() => leaseOn(stack, tab.id)).toBe('interrupted');
  await stack.agent.endTurn();

  await pressByKeys(tab.page, 'Resume');
  await expect.poll(() => noticeIn(tab.page)).toContain('goes on with your next message');
  await expect.poll(popup.text).toMatch(/test agent\s+The agent goes on with your next message/);
  await pressInNotice(stack, tab.page, 'Close');
  await expect.poll(() => tab.page.$('reins-presence')).toBeNull();

  await tab.call('browser_tabs', { action: 'claim' });
  expect(outcomesOf(await tab.act(CLICK))).toEqual(['verified']);
  expect(stack.agent.asked).toEqual([]);
  await expect.poll(popup.text).not.toContain('next message');
});

test.each([
  ['English', [], { allow: 'Allow', stop: 'Stop', again: 'Allow again' }],
  ['Chinese', ['--accept-lang=zh-CN'], { allow: '允许', stop: '停止', again: '重新允许' }],
])('in %s, the popup works by keyboard, and has no serious finding', async (language, args, words) => {
  const browser = args.length > 0 ? await stack.addBrowser({ args }) : stack.browser;
  const agent = await stack.connectAgent(undefined, { elicitation: false });
  onTestFinished(() => agent.close());
  const tab = await stack.claim(`${FORM}<button onclick="this.remove()">Pay now</button>`, { browser, agent });
  const paying = tab.act(CLICK, { action: 'click', target: 'css=button' });
  const { page } = await openPopup({ browser });
  onTestFinished(() => page.close());
  await page.bringToFront();

  async function enter(name) {
    await until(
      'the popup to come to rest',
      async () => (await page.$(named('button', name))) && !(await page.$('[data-held]')),
    );
    expect(await faultsInEachLook(page, `popup-${language}-${name}`)).toEqual([]);
    await tabTo(page, name);
    await page.keyboard.press('Enter');
  }
  await page.waitForSelector('.outcome.verified');
  await enter(words.allow);
  expect(outcomesOf(await paying)).toEqual(['verified', 'verified']);
  await page.waitForSelector('li:nth-child(2) .outcome');
  await enter(words.stop);
  await enter(words.again);
  await expect.poll(async () => (await stack.status()).pauses).toEqual([]);
});
