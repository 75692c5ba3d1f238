import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startDisplay } from '../harness/display.ts';
import { createHome, isRunning, refOf, serveSite, testHome, until } from '../harness/index.ts';
import { closeOwnTabs, openOwn, ownEnv, ownState, serveAccounts, signedIn, tellingPage } from '../harness/own.ts';

const COUNTER = `<title>Counter</title><button onclick="tell('count', ++this.textContent)">0</button>`;
const click = { action: 'click', target: 'css=button' };
let home = null;
let site = null;
let agent = null;
let client = null;

/** Another conversation, of a client that can hide it and outlives a connection, as DSH does. */
function conversation(name, through = client) {
  const of = { client: 'dsh', name, label: name };
  return {
    call: async (tool, input) => (await through.callTool({ conversation: of, policy: {}, tool, input })).text,
    end: () => through.request('conversation.event', { conversation: of, type: 'scope.ended' }),
  };
}

beforeAll(async () => {
  const display = await startDisplay();
  home = createHome({ env: { ...ownEnv(), ...display.env } });
  site = await serveSite();
  home.onClose(display.close);
  home.onClose(site.close);
  await home.startBroker();
  agent = await home.connectAgent();
  client = home.client();
});
afterEach(() => closeOwnTabs(home, agent));
afterAll(() => home.close());

test('with no browser connected, the refusal offers its own, which starts on first use', async () => {
  const { url, told } = tellingPage(site, COUNTER);
  expect(await agent.call('browser_tabs', { action: 'open', url })).toMatch(/^refused NO_BROWSER .*"own".*reins setup/);
  expect((await ownState(home)).state).toBe('closed');

  const { id, observation } = await openOwn(agent, url);
  expect(await agent.act({ action: 'click', target: refOf(observation, '0') })).toMatch(/^verified/);
  await expect.poll(() => told.count).toBe(1);

  const [tab, summary] = (await agent.call('browser_tabs')).split('\n');
  expect(tab).toBe(`${id} "Counter" ${url} yours in own`);
  expect(summary).toMatch(
    /^own browser: idle, headless; 1 tab; \d+ MB; freezes in \d+ s and closes in 5 min; profile /,
  );
  expect(JSON.parse(await home.must('status', '--json')).browsers).toMatchObject([{ id: 'own' }]);
  const described = await home.must('browser', 'state');
  expect(described).toContain(`Profile: ${join(home.home, 'browser', 'profile')}`);
  expect(described).toMatch(/Memory: \d+ MB\nRest: freezes in .*\nTab t\d+: "Counter" .*\nLive view: http:/);
});

test('a tab outlasts the turn, a plugin reload and being hidden, and is no other conversation’s', async () => {
  const { url, told } = tellingPage(site, COUNTER);
  const plugin = home.client();
  const { id, observation } = await openOwn(conversation('alpha', plugin), url);
  const { pid } = await ownState(home);
  await conversation('alpha', plugin).call('browser_tabs', { action: 'end_turn' });
  plugin.close();

  const reloaded = home.client();
  const alpha = conversation('alpha', reloaded);
  await reloaded.request('conversation.shown', { name: 'another' });
  const steps = [{ action: 'click', target: refOf(observation, '0') }];
  expect(await alpha.call('browser_act', { steps })).toMatch(/^verified/);
  await expect.poll(() => told.count).toBe(1);
  await alpha.call('browser_tabs', { action: 'end_turn' });

  expect(await agent.call('browser_tabs')).not.toContain(url);
  expect(await agent.call('browser_tabs', { action: 'claim', tab: id })).toMatch(/^refused TAB_OWNED/);
  expect(await agent.call('browser_observe', { tab: id })).toMatch(/^refused/);
  await alpha.end();
  expect(await ownState(home)).toMatchObject({ pid, tabs: [] });
});

test('past six conversations the oldest tab with no unsent text is closed, and comes back at its address', async () => {
  const seven = [...'abcdefg'].map((name) => conversation(name));
  const url = site.page('<title>Seventh</title><input>');
  const closed = async () => (await ownState(home)).tabs.filter(({ open }) => !open).map((tab) => tab.url);
  for (const [index, each] of seven.entries()) await openOwn(each, `${url}?n=${index}`);
  expect(await closed()).toEqual([`${url}?n=0`]);
  await seven[1].call('browser_act', { steps: [{ action: 'fill', target: 'css=input', value: 'unsent' }] });
  for (const each of seven.slice(2)) await each.call('browser_observe');

  const again = await seven[0].call('browser_observe');
  expect(again).toMatch(/\?n=0[\s\S]*note: t\d+ had been closed/);
  expect(site.requests.filter((request) => request.endsWith('?n=0'))).toHaveLength(2);
  expect(await closed()).toEqual([`${url}?n=2`]);
  for (const each of seven) await each.end();
});

