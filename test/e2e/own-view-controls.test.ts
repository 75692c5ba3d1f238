import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { faultsInEachLook, saveScreenshot, seriousFindings, tabTo } from '../harness/accessibility.ts';
import { until, useStack } from '../harness/index.ts';
import { liveView, openOwn, ownEnv, ownState, tellingPage } from '../harness/own.ts';
import { doubleClick, named } from './person.ts';

const stack = useStack({ env: ownEnv() });
const GREEN = [0, 160, 0];
const row = (index) => `style="position: absolute; left: 0; top: ${50 * index}px; width: 200px; height: 40px"`;
const PAD = `<title>Pad</title><body style="margin: 0; background: rgb(${GREEN})">
  <button ${row(0)} onclick="this.textContent++" onfocus="tell('focus', 'button')">0</button>
  <input ${row(1)} onfocus="tell('focus', 'input')">`;
const click = { action: 'click', target: 'css=button' };
const address = () => stack.client().request('view.address', null);

async function watch(query = '') {
  const page = await stack.open((await address()) + query);
  await page.setViewport({ width: 480, height: 800 });
  return liveView(page);
}

/** Presses a button by keyboard alone. */
async function enter({ page }, name) {
  await until(`"${name}" to take a press`, () =>
    page.$$eval('button:enabled', (all, name) => all.some(({ textContent }) => textContent === name), name),
  );
  await tabTo(page, name);
  await page.keyboard.press('Enter');
}

afterEach(async () => {
  await stack.agent.close();
  await until('its tabs to close', async () => (await ownState(stack)).tabs.length === 0);
  stack.agent = await stack.connectAgent();
});

test('with another tab in view: the address goes there, an error leaves the status, Stop works, and it closes', async () => {
  const { id } = await openOwn(stack.agent, stack.site.page(PAD));
  const view = await watch();
  const { page } = view;
  await view.shows(GREEN);
  await view.press('New tab');
  await page.keyboard.type(`${stack.site.page('<title>Mine</title>')}\n`);
  await expect.poll(view.tabs).toEqual(['Pad', 'Mine']);
  await expect.poll(view.status).toMatch(/working in another tab/);

  await page.click('header input');
  await page.keyboard.type(stack.site.page('<title>Typed</title>'));
  expect(await stack.agent.act(click)).toMatch(/^verified/);
  await page.keyboard.press('Enter');
  await expect.poll(view.tabs).toEqual(['Pad', 'Typed']);

  await page.click('header input');
  await page.keyboard.type('file:///etc/hostname\n');
  await expect.poll(view.fault).toMatch(/file: page/);
  expect(await view.status()).toMatch(/working in another tab/);
  expect(await faultsInEachLook(page, 'view-fault')).toEqual([]);

  await page.setViewport(null);
  await doubleClick(stack, page, named('button', 'Stop'));
  await expect.poll(view.status).toMatch(/You stopped/);
  expect(await stack.agent.call('browser_act', { tab: id, steps: [click] })).toMatch(/^refused REVOKED.*pressed Stop/);
  expect(await view.fault()).toBe('');
  await view.press('Allow again');

  await view.press('Close Typed');
  await expect.poll(view.tabs).toEqual(['Pad']);
  await tabTo(page, 'Close Pad');
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await ownState(stack)).tabs).toEqual([]);
  expect(await stack.agent.call('browser_act', { tab: id, steps: [click] })).toMatch(/^refused/);
});

