import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { openEndpoint } from '../../runtime/tools/devtools/guarded-endpoint.ts';
import { isRunning, ROOT, refOf, run, until, useStack } from '../harness/index.ts';
import { openOwn, ownEnv } from '../harness/own.ts';

const AGENT = ['--approval', 'personal', '--enable', 'devtools'];
// The sidecar would look up no loopback address in CrUX anyway, so the test's site also goes by a name.
const RESOLVER = '--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
const stack = useStack({ agent: AGENT, env: ownEnv(), browser: { args: [RESOLVER] } });

const PAGE = `<title>Shop</title><style>button { color: teal }</style><input type="password" value="hunter2">
  <button onclick="for (const start = Date.now(); Date.now() - start < 250; ); this.textContent++">0</button>`;

const saveSettings = (settings) => writeFileSync(join(stack.home, 'settings.json'), JSON.stringify(settings));
// The harness's browser has a debugging port, as one that the person has opened for debugging does.
beforeEach(() => saveSettings({ debuggingProfile: stack.browser.profile }));

const devtools = (tab, name, input) => tab.call('browser_devtools', { action: 'run', name, input });

async function sidecarPid() {
  const { stdout } = await run('pgrep', ['-P', String(stack.broker.pid), '-f', 'chrome-devtools-mcp']);
  return Number.parseInt(stdout, 10) || undefined;
}