test('a resting page runs no script, and wakes as it was', async () => {
  const ticking = `<script>let ticks = 0, atFreeze; setInterval(() => ticks++, 1);
    document.addEventListener('freeze', () => { atFreeze = ticks });
    document.addEventListener('resume', () => tell('ticksWhileFrozen', ticks - atFreeze))</script>`;
  const { url, told } = tellingPage(site, COUNTER + ticking);
  await openOwn(agent, url);
  await agent.act(click);

  expect(await home.must('browser', 'rest')).toContain('frozen');
  expect((await home.status()).leases).toEqual([]);
  expect(await agent.call('browser_tabs')).toContain('own browser: frozen');
  expect(told.ticksWhileFrozen).toBeUndefined();

  expect(await agent.act(click)).toMatch(/^verified/);
  await expect.poll(() => told).toEqual({ count: 2, ticksWhileFrozen: 0 });
});

test('unsent text, in any frame, keeps it from closing or restarting until it is sent', async () => {
  const form = site.page(`<textarea aria-label="Draft" oninput="this.defaultValue = this.value"></textarea>
    <input aria-label="Name" value="Ada"><button onclick="document.querySelector('textarea').value = ''; this.append('!')">Clear</button>`);
  const { id } = await openOwn(
    agent,
    site.page(`<iframe src="${form.replace(site.origin, site.otherOrigin)}"></iframe>`),
  );
  const resting = () => ownState(home, 'rest');
  expect(await resting()).toMatchObject({ state: 'frozen', keptFor: [], closesInMs: expect.any(Number) });

  expect(await agent.act({ action: 'fill', target: 'label=Draft', value: 'Dear Grace' })).toMatch(/^verified/);
  expect(await resting()).toMatchObject({ state: 'frozen', keptFor: [id], closesInMs: null });
  expect(await agent.call('browser_tabs')).toContain(`stays open for the text typed in ${id}`);
  const withWindow = { action: 'open', browser: 'own', url: form, window: true };
  expect(await agent.call('browser_tabs', withWindow)).toMatch(/^refused BUSY .*would lose the text/);
  expect(await agent.observe()).toContain('Dear Grace');

  await agent.act({ action: 'click', target: 'text=Clear' });
  expect(await resting()).toMatchObject({ keptFor: [], closesInMs: expect.any(Number) });
});

test('a dialog that a turn leaves open does not lock the tab, and the journal says that Reins dismissed it', async () => {
  const { id } = await openOwn(agent, site.page('<button onclick="this.textContent = confirm(`Sure?`)">Ask</button>'));
  expect(await agent.act(click)).toContain('confirm dialog');
  await agent.endTurn();
  expect(await agent.observe()).toMatch(/button "false"[\s\S]*was dismissed/);
  expect((await home.journal()).filter(({ type }) => type === 'dialog.dismissed')).toMatchObject([
    { source: 'runtime', event: { tab: id } },
  ]);
});

test('it opens the files of the workspace and no others', async () => {
  const folder = join(agent.workspace, 'my site [1] 网');
  const secret = join(home.root, 'secret.html');
  mkdirSync(folder);
  writeFileSync(secret, `<p>outside</p><script>fetch('${site.origin}/leaked')</script>`);
  symlinkSync(secret, join(folder, 'link.html'));
  writeFileSync(join(folder, 'inner.html'), '<p>inside</p>');
  const frames = ['inner.html', 'link.html', pathToFileURL(secret)].map(
    (source) => `<iframe src="${source}"></iframe>`,
  );
  writeFileSync(join(folder, 'index.html'), `<button onclick="this.textContent++">0</button>${frames.join('')}`);

  await openOwn(agent, pathToFileURL(join(folder, 'index.html')).href);
  await agent.call('browser_wait', { text: 'inside' });
  const observation = await agent.observe();
  expect(observation).toContain('inside');
  expect(await agent.act(click)).toMatch(/^verified[\s\S]*button "1"/);
  for (const path of [secret, join(folder, 'link.html'), `${folder}/../../secret.html`])
    expect(await agent.call('browser_navigate', { to: `file://${path}` })).toMatch(
      /^refused ORIGIN_DENIED .*workspace/,
    );
  expect(observation).not.toContain('outside');
  expect(site.requests).not.toContain('GET /leaked');
});

