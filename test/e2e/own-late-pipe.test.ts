// The broker hears of a tab twice, from the extension and through the DevTools pipe, and in either order.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../harness/home.ts';
import { createHome, serveSite } from '../harness/index.ts';
import { closeOwnTabs, openOwn, ownEnv, ownState } from '../harness/own.ts';

let home = null;
let site = null;
let agent = null;

beforeAll(async () => {
  home = createHome({ env: { ...ownEnv(), REINS_BROWSER: join(ROOT, 'test/harness/late-pipe-browser.sh') } });
  site = await serveSite();
  home.onClose(site.close);
  await home.startBroker();
  agent = await home.connectAgent();
});
afterEach(() => closeOwnTabs(home, agent));
afterAll(() => home.close());

const loadsOf = (url) => site.requests.filter((request) => request === `GET ${new URL(url).pathname}`).length;

test('a new tab that the pipe tells of late is opened once, and keeps its id', async () => {
  const [first, second] = [site.page('<h1>First</h1>'), site.page('<h1>Second</h1>')];
  const { id } = await openOwn(agent, first);

  expect(await agent.call('browser_navigate', { to: second })).not.toContain('reopened');

  expect((await ownState(home)).tabs).toMatchObject([{ tab: id, url: second }]);
  expect(loadsOf(first)).toBe(1);
});

test('a popup that the pipe tells of late is opened once, and belongs to its conversation', async () => {
  const popup = site.page('<h1>Popup</h1>');
  const { id } = await openOwn(agent, site.page(`<button onclick="window.open('${popup}')">Open</button>`));

  const tab = /\bt\d+/.exec((await agent.act({ action: 'click', target: 'css=button' })).replaceAll(id, ''))?.[0];
  const observation = await agent.call('browser_observe', { tab });

  expect(observation).toContain('heading "Popup"');
  expect(observation).not.toContain('reopened');
  const { tabs } = await ownState(home);
  expect(tabs).toMatchObject([{ tab: id }, { tab, url: popup, scope: tabs[0].scope }]);
  expect(loadsOf(popup)).toBe(1);
});

test('a dialog that the pipe tells of late is still dismissed for the next turn', async () => {
  await openOwn(agent, site.page(`<button onclick="this.textContent = confirm('Sure?')">Ask</button>`));
  expect(await agent.act({ action: 'click', target: 'css=button' })).toContain('confirm dialog');
  await agent.endTurn();

  expect(await agent.observe()).toMatch(/button "false"[\s\S]*was dismissed/);
});
