// Who can reach the broker, and direct mode. `REINS_DIRECT=1 npm test` runs the other browser tests over that link.
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { socketPath } from '../../runtime/client/socket.ts';
import { NATIVE_HOST_NAME, PROTOCOL, VERSION } from '../../runtime/protocol/version.ts';
import { outcomesOf, run, testHome, until, useStack } from '../harness/index.ts';

const COUNTER = '<button onclick="n.textContent++">Add</button><p id="n">0</p>';
const add = { action: 'click', target: 'text=Add' };
const stack = useStack({ env: { REINS_DIRECT: '1' } });

const ticketPath = (home = stack) => join(home.home, 'extension/direct.json');
const ticket = () => JSON.parse(readFileSync(ticketPath(), 'utf8'));
const origin = () => stack.browser.extensionUrl().slice(0, -1);

function dial({ token = ticket().token, ...options }) {
  const socket = new WebSocket(`ws://127.0.0.1:${ticket().port}/`, token, { origin: origin(), ...options });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve, reject) => socket.on('error', reject).once('message', () => resolve(socket)));
}

/** Runs in a page or in another extension, which has been handed the token to make it a fair try. */
const opensSocket = ({ port, token }) =>
  new Promise((resolve) => {
    const socket = new globalThis.WebSocket(`ws://127.0.0.1:${port}/`, token);
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
  });
const fetches = (url) =>
  fetch(url).then(
    () => true,
    () => false,
  );

test('in direct mode the main job needs no native host, and the extension finds the next broker', async () => {
  const tab = await stack.claim(COUNTER);
  expect(outcomesOf(await tab.act(add))).toEqual(['verified']);
  const before = ticket();

  await stack.restartBroker();

  await stack.agent.claim(tab.url);
  expect(outcomesOf(await tab.act(add))).toEqual(['verified']);
  expect(await tab.text('#n')).toBe('2');
  expect(await stack.browser.hostPid()).toBeUndefined();
  expect(ticket().token).not.toBe(before.token);
});

test('direct mode is off by default, and a broker without it withdraws the last ticket', async () => {
  const home = testHome({ env: { REINS_DIRECT: '' } });
  await home.startBroker(['--direct']);
  expect(statSync(ticketPath(home)).mode & 0o777).toBe(0o600);
  await home.killBroker();

  await home.startBroker();

  expect(existsSync(ticketPath(home))).toBe(false);
});

test("the direct link wants the token, the extension's origin and its own address", async () => {
  for (const wrong of [
    { token: [] },
    { token: '0'.repeat(ticket().token.length) },
    { origin: undefined },
    { origin: stack.site.origin },
    { headers: { host: `rebound.test:${ticket().port}` } },
  ]) {
    await expect(dial(wrong)).rejects.toThrow('403');
  }
});

test('the direct link has the same versioned handshake, and serves no client', async () => {
  const answerTo = async (method, params) => {
    const socket = await dial({});
    socket.send(JSON.stringify({ id: 1, method, params }));
    return JSON.parse((await once(socket, 'message'))[0]);
  };

  const old = { protocol: 0, version: '0.0.1', name: 'Old', session: 's', fileAccess: true };
  expect((await answerTo('browser.hello', old)).error).toMatchObject({
    code: 'VERSION_MISMATCH',
    message: expect.stringContaining('0.0.1'),
  });
  expect(await answerTo('client.hello', { protocol: PROTOCOL, version: VERSION })).toHaveProperty('error');
});

test("the extension tells nothing to a program that has taken a dead broker's port", async () => {
  const { port } = ticket();
  await stack.killBroker();
  const impostor = new WebSocketServer({ host: '127.0.0.1', port });
  onTestFinished(async () => {
    impostor.close();
    for (const client of impostor.clients) client.terminate();
    await stack.startBroker();
    await stack.connected();
  });

  const [socket] = await once(impostor, 'connection');
  const heard = [];
  socket.on('message', (frame) => heard.push(String(frame)));
  socket.send(socket.protocol);
  socket.send(JSON.stringify({ id: 1, method: 'tabs.list', params: null }));
  await once(socket, 'close');

  expect(heard).toEqual([]);
});

