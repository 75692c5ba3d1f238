import { beforeAll, expect, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';
import { serveLaterDsh } from '../harness/later-dsh.ts';
import { ORDER_STEPS, serveOrderForm } from '../pages/order-form.ts';
import { startWeb } from './dsh.ts';
import { openDsh, openPanel, press, show, textOf } from './page.ts';

const stack = useStack({ broker: [], agent: false });
let dsh = null;
let chat = null;
let ui = null;

beforeAll(async () => {
  dsh = await startWeb(stack);
  chat = await dsh.converse('Chat');
});

test("a message from a page that never says what it shows gets none of the person's tabs, until one does", async () => {
  const page = await stack.open('<title>Mail</title>', { background: true });
  const content = [{ type: 'text', text: 'Read it' }];
  await dsh.api('session.prompt', { sessionId: chat.id, mode: 'queue', content, clientTimeZone: 'UTC' });
  const turn = await chat.turn();
  const claim = { action: 'claim', url: page.url() };
  expect(await turn.call('browser_tabs', claim)).toMatch(/^refused UNAVAILABLE .*which conversation is in view/);

  ui = await openDsh(stack.browser, dsh);
  await show(ui, chat);
  turn.send('browser_tabs', claim);
  await (await chat.prompt()).allow();
  expect(await turn.result()).toContain('"Mail"');
  await turn.end();
});

/** Does the three-page form, and gives the questions that it took. */
async function order(answer) {
  const page = await stack.open(serveOrderForm(stack.site), { background: true });
  const turn = await chat.say('Order it');
  const questions = [];
  const calls = [
    ['browser_tabs', { action: 'claim', url: page.url() }],
    ...ORDER_STEPS.map((steps) => ['browser_act', { steps }]),
  ];
  for (const [tool, input] of calls) {
    let result = null;
    const calling = turn.call(tool, input).then((text) => (result = text));
    while (result === null) {
      await expect.poll(() => result !== null || chat.prompts().length > 0).toBe(true);
      if (result !== null) break;
      const prompt = await chat.prompt();
      questions.push(prompt.reason);
      await answer(prompt, questions.length);
    }
    expect(outcomesOf(await calling).filter((outcome) => outcome !== 'verified')).toEqual([]);
  }
  expect(await page.title()).toBe('Thanks');
  await turn.end();
  return questions;
}

test('answered "once", the three-page form costs five questions, each step on a line of its own', async () => {
  const questions = await order(async (prompt, count) => {
    if (count === 2) {
      const shown = () => ui.$eval('[data-approval-scroll]', (prompt) => prompt.innerText).catch(() => '');
      await expect.poll(shown).toMatch(/\n1\. Fill in "Name"\n2\. Untick "Newsletter"\n3\. Click "Next"/);
      await ui.waitForSelector('.reins-offers');
    }
    await prompt.allow();
  });
  expect(questions).toHaveLength(5);
});

test('answered in the row for the conversation, it costs one, and one more for the order', async () => {
  const questions = await order((prompt, count) =>
    count === 1 ? press(ui, 'Allow for this conversation') : prompt.allow(),
  );
  expect(questions).toEqual([expect.stringContaining(stack.site.origin), expect.stringContaining('looks like paying')]);
});

test("a question is in the language of DSH's window", async () => {
  await ui.close();
  await dsh.api('reins/window', { window: 'other', conversation: chat.id, focusedAt: Date.now(), language: 'zh' });
  const turn = await chat.say('Open it');
  turn.send('browser_tabs', { action: 'open', url: stack.site.otherOrigin });
  const prompt = await chat.prompt();
  expect(prompt.reason).toContain(`允许智能体使用 ${stack.site.otherOrigin} 吗？`);
  await prompt.reject();
  await turn.result();
  await turn.end();
});

test('behind a login, the side panel frames DSH and its WebSocket is signed in', async () => {
  const later = await serveLaterDsh({});
  stack.onClose(later.close);
  const worker = await stack.browser.worker();
  await worker.evaluate((panelAddress) => chrome.storage.local.set({ panelAddress }), later.panelAddress);
  const panel = await openPanel(stack.browser);
  const frame = await panel.waitForFrame((each) => each.url() === `${later.url}/`);
  await frame.waitForFunction(() => /socket \w+$/.test(document.body?.innerText));
  expect(await textOf(frame)).toMatch(/socket open$/);
});
