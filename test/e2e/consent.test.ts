import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { outcomesOf, until, useStack } from '../harness/index.ts';
import { openPopup } from './person.ts';

const stack = useStack({ broker: [], agent: false });
const COUNTER = '<title>Counter</title><input aria-label=Name><button onclick="this.textContent += 1">Add</button>';
const CLICK = { action: 'click', target: 'css=button' };
let popup = null;

const settingsFile = () => join(stack.home, 'settings.json');
const save = (settings) => writeFileSync(settingsFile(), JSON.stringify(settings));
const elsewhere = (url) => url.replace(stack.site.origin, stack.site.otherOrigin);
const open = (agent, url) => agent.call('browser_tabs', { action: 'open', url });

async function connect(mode, options) {
  const agent = await stack.connectAgent(mode ? ['--approval', mode] : [], options);
  onTestFinished(() => agent.close());
  return agent;
}

/** Holds back the agent's next question, and gives the function that answers it. */
const nextQuestion = (agent) =>
  new Promise((asked) => {
    agent.answer = (_, withdrawn) => new Promise((answer) => asked({ answer, withdrawn }));
  });

beforeAll(async () => {
  popup = await openPopup(stack);
});
beforeEach(() => save({ allowedOrigins: [stack.site.origin], trustedOrigins: [stack.site.origin] }));
afterEach(() => until('every lease to end', async () => (await stack.status()).leases.length === 0));

