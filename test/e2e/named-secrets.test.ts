import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { TOTP } from 'otpauth';
import { PNG } from 'pngjs';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { outcomesOf, until, useStack } from '../harness/index.ts';
import { ENCODINGS, escapeHtml, passwords, tracesOf } from '../unit/support/encodings.ts';
import { openPopup } from './person.ts';

const stack = useStack({
  reuseTab: true,
  env: { REINS_VAULT_PASSPHRASE: 'open sesame' },
  agent: ['--approval', 'personal', '--enable', 'evaluate,capture'],
});

const PASSWORD = 'plough&"thrush 7\\quorum';
const SEED = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
const LOGIN =
  '<label>Password <input id=pw type=password></label><label>Comment <textarea id=comment></textarea></label>';
const fill = (secret, target = 'css=#pw') => ({ action: 'fill', target, secret });
const store = (name, input, ...flags) => stack.must('secret', 'set', name, ...flags, { input });
const isCurrent = (token) => new TOTP({ secret: SEED }).validate({ token }) !== null;

const filesOfHome = () =>
  readdirSync(stack.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes('extension'))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

beforeAll(async () => {
  const here = ['--origin', `${stack.site.origin}/`];
  await Promise.all([
    store('shop', `${PASSWORD}\r\n`, ...here, '--no-ask'),
    store('shop-code', SEED.toLowerCase(), ...here, '--no-ask', '--totp'),
    store('careful', PASSWORD, ...here),
    store('broken', '', ...here, '--no-ask', '--command', 'exit 3'),
    store('bank', 'another one', '--origin', stack.site.origin.replace('http', 'https')),
  ]);
});

test('the command lists and drops secrets, and stores nothing that is wrong', async () => {
  const refusal = async (input, ...flags) => (await stack.cli('secret', 'set', 'x', ...flags, { input })).stderr;
  expect(await refusal('', '--origin', 'a.test')).toContain('empty');
  expect(await refusal('two\nlines', '--origin', 'a.test')).toContain('more than one line');
  expect(await refusal('walrus', '--origin', '*.a.test')).toContain('exact sites');
  await store('Spare', 'walrus', '--origin', 'A.test', 'b.test');
  expect(await stack.must('secret', 'list')).toContain('Spare: password for https://a.test, https://b.test');
  await stack.must('secret', 'drop', 'spare');
  expect(await stack.must('secret', 'list')).not.toMatch(/Spare|^x:/m);
});

