import { describe, expect, onTestFinished, test } from 'vitest';
import { outcomesOf, until, useStack } from '../harness/index.ts';
import { leaseOn, named, noticeIn, openPopup, pressInNotice } from './person.ts';
import { interrupt, work } from './person-runs.ts';

const stack = useStack();
const FORM = '<title>Form</title><input aria-label=Name><button onclick="this.textContent++">0</button><h1>Margin</h1>';
const CLICK = { action: 'click', target: 'css=button' };

const stateOf = (tab) => expect.poll(() => leaseOn(stack, tab.id));
const claim = (tab) => tab.call('browser_tabs', { action: 'claim' });

async function takenOver(html = FORM) {
  const tab = await stack.claim(html);
  await stack.person.click(tab.page, 'input');
  await stateOf(tab).toBe('interrupted');
  return tab;
}

async function popupForTest() {
  const popup = await openPopup(stack);
  onTestFinished(() => popup.page.close());
  return popup;
}

describe('takeover', () => {
  test('a press, a key or the wheel ends a batch where it is, and nothing stays held down', async () => {
    for (const { noticed, result, sentAfter } of await interrupt(stack, 6)) {
      expect({ noticed, sentAfter }, result).toEqual({ noticed: true, sentAfter: [] });
      expect(result).toMatch(/^(uncertain|refused) .*INTERRUPTED/m);
    }
  });

  test('a drag that is cut short lets go of its button, on a page that tries to keep input to itself', async () => {
    const tab = await stack.claim(`<h1 style="user-select:none">Card</h1><h2 style="margin-top:300px">Tray</h2><script>
      var releasedOn, waited;
      addEventListener('keydown', (event) => event.stopImmediatePropagation(), true);
      onpointerup = ({ target }) => (releasedOn = target.textContent);
      onpointermove = ({ buttons }) => {
        if (!buttons || waited) return;
        waited = new XMLHttpRequest();
        waited.open('GET', '/midway', false);
        waited.send();
      };
    </script>`);
    await stack.person.pointAt(tab.page, 'h2');
    stack.site.route('/midway', (_, response) => stack.person.key('x').then(() => response.end()));
    expect(await tab.act({ action: 'drag', target: 'css=h1', to: 'css=h2' })).toMatch(/^uncertain .*INTERRUPTED/);
    await expect.poll(() => tab.page.evaluate('releasedOn')).toBe('Card');
  });

  test('a key whose text is held back still comes up', async () => {
    const tab = await stack.claim(`${FORM}<script>
      var keys = [];
      onkeydown = onkeyup = ({ type }) => keys.push(type);
      onkeypress = () => document.querySelector('h1').focus();
      document.querySelector('h1').contentEditable = true;
    </script>`);
    expect(await tab.act({ action: 'type', target: 'label=Name', value: 'a' })).not.toMatch(/^verified/);
    expect(await tab.page.evaluate('keys')).toEqual(['keydown', 'keyup']);
  });

  test('the agent’s own input never interrupts it', async () => {
    expect((await work(stack, 28)).flatMap(outcomesOf)).toEqual(Array(28).fill('verified'));
  });

  test('moving the mouse does not interrupt, and a press in a frame from another site does', async () => {
    const inner = stack.site.page('<p>Inner</p>').replace('127.0.0.1', 'localhost');
    const tab = await stack.claim(`${FORM}<iframe src="${inner}"></iframe>`);
    for (const selector of ['h1', 'iframe']) await stack.person.pointAt(tab.page, selector);
    expect(outcomesOf(await tab.act(CLICK))).toEqual(['verified']);
    await stack.person.xdotool('click', 1);
    await stateOf(tab).toBe('interrupted');
  });

  test('going elsewhere by the address bar interrupts', async () => {
    const tab = await stack.claim(FORM);
    await stack.person.xdotool('mousemove', 600, 62, 'click', 1);
    await stack.person.type(`${stack.site.page('<h1>Elsewhere</h1>')}\n`);
    await stateOf(tab).toBe('interrupted');
  });

  test('the agent cannot get past an interruption, and learns what changed once the person lets it', async () => {
    const { agent } = stack;
    const tab = await takenOver();
    await stack.person.type('Ada');
    agent.answer = 'decline';
    await tab.call('browser_tabs', { action: 'release' });
    await agent.endTurn();
    for (const result of [await claim(tab), await tab.act(CLICK), await tab.observe()])
      expect(result).toMatch(/^refused INTERRUPTED/);
    agent.answer = 'accept';
    expect(await claim(tab)).toMatch(/gave t\d+ back[\s\S]*~ textbox "Name".*value="Ada"/);
    expect(await tab.text('button')).toBe('0');
  });

  test('the person resumes from the notice, from the popup, or by their next message', async () => {
    const popup = await popupForTest();
    const tab = await takenOver();
    await expect.poll(() => noticeIn(tab.page)).toContain('You have this tab');
    await pressInNotice(stack, tab.page, 'Resume');
    await stateOf(tab).toBe('held');
    await stack.person.wheel(tab.page, 'h1');
    await expect.poll(popup.text).toMatch(/Form\s+test agent · paused by you/);
    await popup.press('Resume');
    await stateOf(tab).toBe('held');
    expect(outcomesOf(await tab.act(CLICK))).toEqual(['verified']);
    await expect.poll(popup.text).toMatch(/Clicking “0”\s+done/);

    await stack.person.key('x');
    await stateOf(tab).toBe('interrupted');
    const name = (await stack.status()).leases[0].scope.replace('scope:mcp-', '');
    const conversation = { client: 'mcp', name, label: '' };
    await stack.client().request('conversation.event', { conversation, type: 'person.messaged' });
    await stateOf(tab).toBe('held');
  });

  test('the notice can be pressed over a modal dialog', async () => {
    const tab = await takenOver('<dialog id=ask><input></dialog><script>ask.showModal()</script>');
    // The notice is inert there, and so hidden from a screen reader: its place is taken while the dialog is shut.
    await tab.page.evaluate('ask.close()');
    const resume = await tab.page.waitForSelector(named('button', 'Resume'));
    await until('Resume to take a press', () => resume.evaluate(({ disabled }) => !disabled));
    await stack.person.pointAt(tab.page, named('button', 'Resume'));
    await tab.page.evaluate('ask.showModal(); ask.onclick = () => ask.close()');
    await stack.person.xdotool('click', 1);
    await stateOf(tab).toBe('held');
    expect(await tab.page.evaluate('ask.open')).toBe(true);
  });
});