describe('restricted mode', () => {
  beforeAll(async () => {
    stack.agent = await stack.connectAgent(['--approval', 'trusted']);
    return () => stack.agent.close().then(() => (stack.agent = undefined));
  });
  // Hooks run innermost first, and the outer one waits for the leases.
  afterEach(() => stack.agent.endTurn());

  test('tabs on other origins are counted and not shown', async () => {
    await stack.open(COUNTER);
    await stack.open(elsewhere(stack.site.page('<title>Diagnosis</title>')));
    const list = await stack.agent.call('browser_tabs');
    expect(list).toContain('"Counter"');
    expect(list).toMatch(/\d other tabs not shown/);
    expect(list).not.toMatch(/Diagnosis|localhost/);
  });

  test('a tab of the person’s needs their consent, and one that the agent opens needs only its origin', async () => {
    const { agent } = stack;
    const page = await stack.open(COUNTER);
    agent.answer = 'decline';
    expect(await agent.claim(page.url())).toMatch(/^refused APPROVAL_DENIED/);
    expect(agent.asked).toEqual([`Let the agent work in your tab "Counter" on ${stack.site.origin}?`]);
    expect(await open(agent, page.url())).toContain('button "Add"');
    expect(agent.asked).toHaveLength(1);
  });

  test('sharing a tab in the popup is consent to one claim of it', async () => {
    const { agent } = stack;
    await stack.open(elsewhere(stack.site.page(COUNTER)));
    const over = await openPopup(stack);
    await over.press('Share this tab');
    await expect.poll(over.text).toContain('Stop sharing');
    expect(await agent.claim('localhost')).toContain('button "Add"');
    expect(agent.asked).toEqual([]);
    await agent.endTurn();
    expect(await agent.call('browser_tabs')).not.toContain('localhost');
    await over.page.close();
  });

  test('a new origin is allowed once, which lasts the turn, or always, until it is removed in the popup', async () => {
    const { agent, site } = stack;
    const url = elsewhere(site.page(COUNTER));
    agent.answer = 'decline';
    expect(await open(agent, url)).toMatch(/^refused ORIGIN_DENIED/);
    expect(site.requests).not.toContain(`GET ${new URL(url).pathname}`);

    Object.assign(agent, { answer: 'accept', asked: [] });
    await open(agent, url);
    expect(await agent.observe()).toContain('button "Add"');
    expect(agent.asked).toEqual([expect.stringContaining(`use ${site.otherOrigin}?`)]);
    await agent.endTurn();

    Object.assign(agent, { answer: { action: 'accept', content: { allow: 'always' } }, asked: [] });
    await open(agent, url);
    await agent.endTurn();
    agent.answer = 'decline';
    expect(await agent.call('browser_tabs', { action: 'claim', url })).toMatch(/^refused NOT_FOUND/);
    expect(JSON.parse(readFileSync(settingsFile(), 'utf8')).allowedOrigins).toContain(site.otherOrigin);
    agent.answer = 'accept';
    await open(agent, url);
    expect(agent.asked.filter((text) => text.startsWith('Allow the agent to use'))).toHaveLength(1);

    await popup.press(`Remove ${site.otherOrigin}`);
    await expect.poll(() => readFileSync(settingsFile(), 'utf8')).not.toContain(site.otherOrigin);
    agent.answer = 'decline';
    expect(await agent.observe()).toMatch(/^refused ORIGIN_DENIED/);
  });

  test('a site that is removed in the middle of a batch gets no more of it', async () => {
    const tab = await stack.claim(`${COUNTER}<p></p>`);
    const batch = tab.act({ ...CLICK, expect: { text: 'Go on', timeoutMs: 30_000 } }, CLICK);
    await expect.poll(() => tab.text('button')).toBe('Add1');
    stack.agent.answer = 'decline';
    await popup.press(`Remove ${stack.site.origin}`);
    await expect.poll(popup.text).not.toContain(stack.site.origin);
    await tab.page.$eval('p', (note) => note.append('Go on'));
    expect(await batch).toContain('refused ORIGIN_DENIED');
    expect(await tab.text('button')).toBe('Add1');
  });

  test('the origin is checked again after a redirect and after a link', async () => {
    const { agent, site } = stack;
    const secret = elsewhere(site.page('<title>Ledger</title><h1>Balance 9,000</h1>'));
    const hop = site.route('/hop', (_, response) => response.writeHead(302, { location: secret }).end());
    agent.answer = 'decline';
    const results = [await open(agent, hop), await agent.observe()];
    await open(agent, site.page(`<a href="${secret}">Next</a>`));
    results.push(await agent.act({ action: 'click', target: 'text=Next' }), await agent.call('browser_read'));
    results.push(await agent.call('browser_screenshot'), await agent.call('browser_tabs'));
    expect(results.join('\n')).not.toMatch(/Ledger|Balance/);
    expect(results[2]).toContain('Call browser_observe, which asks the person.');
    for (const index of [1, 3, 4]) expect(results[index]).toMatch(/^refused ORIGIN_DENIED/);
  });

  test('a frame from another origin is neither read nor worked', async () => {
    const inner = elsewhere(
      stack.site.page('<button style="width:100%;height:90vh" onclick="this.remove()">Wire</button>'),
    );
    const tab = await stack.claim(`<iframe src="${inner}"></iframe>`);
    expect(tab.observation + (await tab.call('browser_read'))).not.toContain('Wire');
    for (const target of ['text=Wire', '100,60'])
      expect(outcomesOf(await tab.act({ action: 'click', target }))).toEqual(['refused']);
    expect(await tab.page.frames()[1].$('button')).not.toBeNull();
  });

  test.each([
    ['chrome://settings', 'a browser page'],
    ['chrome-extension://aaaabbbbccccddddeeeeffffgggghhhh/popup.html', 'an extension page'],
    ['file:///nowhere/notes.html', 'a file: page'],
    ['http://ada:secret@localhost/', 'a URL with credentials'],
  ])('%s is refused by name', async (url, name) => {
    expect(await open(stack.agent, url)).toContain(`refused ORIGIN_DENIED That is ${name}`);
    expect(stack.agent.asked).toEqual([]);
  });

  test('trusted asks nothing ordinary on a trusted origin, and asks on one that is only allowed', async () => {
    const tab = await stack.claim(COUNTER);
    stack.agent.asked = [];
    await tab.act(CLICK);
    expect(stack.agent.asked).toEqual([]);
    save({ allowedOrigins: [stack.site.origin] });
    await tab.act(CLICK);
    expect(stack.agent.asked).toHaveLength(1);
    expect(await tab.text('button')).toBe('Add11');
  });
});