test.each([
  ['`reins browser close`', 'ada', () => home.must('browser', 'close')],
  ['a crash of the broker', 'grace', () => home.killBroker().then(() => home.startBroker())],
])('after %s no process is left, and the agent comes back signed in, where it was', async (_, user, end) => {
  const url = serveAccounts(site).replace('127.0.0.1', user === 'ada' ? '127.0.0.1' : 'localhost');
  const { id } = await openOwn(agent, url);
  const signIn = { action: 'press', value: 'Enter', expect: { text: signedIn(user) } };
  expect(await agent.act({ action: 'fill', target: 'label=User', value: user }, signIn)).toMatch(/\nverified press/);
  await agent.call('browser_navigate', { to: `${url}?page=2` });
  await until('the address to be saved', () =>
    readFileSync(join(home.home, 'browser/state.json'), 'utf8').includes('page=2'),
  );
  const { pid } = await ownState(home);

  await end();
  await until('the browser to end', () => !isRunning(pid));

  const observation = await agent.observe();
  expect(observation).toContain(`${id} "Account" ${url}?page=2`);
  expect(observation).toContain(signedIn(user));
});

test('a browser that is killed starts again on the next call', async () => {
  await openOwn(agent, site.page('<h1>Still here</h1>'));
  process.kill((await ownState(home)).pid, 'SIGKILL');
  await until('the broker to notice', async () => (await ownState(home)).state === 'closed');
  expect(await agent.observe()).toContain('Still here');
});

test('asked for a window, it starts again with one', async () => {
  const { url, told } = tellingPage(site, `<script>tell('headless', /Headless/.test(navigator.userAgent))</script>`);
  const first = await openOwn(agent, url);
  await expect.poll(() => told.headless).toBe(true);
  await openOwn(agent, url, { window: true });
  await expect.poll(() => told.headless).toBe(false);
  expect(await agent.call('browser_tabs')).toMatch(new RegExp(`${first.id} .*resting.*with a window`, 's'));
});

test("the person's tabs outlast a conversation, the browser and the broker", async () => {
  const [opened, handedOver] = [site.page('<title>Opened</title>'), site.page('<title>Handed over</title>')];
  await home.must('browser', 'open', opened);
  const helper = conversation('helper');
  await openOwn(helper, handedOver);
  await helper.call('browser_handoff', { reason: 'Sign in' });
  await helper.end();
  await home.must('browser', 'close');
  await home.killBroker('SIGTERM');
  await home.startBroker();

  expect((await ownState(home, 'open')).tabs).toMatchObject([
    { url: opened, open: true, scope: null },
    { url: handedOver, open: true, scope: null },
  ]);
});

test('its whole life is in the journal, which replays', async () => {
  const life = (await home.journal()).filter(({ actor }) => actor === 'browser:own');
  expect(life.map(({ to }) => to.running ?? to)).toEqual(
    expect.arrayContaining(['starting', 'used', 'idle', 'frozen', 'closing', 'closed', 'ended']),
  );
  expect(JSON.parse(await home.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
});

test('where it cannot start, the refusal says why', async () => {
  const bare = testHome({
    env: { REINS_BROWSER: join(home.root, 'no-such-browser'), DISPLAY: '', WAYLAND_DISPLAY: '' },
  });
  await bare.startBroker();
  const open = (more) =>
    conversation('one', bare.client()).call('browser_tabs', { action: 'open', url: site.origin, ...more });
  expect(await open({ browser: ' Own ' })).toMatch(/^refused NO_BROWSER REINS_BROWSER is .*no-such-browser/);
  expect((await ownState(bare)).state).toBe('closed');
});

test('a question that reaches nobody is a no, and the result says where questions appear', async () => {
  const { stdout } = await testHome({ env: ownEnv() }).cli(
    'call',
    'tabs',
    JSON.stringify({ action: 'open', browser: 'own', url: site.origin }),
  );
  expect(stdout).toMatch(/^refused ORIGIN_DENIED.*nobody answered.*live view.*allow a site ahead/);
});
