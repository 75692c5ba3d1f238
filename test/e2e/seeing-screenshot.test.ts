import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveSite, startStack } from '../harness/index.ts';

let stack = null;
let site = null;
beforeAll(async () => {
  site = await serveSite();
  stack = await startStack({
    broker: ['--access-mode', 'restricted', '--allow-origin', site.origin],
    agent: ['--approval', 'per-lease'],
  });
});
afterAll(async () => {
  site.close();
  await stack.close();
});

const claim = (html) => stack.claim(site.page(`<body style="margin:0">${html}`));
const barred = (style = '') =>
  `<iframe style="border:0;${style}" src="{{OTHER_ORIGIN}}${new URL(site.page('<body style="background:#f00">Private words')).pathname}"></iframe>`;

async function shoot(tab, input = {}) {
  const { content } = await stack.agent.callRaw('browser_screenshot', { tab: tab.id, ...input });
  const { text } = content.find(({ type }) => type === 'text');
  expect(text).not.toMatch(/^refused/);
  const file = Buffer.from(content.find(({ type }) => type === 'image').data, 'base64');
  const { width, height, data } = PNG.sync.read(file);
  const colours = new Map();
  for (let at = 0; at < data.length; at += 4) {
    const colour = data.readUIntBE(at, 3);
    colours.set(colour, (colours.get(colour) ?? 0) + 1);
  }
  return { text, file, width, height, colours, at: (x, y) => data.readUIntBE(4 * (y * width + x), 3) };
}

test('a screenshot is the viewport, an element or the full page, and never has our overlay', async () => {
  const tab = await claim(
    '<div style="height:2800px"></div><div id="box" style="width:120px;height:80px;background:#00f"></div><style>html{scrollbar-width:none}</style>',
  );
  await tab.act({ action: 'hover', target: '200,200' });
  await tab.page.waitForSelector('reins-presence');
  const viewport = await shoot(tab);
  expect([viewport.width, viewport.height]).toEqual(await tab.page.evaluate(() => [innerWidth, innerHeight]));
  expect([...viewport.colours.keys()]).toEqual([0xffffff]);
  expect(readFileSync(/^saved: (.*)/m.exec(viewport.text)[1]).equals(viewport.file)).toBe(true);

  const full = await shoot(tab, { fullPage: true });
  expect([full.height, full.at(20, 1980), full.at(20, 1900)]).toEqual([2000, 0x0000ff, 0xffffff]);
  const element = await shoot(tab, { target: 'css=#box' });
  expect([element.width, element.height, ...element.colours.keys()]).toEqual([120, 80, 0x0000ff]);
});

test('labels draw the refs that an observation gives', async () => {
  const tab = await claim('<button style="margin:50px">Save</button>');
  const labelled = await shoot(tab, { labels: true });
  expect(labelled.text).toContain(`button "Save" [${tab.ref('Save')}]`);
  expect(labelled.colours.get(0xc2185b)).toBeGreaterThan(50);
  expect((await shoot(tab)).colours.has(0xc2185b)).toBe(false);
});

const SECRET = `<input autocomplete="one-time-code" value="123456"
  style="position:absolute;left:200px;top:300px;width:100px;height:20px;border:0;background:#f00">`;

test('a secret stays blacked out when the window changes its size during the capture', async () => {
  const tab = await claim(SECRET);
  const worker = await stack.browser.worker();
  // As Chrome's debugging bar does just after a claim, but at a known moment.
  await worker.evaluate(() => {
    const send = chrome.debugger.sendCommand;
    chrome.debugger.sendCommand = async (target, method, params) => {
      if (method !== 'Page.captureScreenshot') return send(target, method, params);
      chrome.debugger.sendCommand = send;
      await send(target, 'Emulation.setDeviceMetricsOverride', {
        width: 0,
        height: 400,
        deviceScaleFactor: 1,
        mobile: false,
      });
      return send(target, method, params);
    };
  });
  const { colours, height, at } = await shoot(tab);
  expect([colours.has(0xff0000), height, at(250, 310)]).toEqual([false, 400, 0]);
});

test('a secret stays blacked out on a page that the person has pinched to zoom', async () => {
  const tab = await claim(
    `${SECRET}<div id="box" style="position:absolute;left:900px;top:500px;width:60px;height:40px;background:#00f"></div>`,
  );
  await (await tab.page.createCDPSession()).send('Emulation.setPageScaleFactor', { pageScaleFactor: 2 });
  await tab.page.waitForFunction('visualViewport.scale === 2');
  for (const input of [{}, { fullPage: true }, { target: 'css=input' }]) {
    const { colours } = await shoot(tab, input);
    expect([input, colours.has(0xff0000), colours.get(0) > 1000]).toEqual([input, false, true]);
  }
  expect((await shoot(tab, { target: 'css=#box' })).at(30, 20)).toBe(0x0000ff);
});

