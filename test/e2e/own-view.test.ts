import { once } from 'node:events';
import { get } from 'node:http';
import { afterEach, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { until, useStack } from '../harness/index.ts';
import { liveView, openOwn, ownEnv, ownState, serveAccounts, signedIn, tellingPage } from '../harness/own.ts';

const stack = useStack({ env: ownEnv() });
const [RED, GREEN, BLUE] = [
  [200, 0, 0],
  [0, 160, 0],
  [0, 0, 200],
];
const painted = (colour, html = '') => `<body style="margin: 0; background: rgb(${colour})">${html}`;
const at = (left, top) => `style="position: absolute; left: ${left}px; top: ${top}px; width: 100px; height: 40px"`;
const PAD = painted(
  RED,
  `<title>Pad</title><input ${at(0, 0)} oninput="tell('value', this.value)">
  <button ${at(120, 0)} onclick="tell('clicks', [++this.textContent, event.isTrusted])">0</button>
  <div style="height: 3000px"></div>
  <script>onscroll = () => tell('scrolled', scrollY); (onresize = () => tell('size', [innerWidth, innerHeight]))();
  onblur = () => tell('blurred', true);
  addEventListener('compositionupdate', ({ data }) => tell('composing', data))</script>`,
);
const click = { action: 'click', target: 'css=button' };
const address = (of = null) => stack.client().request('view.address', of);

async function watch(url) {
  const page = await stack.open(url ?? (await address()));
  await page.setViewport({ width: 400, height: 600 });
  return liveView(page);
}

/** A viewer that is a program. It draws nothing, and so acknowledges no picture. */
async function connect(url) {
  const socket = new WebSocket(url.replace('http', 'ws'), { origin: new URL(url).origin });
  const received = [];
  socket.on('message', (data) => received.push(JSON.parse(data)));
  await once(socket, 'open');
  socket.send(JSON.stringify({ method: 'watch', params: { width: 500, height: 400 } }));
  return { socket, all: (method) => received.filter((frame) => frame.method === method).map(({ params }) => params) };
}

// A new conversation each time, since the last one's tabs end with it.
afterEach(async () => {
  await stack.agent.close();
  await until('its tabs to close', async () => (await ownState(stack)).tabs.length === 0);
  stack.agent = await stack.connectAgent();
});

test("the person's mouse, wheel, keys and IME text are real input, and take the tab until they give it back", async () => {
  const { url, told } = tellingPage(stack.site, PAD);
  await openOwn(stack.agent, url);
  const view = await watch();
  await view.shows(RED);
  const room = await view.page.$eval('.stage', (stage) => [stage.clientWidth, stage.clientHeight]);
  await expect.poll(() => told.size).toEqual(room);
  await stack.agent.call('browser_screenshot', { fullPage: true });
  await expect.poll(() => told.size).toEqual(room);

  await view.page.mouse.move(...(await view.at(300, 300)));
  expect(await stack.agent.act(click)).toMatch(/^verified/);
  const [x, y] = await view.at(170, 20);
  const pointer = () => view.page.$eval('.pointer', (mark) => mark.getBoundingClientRect().toJSON());
  await expect.poll(pointer).toMatchObject({ x: expect.closeTo(x, -1), y: expect.closeTo(y, -1) });

  await view.click(170, 20);
  await expect.poll(() => told.clicks).toEqual([2, true]);
  expect(await stack.agent.act(click)).toMatch(/^refused INTERRUPTED/);

  await view.click(50, 20);
  await view.page.keyboard.type('Hi!x');
  await view.page.keyboard.press('Backspace');
  const ime = await view.page.createCDPSession();
  await ime.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
  await expect.poll(() => told.composing).toBe('nihao');
  await ime.send('Input.insertText', { text: '你好' });
  await ime.send('Input.insertText', { text: '🙂' });
  await expect.poll(() => told.value).toBe('Hi!你好🙂');
  await view.page.mouse.wheel({ deltaY: 200 });
  await expect.poll(() => told.scrolled).toBe(200);
  expect(told.blurred).toBeUndefined();

  await view.press('Continue');
  await expect.poll(view.status).toMatch(/agent has this tab/);
  expect(await stack.agent.act(click)).toMatch(/^verified/);
  expect(JSON.stringify(await stack.journal())).not.toMatch(/Hi!|你好/);
});

test('it follows the agent to a popup and back, has an address bar, and stays when the work is done', async () => {
  const popup = stack.site.page(
    painted(GREEN, `<title>Popup</title><button ${at(0, 0)} onclick="window.close()">Done</button>`),
  );
  const { url: blue, told } = tellingPage(
    stack.site,
    painted(
      BLUE,
      `<button ${at(0, 0)} onclick="document.title = prompt('Name?')">Ask</button>
      <script>tell('loadedBy', performance.getEntriesByType('navigation')[0].type)</script>`,
    ),
  );
  const view = await watch();
  await openOwn(
    stack.agent,
    stack.site.page(painted(RED, `<button ${at(0, 0)} onclick="window.open('${popup}')">Open</button>`)),
  );
  await view.shows(RED);
  await stack.agent.act(click);
  await view.shows(GREEN);
  await stack.agent.endTurn();
  await expect.poll(view.status).toMatch(/not using/);
  await view.click(50, 20);
  await view.shows(RED);

  const go = (typed) =>
    view.page
      .locator('header input')
      .fill(typed)
      .then(() => view.page.keyboard.press('Enter'));
  await go('file:///etc/hostname');
  await expect.poll(view.fault).toMatch(/file: page/);
  await go(blue.replace('http://', ' '));
  await view.shows(BLUE);
  await view.press('Back');
  await view.shows(RED);
  await view.press('Forward');
  await view.shows(BLUE);
  await expect.poll(view.address).toBe(blue);
  const requests = () => stack.site.requests.filter((request) => blue.endsWith(request.slice(4))).length;
  const before = requests();
  await view.press('Reload');
  await expect.poll(requests).toBe(before + 1);
  // A click before this would reach the old document, whose title is about to go.
  await expect.poll(() => told.loadedBy).toBe('reload');

  await until('the prompt', () =>
    view.click(50, 20).then(() => view.page.waitForSelector('.card', { timeout: 2000 }).catch(() => {})),
  );
  await view.page.locator('.card input').fill('Ada');
  await view.press('OK');
  await expect.poll(view.tabs).toEqual(['Ada']);

  await stack.must('browser', 'close');
  await expect.poll(view.status).toMatch(/closed/);
  await view.press('Reopen');
  await expect.poll(requests).toBe(before + 2);
  await expect.poll(view.status).toMatch(/not using/);
});

test("it shows a leased tab of the person's browser, passes their input, and ends with Stop", async () => {
  const view = await watch();
  const { url, told } = tellingPage(stack.site, PAD);
  const tab = await stack.claim(url, { background: true });
  await view.shows(RED);
  await tab.page.evaluate(`document.body.style.background = 'rgb(${GREEN})'`);
  await view.shows(GREEN);
  expect(told.size[0]).toBeGreaterThan(1000);

  await view.press('Actual size');
  await expect.poll(() => view.page.$eval('canvas', ({ clientWidth }) => clientWidth)).toBe(told.size[0]);
  await view.click(170, 20);
  await expect.poll(() => told.clicks).toEqual([1, true]);
  expect(await tab.act(click)).toMatch(/^refused INTERRUPTED/);
  await view.press('Continue');
  await expect.poll(view.status).toMatch(/agent has this tab/);
  expect(await tab.act(click)).toMatch(/^verified/);

  await view.press('Stop');
  await expect.poll(view.status).toMatch(/stopped/);
  expect(await tab.act(click)).toMatch(/^refused REVOKED/);
  await view.press('Allow again');
  await expect.poll(view.status).toMatch(/no tab/);
  expect(await tab.call('browser_tabs', { action: 'claim' })).toContain('button "2"');
});

test('a viewer that draws nothing gets one picture and delays no action, and one of another conversation none', async () => {
  const moving = '<marquee>moving</marquee>';
  const { url, told } = tellingPage(stack.site, PAD + moving);
  const { id } = await openOwn(stack.agent, url);
  const stalled = await connect(await address());
  const stranger = await connect(await address({ conversation: 'other', embedder: stack.site.origin }));
  await until('a picture', () => stalled.all('picture').length);
  stranger.socket.send(JSON.stringify({ id: 1, method: 'input', params: { tab: id, input: { kind: 'reload' } } }));

  expect(await stack.agent.act(click, click, click)).not.toMatch(/^(?!verified)\w+ click/m);
  await expect.poll(() => told.clicks).toEqual([3, true]);
  expect(await stack.must('stop')).toContain('1 lease');
  expect(stalled.all('picture')).toHaveLength(1);
  expect(stranger.all('picture')).toEqual([]);
  expect(stranger.all('state').at(-1)).toMatchObject({ tabs: [], shown: null, stoppable: false });
  expect((await stack.cli('browser', 'rest')).stderr).toContain('watched');

  for (const { socket } of [stalled, stranger]) socket.close();
  await until('it to be left alone', async () => (await ownState(stack)).state === 'idle');
});

test('the stream needs the token and its own Origin, and the agent cannot open it', async () => {
  const url = await address();
  const { origin } = new URL(url);
  const status = async (target, headers) => (await once(get(target, { headers }), 'response'))[0].resume().statusCode;
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': 13,
    'sec-websocket-key': btoa('sixteen letters.'),
  };
  expect(await status(url)).toBe(200);
  expect(await status(`${origin}/`)).toBe(403);
  expect(await status(url, { host: 'rebound.test' })).toBe(403);
  expect(await status(`${origin}/guess/`, { ...upgrade, origin })).toBe(403);
  expect(await status(url, { ...upgrade, origin: stack.site.origin })).toBe(403);
  expect(await status(url, upgrade)).toBe(403);
  expect(await stack.agent.call('browser_tabs', { action: 'open', browser: 'own', url })).toMatch(
    /^refused ORIGIN_DENIED/,
  );
});

