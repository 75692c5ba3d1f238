import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { ROOT, testHome, until, useStack } from '../harness/index.ts';
import { farSide, startSshd } from '../harness/relay.ts';
import { leaseOn, openPopup } from './person.ts';

const stack = useStack({ agent: false });
const COUNTER = '<title>Counter</title><button onclick="this.textContent += 1">Add</button>';
const CLICK = { action: 'click', target: 'css=button' };
let far = null;
let popup = null;

const save = (settings) => writeFileSync(join(stack.home, 'settings.json'), JSON.stringify(settings));
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function connect(side = far, args = []) {
  const agent = await side.connectAgent(args);
  onTestFinished(() => agent.close());
  return agent;
}

beforeAll(async () => {
  far = farSide(stack);
  popup = await openPopup(stack);
});
beforeEach(() => save({}));

// `npm run test:ssh` takes this one through a real sshd. Installing one starts a service, so no other command needs it.
test('files travel both ways and the journal stays with the person', async () => {
  const side = process.env.THROUGH_SSHD ? farSide(stack, await startSshd(stack)) : far;
  const agent = await connect(side);
  const [outgoing, incoming] = [randomBytes(700_000), randomBytes(700_000)];
  writeFileSync(join(agent.workspace, '简历 1.bin'), outgoing);
  let received = null;
  stack.site.route('/receive', async (request, response) => {
    received = { name: decodeURIComponent(request.headers.name), digest: digest(await buffer(request)) };
    response.end();
  });
  stack.site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end(incoming),
  );
  const tab = await stack.claim(
    `<input type="file" id="file"> <a href="/report">Report</a> <button onclick="const [body] = file.files;
      fetch('/receive', { method: 'POST', body, headers: { name: encodeURIComponent(body.name) } }); this.remove()">Go</button>`,
    { agent },
  );

  expect(await tab.act({ action: 'upload', target: 'css=#file', value: '简历 1.bin' })).toMatch(/^verified/);
  // In a later call, since Chrome reads the file only now.
  expect(await tab.act(CLICK, { action: 'click', target: 'css=a' })).toMatch(/^verified.*\nverified/);
  await expect.poll(() => received).toEqual({ name: '简历 1.bin', digest: digest(outgoing) });

  const listed = await until('the download', async () => /saved (".*")/.exec(await tab.call('browser_files')));
  expect(await tab.call('browser_files', { action: 'save', item: 'd1' })).toContain(listed[1]);
  const downloads = join(agent.workspace, 'downloads');
  expect(readdirSync(downloads).map((name) => join(downloads, name))).toEqual([JSON.parse(listed[1])]);
  expect(digest(readFileSync(JSON.parse(listed[1])))).toBe(digest(incoming));

  expect(existsSync(side.home)).toBe(false);
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
});

test("a screenshot and a page's image are saved where the agent can read them", async () => {
  const side = farSide(stack);
  const agent = await connect(side);
  const image = readFileSync(join(ROOT, 'docs/images/demo.png'));
  const tab = await stack.claim(`<img src="${stack.site.route('/photo.png', image)}">`, { agent });

  const [, screenshot] = /^saved: (.*)/m.exec(await tab.call('browser_screenshot'));
  expect(readdirSync(join(side.home, 'screenshots')).map((name) => join(side.home, 'screenshots', name))).toEqual([
    screenshot,
  ]);

  const [item] = /^m\d+(?=.*photo)/m.exec(await tab.call('browser_files'));
  const path = join(agent.workspace, 'downloads/photo.png');
  expect(await tab.call('browser_files', { action: 'save', item })).toContain(path);
  expect(digest(readFileSync(path))).toBe(digest(image));
  expect(readdirSync(join(stack.home, 'downloads'))).toEqual([]);
});

test("the far side reaches no folder of the person's, not even one that they opened to local agents", async () => {
  const folder = stack.scratch('documents');
  const file = join(folder, 'taxes.txt');
  writeFileSync(file, 'private');
  save({ uploadFolders: [folder] });
  const tab = await stack.claim('<input type="file">', { agent: await connect() });
  expect(await tab.act({ action: 'upload', target: 'css=input', value: file })).toMatch(/^refused PATH_DENIED/);
  expect(await tab.value('input')).toBe('');

  const naming = await connect(far, ['--workspace', folder]);
  const opened = await naming.call('browser_tabs', { action: 'open', browser: 'own', url: pathToFileURL(file).href });
  expect(opened).toMatch(/^refused ORIGIN_DENIED/);
});