test('a web page can reach neither the broker nor the extension', async () => {
  const page = await stack.open('<p>Hello</p>');

  expect(await page.evaluate(opensSocket, ticket())).toBe(false);
  expect(await page.evaluate(fetches, stack.browser.extensionUrl('direct.json'))).toBe(false);
  expect(await page.evaluate('Boolean(globalThis.chrome?.runtime)')).toBe(false);
});

test('another extension can reach neither the broker, the native host nor the extension', async () => {
  await stack.must('install-host', '--browser', 'chromium', '--user-data-dir', stack.browser.profile);
  const path = stack.scratch('neighbour');
  const manifest = { manifest_version: 3, name: 'Neighbour', version: '1', permissions: ['nativeMessaging'] };
  writeFileSync(join(path, 'manifest.json'), JSON.stringify({ ...manifest, host_permissions: ['<all_urls>'] }));
  writeFileSync(join(path, 'page.html'), '');
  const { id } = await stack.browser.devTools('Extensions.loadUnpacked', { path });
  const page = await stack.open(`chrome-extension://${id}/page.html`);
  const faultOf = (call) => page.evaluate(`chrome.runtime.${call}.then(() => 'answered', ({ message }) => message)`);

  expect(await page.evaluate(opensSocket, ticket())).toBe(false);
  expect(await page.evaluate(fetches, stack.browser.extensionUrl('direct.json'))).toBe(false);
  expect(await faultOf(`sendNativeMessage('${NATIVE_HOST_NAME}', {})`)).toContain('forbidden');
  expect(await faultOf(`sendMessage('${new URL(origin()).host}', { panel: 'state' })`)).toContain('does not exist');
});

test.runIf(process.getuid?.() === 0)("another user can open neither the socket nor the home's files", async () => {
  chmodSync(stack.root, 0o755);
  const asNobody = async (code) => (await run(process.execPath, ['-e', `process.setuid(65534); ${code}`])).stderr;

  expect(await asNobody(`fs.readdirSync(${JSON.stringify(stack.root)})`)).toBe('');
  expect(await asNobody(`net.connect(${JSON.stringify(socketPath(stack.home))}).end()`)).toContain('EACCES');
  expect(await asNobody(`fs.readFileSync(${JSON.stringify(ticketPath())})`)).toContain('EACCES');
  expect(await asNobody(`fs.readdirSync(${JSON.stringify(join(stack.home, 'journal'))})`)).toContain('EACCES');
});

test('a flood of calls is refused past the limit, while Stop and other clients are served', async () => {
  const tab = await stack.claim(COUNTER, { agent: await stack.connectAgent() });
  const client = stack.client();
  const conversation = { client: 'mcp', name: 'flood', label: 'flood' };
  const call = async (tool, input) => (await client.callTool({ conversation, policy: {}, tool, input })).text;
  await call('browser_tabs', { action: 'open', url: stack.site.page('<p>Quiet</p>') });
  const answers = [];

  for (let sent = 0; sent < 150; sent++)
    void call('browser_wait', { text: 'Never', timeoutMs: 60_000 }).then((text) => answers.push(text.split(' ')[1]));

  await until('the refusals', () => answers.length >= 50);
  expect(answers).toEqual(Array(50).fill('BUSY'));
  expect(outcomesOf(await tab.act(add))).toEqual(['verified']);
  expect(await client.request('stop', null)).toEqual({ revoked: 2 });
  await expect.poll(() => answers.length).toBe(150);
});

test("DSH's page is neither read nor worked at an address that the broker does not know for it", async () => {
  const tab = await stack.claim(`<html data-reins-controls><body>${COUNTER}`);
  const presses = [add, { action: 'click', target: '20,15' }, { action: 'press', value: 'Enter' }];
  await tab.page.focus('button');
  for (const step of presses) expect(await tab.act(step)).toMatch(/^refused ORIGIN_DENIED/);
  for (const tool of ['browser_observe', 'browser_read', 'browser_screenshot'])
    expect(await tab.call(tool)).toMatch(/^refused ORIGIN_DENIED/);
  expect(await tab.text('#n')).toBe('0');
});