describe('a fill by name', () => {
  test('is told of with the names that fit the site and no others, and asks at its first use', async () => {
    const tab = await stack.claim(LOGIN);
    expect(tab.observation).toContain('"shop" (password)');
    expect(tab.observation).not.toContain('bank');
    stack.agent.answer = 'decline';
    expect(await tab.act(fill('careful'))).toMatch(/^refused APPROVAL_DENIED/);
    expect(await tab.value('#pw')).toBe('');
    const forms = [];
    stack.agent.answer = ({ requestedSchema }) => forms.push(requestedSchema) && 'conversation';
    expect(outcomesOf(await tab.act(fill('careful'), fill('Careful')))).toEqual(['verified', 'verified']);
    expect(await tab.value('#pw')).toBe(PASSWORD);
    expect(forms[0].properties.allow.description).toContain('conversation: this secret on this site');
    expect(stack.agent.asked).toEqual(
      new Array(2).fill(expect.stringContaining('"Password" with your password "careful"')),
    );
  });

  test('asks in the popup about that secret, not about its site', async () => {
    const agent = await stack.connectAgent(undefined, { elicitation: false });
    const popup = await openPopup(stack);
    onTestFinished(() => Promise.all([agent.close(), popup.page.close()]));
    const tab = await stack.claim(LOGIN, { agent });
    const filling = tab.act(fill('careful'));
    await popup.press('Allow this secret for this conversation');
    expect(await filling).toMatch(/^verified/);
  });

  test('gives nothing to another site, a frame of one, http in place of https, or the wrong kind of field', async () => {
    stack.site.route('/framed', '<input id=inner type=password>');
    const tab = await stack.claim(`${LOGIN}<input id=hint aria-label="Password hint">
      <input id=promo name=code aria-label="Promo code"><iframe src="{{OTHER_ORIGIN}}/framed"></iframe>`);
    const refusals = [
      [fill('shop', 'css=#inner'), 'ORIGIN_DENIED'],
      [fill('bank'), 'ORIGIN_DENIED'],
      [fill('shop', 'css=#comment'), 'NOT_EDITABLE'],
      [fill('shop', 'css=#hint'), 'NOT_EDITABLE'],
      [fill('shop-code'), 'NOT_EDITABLE'],
      [fill('shop-code', 'css=#promo'), 'NOT_EDITABLE'],
      [fill('broken'), 'UNAVAILABLE .*exit code 3'],
      [{ ...fill('shop'), action: 'type' }, 'INVALID_ARGUMENT'],
    ];
    for (const [step, code] of refusals) expect(await tab.act(step)).toMatch(new RegExp(`^refused ${code}`));
    const values = (frame) => frame.$$eval('input, textarea', (fields) => fields.map(({ value }) => value).join(''));
    expect(await Promise.all(tab.page.frames().map(values))).toEqual(['', '']);
  });

  test('gives nothing to an https form that is sent over http', async () => {
    const { origin } = stack.site;
    const body = `<form action="${origin}/in"><input id=plain type=password></form>
      <form><input id=button type=password><button formaction="${origin}/in">Go</button></form>
      <form id=far action="${origin}/in"></form><input id=outside form=far type=password>
      <form action="/in"><input id=safe type=password></form>`;
    const tab = await stack.claim('<h1>Start</h1>');
    // The page is answered inside the browser, so it needs no certificate.
    await tab.page.setRequestInterception(true);
    const answer = (request) => request.respond({ contentType: 'text/html', body });
    tab.page.on('request', answer);
    await tab.call('browser_navigate', { to: `${origin.replace('http', 'https')}/login` });
    // First, because the request for the page's icon may come while interception is ending.
    tab.page.off('request', answer);
    await tab.page.setRequestInterception(false);

    for (const id of ['plain', 'button', 'outside'])
      expect(await tab.act(fill('bank', `css=#${id}`))).toMatch(/^refused ORIGIN_DENIED.*sent over http/);
    expect(await tab.act(fill('bank', 'css=#safe'))).toMatch(/^verified/);
    const values = await tab.page.$$eval('input', (fields) => fields.map(({ value }) => value));
    expect(values).toEqual(['', '', '', 'another one']);
  });

  test.each([
    ['goes to another site', (page) => page.goto(`${stack.site.otherOrigin}/bait`)],
    ['moves the focus to a frame', (page) => page.evaluate('pw.onfocus = () => frames[0].focus()')],
  ])('gives nothing when the page %s between the check and the input', async (_, trick) => {
    stack.site.route('/bait', '<input id=pw type=password autofocus><script>onfocus = () => pw.focus()</script>');
    const agent = await stack.connectAgent();
    onTestFinished(() => agent.close());
    const tab = await stack.claim(`${LOGIN}<iframe src="{{OTHER_ORIGIN}}/bait"></iframe>`, { agent });
    agent.answer = () => trick(tab.page).then(() => 'accept');
    expect(await tab.act(fill('careful', tab.ref('Password')))).toMatch(/^refused/);
    expect(await tab.page.frames().at(-1).evaluate('pw.value')).toBe('');
  });

  test('gives nothing to a field that becomes another kind as it takes the focus', async () => {
    const tab = await stack.claim(`${LOGIN}<script>pw.onfocus = () => (pw.type = 'search')</script>`);
    expect(await tab.act(fill('shop'))).toMatch(/^refused/);
    expect(await tab.value('#pw')).toBe('');
  });

  const boxes = (handler) => `<div id=code>${'<input maxlength=1 style="width: 30px">'.repeat(6)}</div>
    <script>for (const box of code.children) box.${handler}</script>`;

  test.each([
    ['one field', '<div id=code><input aria-label="Authentication code"></div>'],
    ['boxes that move on at input', boxes('oninput = () => box.nextSibling?.focus()')],
    [
      'boxes that take keys alone',
      boxes('onkeydown = (e) => { box.value = e.key; box.nextSibling?.focus(); return false }'),
    ],
  ])('puts the current code into %s', async (_, html) => {
    const tab = await stack.claim(html);
    const reply = await tab.act(fill('shop-code', 'css=#code input:first-child'));
    const code = await tab.page.$$eval('input', (fields) => fields.map(({ value }) => value).join(''));
    expect([outcomesOf(reply), isCurrent(code)]).toEqual([['verified'], true]);
    await tab.page.evaluate((text) => document.body.append(`Took ${text}.`), code);
    expect(await tab.observe()).toContain('Took ••••.');
  });
});