test('a handoff shows its request, hides the page, and goes on when the person presses Continue', async () => {
  const worker = await stack.browser.worker();
  const notifications = () => worker.evaluate(async () => Object.keys(await chrome.notifications.getAll()).length);
  const tab = await stack.claim(FORM);
  const waiting = tab.call('browser_handoff', { reason: 'Sign in, <b>then</b> press Continue', wait: true });
  await expect.poll(() => noticeIn(tab.page)).toMatch(/needs your help\s+Sign in, <b>then<\/b> press Continue/);
  await expect.poll(notifications).toBe(1);
  await stack.person.click(tab.page, 'input');
  await stack.person.type('Ada');
  await tab.page.evaluate('document.title = "Private"');
  for (const tool of ['browser_observe', 'browser_read', 'browser_screenshot'])
    expect(await tab.call(tool)).toMatch(/^refused INTERRUPTED/);
  expect(await stack.agent.call('browser_tabs')).not.toContain('Private');
  await pressInNotice(stack, tab.page, 'Continue');
  expect(await waiting).toMatch(/yours again[\s\S]*value="Ada"/);
  await expect.poll(notifications).toBe(0);
});

test('a handoff can be reworded, and is not made again by a wait that comes after Continue', async () => {
  const tab = await stack.claim(FORM);
  for (const reason of ['Sign in', 'Pick a plan']) {
    await tab.call('browser_handoff', { reason });
    await expect.poll(() => noticeIn(tab.page)).toContain(reason);
  }
  await pressInNotice(stack, tab.page, 'Continue');
  await stateOf(tab).toBe('held');
  expect(await tab.call('browser_handoff', { reason: 'Pick a plan', wait: true })).toContain('yours again');
});