test('the far side can neither waive a question nor answer it', async () => {
  const agent = await connect(far, ['--approval', 'personal', '--trust-origin', stack.site.origin]);
  const tab = await stack.claim(COUNTER, { agent });
  save({ approvalMode: 'trusted', allowedOrigins: [stack.site.origin] });

  const denied = tab.act(CLICK);
  await expect.poll(popup.text).toContain('Remote: test agent');
  await popup.press('Deny');

  expect(await denied).toMatch(/^refused APPROVAL_DENIED/);
  expect(agent.asked).toEqual([]);
  expect(await tab.text('button')).toBe('Add');
});

test("the far side cannot lift a Stop, act as the person or use a local conversation's tab", async () => {
  const conversation = { client: 'dsh', name: 'one', label: 'DSH' };
  const [client, local] = [far.client(), stack.client()];
  const call = async (from, tool, input) => (await from.callTool({ conversation, policy: {}, tool, input })).text;
  const open = { action: 'open', url: stack.site.page(COUNTER) };
  const [tab] = /\bt\d+/.exec(await call(local, 'browser_tabs', open));
  expect(await call(client, 'browser_act', { tab, steps: [CLICK] })).toMatch(/^refused TAB_OWNED/);
  expect((await client.request('status', null)).leases).toEqual([]);
  local.close();

  for (const [method, params] of [
    ['view.address', null],
    ['own.command', { action: 'state' }],
    ['shutdown', null],
  ])
    await expect(client.request(method, params)).rejects.toThrow('cannot be done through the relay');

  expect(await call(client, 'browser_tabs', open)).toContain('button "Add"');
  expect((await client.request('status', null)).leases).toMatchObject([{ scope: 'scope:dsh-one' }]);
  await client.request('conversation.event', { conversation, type: 'person.stopped' });
  await client.request('conversation.event', { conversation, type: 'person.messaged' });
  await expect(client.request('conversation.event', { conversation, type: 'person.resumed' })).rejects.toThrow(
    'cannot be done through the relay',
  );
  expect(await call(client, 'browser_tabs', open)).toMatch(/^refused REVOKED The person pressed Stop/);
  await popup.press('Allow again', 'Remote: DSH');
  await expect.poll(() => call(client, 'browser_tabs', open)).toContain('button "Add"');
  client.close();
});

test.each(['mcp', 'cli'])(
  'a link of %s that drops mid-step revokes, sends nothing twice and comes back',
  async (kind) => {
    const client = far.client();
    onTestFinished(() => client.close());
    const conversation = { client: kind, name: 'dropped', label: kind };
    const call = async (tool, input) => (await client.callTool({ conversation, policy: {}, tool, input })).text;
    const page = await stack.open(COUNTER);
    const claim = () => call('browser_tabs', { action: 'claim', url: page.url() });
    const label = () => page.$eval('button', (button) => button.textContent);
    const [tab] = /\bt\d+/.exec(await claim());

    const cut = call('browser_act', { steps: [{ ...CLICK, expect: { text: 'Never', timeoutMs: 20_000 } }, CLICK] });
    await expect.poll(label).toBe('Add1');
    process.kill(far.relayPid(), 'SIGKILL');

    expect(await cut).toMatch(/^uncertain/);
    await expect.poll(() => leaseOn(stack, tab)).toBeUndefined();
    expect(await call('browser_act', { tab, steps: [CLICK] })).toMatch(/^refused/);
    expect(await label()).toBe('Add1');
    await claim();
    expect(await call('browser_act', { steps: [CLICK] })).toMatch(/^verified/);
    expect(await label()).toBe('Add11');
  },
);

test('commands go through the relay, and a command that fails is quoted and starts no broker', async () => {
  expect(await stack.must('doctor', { env: far.env })).toMatch(/^ok +relay/);
  const page = await stack.open(COUNTER);
  const claim = JSON.stringify({ action: 'claim', url: page.url() });
  await stack.must('call', 'tabs', claim, { env: far.env });
  expect(await stack.must('call', 'act', JSON.stringify({ steps: [CLICK] }), { env: far.env })).toMatch(/^verified/);

  expect((await stack.cli('journal', { env: far.env })).stderr).toContain("the journal is on the browser's machine");

  const unreachable = farSide(stack, 'echo "Permission denied (publickey)." >&2; exit 255');
  const { ok, stdout } = await stack.cli('call', 'tabs', { env: unreachable.env });
  expect(ok).toBe(false);
  expect(stdout).toMatch(/^refused UNAVAILABLE The command in REINS_VIA .*Permission denied/);
  expect(existsSync(unreachable.home)).toBe(false);
});

test("the relay starts the person's broker when none runs, and that broker outlives the link", async () => {
  const home = testHome();
  const { pid } = JSON.parse(await home.must('status', '--json', { env: farSide(home).env }));
  expect(await home.status()).toMatchObject({ pid, automatic: true });
});
