import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { useStack } from '../harness/index.ts';

const stack = useStack({ reuseTab: true });
const GO = { action: 'click', target: 'css=#go' };
const HELPERS = `<script>
  post = (path, init) => fetch(path, { method: 'POST', ...init });
  say = (text) => { out.textContent = text };
  show = (html) => { out.innerHTML = html };
</script>`;
const page = (onclick, more = '') =>
  `${HELPERS}<button id="go" onclick="${onclick.replaceAll('"', '&quot;')}">Go</button><div id="out">Idle</div>${more}`;
const answering = (body) => `/answer?${encodeURIComponent(JSON.stringify(body))}`;
const lineOf = async (html, ...steps) => (await (await stack.claim(html)).act(...steps)).split('\n')[steps.length - 1];

let sockets: WebSocketServer;

beforeAll(() => {
  const { site } = stack;
  site.route('/works', 'ok');
  site.route('/fails', (_, response) => response.writeHead(500).end());
  site.route('/fails-slowly', (_, response) => setTimeout(() => response.writeHead(500).end(), 1700));
  site.route('/drops', (request) => request.destroy());
  site.route('/api/events', 'ok');
  site.route('/answer', ({ url }, response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end(decodeURIComponent(url.split('?')[1])),
  );
  sockets = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  sockets.on('connection', (socket) => socket.on('message', (text) => setTimeout(() => socket.send(`${text}`), 300)));
});
afterAll(() => sockets.close());

describe('a write that the site turns down', () => {
  test.each([
    ['after a long while', page(`say('Saved'); post('/fails-slowly')`), /returned 500; "Saved" appeared/],
    ['by dropping the connection', page(`say('Saved'); post('/drops')`), /got no answer/],
    ['behind a route change', page(`history.pushState(0, 0, '/done'); post('/fails')`), /returned 500/],
    ['before a reload', page(`post('/fails').then(() => location.reload())`), /returned 500/],
    ['with keepalive, where the page asks', page(`post('/fails', { keepalive: true }).then((r) => say(r.ok))`), /500/],
    [
      'in a body that the page ignores',
      page(`say('Saved'); post('${answering({ success: false, message: 'Over quota' })}')`),
      /returned 200 with an error: "Over quota"/,
    ],
    [
      "in GraphQL's way, by XHR",
      page(
        `say('Saved'); x = new XMLHttpRequest(); x.open('POST', '${answering({ errors: [{ message: 'Locked' }] })}'); x.send()`,
      ),
      /with an error: "Locked"/,
    ],
    [
      'sent by way of a scheduler',
      page(
        `say('Saved'); channel.port2.postMessage(0)`,
        `<script>channel = new MessageChannel(); channel.port1.onmessage = () => post('/fails')</script>`,
      ),
      /returned 500/,
    ],
    [
      'sent by a fetch that the page saved at its start',
      page(`say('Saved'); saved('/fails', { method: 'POST' })`, '<script>saved = fetch.bind(window)</script>'),
      /returned 500/,
    ],
    ['in a German toast', page(`post('/works').then(() => say('Speichern fehlgeschlagen'))`), /says "Speichern/],
    [
      'in a toast that only its class marks',
      page(`post('/works').then(() => show('<div class="toast"><i class="icon-error"></i>Ei onnistunut</div>'))`),
      /says "Ei onnistunut"/,
    ],
    ['in an alert', page(`post('/works').then(() => alert('Could not save'))`), /alert dialog "Could not save"/],
    ['before it is sent', page(`show('<p role="alert" class="text-danger">Pick a day first</p>')`), /says "Pick a day/],
  ])('%s fails the step', async (_, html, detail) => {
    const line = await lineOf(html, GO);
    if (line.includes('dialog')) await stack.agent.act({ action: 'dialog', value: 'accept' });
    expect(line).toMatch(/^failed/);
    expect(line).toMatch(detail);
  });

  test('fails the step each time, however late Chrome tells of a fetch that the page saved', async () => {
    const onclick = `say('Saved ' + ++count); saved('/fails', { method: 'POST' })`;
    const tab = await stack.claim(page(onclick, '<script>count = 0; saved = fetch.bind(window)</script>'));
    for (let round = 0; round < 20; round++) expect(await tab.act(GO)).toMatch(/^failed.*returned 500/);
  });

  test('a message that is only red leaves the step uncertain', async () => {
    const html = page(`post('/works').then(() => show('<p style="color: #d32f2f">Ei onnistunut</p>'))`);
    expect(await lineOf(html, GO)).toMatch(/^uncertain.*in red "Ei onnistunut"/);
  });

  test('fails a box that saves itself, and a confirm dialog that sends it', async () => {
    const box = `${HELPERS}<input id="go" type="checkbox" onchange="post('/fails')">`;
    expect(await lineOf(box, { ...GO, action: 'check' })).toMatch(/^failed.*returned 500; it is checked/);
    const confirming = page(`if (confirm('Sure?')) { say('Gone'); post('/fails') }`);
    expect(await lineOf(confirming, GO, { action: 'dialog', value: 'accept' })).toMatch(/^failed.*accepted.*500/);
  });

  test.each([
    ['an error in the answer', `say('Saved'); socket.send('{"type":"error","message":"Locked"}')`, /^failed.*"Locked"/],
    ['an error on the page', `say('Saving…'); socket.send('Не удалось сохранить')`, /^failed.*Не удалось/],
    ['a socket that has closed', `socket.close(); say('Saved'); socket.send('Done')`, /^failed.*closed/],
    ['a success', `say('Saving…'); socket.send('Done')`, /^verified.*"Done" appeared/],
  ])('over a WebSocket, %s is awaited', async (_, onclick, answer) => {
    const connect = `<script>socket = new WebSocket('ws://127.0.0.1:${sockets.address().port}');
      socket.onmessage = ({ data }) => data.startsWith('{') || say(data)</script>`;
    const tab = await stack.claim(page(onclick, connect));
    await tab.page.waitForFunction('socket.readyState === WebSocket.OPEN');
    expect(await tab.act(GO)).toMatch(answer);
  });
});

test.each([
  ['a record whose status is "failed"', page(`post('${answering({ name: 'Job', status: 'failed' })}')`)],
  ['an empty list of errors', page(`post('${answering({ errors: [], error: null })}')`)],
  ['a save to a path named like statistics', page(`post('/api/events').then((response) => response.ok)`)],
  ['statistics that fail', page(`say('Open'); post('/fails', { keepalive: true }); navigator.sendBeacon('/fails')`)],
  ['a red "Deleted"', page(`post('/works').then(() => show('<p role="alert" class="danger">Note deleted</p>'))`)],
  [
    'a ticket about an error',
    page(`post('/works').then(() => say(field.value))`, '<input id="field" value="Error: could not pay">'),
  ],
  [
    'a warning before a deletion',
    page(
      `show('<div role="dialog"><p class="alert-danger">This cannot be undone</p><button>Yes</button><button>No</button></div>')`,
    ),
  ],
  ['a log that is opened', page(`show('<p class="error">Error: disk full</p>')`)],
])('%s is no refusal', async (_, html) => {
  expect(await lineOf(html, GO)).toMatch(/^verified/);
});

describe('an expect that is met', () => {
  test('does not verify a write that was turned down, or a field that holds another value', async () => {
    const saving = page(`say('Saved'); setTimeout(() => { post('/fails'); say('All done') }, 400)`);
    expect(await lineOf(saving, { ...GO, expect: { text: 'All done' } })).toMatch(/^failed.*expect was met, but.*500/);
    const field = page('', `<input id="field" maxlength="3" oninput="say('Changed')">`);
    const fill = { action: 'fill', target: 'css=#field', value: 'abcdef', expect: { text: 'Changed' } };
    expect(await lineOf(field, fill)).toMatch(/^failed.*expect was met, but.*"abc"/);
  });

  test('verifies an error message that was itself expected', async () => {
    const html = page(`show('<p role="alert">Name is required</p>')`);
    expect(await lineOf(html, { ...GO, expect: { text: 'Name is required' } })).toMatch(/^verified/);
  });
});

describe('a form that comes back', () => {
  const form = (action) => `<form method="post" action="${action}"><input name="note" value="could not sleep">
    <p>A note must be short</p><button id="go">Go</button></form>`;

  test.each([
    ['with an error in plain text', '<p>Mot de passe invalide</p>', /^failed.*form came back.*"Mot de passe/],
    ['with what was written in it', '<p>could not sleep</p>', /^verified/],
  ])('%s', async (_, message, answer) => {
    stack.site.route('/back', `<!doctype html>${message}${form('/back')}`);
    expect(await lineOf(form('/back'), GO)).toMatch(answer);
  });

  test('an error status in a frame fails the step', async () => {
    stack.site.route('/refuses', (_, response) => response.writeHead(422, { 'content-type': 'text/html' }).end('No'));
    expect(await lineOf(`<iframe src="${stack.site.page(form('/refuses'))}"></iframe>`, GO)).toMatch(/^failed.*422/);
  });
});

test('a write that a content blocker stops is statistics', async () => {
  const blocker = stack.scratch('blocker');
  mkdirSync(blocker, { recursive: true });
  const manifest = {
    manifest_version: 3,
    name: 'Blocker',
    version: '1',
    permissions: ['declarativeNetRequest'],
    declarative_net_request: { rule_resources: [{ id: 'rules', enabled: true, path: 'rules.json' }] },
  };
  const rules = [{ id: 1, action: { type: 'block' }, condition: { urlFilter: '/count' } }];
  writeFileSync(join(blocker, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(blocker, 'rules.json'), JSON.stringify(rules));
  await stack.browser.devTools('Extensions.loadUnpacked', { path: blocker });
  const tab = await stack.claim(page(`say('Open'); post('/count').catch(() => {})`));
  await expect.poll(() => tab.page.evaluate(`post('/count').then(() => 'sent', () => 'blocked')`)).toBe('blocked');
  expect(await tab.act(GO)).toMatch(/^verified.*"Open" appeared; a blocker stopped/);
});