describe('approval', () => {
  test('per-action asks once for a batch, naming the site and each step but not what is typed', async () => {
    const agent = await connect();
    const tab = await stack.claim(COUNTER, { agent });
    agent.asked = [];
    await tab.act({ action: 'fill', target: 'label=Name', value: 'Ada' }, CLICK);
    expect(agent.asked).toEqual([`On ${stack.site.origin}, allow the agent to:\n1. Fill in "Name"\n2. Click "Add"`]);
    agent.answer = 'decline';
    expect(await tab.act(CLICK)).toMatch(/^refused APPROVAL_DENIED/);
    expect([await tab.value('input'), await tab.text('button')]).toEqual(['Ada', 'Add1']);

    // An approval does nothing once its target has changed,
    let question = nextQuestion(agent);
    let acting = tab.act(CLICK);
    const { answer } = await question;
    await tab.page.$eval('button', (button) => (button.textContent = 'Subtract'));
    answer('accept');
    expect(await acting).toMatch(/^refused STALE_REF/);

    // or its turn has ended.
    question = nextQuestion(agent);
    acting = tab.act(CLICK);
    const late = await question;
    await agent.endTurn();
    late.answer('accept');
    expect(await acting).toMatch(/^refused/);
    await expect.poll(() => late.withdrawn.aborted).toBe(true);
    expect(await tab.text('button')).toBe('Subtract');
    await agent.close();
  });

  test('per-lease asks once for each lease', async () => {
    const agent = await connect('per-lease');
    const tab = await stack.claim(COUNTER, { agent });
    agent.asked = [];
    await tab.act(CLICK);
    await tab.act(CLICK);
    expect(agent.asked).toHaveLength(1);
    await tab.call('browser_tabs', { action: 'release' });
    await tab.call('browser_tabs', { action: 'claim' });
    agent.asked.pop();
    await tab.act(CLICK);
    expect(agent.asked).toHaveLength(2);
    expect(await tab.text('button')).toBe('Add111');
    await agent.close();
  });

  test('a client that cannot ask has its questions put in the extension, and withdrawn there', async () => {
    const agent = await connect('per-action', { elicitation: false, name: 'Quiet <b>client' });
    const worker = await stack.browser.worker();
    const signs = () =>
      worker.evaluate(async () => [
        await chrome.action.getBadgeText({}),
        Object.keys(await chrome.notifications.getAll()).length,
      ]);
    const page = await stack.open(COUNTER);
    const claiming = agent.claim(page.url());
    await expect.poll(popup.text).toContain('Quiet <b>client asks for your tab');
    await expect.poll(signs).toEqual(['?', 1]);
    await popup.press('Allow once');
    expect(await claiming).toContain('button "Add"');

    const denied = agent.act(CLICK);
    await expect.poll(popup.text).toContain('click "Add"?');
    await popup.press('Deny');
    expect(await denied).toMatch(/^refused APPROVAL_DENIED/);

    const abandoned = agent.act(CLICK);
    await expect.poll(popup.text).toContain('asks to act');
    await agent.endTurn();
    expect(await abandoned).toMatch(/^refused/);
    await expect.poll(signs).toEqual(['', 0]);
    expect(await page.$eval('button', (button) => button.textContent)).toBe('Add');
  });

  test('a shell is told where its question waits, and finds the answer in the journal by its own name', async () => {
    const input = JSON.stringify({
      action: 'open',
      url: stack.site.page(COUNTER).replace('127.0.0.1', 'shell.localhost'),
    });
    const calling = stack.cli('call', 'tabs', input, '--scope', 'errand');
    await expect.poll(popup.text).toContain('reins call (errand)');
    await popup.press('Deny');
    expect(await calling).toMatchObject({
      stdout: expect.stringMatching(/^refused ORIGIN_DENIED/),
      stderr: expect.stringContaining('Reins popup'),
    });
    expect(await stack.must('journal', '--scope', 'errand')).toContain('scope:cli-errand');
  });
});