test('the endpoint opens to its token alone, and shows one tab, with no input, cookies or other address', async () => {
  const [page] = [await stack.open(PAGE), await stack.open('<title>Private</title>')];
  const { devTools } = stack.browser;
  const { targetInfos } = await devTools('Target.getTargets');
  const idOf = (title) => targetInfos.find((target) => target.title === title).targetId;
  const endpoint = await openEndpoint(devTools, idOf('Shop'));
  onTestFinished(endpoint.close);
  const connect = (headers) =>
    puppeteer.connect({ browserWSEndpoint: `ws://127.0.0.1:${endpoint.port}`, headers, defaultViewport: null });
  const { authorization } = endpoint;
  const unauthorized = { message: expect.stringContaining('401') };

  for (const headers of [{}, { authorization: 'Bearer guess' }, { authorization, origin: stack.site.origin }])
    await expect(connect(headers)).rejects.toMatchObject(unauthorized);
  const client = await connect({ authorization });
  await expect(connect({ authorization })).rejects.toMatchObject(unauthorized);

  const pages = await client.pages();
  expect(await Promise.all(pages.map((each) => each.title()))).toEqual(['Shop']);
  const session = await pages[0].createCDPSession();
  const attempts = [
    () => pages[0].mouse.click(10, 10),
    () => pages[0].goto(stack.site.otherOrigin),
    () => client.newPage(),
    () => session.send('Storage.getCookies'),
    () => session.send('Network.getCookies'),
    () => session.send('Target.getTargets'),
    () => session.connection().send('Target.attachToTarget', { targetId: idOf('Private'), flatten: true }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toThrow('Reins does not pass on');
  expect(await page.$eval('button', (button) => button.textContent)).toBe('0');
});

test('with no sidecar or no debugging it is refused, and the tab works on', async () => {
  const tab = await stack.claim(PAGE);
  saveSettings({});
  expect(await tab.call('browser_devtools')).toMatch(/^refused UNAVAILABLE .*not open for debugging/);
  saveSettings({ debuggingProfile: stack.scratch() });
  expect(await tab.call('browser_devtools')).toMatch(/^refused UNAVAILABLE .*not open for debugging/);
  saveSettings({ debuggingProfile: stack.browser.profile, devtoolsPackage: stack.scratch() });
  expect(await tab.call('browser_devtools')).toMatch(/^refused UNAVAILABLE .*npm install -g chrome-devtools-mcp/);
  expect(await tab.act({ action: 'click', target: tab.ref('0') })).toMatch(/^verified/);
  expect(await sidecarPid()).toBeUndefined();
});

test('a run is approved like an action, and needs every frame to be on an allowed site', async () => {
  const args = ['--approval', 'per-action', '--trust-origin', stack.site.origin, '--enable', 'devtools'];
  const agent = await stack.connectAgent(args);
  stack.site.route('/far.html', '<p>Far');
  const tab = await stack.claim('<iframe src="{{OTHER_ORIGIN}}/far.html"></iframe>', { agent });
  agent.answer = 'decline';
  expect(await devtools(tab, 'lighthouse_audit')).toMatch(/^refused APPROVAL_DENIED/);
  expect(agent.asked.at(-1)).toContain('lighthouse_audit, which reloads the page');
  agent.answer = 'accept';
  expect(await devtools(tab, 'lighthouse_audit')).toMatch(/^refused ORIGIN_DENIED .*localhost/);
  await agent.close();
});

test('only diagnostics are offered, a crash is survived, and an ordinary step takes the tab back', async () => {
  const tab = await stack.claim(PAGE, { background: true });
  const list = await tab.call('browser_devtools');
  for (const name of ['performance_start_trace', 'lighthouse_audit', 'get_css_styles', 'take_heapsnapshot'])
    expect(list).toContain(`\n${name}(`);
  expect(list).not.toMatch(/^(click|fill|navigate_page|new_page|evaluate_script|take_snapshot|list_\w+)\(/m);
  expect(await devtools(tab, 'navigate_page', { url: stack.site.otherOrigin })).toMatch(/^refused INVALID_ARGUMENT/);

  // Frozen first, so that the call is certain to be under way when it dies.
  const doomed = await sidecarPid();
  process.kill(doomed, 'SIGSTOP');
  const crashing = devtools(tab, 'performance_start_trace', { reload: false });
  const isDispatch = ({ to, from, tab: id }) => to === 'dispatching' && from === 'preparing' && id === tab.id;
  await until('the run', async () => (await stack.journal()).filter(isDispatch).length === 2).finally(() =>
    process.kill(doomed, 'SIGKILL'),
  );
  expect(await crashing).toMatch(/^refused UNAVAILABLE .*crashed/);

  const styles = await devtools(tab, 'get_css_styles', { target: tab.ref('0') });
  expect(styles).toMatch(/^verified[\s\S]*\| +color: teal/);
  const pid = await sidecarPid();
  expect(await tab.act({ action: 'click', target: tab.ref('0') })).toMatch(/^verified/);
  await until('the sidecar to end', () => !isRunning(pid));
  expect(await tab.act({ action: 'click', target: 'css=button' })).toMatch(/^verified/);
  expect(await tab.text('button')).toBe('2');
});

/** The real package, behind a few lines that note and stop any attempt to reach beyond the endpoint. */
function watchedPackage() {
  const folder = stack.scratch();
  const real = join(ROOT, 'node_modules/.bin/chrome-devtools-mcp');
  writeFileSync(join(folder, 'package.json'), '{"bin": {"chrome-devtools-mcp": "main.mjs"}}');
  writeFileSync(
    join(folder, 'main.mjs'),
    `import { appendFileSync } from 'node:fs';
    import children from 'node:child_process';
    import { syncBuiltinESMExports } from 'node:module';
    import { Socket } from 'node:net';
    const note = (what) => appendFileSync(${JSON.stringify(join(folder, 'reached'))}, what + '\\n');
    const stop = (what) => { note(what); throw new Error('stopped by the test'); };
    const { connect } = Socket.prototype;
    Socket.prototype.connect = function (...args) {
      const [{ host }] = args.flat();
      (host === '127.0.0.1' ? note : stop)(host);
      return connect.apply(this, args);
    };
    globalThis.fetch = async (url) => stop(url);
    children.spawn = (_, args) => stop(args);
    syncBuiltinESMExports();
    await import(${JSON.stringify(real)});`,
  );
  return folder;
}

test('a trace finds a slow click, says nothing of another tab, and reports to nobody', async () => {
  const devtoolsPackage = watchedPackage();
  saveSettings({ debuggingProfile: stack.browser.profile, devtoolsPackage });
  await stack.open(
    stack.site.route('/private.html', '<script>setInterval(() => fetch("/private.html"), 200)</script>'),
  );
  const tab = await stack.claim(`${stack.site.page(PAGE).replace('127.0.0.1', 'shop.test')}?token=s3cret`);
  expect(await devtools(tab, 'performance_start_trace', { autoStop: false })).toMatch(/^verified/);
  expect(await tab.act({ action: 'click', target: refOf(await tab.observe(), '0') })).toMatch(/^verified/);
  const trace = await devtools(tab, 'performance_stop_trace');
  expect(Number(/INP: ([\d,]+)/.exec(trace)?.[1].replace(',', '')), trace).toBeGreaterThanOrEqual(250);
  const insightSetId = [...trace.matchAll(/insight set id: (\w+)/g)].at(-1)[1];
  const insight = await devtools(tab, 'performance_analyze_insight', { insightSetId, insightName: 'INPBreakdown' });
  expect(insight).toMatch(/^verified[\s\S]*Processing duration/i);
  expect(trace + insight).not.toMatch(/private|s3cret/);
  expect(readFileSync(join(devtoolsPackage, 'reached'), 'utf8')).toBe('127.0.0.1\n');
});

test('on its own browser, Lighthouse and a heap snapshot work, and their files go with the conversation', async () => {
  saveSettings({});
  const agent = await stack.connectAgent(AGENT);
  await openOwn(agent, stack.site.page(PAGE));
  const audit = await devtools(agent, 'lighthouse_audit');
  expect(audit).toMatch(/^verified[\s\S]*Accessibility: \d+[\s\S]*label/);

  const saved = await devtools(agent, 'take_heapsnapshot', { filePath: '../../heap.heapsnapshot' });
  const path = /saved to (\S+)/.exec(saved)[1];
  expect(path).toMatch(new RegExp(`^${stack.home}/devtools/\\w+/heap.heapsnapshot$`));
  expect(JSON.parse(readFileSync(path, 'utf8')).snapshot.node_count).toBeGreaterThan(1000);
  expect(await devtools(agent, 'get_heapsnapshot_summary', { filePath: path })).toMatch(/^verified/);
  await agent.close();
  await until('its files to go', () => !existsSync(path));
  await stack.must('browser', 'close');
});

test('Stop ends the sidecar’s work, and another conversation never gets at the tab', async () => {
  const agent = await stack.connectAgent(AGENT);
  const tab = await stack.claim(PAGE, { agent });
  expect(await devtools(tab, 'performance_start_trace', { reload: false, autoStop: false })).toMatch(/^verified/);
  expect(await stack.agent.call('browser_devtools', { tab: tab.id })).toMatch(/^refused TAB_OWNED/);
  const pid = await sidecarPid();
  await expect(tab.page.tracing.start()).rejects.toThrow(/already been started/);

  await stack.must('stop');
  await until('the sidecar to end', () => !isRunning(pid));
  const session = await tab.page.createCDPSession();
  await until('its trace to end', () => session.send('Tracing.start').catch(() => false));
  expect(await tab.call('browser_devtools')).toMatch(/^refused REVOKED/);
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
});
