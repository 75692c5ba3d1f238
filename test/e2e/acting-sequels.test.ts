import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';

const stack = useStack();
const GO = { action: 'click', target: 'text=Go' };

describe('navigation', () => {
  test('a link is followed to its page, with the status and a first look', async () => {
    const tab = await stack.claim(`<a href="${stack.site.page('<title>Second</title><button>Next</button>')}">Go</a>`);
    expect(await tab.act(GO)).toMatch(/^verified.*\(HTTP 200\)\nt\d+ "Second"[\s\S]*button "Next"/);
    const navigate = (to) => tab.call('browser_navigate', { to });
    expect(await navigate('back')).toMatch(/^verified[\s\S]*link "Go"/);
    expect(await navigate('forward')).toMatch(/^verified[\s\S]*button "Next"/);
    expect(await navigate('reload')).toMatch(/^verified[\s\S]*button "Next"/);
    expect(await navigate(`${tab.page.url()}#part`)).toMatch(/^verified.*#part/);
    expect(await navigate('forward')).toMatch(/^refused NOT_FOUND/);
  });

  test('a form that the server answers with an error has failed, and so has a page that does not load', async () => {
    stack.site.route('/broken', (_, response) =>
      response.writeHead(500, { 'content-type': 'text/html' }).end('<h1>Sorry</h1>'),
    );
    stack.site.route('/dropped', (request) => request.destroy());
    const tab = await stack.claim('<form method="post" action="/broken"><button>Go</button></form>');
    expect(await tab.act(GO)).toMatch(/^failed.*HTTP 500[\s\S]*Sorry/);
    expect(await tab.call('browser_navigate', { to: `${stack.site.origin}/missing` })).toMatch(/^failed.*HTTP 404/);
    expect(await tab.call('browser_navigate', { to: `${stack.site.origin}/dropped` })).toMatch(
      /^failed.*ERR_EMPTY_RESPONSE/,
    );
    expect(await tab.call('browser_navigate', { to: tab.url })).toMatch(/^verified[\s\S]*button "Go"/);
  });

  test('a link is judged by the page that it leads to, not by the frames in that page', async () => {
    // The page's script is served only once its frame has loaded, so the frame is the last to arrive.
    const frameHasLoaded = new Promise((resolve) => {
      stack.site.route('/frame-has-loaded', (_, response) => resolve(response.end()));
    });
    stack.site.route('/held.js', (_, response) => frameHasLoaded.then(() => response.end()));
    const banner = stack.site.page('<body onload="fetch(`/frame-has-loaded`)">Banner');
    stack.site.route('/broken-with-frame', (_, response) =>
      response
        .writeHead(500, { 'content-type': 'text/html' })
        .end(`<h1>Sorry</h1><iframe src="${banner}"></iframe><script src="/held.js"></script>`),
    );
    const tab = await stack.claim('<a href="/broken-with-frame">Go</a>');
    expect(await tab.act(GO)).toMatch(/^failed.*arrived at .*broken-with-frame \(HTTP 500\)/);
  });

  test.each([
    ['link', '<a href="/gone" target="pane">Go</a>'],
    ['form', '<form method="post" action="/gone" target="pane"><button>Go</button></form>'],
  ])('a %s that takes a frame to an error page has failed', async (_, control) => {
    stack.site.route('/gone', (_, response) =>
      response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Not here</h1>'),
    );
    const tab = await stack.claim(`${control}<iframe name="pane"></iframe>`);
    expect(await tab.act(GO)).toMatch(/^failed.*a frame went to .*gone \(HTTP 404\)/);
  });

  test('a navigation is followed to its own end while the page is redirecting', async () => {
    stack.site.route('/never', () => {});
    stack.site.route('/wanted', (_, response) => setTimeout(() => response.end('Wanted'), 1200));
    const tab = await stack.claim('<h1>Start</h1>');
    await tab.call('browser_navigate', { to: stack.site.page('<img src="/never?image">') });
    await tab.page.evaluate(`void setTimeout(() => location.replace('/never?redirect'))`);
    await expect.poll(() => stack.site.requests).toContain('GET /never?redirect');
    const to = `${stack.site.origin}/wanted`;
    expect(await tab.call('browser_navigate', { to })).toMatch(/^verified.*arrived at .*\/wanted/);
  });

  test('a page that redirects itself or reloads is followed, and is not taken for the person', async () => {
    const last = stack.site
      .page('<button onclick="location.reload()">Go</button>')
      .replace(stack.site.origin, stack.site.otherOrigin);
    const opened = await stack.agent.call('browser_tabs', {
      action: 'open',
      url: stack.site.page(`<script>location.replace('${last}')</script>`),
    });
    expect(opened).toMatch(/^t\d+.*localhost[\s\S]*button "Go"/);
    expect(outcomesOf(await stack.agent.act(GO, GO))).toEqual(['verified', 'verified']);
  });
});

describe('what leaves the page where it is', () => {
  const COUNT = `<button onclick="this.append('!')">Count</button>`;
  const count = { action: 'click', target: 'text=Count' };

  test('a form that is answered 204 is verified, and sent once', async () => {
    stack.site.route('/vote', (_, response) => response.writeHead(204).end());
    const tab = await stack.claim('<form method="post" action="/vote"><button>Go</button></form>');
    expect(await tab.act(GO)).toMatch(/^verified.*no content/);
    expect(stack.site.requests.filter((request) => request === 'POST /vote')).toHaveLength(1);
  });

  test.each([
    ['printing', '<button onclick="print()">Go</button>', /^verified.*print dialog.*nothing was printed.*handoff/],
    ['another app', '<a href="quaychat://room/7">Go</a>', /^verified.*another app.*nothing was opened.*handoff/],
  ])('%s is left to the person, and the page goes on working', async (_, html, answer) => {
    const tab = await stack.claim(html + COUNT);
    expect(await tab.act(GO, count)).toMatch(answer);
    expect(await tab.text('body')).toContain('Count!');
  });

  test('a sign-in that Chrome asks for advises a handoff', async () => {
    stack.site.route('/private', (_, response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end(),
    );
    const tab = await stack.claim('<a href="/private">Go</a>');
    expect(await tab.act(GO)).toMatch(/^failed.*sign-in.*browser_handoff/);
  });
});

describe('dialogs', () => {
  test('an open dialog refuses other work at once, and is never answered for the model', async () => {
    const tab = await stack.claim(`<button onclick="this.textContent = confirm('Sure?')">Go</button>`);
    expect(await tab.act(GO)).toMatch(/^verified.*confirm dialog "Sure\?"/);
    expect(await tab.observe()).toMatch(/^refused DIALOG_OPEN/);
    expect(await tab.act(GO)).toMatch(/^refused DIALOG_OPEN/);
    expect(await tab.act({ action: 'dialog', value: 'dismiss' })).toMatch(/^verified[\s\S]*button "false"/);
    expect(await tab.act({ action: 'dialog', value: 'accept' })).toMatch(/^refused NOT_FOUND/);
  });

  test('a dialog that was left open at the end of a turn hangs nothing', async () => {
    const tab = await stack.claim(`<button onclick="this.textContent = confirm('Sure?')">Go</button>`);
    const opened = new Promise((resolve) => tab.page.once('dialog', resolve));
    await tab.act(GO);
    await stack.agent.endTurn();
    expect(await tab.call('browser_tabs', { action: 'claim' })).toContain('DIALOG_OPEN');
    expect(await tab.observe()).toMatch(/^refused DIALOG_OPEN/);
    await (await opened).dismiss();
    await expect.poll(tab.observe).toContain('button "false"');
  });

  test('beforeunload holds a navigation until it is answered', async () => {
    const tab = await stack.claim(
      `<button onclick="onbeforeunload = (e) => e.preventDefault(); this.append('!')">Go</button>`,
    );
    const to = stack.site.page('<h1>Away</h1>');
    await tab.act(GO);
    expect(await tab.call('browser_navigate', { to })).toMatch(/^failed.*leave the page/);
    expect(await tab.act({ action: 'dialog', value: 'dismiss' })).toMatch(/^verified/);
    expect(await tab.text('button')).toBe('Go!');
    await tab.call('browser_navigate', { to });
    expect(await tab.act({ action: 'dialog', value: 'accept' })).toMatch(/^verified[\s\S]*Away/);
  });
});

describe('tabs and files', () => {
  test.each([
    ['a link', (url) => `<a target="_blank" href="${url}">Go</a>`],
    ['a script', (url) => `<button onclick="window.open('${url}')">Go</button>`],
  ])("a tab that %s opens is the scope's, and the person's stays in front", async (_, html) => {
    const url = stack.site.page(`<button onclick="this.append('!')">Inner</button>`);
    const front = await stack.open('<title>Mine</title>');
    const tab = await stack.claim(html(url), { background: true });
    const [, opened] = /^verified.*the tab (t\d+) opened/.exec(await tab.act(GO)) ?? [];
    const worker = await stack.browser.worker();
    await expect
      .poll(() => worker.evaluate('chrome.tabs.query({ active: true }).then(([tab]) => tab.url)'))
      .toBe(front.url());
    expect(
      await stack.agent.call('browser_act', { tab: opened, steps: [{ action: 'click', target: 'text=Inner' }] }),
    ).toMatch(/^verified/);
    await stack.agent.endTurn();
    await expect
      .poll(() => worker.evaluate(`chrome.tabs.query({}).then((tabs) => tabs.some((tab) => tab.url === '${url}'))`))
      .toBe(false);
  });

  test('a tab that a link opens can be used at once, even if the debugger is slow to attach', async () => {
    const url = stack.site.page(`<button onclick="this.append('!')">Inner</button>`);
    const tab = await stack.claim(`<a target="_blank" href="${url}">Go</a>`);
    const worker = await stack.browser.worker();
    await worker.evaluate(`{
      const { attach } = chrome.debugger;
      chrome.debugger.attach = (...args) => {
        chrome.debugger.attach = attach;
        return new Promise((resolve) => setTimeout(resolve, 1500)).then(() => chrome.debugger.attach(...args));
      };
    }`);
    const [, opened] = /^verified.*the tab (t\d+) opened/.exec(await tab.act(GO)) ?? [];
    const steps = [{ action: 'click', target: 'text=Inner' }];
    expect(await stack.agent.call('browser_act', { tab: opened, steps })).toMatch(/^verified/);
  });

  test('a download is reported, and listed with its name, size and path', async () => {
    stack.site.route('/report', (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b\n'),
    );
    const tab = await stack.claim('<a href="/report">Go</a>');
    expect(await tab.act(GO)).toMatch(/^verified.*download of "report.csv"/);
    await expect.poll(() => tab.call('browser_files')).toMatch(/^d1 "report.csv" 4 bytes, saved/m);
    const [, path] = /saved (".*")/.exec(await tab.call('browser_files'));
    expect(readFileSync(JSON.parse(path), 'utf8')).toBe('a,b\n');
  });

  test('so is a download through a tab that closes itself', async () => {
    stack.site.route('/rota', (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment; filename=rota.csv' }).end('a,b\n'),
    );
    const tab = await stack.claim('<a href="/rota" target="_blank">Go</a>');
    expect(await tab.act(GO)).toMatch(/^verified[^:]*: the download of "rota.csv"/);
    await expect.poll(() => tab.call('browser_files')).toMatch(/^d\d+ "rota.csv" 4 bytes, saved/m);
  });

  test('files go to a hidden input, a cross-site frame, a button and a waiting chooser', async () => {
    writeFileSync(join(stack.agent.workspace, '简历.txt'), 'hello');
    const show = `onchange="this.files[0].text().then((text) => top.postMessage(text, '*'))"`;
    const framed = stack.site
      .page(`<input type="file" aria-label="Framed" ${show}>`)
      .replace(stack.site.origin, stack.site.otherOrigin);
    const tab =
      await stack.claim(`<label>Hidden <input type="file" hidden ${show}></label><iframe src="${framed}"></iframe>
      <button onclick='Object.assign(document.createElement("input"), { type: "file", onchange() { postMessage("picked") } }).click()'>Go</button>
      <script>got = []; onmessage = ({ data }) => got.push(data)</script>`);
    const upload = (target) => ({ action: 'upload', target, value: '简历.txt' });
    const result = await tab.act(upload('text=Hidden'), upload('label=Framed'), upload('text=Go'), GO, upload());
    expect(outcomesOf(result), result).toEqual(Array(5).fill('verified'));
    expect(result).toContain('file chooser is waiting');
    await expect.poll(() => tab.page.evaluate('got.sort()')).toEqual(['hello', 'hello', 'picked', 'picked']);
  });

  test('a file outside the workspace is refused, also through a link', async () => {
    const outside = join(stack.scratch('outside'), 'secret.txt');
    mkdirSync(join(outside, '..'), { recursive: true });
    writeFileSync(outside, 'secret');
    symlinkSync(outside, join(stack.agent.workspace, 'link.txt'));
    const tab = await stack.claim('<input type="file" aria-label="File">');
    for (const value of [outside, 'link.txt']) {
      expect(await tab.act({ action: 'upload', target: 'label=File', value })).toMatch(/^refused PATH_DENIED/);
    }
    expect(await tab.value('input')).toBe('');
  });
});