test.each([
  ['is pinned to the foot of the window', 'position:fixed;bottom:0'],
  ['comes after a part as tall as the window', 'margin-top:100vh'],
])('no screenshot shows a secret that %s', async (_, style) => {
  for (const secret of ['<input autocomplete="one-time-code" value="123456">', '<b>4242 4242 4242 4242</b>']) {
    const tab = await claim(`<style>input, b { color: #f00; font: bold 40px sans-serif }</style>
      <div style="${style}">${secret}</div><div style="height:900px"></div>`);
    for (const input of [{}, { fullPage: true }])
      expect([secret, input, (await shoot(tab, input)).colours.has(0xff0000)]).toEqual([secret, input, false]);
  }
});

test('a screenshot is refused while a secret moves, and taken once it rests', async () => {
  const tab = await claim(SECRET);
  await tab.page.$eval('input', (input) => void input.animate({ top: ['0px', '700px'] }, 60_000));
  expect(await tab.call('browser_screenshot')).toMatch(/^refused UNSTABLE .*secret/);
  await tab.page.$eval('input', (input) => input.getAnimations()[0].pause());
  expect((await shoot(tab)).colours.has(0xff0000)).toBe(false);
});

test('a frame that is not allowed is named, never read, and blacked out wherever it is', async () => {
  const nested = site.page(`<body style="margin:0">${barred()}`);
  const tab = await claim(
    `${barred()}${barred('transform:rotate(20deg);margin:60px')}<iframe src="${nested}"></iframe><div style="height:1500px"></div>${barred()}`,
  );
  const texts = [
    tab.observation,
    await tab.call('browser_read'),
    await tab.observe({ query: 'Priv' }),
    await tab.observe({ mode: 'frames' }),
  ];
  for (const text of texts) expect(text).toContain(`${site.otherOrigin} not allowed`);
  expect(texts.join()).not.toContain('Private');

  for (const input of [{}, { fullPage: true }, { target: 'css=div + iframe' }]) {
    const { colours, text } = await shoot(tab, input);
    expect([colours.has(0xff0000), colours.get(0) > 40_000]).toEqual([false, true]);
    expect(text).toContain('blacked out');
  }
  expect(await tab.page.$$eval('iframe', (frames) => frames.map((frame) => getComputedStyle(frame).opacity))).toEqual([
    '1',
    '1',
    '1',
    '1',
  ]);
});

test('every answer that found nothing names the frame that it was not allowed into', async () => {
  const tab = await claim(`<p>Till</p>${barred()}`);
  const answers = [
    await tab.call('browser_wait', { gone: 'Private', timeoutMs: 0 }),
    await tab.call('browser_wait', { text: 'Private', timeoutMs: 0 }),
    await tab.observe({ query: 'Private' }),
    await tab.call('browser_read', { query: 'Private' }),
    await tab.call('browser_read', { select: 'button' }),
    await tab.act({ action: 'click', target: 'text=Private' }),
  ];
  for (const answer of answers) expect(answer).toContain(`1 frame (${site.otherOrigin} not allowed)`);
});

test('a screenshot is refused while a frame that is not allowed moves', async () => {
  const tab = await claim(
    `<style>@keyframes slide { to { translate: 400px } }</style>${barred('animation:slide 1s infinite')}`,
  );
  expect(await tab.call('browser_screenshot')).toMatch(/^refused ORIGIN_DENIED .*it is moving/);
});

test('a card number is blacked out', async () => {
  const tab = await claim('<input style="width:200px;height:40px" value="4242 4242 4242 4242">');
  const shot = await shoot(tab);
  expect([shot.at(10, 20), shot.at(190, 20), shot.at(300, 20)]).toEqual([0, 0, 0xffffff]);
});

test('a canvas is a colour grid, and afterwards only its changed cells', async () => {
  const tab = await claim(`<canvas width="320" height="160"></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d');
    const draw = (colour, ...box) => { pen.fillStyle = colour; pen.fillRect(...box); };
    draw('green', 0, 0, 320, 160); draw('red', 10, 0, 20, 10);</script>`);
  const grid = async () => (await tab.call('browser_screenshot', { grid: true })).split('\n').slice(1);
  const [header, ...rows] = await grid();
  expect(header).toMatch(/32x16 cells of 10x10 px.*r=red, g=green/);
  expect(rows).toEqual([`grr${'g'.repeat(29)}`, ...Array(15).fill('g'.repeat(32))]);
  await tab.page.evaluate(`draw('blue', 50, 30, 10, 10)`);
  expect(await grid()).toEqual([expect.stringContaining('1 cell changed'), '5,3=b']);
  expect(await grid()).toEqual(['grid: no cell changed.']);
});