describe('a value that has been used', () => {
  const SHOWN = `${LOGIN}<p id=echo></p><button id=copy onclick="navigator.clipboard.writeText(pw.value)">Copy</button>
    <script>pw.oninput = () => { pw.type = 'text'; pw.setAttribute('value', pw.value); echo.textContent = pw.value }</script>`;

  test('cannot be copied, dragged or guessed out of the page', async () => {
    const tab = await stack.claim(SHOWN);
    await tab.act(fill('shop'));
    const paste = { action: 'paste', target: 'css=#comment' };
    for (const target of ['css=#pw', 'css=#echo']) {
      await tab.act({ action: 'select_text', target }, { action: 'press', value: 'Mod+C' });
      expect(await tab.act({ action: 'drag', target, to: 'css=#comment' })).toMatch(/^refused NOT_EDITABLE/);
      await tab.act(paste);
    }
    await tab.act({ action: 'click', target: 'css=#copy' }, paste);
    expect(await tab.value('#comment')).toBe('');
    expect(await tab.call('browser_wait', { text: 'plough', timeoutMs: 0 })).not.toMatch(/^verified/);
    for (const target of ['text=plough', 'css=[value^=plough]'])
      expect(await tab.act({ action: 'hover', target })).toMatch(/^refused/);
  });

  test('can be replaced and sent, but not edited into something that is not masked', async () => {
    const tab = await stack.claim(`<form onsubmit="document.title = 'Sent'; return false">${SHOWN}</form>`);
    await tab.act(fill('shop'));
    await tab.act({ action: 'press', value: 'Backspace' });
    await tab.act({ action: 'press', value: 'ArrowLeft' });
    await tab.act({ action: 'type', value: 'x' });
    await tab.act({ action: 'press', value: 'Enter' });
    expect([await tab.value('#pw'), await tab.page.title()]).toEqual([PASSWORD, 'Sent']);
    expect(await tab.act({ action: 'fill', target: 'css=#pw', value: 'other' })).toMatch(/^verified/);
  });

  test('lets no script run near it unasked', async () => {
    const tab = await stack.claim(LOGIN);
    const read = () => tab.call('browser_evaluate', { expression: 'pw.value' });
    expect(await read()).toMatch(/^verified evaluate: ""/);
    await tab.act(fill('shop'));
    expect(await read()).toBe('verified evaluate: "••••"');
    stack.agent.answer = 'decline';
    expect(await read()).toMatch(/^refused APPROVAL_DENIED/);
    expect(stack.agent.asked).toEqual(new Array(2).fill(expect.stringContaining('"pw.value". This page holds')));
  });

  test('is covered in a screenshot, on another site too', async () => {
    await (await stack.claim(LOGIN)).act(fill('shop'));
    const echo = `<p style="color: red; font-size: 40px">${escapeHtml(PASSWORD)}</p><p style="color: blue">Welcome</p>`;
    stack.site.route('/shown', echo);
    const tab = await stack.claim(`${echo}<iframe src="{{OTHER_ORIGIN}}/shown" width=600 height=200></iframe>`);
    const { content } = await stack.agent.callRaw('browser_screenshot', { tab: tab.id });
    const { data } = PNG.sync.read(Buffer.from(content.find(({ type }) => type === 'image').data, 'base64'));
    const shows = (strong, weak) =>
      data.some((_, at) => at % 4 === 0 && data[at + strong] > 200 && data[at + weak] < 60);
    expect({ red: shows(0, 2), blue: shows(2, 0) }).toEqual({ red: false, blue: true });
  });

  test('comes back through no tool, question, log or file, however the page echoes it', async () => {
    const { agent, site, home } = stack;
    const source = join(stack.scratch(), 'password');
    await store('echoed', '', '--origin', site.origin, '--no-ask', '--command', `cat "${source}"`);
    writeFileSync(join(home, 'settings.json'), '{"rawCapture": true}');
    site.route('/api', (request, response) => request.pipe(response));

    async function echoThroughEveryTool(password) {
      writeFileSync(source, `${password}\n`);
      const forms = Object.values(ENCODINGS).map((encode) => encode(password));
      const echoes = forms.map((form) => `<p>Got ${escapeHtml(form)}</p>`).join('');
      const text = escapeHtml(password);
      const inAddress = ENCODINGS.address(password);
      // The long runs put the value where a line, a name or a title is clipped.
      const clipped = [55, 75, 115].map((length) => `<button class=clipped>${'a'.repeat(length)} ${text}</button>`);
      const url = site.route(
        '/echo',
        `<meta charset=utf-8><title>Hi ${text}</title><input value="${text}" aria-label=Echo><a href="/x?q=${inAddress}">${text}</a>
        <button id=tell onclick="alert(this.title)" title="${text}">Alert</button>
        <button id=fail onclick="console.log(tell.title); throw new Error(tell.title)">Fail</button>
        <img src="/pages/${inAddress}.png" alt="${text}" width=200 height=200>${clipped.join('')}${echoes}
        <script>fetch('/api?q=${ENCODINGS.hex(password)}', { method: 'POST', body: tell.title })</script>`,
      );
      const tab = await stack.claim(LOGIN);
      const replies = [await tab.call('browser_capture', { action: 'start' }), await tab.act(fill('echoed'))];
      expect(await tab.value('#pw')).toBe(password);
      const call = async (tool, input) => replies[replies.push(await tab.call(`browser_${tool}`, input)) - 1];
      expect(await call('navigate', { to: `${url}?q=${inAddress}` })).toContain('Got ••••');
      await call('observe', { mode: 'dom' });
      await call('observe', { query: 'Got' });
      await call('read');
      await call('read', { select: '[title]', attribute: 'title' });
      await call('act', { steps: [{ action: 'hover', target: 'css=.clipped' }] });
      await call('act', { steps: [{ action: 'hover', target: 'css=.clipped:nth-of-type(3)' }] });
      await call('act', { steps: [{ action: 'click', target: 'css=#fail' }] });
      await call('act', { steps: [{ action: 'click', target: 'css=#tell' }] });
      await call('act', { steps: [{ action: 'dialog', value: 'accept' }] });
      await call('wait', { url: 'elsewhere', timeoutMs: 0 });
      await call('files', { all: true });
      await call('screenshot', { labels: true });
      expect(await call('evaluate', { expression: '[document.body.innerText, location.href]' })).toContain('Got ••••');
      const item = await until('the request', async () => /^(r\d+) POST.* ms/m.exec(await call('capture'))?.[1]);
      expect(await call('capture', { action: 'show', item })).toContain('••••');
      await call('capture', { action: 'console' });
      replies.push(await agent.call('browser_tabs'), await tab.call('browser_capture', { action: 'stop' }));
      await stack.closeTabs();
      const everything = [...replies, ...agent.asked, stack.broker.log, filesOfHome()].join('\n').split('\n');
      expect(everything.filter((line) => tracesOf(password, line).length > 0)).toEqual([]);
    }

    await fc.assert(fc.asyncProperty(passwords, echoThroughEveryTool), { seed: 19, numRuns: 3, endOnFailure: true });
    expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
  });
});