test('the extension itself refuses a command whose lease has run out', async () => {
  const worker = await stack.browser.worker();
  const tab = await stack.claim(FORM);
  await worker.evaluate('globalThis.now = Date.now; Date.now = () => now() + 3 * 60_000');
  const result = await tab.act(CLICK).finally(() => worker.evaluate('Date.now = now'));
  expect(result).toMatch(/^refused REVOKED.*expired/);
  expect(await tab.text('button')).toBe('0');
});

describe('Stop', () => {
  const shortcut = () => stack.person.xdotool('mousemove', 600, 500, 'key', 'alt+shift+s');

  /** The press alone stops, and the notice changes under the finger. */
  async function pressStopSlowly({ page }) {
    await page.waitForSelector(named('button', 'Stop'));
    await stack.person.pointAt(page, named('button', 'Stop'));
    await stack.person.xdotool('mousedown', 1);
    await page.waitForSelector(named('button', 'Allow again'));
    await stack.person.xdotool('mouseup', 1);
  }

  async function dismissBar({ page }) {
    // The bar is the 56 pixels above the page, and its close button is at their right end.
    await until('the bar to slide in', () => page.evaluate('outerHeight - innerHeight >= 87 + 56'));
    const place = await page.evaluate('[screenX + outerWidth - 32, screenY + outerHeight - innerHeight - 28]');
    await until('the bar to take a click', async () => {
      await stack.person.xdotool('mousemove', ...place, 'click', 1);
      return (await stack.status()).leases.length === 0;
    });
  }

  async function expectStuckUntilAllowed(tab, popup) {
    await stateOf(tab).toBeUndefined();
    await stack.agent.endTurn();
    const open = { action: 'open', url: tab.url };
    for (const result of [await tab.act(CLICK), await claim(tab), await stack.agent.call('browser_tabs', open)])
      expect(result).toMatch(/^refused REVOKED.*pressed Stop/);
    await popup.press('Allow again', 'test agent');
    await expect.poll(popup.text).not.toContain('Allow again');
  }

  test.each([
    ['the notice', pressStopSlowly],
    ['the popup', (_, popup) => popup.press('Stop', 'Form')],
    ['the shortcut', shortcut],
    ['the debugger bar', dismissBar],
    ['reins stop', () => stack.must('stop')],
  ])('from %s ends the lease, and sticks until the person allows it again', async (_, stop) => {
    const popup = await popupForTest();
    const tab = await stack.claim(FORM);
    await stop(tab, popup);
    await expectStuckUntilAllowed(tab, popup);
    await expect.poll(() => tab.page.$('reins-presence')).toBeNull();
    await claim(tab);
    expect(outcomesOf(await tab.act(CLICK))).toEqual(['verified']);
  });

  test('also reaches an agent that is between tabs', async () => {
    const popup = await popupForTest();
    const tab = await stack.claim(FORM);
    await tab.call('browser_tabs', { action: 'release' });
    await popup.press('Stop all');
    await expect.poll(popup.text).toContain('Allow again');
    await expectStuckUntilAllowed(tab, popup);
  });

  test('works while the broker is hung, and holds after it is killed', async () => {
    const popup = await popupForTest();
    const tab = await stack.claim(FORM);
    const typing = tab.act({ action: 'type', target: 'label=Name', value: 'a'.repeat(2000) });
    await until('typing to start', () => tab.value('input'));
    stack.broker.kill('SIGSTOP');
    await popup.press('Stop all');
    await expect.poll(() => tab.page.$('reins-presence')).toBeNull();
    await stack.killBroker();
    await typing;
    await stack.startBroker();
    await expect.poll(popup.text).toContain('Allow again');
    await expectStuckUntilAllowed(tab, popup);
    expect((await tab.value('input')).length).toBeLessThan(2000);
  });

  test('works by the shortcut while the page is hung', async () => {
    const popup = await popupForTest();
    const tab = await stack.claim(FORM);
    const hung = new Promise((resolve) => stack.site.route('/hang', (_, response) => resolve(response)));
    const blocking = tab.page.evaluate(`{ const r = new XMLHttpRequest(); r.open('GET', '/hang', false); r.send() }`);
    const response = await hung;
    await shortcut();
    await stateOf(tab).toBeUndefined();
    response.end();
    await blocking;
    await expectStuckUntilAllowed(tab, popup);
  });
});
