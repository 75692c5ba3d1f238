import { beforeAll, expect, test } from 'vitest';
import { useStack } from '../harness/index.ts';
import { enterInPopup, openPopup } from './person.ts';

const stack = useStack();
const PERSONAL = ['--approval', 'personal'];
let second = null;
let popups = null;

const names = async () => (await stack.status()).browsers.map(({ profile }) => profile);
const titlesIn = async (browser) => Promise.all((await browser.puppeteer.pages()).map((page) => page.title()));

beforeAll(async () => {
  second = await stack.addBrowser();
  popups = [await openPopup(stack), await openPopup({ browser: second })];
});

test('a profile is named in its popup, never as another is, and keeps its name', async () => {
  await enterInPopup(popups[0], 'profile', ' Home ');
  await expect.poll(names).toEqual(['Home', undefined]);
  await enterInPopup(popups[1], 'profile', 'HOME');
  await expect.poll(popups[1].text).toContain('Another profile is already called');
  await enterInPopup(popups[1], 'profile', 'Work');
  await expect.poll(popups[1].text).toContain('This browser profile is “Work”');

  await stack.restartBroker();
  expect((await names()).sort()).toEqual(['Home', 'Work']);
});

test('a pinned conversation works in its profile, and never in another', async () => {
  const home = await stack.open('<title>At home</title>');
  const homeTab = await stack.agent.tabOf('At home');
  const pinned = await stack.connectAgent([...PERSONAL, '--browser', 'work ']);
  const tabs = (input) => pinned.call('browser_tabs', input);
  const url = stack.site.page('<title>Report</title>');

  await tabs({ action: 'open', url });
  expect(await titlesIn(second)).toContain('Report');
  expect(await tabs()).not.toContain('At home');
  expect(await tabs({ action: 'claim', tab: homeTab })).toMatch(/^refused NOT_FOUND .*pinned/);
  expect(await tabs({ action: 'claim', url: home.url() })).toMatch(/^refused NOT_FOUND/);
  expect(await tabs({ action: 'open', url, browser: 'Home' })).toMatch(/^refused NO_BROWSER .*can use no other/);

  await enterInPopup(popups[1], 'profile', 'Old work');
  await expect.poll(names).toContain('Old work');
  expect(await pinned.observe()).toMatch(/^refused NO_BROWSER .*pinned/);
  expect(await tabs({ action: 'open', url })).toMatch(/^refused NO_BROWSER .*"work", which is not connected/);
  expect(await titlesIn(stack.browser)).not.toContain('Report');
});

test("pinned to its own browser, a conversation gets none of the person's tabs", async () => {
  await stack.open('<title>At home</title>');
  const tab = await stack.agent.tabOf('At home');
  const pinned = await stack.connectAgent([...PERSONAL, '--browser', 'Own']);
  expect(await pinned.call('browser_tabs')).not.toContain('At home');
  for (const input of [{ action: 'claim', tab }, { browser: 'Home' }])
    expect(await pinned.call('browser_tabs', input)).toMatch(/^refused NO_BROWSER .*cannot use the person's/);
});

test('an empty name pins to nothing, so it is refused', async () => {
  expect((await stack.cli('mcp', '--browser', ' ')).stderr).toContain('--browser needs the name');
});
