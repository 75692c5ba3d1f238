import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { ToolOption } from '../../adapter/tools/definitions.ts';
import { GUIDANCE } from '../../adapter/tools/guidance.ts';
import { outcomesOf, run, testHome, until, useStack } from '../harness/index.ts';
import { rivalRow, SEEING_MODEL, startWeb } from './dsh.ts';
import { openCard, openDsh, press, show, textOf } from './page.ts';

const stack = useStack({ broker: [], agent: false });
const COUNTER = '<title>Counter</title><button onclick="this.textContent++">0</button>';
const click = { action: 'click', target: 'css=button' };
const browserTools = (turn) => turn.tools().filter((name) => name.startsWith('browser_'));
let dsh = null;
let ui = null;
let chat = null;

beforeAll(async () => {
  dsh = await startWeb(stack, { rows: [SEEING_MODEL] });
  chat = await dsh.converse('Chat');
  ui = await openDsh(stack.browser, dsh);
  await show(ui, chat);
});

/** Claims a fresh counter, with the person's yes to the site. */
async function claimCounter(turn, html = COUNTER) {
  const page = await stack.open(html, { background: true });
  turn.send('browser_tabs', { action: 'claim', url: page.url() });
  const prompt = await chat.prompt();
  expect(prompt.reason).toContain(stack.site.origin);
  await prompt.allow();
  expect(await turn.result()).toContain('button "0"');
  return () => page.$eval('button', (button) => button.textContent);
}

describe('in a conversation', () => {
  test('the model gets the guidance and the skill', async () => {
    const turn = await chat.say('Hello');

    expect(turn.said('system').join()).toContain(GUIDANCE);
    expect(await turn.call('skill', { name: 'reins-browser' })).toContain('STALE_REF');
    await turn.end();
  });

  test("by default each action waits for DSH's own prompt, and its row tells what came of it", async () => {
    const turn = await chat.say('Count');
    const count = await claimCounter(
      turn,
      `${COUNTER.replace('++', " += '<img src=x>'")}<div style="height: 3000px"></div>`,
    );

    turn.send('browser_act', { steps: [click] });
    await press(ui, 'Reject');
    expect(await turn.result()).toMatch(/^refused APPROVAL_DENIED/);
    expect(await count()).toBe('0');
    turn.send('browser_act', { steps: [click] });
    await press(ui, 'Allow once');
    expect(outcomesOf(await turn.result())).toEqual(['verified']);
    expect(await count()).toBe('0<img src=x>');
    // The page is taller than DSH lets an attachment be.
    await turn.call('browser_screenshot', { fullPage: true });

    expect(JSON.stringify(turn.body().messages)).toContain('data:image/');
    await expect.poll(() => textOf(ui, '.reins-step')).toMatch(/^refused.*\nverifiedclick button "0"/);
    expect(await textOf(ui, '[data-tool=browser_act] .reins-site')).toContain(new URL(stack.site.origin).host);
    await until('the screenshot', () => ui.evaluate("document.querySelector('.reins-shot img')?.naturalWidth"));
    expect(await ui.$$('.reins-row img')).toHaveLength(1);
    await turn.end();
  });

  test("a row's link opens the inspector, which no agent may use", async () => {
    await (await ui.$$('[data-tool=browser_act] summary a')).at(-1).click();

    const inspector = await stack.browser.pageAt('#conversation=');
    await expect.poll(() => textOf(inspector)).toContain('verified');
    const url = inspector.url();
    await inspector.close();
    await show(ui, chat);
    const turn = await chat.say('Look');
    for (const spelling of [url, url.replace('127.0.0.1', 'localhost')]) {
      expect(await turn.call('browser_tabs', { action: 'open', url: spelling })).toMatch(/^refused ORIGIN_DENIED/);
    }
    await turn.end();
  });

  test('under full access a new site is a question card, and steps are not asked about', async () => {
    await chat.command('/permission danger-full-access');
    const page = await stack.open(COUNTER, { background: true });
    const turn = await chat.say('Count freely');

    turn.send('browser_tabs', { action: 'claim', url: page.url() });
    await press(ui, 'Allow once');
    await press(ui, 'Submit');

    expect(await turn.result()).toContain('button "0"');
    expect(outcomesOf(await turn.act(click))).toEqual(['verified']);
    await turn.end();
    await chat.command('/permission workspace-write');
  });
});