test('a question that the client cannot show is asked in the view', async () => {
  const view = await watch();
  await expect.poll(view.status).toMatch(/no tab/);
  const asking = await stack.connectAgent(['--approval', 'per-action'], { elicitation: false });
  const opening = openOwn(asking, stack.site.page(painted(BLUE)));
  await view.press('Allow once');
  await opening;
  await view.shows(BLUE);
  await asking.close();
});

test('the person signs in through the view, everything restarts, and the agent is still signed in', async () => {
  const url = serveAccounts(stack.site);
  await openOwn(stack.agent, url);
  const handoff = stack.agent.call('browser_handoff', { reason: 'Please <b>sign in</b>', wait: true });
  const view = await watch((await stack.must('browser', 'open')).split('Live view: ')[1]);
  await view.page.waitForSelector('aside ::-p-text(Please <b>sign in</b>)');
  await view.click(50, 20);
  await view.page.keyboard.type('ada\n');
  await until('the sign-in', () => stack.site.requests.filter((request) => request === 'GET /account').length === 2);
  await view.press('Continue');
  expect(await handoff).toContain('yours again');
  expect(await stack.agent.call('browser_wait', { text: signedIn('ada') })).not.toMatch(/^refused/);

  await stack.agent.close();
  await stack.killBroker('SIGTERM');
  await expect.poll(view.status).toMatch(/stopped or restarted/);
  await stack.startBroker();
  stack.agent = await stack.connectAgent();
  expect((await openOwn(stack.agent, url)).observation).toContain(signedIn('ada'));
});