describe('who says yes', () => {
  const SHOP =
    '<button onclick="this.textContent += 1">Add</button><a href="#" onclick="this.remove()">Place order</a>';
  const ORDER = { action: 'click', target: 'text=Place order' };

  test.each([
    ['accepted_unasked', { action: 'accept', content: {} }],
    ['accepted_unasked', { action: 'accept', content: { allow: true } }],
    ['declined_unasked', { action: 'decline' }],
    ['declined_unasked', { action: 'cancel' }],
  ])('a reply that is %s (%j) moves the question to the popup, and the journal says so', async (how, reply) => {
    const agent = await connect();
    const tab = await stack.claim(COUNTER, { agent });
    agent.answer = reply;
    const denied = tab.act(CLICK);
    await popup.press('Deny');
    expect(await denied).toMatch(/^refused APPROVAL_DENIED/);
    expect(await tab.text('button')).toBe('Add');
    const events = (await stack.journal())
      .filter(({ actor }) => actor.startsWith('question:'))
      .map(({ event }) => event);
    expect(events.slice(-2)).toEqual([
      { type: 'client.passed', how },
      { type: 'person.answered', answer: 'no', channel: 'popup' },
    ]);
    await agent.close();
  });

  test('one yes for the conversation covers a job but not its order, until it is taken back', async () => {
    const agent = await connect();
    const forms = [];
    agent.answer = ({ requestedSchema }) => forms.push(requestedSchema) && { action: 'accept', content: {} };
    const opening = open(agent, elsewhere(stack.site.page(SHOP)));
    await popup.press('Allow this site for this conversation');
    await opening;
    expect(outcomesOf(await agent.act(CLICK, CLICK))).toEqual(['verified', 'verified']);
    const ordering = agent.act(ORDER);
    await popup.press('Deny');
    expect(await ordering).toMatch(/^refused APPROVAL_DENIED/);
    expect(await agent.observe()).toContain('Place order');
    expect(forms.map(({ required, properties: { allow } }) => [required, allow.default, allow.enum])).toEqual([
      [['allow'], undefined, ['once', 'conversation', 'always', 'no']],
      [['allow'], undefined, ['once', 'no']],
    ]);

    await popup.press(`Take back ${stack.site.otherOrigin}`);
    await expect.poll(popup.text).not.toContain('Allowed for a conversation');
    agent.answer = 'decline';
    expect(await agent.act(CLICK)).toMatch(/^refused ORIGIN_DENIED/);
    expect(await stack.must('replay')).toMatch(/0 divergences, 0 violations/);
    await agent.close();
  });

  test('"once" ends with the tab, or with the turn where the client names its turns', async () => {
    const agent = await connect();
    const url = elsewhere(stack.site.page(COUNTER));
    const inTurn = async (turn_id, name, input) => {
      const _meta = { 'x-codex-turn-metadata': { turn_id } };
      return (await agent.client.callTool({ name, arguments: input, _meta })).content[0].text;
    };
    const sites = () => agent.asked.filter((text) => text.startsWith('Allow the agent to use')).length;
    await inTurn('1', 'browser_tabs', { action: 'open', url });
    await inTurn('1', 'browser_navigate', { to: url });
    expect(sites()).toBe(1);
    await inTurn('1', 'browser_tabs', { action: 'close' });
    await inTurn('1', 'browser_tabs', { action: 'open', url });
    expect(sites()).toBe(2);
    await inTurn('2', 'browser_tabs', { action: 'open', url });
    expect(sites()).toBe(3);
    await agent.close();
  });
});

test('personal mode needs the broker, the client, and the browser where restricted was chosen', async () => {
  const [personal, careful] = await Promise.all([connect('personal'), connect('per-action')]);
  const away = elsewhere(stack.site.page(COUNTER));
  const home = stack.site.page(`<a href="${away}">Next</a>`);
  save({ accessMode: 'restricted' });
  expect(await open(personal, home)).toMatch(/^refused APPROVAL_DENIED.*restricted mode/);
  await careful.call('browser_tabs');

  save({ accessMode: 'personal' });
  for (const result of [await open(personal, home), await personal.call('browser_tabs')])
    expect(result).toMatch(/^refused APPROVAL_DENIED.*Reins popup/);
  await popup.press('Keep restricted');
  await expect.poll(async () => (await stack.status()).accessMode).toBe('restricted');

  await stack.restartBroker(['--access-mode', 'personal']);
  expect(await open(personal, home)).toMatch(/^refused APPROVAL_DENIED.*Reins popup/);
  await popup.press('Allow personal mode');
  await expect.poll(() => open(personal, home)).toContain('link "Next"');
  await personal.act({ action: 'click', target: 'text=Next' });
  expect(outcomesOf(await personal.act(CLICK))).toEqual(['verified']);
  expect(personal.asked).toEqual([]);
  await personal.endTurn();

  careful.answer = 'decline';
  expect(await open(careful, away)).toMatch(/^refused ORIGIN_DENIED/);
});