test('a question outlasts a reload, and the keyboard alone answers it, uses the page, and stops the agent', async () => {
  const view = await watch();
  const { page } = view;
  const { url, told } = tellingPage(stack.site, PAD);
  await stack.agent.close();
  const agent = await stack.connectAgent(['--approval', 'per-action'], { elicitation: false });
  stack.agent = agent;
  await expect.poll(view.status).toMatch(/no tab/);
  const opening = openOwn(agent, url);
  await page.waitForSelector('.question');
  await page.reload();
  await enter(view, 'Allow once');
  await opening;
  await view.shows(GREEN);

  const acting = agent.act(click);
  await page.waitForSelector('.question button:enabled');
  expect(await faultsInEachLook(page, 'view-question')).toEqual([]);
  await tabTo(page, 'The page');
  await enter(view, 'Allow once');
  expect(await acting).toMatch(/^verified/);

  await tabTo(page, 'The page');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await expect.poll(() => told.focus).toBe('input');
  await expect.poll(view.status).toMatch(/You have this tab/);
  await saveScreenshot(page, 'view-in-page');
  await page.keyboard.press('Tab');
  await page.waitForSelector('footer :focus');
  await agent.endTurn();
  await enter(view, 'Continue');
  await expect.poll(view.status).toMatch(/next message/);

  await agent.call('browser_tabs');
  await enter(view, 'Stop');
  await expect.poll(view.status).toMatch(/You stopped/);
});

test('the page keeps the width of a narrow view as leases come and go', async () => {
  const view = await watch('?lang=zh-CN');
  await view.page.locator('header input').fill(stack.site.page(PAD));
  await view.page.keyboard.press('Enter');
  await view.shows(GREEN);
  const widths = () => view.page.$eval('canvas', (canvas) => [canvas.width, canvas.clientWidth]);
  await expect.poll(widths).toEqual([480, 480]);

  for (const colour of ['0, 0, 200', '200, 0, 0']) {
    await stack.agent.call('browser_tabs', { action: 'claim', browser: 'own' });
    await stack.agent.call('browser_navigate', { to: stack.site.page(PAD.replace(GREEN.join(), colour)) });
    await view.shows(colour.split(',').map(Number));
    expect(await stack.agent.act(click)).toMatch(/^verified/);
    expect(await widths()).toEqual([480, 480]);
    await stack.agent.endTurn();
  }
  expect(await faultsInEachLook(view.page, 'view-chinese')).toEqual([]);
  await view.press('关闭 Pad');
});

test('a native list and a file chooser are offered in the view', async () => {
  const { url, told } = tellingPage(
    stack.site,
    `<body style="margin: 0; background: rgb(${GREEN})" onkeydown="event.key === 'Escape' && tell('escaped', true)">
    <select ${row(0)} onchange="tell('size', this.value)"><option>S<option hidden>M<option disabled>L
      <optgroup label="Large"><option>XL<option>XXL</optgroup></select>
    <button ${row(1)} onclick="upload.click()">Attach</button>
    <input id=upload type=file hidden onchange="this.files[0].text().then((text) => tell('file', [this.files[0].name, text]))">`,
  );
  await openOwn(stack.agent, url);
  const view = await watch();
  const { page } = view;
  await view.shows(GREEN);

  await view.click(100, 20);
  await page.waitForSelector('.card select:focus');
  const options = await page.$$eval('option:enabled', (all) => all.map(({ label }) => label));
  expect(options).toEqual(['S', 'Large › XL', 'Large › XXL']);
  await page.waitForSelector('.card button:enabled');
  expect(await seriousFindings(page)).toEqual([]);
  await saveScreenshot(page, 'view-list');
  await page.click('option:last-child');
  await expect.poll(() => told.size).toBe('XXL');

  await page.waitForSelector('.picture textarea:focus');
  await page.keyboard.press('Space');
  await page.waitForSelector('.card select:focus');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect.poll(() => told.size).toBe('XL');
  expect(told.escaped).toBeUndefined();

  const file = join(stack.scratch(), '收据.txt');
  writeFileSync(file, 'Paid ✓');
  await view.click(100, 70);
  await page.waitForSelector('.card [type=file]:focus');
  await saveScreenshot(page, 'view-files');
  const [chooser] = await Promise.all([page.waitForFileChooser(), page.click('.card [type=file]')]);
  await chooser.accept([file]);
  await expect.poll(() => told.file).toEqual(['收据.txt', 'Paid ✓']);
  await page.waitForSelector('.card', { hidden: true });
  await view.press('Continue');
  await expect.poll(view.status).toMatch(/agent has this tab/);
});
