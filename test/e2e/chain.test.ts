import { expect, onTestFinished, test } from 'vitest';
import { DIRECT, isRunning, outcomesOf, startStack, until, useStack } from '../harness/index.ts';

const COUNTER = '<button onclick="n.textContent++">Add</button><p id="n">0</p>';
const add = { action: 'click', target: 'text=Add' };
const stack = useStack({ name: '我的 home' });

async function expectWorkToGoOn(tab) {
  await until('the tab to be claimed again', async () => !/^refused/.test(await stack.agent.claim(tab.url)));
  expect(outcomesOf(await stack.agent.act(add))).toEqual(['verified']);
  expect(await tab.text('#n')).toBe('1');
}

test('after the broker is killed, the browser and the client find the next one by themselves', async () => {
  const tab = await stack.claim(COUNTER);
  const host = await stack.browser.hostPid();

  await stack.restartBroker();

  expect((await stack.status()).leases).toEqual([]);
  expect(await stack.browser.hostPid()).toBe(host);
  await expectWorkToGoOn(tab);
});

test.skipIf(DIRECT)('after the native host is killed, the extension starts another and holds no lease', async () => {
  const tab = await stack.claim(COUNTER);
  const host = await stack.browser.hostPid();

  process.kill(host, 'SIGKILL');

  await until('another host', async () => ![host, undefined].includes(await stack.browser.hostPid()));
  await expect.poll(() => stack.status()).toMatchObject({ leases: [], browsers: [{}] });
  await expectWorkToGoOn(tab);
});

test('a client that is killed loses its tabs', async () => {
  const agent = await stack.connectAgent();
  const tab = await stack.claim(COUNTER, { agent });
  expect((await stack.status()).leases).toMatchObject([{ tab: tab.id, state: 'held' }]);

  process.kill(agent.transport.pid, 'SIGKILL');

  await expect.poll(async () => (await stack.status()).leases).toEqual([]);
  await expectWorkToGoOn(tab);
});

test('a command larger than one native message reaches the page whole', async () => {
  const tab = await stack.claim('<select><option>Coffee</option><option>绿茶 😀</option></select>');

  const result = await tab.act({ action: 'select', target: 'css=select', value: [`绿茶${' '.repeat(2 ** 21)}😀`] });

  expect(outcomesOf(result)).toEqual(['verified']);
  expect(await tab.value('select')).toBe('绿茶 😀');
});

test('`reins call` keeps its scope between calls, and `reins stop` ends it', async () => {
  const page = await stack.open(COUNTER);
  const tab = await stack.agent.tabOf(page.url());
  const call = (tool, input) =>
    stack.cli('call', tool, '-', '--scope', 'shell', '--approval', 'personal', {
      input: `\uFEFF${JSON.stringify(input)}\r\n`,
    });

  expect(await call('browser_tabs', { action: 'claim', tab })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/button "Add"/),
  });
  expect(await call('act', { steps: [add] })).toMatchObject({ code: 0, stdout: expect.stringMatching(/^verified/) });
  expect(await stack.must('status')).toContain(`Tab ${tab}: held`);
  expect(await stack.must('stop')).toContain('Revoked 1 lease.');
  expect(await call('browser_act', { steps: [add] })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^refused/),
  });
  expect(await page.$eval('#n', ({ textContent }) => textContent)).toBe('1');
});

test('`reins call --json` prints one object, with the outcome of each step as data', async () => {
  const page = await stack.open(`<title>Counter</title>${COUNTER}`);
  async function call(tool, input) {
    const flags = ['--json', '--scope', 'script', '--approval', 'personal'];
    const { code, stdout } = await stack.cli('call', tool, JSON.stringify(input), ...flags);
    return { exit: code, ...JSON.parse(stdout) };
  }

  expect(await call('tabs', { action: 'claim', url: page.url() })).toMatchObject({
    exit: 0,
    text: expect.stringContaining('button "Add"'),
    steps: [],
    tab: { id: await stack.agent.tabOf(page.url()), title: 'Counter' },
  });
  expect(await call('act', { steps: [add, { ...add, target: 'css=#none' }, add] })).toMatchObject({
    exit: 1,
    steps: [{ outcome: 'verified' }, { outcome: 'refused', code: 'NOT_FOUND' }, { outcome: 'skipped' }],
  });
  expect(await call('act', { steps: [] })).toMatchObject({
    exit: 1,
    steps: [{ outcome: 'refused', code: 'INVALID_ARGUMENT' }],
  });
  expect(await page.$eval('#n', ({ textContent }) => textContent)).toBe('1');
});

test('two browsers and two clients work at once, and one browser closing leaves the other be', async () => {
  const browser = await stack.addBrowser();
  const agents = [await stack.connectAgent(), await stack.connectAgent()];
  const here = await stack.claim(COUNTER, { agent: agents[0] });
  const there = await stack.claim(COUNTER, { agent: agents[1], browser });

  const results = await Promise.all([here.act(add), there.act(add, add)]);

  expect(results.map(outcomesOf)).toEqual([['verified'], ['verified', 'verified']]);
  expect([await here.text('#n'), await there.text('#n')]).toEqual(['1', '2']);

  const host = await browser.hostPid();
  await browser.close();
  await expect.poll(() => stack.status()).toMatchObject({ browsers: [{}], leases: [{ tab: here.id }] });
  await expect.poll(() => isRunning(host)).toBe(false);
  expect(outcomesOf(await here.act(add))).toEqual(['verified']);
});

test.skipIf(DIRECT)('with no broker running, the first call starts one and finds the browser', async () => {
  const own = await startStack({ broker: false, agent: false });
  onTestFinished(own.close);
  await until('the host', own.browser.hostPid);

  expect(await own.must('call', 'browser_tabs')).not.toContain('refused');
  expect(await own.status()).toMatchObject({ automatic: true, browsers: [{}] });
});

test('bad input gets its code and the next step, and the broker stays up', async () => {
  const tab = await stack.claim(COUNTER);
  const click = { action: 'click', target: tab.ref('Add') };
  const { pid } = await stack.status();
  await tab.call('browser_navigate', { to: 'reload' });

  expect(await tab.act({ action: 'tap' })).toMatch(/^refused INVALID_ARGUMENT .*click.*Correct it/);
  expect(await tab.call('browser_observe', { tab: 't999' })).toMatch(/^refused NOT_FOUND .*List the tabs/);
  expect(await tab.act(click)).toMatch(/^refused STALE_REF .*Observe/);
  expect(await stack.agent.call('browser_tabs', { browser: 'edge' })).toMatch(/^refused NO_BROWSER .*Choose from/);
  expect(await tab.text('#n')).toBe('0');
  expect((await stack.status()).pid).toBe(pid);
});