describe('the settings card', () => {
  beforeAll(() => openCard(ui));

  async function flip(name) {
    const control = `.reins-card [name=${name}]`;
    const was = await ui.$eval(control, (input) => input.checked);
    // By the keyboard, since a second click in the same place would count as a double-click.
    await (await ui.waitForSelector(`${control}:enabled`)).press('Space');
    await ui.waitForSelector(control + (was ? ':not(:checked)' : ':checked'));
  }

  async function toolsOffered() {
    const turn = await chat.say('What can you do?');
    await turn.end();
    return browserTools(turn);
  }

  test('allows a site ahead, and pins conversations to a profile', async () => {
    await ui.locator('.reins-card [name=site]').fill('*.Example.com');
    await ui.keyboard.press('Enter');
    await expect.poll(() => textOf(ui, '.reins-card [role=status]')).toContain('https://*.example.com is allowed');
    expect(readFileSync(join(stack.home, 'settings.json'), 'utf8')).toContain('https://*.example.com');

    await dsh.switches({ browser: 'Work' });
    await expect.poll(() => ui.$eval('.reins-card [name=browser]', (select) => select.value)).toBe('Work');
    const turn = await chat.say('List');
    expect(await turn.call('browser_tabs')).toMatch(/^refused NO_BROWSER .*pinned to the browser "Work"/);
    await ui.select('.reins-card [name=browser]', '');
    await expect.poll(async () => (await dsh.api('reins/state')).switches.browser).toBe('');
    expect(await turn.call('browser_tabs')).not.toMatch(/^refused/);
    await turn.end();
  });

  test('shows every link as good', async () => {
    await expect
      .poll(() => ui.$$eval('.reins-link', (links) => links.map((link) => link.dataset.health)))
      .toEqual(['good', 'good', 'good', 'good']);
  });

  test('takes the tools from the model and adds the optional ones, live, and saves the choice', async () => {
    await flip('tools');
    expect(await toolsOffered()).toEqual([]);
    expect(readFileSync(join(dsh.home, 'settings.yaml'), 'utf8')).toContain('tools: false');
    await flip('tools');
    expect(await toolsOffered()).toHaveLength(11);

    for (const option of ToolOption.options) await flip(option);

    expect(await toolsOffered()).toHaveLength(16);
  });

  test('with policy off a step is not asked about, but a new site still is', async () => {
    await flip('policy');
    const turn = await chat.say('Count');
    const count = await claimCounter(turn);

    expect(outcomesOf(await turn.act(click))).toEqual(['verified']);
    expect(await count()).toBe('1');
    turn.send('browser_navigate', { to: stack.site.otherOrigin });
    await (await chat.prompt()).reject();
    expect(await turn.result()).toMatch(/^refused ORIGIN_DENIED/);
    await turn.end();
  });

  test('with the bridge off the browser is dropped and refused, for every client, until it is on again', async () => {
    const turn = await chat.say('Count');
    await claimCounter(turn);

    await flip('bridge');

    await stack.connected(0);
    expect((await stack.status()).leases).toEqual([]);
    expect(await turn.call('browser_tabs')).toMatch(/^refused NO_BROWSER The bridge is switched off/);
    await expect.poll(() => textOf(ui, '.reins-links')).toContain('The bridge is off');
    const panel = await stack.open(stack.browser.extensionUrl('panel.html'), { background: true });
    await expect.poll(() => textOf(panel, 'header')).toContain('Bridge is off');
    expect((await stack.cli('call', 'browser_tabs')).stdout).toMatch(/^refused NO_BROWSER The bridge is switched off/);

    await flip('bridge');
    await stack.connected(1);
    await turn.end();
  });

  test('says what is wrong with a damaged settings file, and offers no tools meanwhile', async () => {
    const file = join(dsh.home, 'settings.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('tools: true', 'tools: maybe'));

    await expect.poll(() => textOf(ui, '.reins-card [role=alert]')).toMatch(/settings\.yaml.*tools/s);
    expect(await toolsOffered()).toEqual([]);
    await flip('tools');
    expect(await toolsOffered()).toContain('browser_act');
    await expect.poll(() => textOf(ui, '.reins-card [role=alert]')).toBe('');
  });

  test("a fault in drawing it leaves DSH's page standing", async () => {
    await ui.evaluate(() => {
      const real = fetch;
      window.fetch = async (url, init) => {
        if (!String(url).endsWith('/reins/state')) return real(url, init);
        const reply = await (await real(url, init)).json();
        reply.result.value.broker.browsers = null;
        return Response.json(reply);
      };
    });

    await expect.poll(() => textOf(ui)).toContain('Reins could not draw this.');
    expect(await textOf(ui)).toContain('Agent presets');
  });
});

describe("the plugin's routes", () => {
  function statusOf(name, headers, payload = null) {
    const body = JSON.stringify({ rpcId: '1', payload });
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    return new Promise((resolve, reject) => {
      request(`${dsh.url}/api/reins/${name}`, options, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body);
    });
  }

  test("answer only DSH's own page", async () => {
    const change = (headers) => statusOf('change', headers, { bridge: false });

    expect(await statusOf('state', { origin: dsh.url })).toBe(200);
    expect(await change({ origin: stack.site.origin })).toBe(403);
    expect(await change({ origin: 'null' })).toBe(403);
    expect(await change({ host: 'shop.test' })).toBe(403);
    expect(await change({ 'sec-fetch-site': 'same-site' })).toBe(403);
    expect(await change({ 'content-type': 'text/plain' })).toBe(415);
    expect(await statusOf('change', {}, 'x'.repeat(20_000))).toBe(413);
    expect((await dsh.api('reins/state')).switches.bridge).toBe(true);
  });

  test('refuse a switch that does not exist or a size past the limit', async () => {
    await expect(dsh.switches({ brige: false })).rejects.toThrow(/brige/);
    await expect(dsh.switches({ currentPageChars: 1_000_001 })).rejects.toThrow(/1000000/);
  });

  test('say nothing of a held tab but its id', async () => {
    const turn = await chat.say('Count');
    await claimCounter(turn);

    const told = JSON.stringify([await dsh.api('reins/state'), await dsh.api('reins/held', { conversation: chat.id })]);

    expect(told).toContain('"state":"held"');
    expect(told).not.toMatch(/Counter|page-\d|127\.0\.0\.1/);
    await turn.end();
  });
});

test('on a first run the card gives set-up steps that work, and names a clash of tool names', async () => {
  const home = testHome();
  const fresh = await startWeb(home, { rows: [rivalRow(home)] });
  const page = await openDsh(stack.browser, fresh);
  await openCard(page);

  await expect
    .poll(() => textOf(page, '.reins-card [role=alert]'))
    .toMatch(/already has the tools browser_tabs.*reins_/);
  const [, ...setup] = (await page.$eval('.reins-card ol code', (code) => code.textContent)).split(' ');
  const help = await run(inject('dsh').bin, [...setup, '--help'], { env: { ...home.env, DSH_HOME: fresh.home } });
  expect(help.stdout).toContain('Usage: reins setup');
  await page.close();
});
