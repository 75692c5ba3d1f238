import { describe, expect, onTestFinished, test } from 'vitest';
import { outcomesOf, until, useStack } from '../harness/index.ts';
import { doubleClick, leaseOn, named, openPopup } from './person.ts';

const SITES = ['https://a.test', 'https://b.test', 'https://c.test'];
const stack = useStack({ settings: { allowedOrigins: SITES } });
const COUNTING = `<body style="margin: 0; height: 100vh"><script>presses = 0;
  for (const type of ['pointerdown', 'mouseup', 'click']) addEventListener(type, () => presses++, true)</script>`;
const FRAMED = `<iframe src="{{OTHER_ORIGIN}}/counting" style="position: fixed; inset: 0; width: 100%; height: 100%"></iframe>`;

async function popupForTest() {
  const popup = await openPopup(stack);
  onTestFinished(() => popup.page.close());
  return popup;
}

describe('a double-click', () => {
  test.each([
    ['the page', COUNTING],
    ['a frame from another site', FRAMED],
  ])('on the notice’s Resume or Stop counts once, and does not reach %s beneath', async (_, html) => {
    stack.site.route('/counting', `<!doctype html>${COUNTING}`);
    const popup = await popupForTest();
    const tab = await stack.claim(html);
    await tab.call('browser_handoff', { reason: 'Look' });
    await doubleClick(stack, tab.page, named('button', 'Continue'));
    await expect.poll(() => leaseOn(stack, tab.id)).toMatch(/^held/);
    await doubleClick(stack, tab.page, named('button', 'Stop'));
    await expect.poll(() => leaseOn(stack, tab.id)).toBeUndefined();
    expect(await tab.page.frames().at(-1).evaluate('presses')).toBe(0);
    await popup.press('Allow again');
    await expect.poll(popup.text).not.toContain('Allow again');
  });

  test('in the popup removes one site, and leaves a stopped agent stopped', async () => {
    const tab = await stack.claim('<title>Form</title><h1>Form</h1>');
    const popup = await popupForTest();
    await popup.page.bringToFront();
    await doubleClick(stack, popup.page, '.remove');
    await expect.poll(popup.text).not.toContain(SITES[0]);
    await doubleClick(stack, popup.page, '.tab > button');
    await expect.poll(popup.text).toContain('Allow again');
    expect(await popup.text()).toContain(SITES[1]);
    expect(await tab.call('browser_tabs', { action: 'claim' })).toMatch(/^refused REVOKED/);
    await popup.press('Allow again');
    await expect.poll(popup.text).not.toContain('Allow again');
  });

  test('on Allow does not answer the next question, even when a script makes the clicks', async () => {
    const agent = await stack.connectAgent(undefined, { elicitation: false });
    onTestFinished(() => agent.close());
    const popup = await popupForTest();
    const tab = await stack.claim('<button onclick="paid.textContent++">Pay now</button><p id=paid>0</p>', { agent });
    const pay = { action: 'click', target: 'css=button' };
    const paying = tab.act(pay, pay);
    await until('an answer to take a press', () => popup.page.$('.choices button:enabled'));
    await popup.page.evaluate(async () => {
      const allow = () => document.querySelector('.choices button');
      const first = allow();
      const next = new Promise((resolve) => {
        const observer = new MutationObserver(() => allow() && allow() !== first && resolve());
        observer.observe(document.body, { subtree: true, childList: true });
      });
      first.click();
      await next;
      allow().click();
    });
    await popup.press('Deny');
    expect(outcomesOf(await paying)).toEqual(['verified', 'refused']);
    expect(await tab.text('#paid')).toBe('1');
  });
});

describe('the notice', () => {
  /** Whether the screen shows Stop's red where the button lies. */
  async function showsStop(page) {
    const data = await page.screenshot({ encoding: 'base64' });
    return page.evaluate(async (data) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.fromBase64(data)]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      context.drawImage(bitmap, 0, 0);
      return context.getImageData(375, bitmap.height - 24, 1, 1).data.join() === '198,47,62,255';
    }, data);
  }
  const COVER = `<div popover=manual style="width: 100vw; height: 100vh; pointer-events: none"></div>`;
  const notifications = () => stack.browser.inWorker(async () => Object.keys(await chrome.notifications.getAll()));

  test('comes back from whatever a page does to hide or cover it', async () => {
    const { page } = await stack.claim(`<div id=box hidden></div><div id=shadow></div>`);
    await until('the notice', () => showsStop(page));
    const tricks = [
      `document.head.innerHTML = '<style>reins-presence { opacity: 0 !important; visibility: hidden !important }</style>'`,
      `document.documentElement.style.zoom = 0.1`,
      `document.documentElement.style.zoom = ''; box.append(document.querySelector('reins-presence'))`,
      `const root = shadow.attachShadow({ mode: 'closed' }); root.innerHTML = '${COVER}'; root.firstChild.showPopover()`,
    ];
    for (const trick of tricks) {
      await page.evaluate(trick);
      await until(`the notice after ${trick}`, () => showsStop(page));
    }
    expect(await notifications()).toEqual([]);
  });

  test('moves out of a page that covers it again and again', async () => {
    const { page } = await stack.claim('<div id=shadow></div>');
    await page.evaluate(`const root = shadow.attachShadow({ mode: 'closed' }); root.innerHTML = '${COVER}';
      (function cover() { root.firstChild.hidePopover(); root.firstChild.showPopover(); requestAnimationFrame(cover) })()`);
    await until('a notification', async () => (await notifications()).length === 1);
    await stack.agent.endTurn();
    await expect.poll(notifications).toEqual([]);
  });

  test('marks the icon of a page whose policy forbids drawn images', async () => {
    const url = stack.site.route('/strict', (_, response) => {
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "default-src 'none'" });
      response.end('<h1>Strict</h1>');
    });
    await stack.claim(url);
    const icon = () => stack.browser.inWorker(async () => (await chrome.tabs.query({ active: true }))[0].favIconUrl);
    await expect.poll(icon).toMatch(/^chrome-extension:.*dot-agent/);
  });
});
