import { readFileSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { GUIDANCE } from '../../adapter/tools/guidance.ts';
import { outcomesOf, serveSite, useStack } from '../harness/index.ts';

const stack = useStack({ broker: [], agent: [] });
const COUNTER = '<button onclick="this.textContent++">0</button>';
const click = { action: 'click', target: 'css=button' };

async function connect(...args) {
  const agent = await stack.connectAgent(...args);
  onTestFinished(agent.close);
  return agent;
}

test('the default tools fit in 8 kB, and come with the guidance', async () => {
  const list = await stack.agent.client.listTools();

  expect(list.tools.map(({ name }) => name.replace('browser_', '')).sort()).toEqual(
    'act files handoff navigate observe read routine screenshot table tabs wait'.split(' '),
  );
  expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThanOrEqual(8000);
  expect(stack.agent.client.getInstructions()).toBe(GUIDANCE);
});

test.each([
  ['browser_act', { steps: [{ action: 'poke' }] }, /steps\[0\]\.action/],
  ['browser_act', { steps: Array(21).fill(click) }, /20/],
  ['browser_navigate', { url: 'https://shop.test' }, /takes to, tab/],
  ['browser_act', 'click Save', /browser_act takes steps, tab/],
  ['browser_click', {}, /browser_act/],
  ['browser_evaluate', { expression: '1' }, /--enable evaluate/],
])('a wrong call of %s is a refusal that the model can read', async (tool, input, hint) => {
  const { content, isError } = await stack.agent.callRaw(tool, input);

  expect(isError).toBe(true);
  expect(content[0].text).toMatch(/^refused INVALID_ARGUMENT /);
  expect(content[0].text).toMatch(hint);
});

test('a slip with one meaning costs no call, even one that the SDK would turn away', async () => {
  const agent = await connect([]);
  const url = stack.site.page(COUNTER);
  expect(await agent.call('browser_tabs', { url })).toContain('button "0"');
  const step = { ...click, value: null };
  const slips = [{ steps: JSON.stringify([step]), tab: null }, JSON.stringify({ steps: step }), [step]];
  for (const [index, input] of slips.entries())
    expect(await agent.call('browser_act', input)).toMatch(new RegExp(`^verified[^]*button "${index + 1}"`));
  expect(await agent.call('browser_tabs', null)).toContain(url);
});

test('--enable lists the optional tools named, however they are spelled', async () => {
  const { client } = await connect(['--enable', 'Evaluate, browser_capture']);

  const names = (await client.listTools()).tools.map(({ name }) => name);

  expect(names).toHaveLength(13);
  expect(names).toEqual(expect.arrayContaining(['browser_evaluate', 'browser_capture']));
});

test('an unknown name for --enable ends the server with the choices', async () => {
  const { ok, stderr } = await stack.cli('mcp', '--enable', 'capture,everything');

  expect(ok).toBe(false);
  expect(stderr).toMatch(/login, evaluate, capture, devtools/);
});

test('a site is remembered only when the person chooses "always"', async () => {
  const site = await serveSite();
  onTestFinished(site.close);
  const url = site.page(COUNTER);
  const agent = await connect([]);
  const open = async () => {
    agent.asked.length = 0;
    expect(await agent.call('browser_tabs', { action: 'open', url })).toContain('button "0"');
    await agent.endTurn();
    return agent.asked.join('\n');
  };

  agent.answer = 'accept';
  expect(await open()).toContain(site.origin);
  expect(await open()).toContain(site.origin);
  agent.answer = 'always';
  expect(await open()).toContain(site.origin);

  expect(JSON.parse(readFileSync(join(stack.home, 'settings.json'), 'utf8')).allowedOrigins).toEqual([site.origin]);
});

async function claimCounter(agent) {
  const page = await stack.open(COUNTER);
  expect(await agent.call('browser_tabs', { action: 'claim', url: page.url() })).toContain('button "0"');
  return () => page.$eval('button', (button) => button.textContent);
}

test('a declined or dismissed question sends no input', async () => {
  const count = await claimCounter(stack.agent);

  // A person takes a while to read, and that is all that tells their dismissal from a client's own.
  const afterReading = (action) => () => setTimeout(1100, { action });
  for (const answer of ['decline', afterReading('decline'), afterReading('cancel')]) {
    stack.agent.answer = answer;
    expect(await stack.agent.act(click)).toMatch(/^refused APPROVAL_DENIED/);
  }
  expect(await count()).toBe('0');
  stack.agent.answer = 'accept';
  expect(outcomesOf(await stack.agent.act(click))).toEqual(['verified']);
  expect(await count()).toBe('1');
});

test('a batch is marked as an error when a later step is refused, and not when the page says "refused"', async () => {
  const page = await stack.open(`${COUNTER}<pre>Log:\nrefused NOT_FOUND</pre>`);
  const claimed = await stack.agent.callRaw('browser_tabs', { action: 'claim', url: page.url() });
  const read = await stack.agent.callRaw('browser_read');
  const whole = await stack.agent.callRaw('browser_act', { steps: [click] });
  const cut = await stack.agent.callRaw('browser_act', { steps: [click, { ...click, target: 'css=#none' }, click] });

  expect(read.content[0].text).toContain('refused NOT_FOUND');
  expect(outcomesOf(cut.content[0].text)).toEqual(['verified', 'refused', 'skipped']);
  expect([claimed, read, whole, cut].map(({ isError }) => isError === true)).toEqual([false, false, false, true]);
  expect(await page.$eval('button', (button) => button.textContent)).toBe('2');
});

test('cancelling a call withdraws its question, and a late yes does nothing', async () => {
  const count = await claimCounter(stack.agent);
  const cancel = new AbortController();
  let withdrawn = false;
  stack.agent.answer = async (_params, signal) => {
    cancel.abort();
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    withdrawn = true;
    return 'accept';
  };

  await expect(stack.agent.call('browser_act', { steps: [click] }, { signal: cancel.signal })).rejects.toThrow();

  await expect.poll(() => withdrawn).toBe(true);
  expect(await stack.agent.observe()).toContain('button "0"');
  expect(await count()).toBe('0');
});

test('a screenshot arrives as an image, with the path of its file', async () => {
  await claimCounter(stack.agent);

  const [text, image] = (await stack.agent.callRaw('browser_screenshot')).content;

  expect(image.mimeType).toMatch(/^image\//);
  expect(readFileSync(/\/\S+\.(png|jpe?g)/.exec(text.text)[0]).toString('base64')).toBe(image.data);
});

test('closing stdin ends the conversation and the process', async () => {
  const agent = await connect([]);
  await claimCounter(agent);
  const [{ scope }] = (await stack.status()).leases;
  const server = agent.transport._process;

  server.stdin.end();

  await expect.poll(() => server.exitCode).toBe(0);
  expect((await stack.status()).leases).toEqual([]);
  expect(await stack.journal()).toContainEqual(
    expect.objectContaining({ actor: scope, type: 'scope.ended', source: 'adapter' }),
  );
});

test('files come from --workspace, else the roots, else the directory, and never from a whole disk or home', async () => {
  const page = await stack.open('<input type=file>');
  const [named, root] = [stack.scratch('named'), stack.scratch('root')];
  for (const folder of [named, root]) writeFileSync(join(folder, 'a.txt'), 'a');
  const uploads = async (args, options) => {
    const agent = await connect(args, options);
    await agent.call('browser_tabs', { action: 'claim', url: page.url() });
    const results = [];
    for (const folder of [named, root])
      results.push(await agent.act({ action: 'upload', target: 'css=input', value: join(folder, 'a.txt') }));
    await agent.endTurn();
    return results.map((result) => /^(verified|refused \w+)/.exec(result)[0]);
  };
  const disk = parse(named).root;
  const denied = 'refused PATH_DENIED';

  expect(await uploads([], { cwd: disk, roots: [disk] })).toEqual([denied, denied]);
  expect(await page.$eval('input', (input) => input.files.length)).toBe(0);
  expect(await uploads([], { cwd: named, roots: [root] })).toEqual([denied, 'verified']);
  expect(await uploads(['--workspace', named], { cwd: disk, roots: [root] })).toEqual(['verified', denied]);
  expect((await stack.cli('mcp', '--workspace', '')).stderr).toContain('is not a folder');
});
