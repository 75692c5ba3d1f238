import { expect, test } from 'vitest';
import { openPopup } from '../e2e/person.ts';
import { outcomesOf, refOf, useStack } from '../harness/index.ts';
import { rivalRow, startHeadless } from './dsh.ts';

const stack = useStack({ agent: false });

const FORM = `<title>Newsletter</title>
  <form onsubmit="event.preventDefault(); window.sent = [...(window.sent ?? []), email.value]; note.textContent = 'Welcome aboard'">
    <label>Email <input id="email"></label> <button>Join</button>
  </form><p id="note"></p>`;

test('an agent claims a tab, submits its form and lets go, and the journal replays', async () => {
  const page = await stack.open(FORM);
  const dsh = await startHeadless(stack, 'Join the newsletter', { config: { approvalMode: 'personal' } });
  const { turn } = dsh;

  const [tab] = /^t\d+(?= "Newsletter")/m.exec(await turn.call('browser_tabs'));
  await turn.call('browser_tabs', { action: 'claim', tab });
  const seen = await turn.call('browser_observe');
  const result = await turn.act(
    { action: 'fill', target: refOf(seen, 'Email'), value: 'ada@shop.test' },
    { action: 'click', target: refOf(seen, 'Join') },
  );

  expect(outcomesOf(result)).toEqual(['verified', 'verified']);
  expect(result).toMatch(/^\+ .*Welcome aboard/m);
  expect(await page.evaluate('window.sent')).toEqual(['ada@shop.test']);
  expect((await stack.status()).leases).toMatchObject([{ tab, state: 'held' }]);

  turn.finish();
  expect(await dsh.ended).toBe(0);
  expect((await stack.status()).leases).toEqual([]);
  const journal = await stack.journal();
  expect(journal).toContainEqual(expect.objectContaining({ type: 'turn.ended', from: 'held', to: 'released' }));
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({
    events: journal.length,
    divergences: 0,
    violations: 0,
  });
});

test('headless DSH cannot ask, so the extension does; its text-only model gets a screenshot as a path', async () => {
  const page = await stack.open(FORM);
  const { turn } = await startHeadless(stack, 'Join', { config: { approvalMode: 'per-action' } });

  turn.send('browser_tabs', { action: 'claim', url: page.url() });

  const popup = await openPopup(stack);
  await expect.poll(popup.text).toContain(stack.site.origin);
  await popup.press('Allow once');
  expect(await turn.result()).toContain('textbox "Email"');

  // One image would fail every later request to a model that takes only text.
  expect(await turn.call('browser_screenshot')).toMatch(/\/\S+\.(png|jpe?g)/);
  expect(JSON.stringify(turn.body())).not.toContain('data:image/');
});

test('when another plugin takes a tool name, even later than us, DSH keeps that tool, and ours work under a prefix', async () => {
  const { turn } = await startHeadless(stack, 'Hello', { rows: [rivalRow(stack)] });

  expect(turn.tools().filter((name) => name.startsWith('browser_'))).toEqual(['browser_tabs']);
  expect(turn.said('system').join()).toContain('one reins_browser_act');
  expect(await turn.call('reins_browser_observe')).toMatch(/^refused NOT_CLAIMED.* reins_browser_tabs/);
  expect(await turn.call('browser_tabs')).toBe('the rival answers');
});
