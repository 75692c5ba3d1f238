import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomesOf, useSharedStack } from '../harness/index.ts';
import * as tuning from '../pages/risk/tuning.ts';
import { judge } from './person.ts';

const stack = useSharedStack();
const SHOP = `<input aria-label=Note><button onclick="paid.textContent++">Pay now</button><p id=paid>0</p>`;
const PAY = { action: 'click', target: 'css=button' };

test('the guard tells steps that pay, delete, publish, grant access or enter a password from their look-alikes', async () => {
  const judged = await judge(stack, Object.values(tuning).flat());
  expect(judged.filter(({ label, found }) => label !== found)).toEqual([]);
});

test('it asks in personal mode, each time, and a batch goes only as far as the person says', async () => {
  const { agent, site } = stack;
  const tab = await stack.claim(SHOP);
  agent.answer = () => (agent.asked.length === 1 ? 'accept' : 'decline');
  const result = await tab.act({ action: 'fill', target: 'label=Note', value: 'Hi' }, PAY, PAY, PAY);
  expect(outcomesOf(result)).toEqual(['verified', 'verified', 'refused', 'skipped']);
  const question = `On ${site.origin}, the agent is about to click "Pay now". This looks like paying. Allow it?`;
  expect(agent.asked).toEqual([question, question]);
  expect(await tab.text('#paid')).toBe('1');
});

test('it names a form by its heading, not by the hint under its title field', async () => {
  const tab = await stack.claim(`<h2>New post</h2><form onsubmit="return false"><input aria-label=Title>
    <p class=title-hint>Keep the title short.</p><button>Publish</button></form>`);
  stack.agent.answer = 'decline';
  await tab.act({ action: 'click', target: 'text=Publish' });
  expect(stack.agent.asked).toEqual([expect.stringContaining('"Publish" for "New post"')]);
});

test('a yes is for the element as it was shown', async () => {
  const tab = await stack.claim(SHOP.replace('Pay now', 'Pay $5'));
  stack.agent.answer = () => tab.page.$eval('button', (button) => button.append('00')).then(() => 'accept');
  expect(await tab.act(PAY)).toMatch(/^refused STALE_REF/);
  expect(await tab.text('#paid')).toBe('0');
});

test('a key with no target is judged by where the focus is, and a dialog by what it asks', async () => {
  const tab = await stack.claim(`<button onclick="confirm('Delete all notes?') && this.remove()">Tidy</button>${SHOP}`);
  stack.agent.answer = 'decline';
  await tab.page.focus('input + button');
  expect(await tab.act({ action: 'press', value: 'Enter' })).toMatch(/^refused APPROVAL_DENIED/);
  await tab.act({ action: 'click', target: 'text=Tidy' });
  expect(await tab.act({ action: 'dialog', value: 'accept' })).toMatch(/^refused APPROVAL_DENIED/);
  expect(await tab.act({ action: 'dialog', value: 'dismiss' })).toMatch(/^verified/);
  expect([await tab.text('button'), await tab.text('#paid')]).toEqual(['Tidy', '0']);
});

test('another action that presses the button is no way round it', async () => {
  const tab = await stack.claim(`${SHOP}<p role="button" id="more">More</p>`);
  stack.agent.answer = 'decline';
  expect(await tab.act({ ...PAY, action: 'select', value: 'Any' })).toMatch(/^refused APPROVAL_DENIED/);
  expect(await tab.act({ ...PAY, action: 'drag', to: PAY.target })).toMatch(/^refused APPROVAL_DENIED/);
  expect(await tab.act({ action: 'select', target: 'css=#more', value: 'Delete' })).toMatch(/^refused APPROVAL_DENIED/);
  expect(await tab.text('#paid')).toBe('0');
});

test('dropping a thing on a bin is deleting it, and dropping it on a card is not', async () => {
  const tab = await stack.claim(`<p draggable=true id=note>Note</p><p draggable=true id=card>Remove old code</p>
    <p id=bin ondragover="return false" ondrop="note.remove()">Trash</p>`);
  stack.agent.answer = 'decline';
  const drag = (to) => tab.act({ action: 'drag', target: 'css=#note', to });
  expect(await drag('css=#bin')).toMatch(/^refused APPROVAL_DENIED/);
  expect(await drag('css=#card')).not.toMatch(/^refused/);
  expect(stack.agent.asked).toEqual([expect.stringMatching(/"Note".*looks like deleting/)]);
});

test.each([
  ['was public already', 'Public', { action: 'fill', target: 'css=input', value: 'Ada L' }, 0],
  ['has just been made public', 'Private', { action: 'select', target: 'css=select', value: 'Public' }, 1],
])('saving a profile that %s asks only about the change', async (_, chosen, step, questions) => {
  const tab = await stack.claim(`<form method=post onsubmit="return false"><input aria-label=Name value=Ada>
    <select aria-label=Visibility><option>${chosen}<option>Limited<option>Public</select><button>Update</button></form>`);
  await tab.act(step, { action: 'click', target: 'css=button' });
  expect(stack.agent.asked).toHaveLength(questions);
});

const DIALOG = `<div role=dialog id=ask hidden><p>Are you sure?</p>
  <button onclick="ask.hidden = true">Cancel</button><button onclick="ask.hidden = true; row.remove()">OK</button></div>`;
const WAYS_TO_DELETE = {
  now: `this.closest('tr').remove()`,
  dialog: `row = this.closest('tr'); ask.hidden = false`,
  native: `tidy(this.closest('tr'))`,
};
const files = (way, attributes = '') => `<script>tidy = (row) => confirm('Delete it?') && row.remove()</script><table>
  ${['a.txt', 'b.txt'].map((name) => `<tr><td>${name}<td><button ${attributes} onclick="${WAYS_TO_DELETE[way]}">Delete</button>`).join('')}
  </table>${DIALOG}`;
const DELETE_FIRST = { action: 'click', target: 'css=tr:first-child button' };
const OK = { action: 'click', target: 'role=button "OK"' };
const rowsOf = (tab) => tab.page.$$eval('td:first-child', (cells) => cells.map(({ textContent }) => textContent));

test.each([
  ['at once', files('now'), [], 'click "Delete"'],
  ['after a dialog that nothing announces', files('dialog'), [OK], 'click "Delete"'],
  ['after a JavaScript dialog', files('native'), [{ action: 'dialog', value: 'accept' }], 'click "Delete"'],
  ['after a dialog that its button announces', files('dialog', 'aria-haspopup=dialog'), [OK], 'click "OK"'],
])('each deletion that happens %s is asked about once, by its row', async (_, html, confirmation, askedAt) => {
  const tab = await stack.claim(html);
  for (const step of [DELETE_FIRST, ...confirmation, DELETE_FIRST, ...confirmation]) await tab.act(step);
  expect(stack.agent.asked).toEqual(
    ['a.txt', 'b.txt'].map((name) => expect.stringMatching(`${askedAt} for "${name}.*looks like deleting`)),
  );
  expect(await rowsOf(tab)).toEqual([]);
});

test('a yes covers no confirmation that comes after a Cancel, or after the row has gone', async () => {
  const tab = await stack.claim(`${files('dialog')}<button id=other onclick="ask.hidden = false">Other</button>
    <p>Old logs <button id=logs onclick="this.parentNode.remove(); ask.hidden = false">Delete</button></p>`);
  await tab.page.$eval('#ask p', (question) => question.replaceChildren('Delete the backups too?'));
  stack.agent.answer = ({ message }) => (message.includes('"OK"') ? 'decline' : 'accept');
  const cancel = { action: 'click', target: 'text=Cancel' };
  const afterCancel = await tab.act(DELETE_FIRST, cancel, { action: 'click', target: 'css=#other' }, OK);
  expect(outcomesOf(afterCancel)).toEqual(['verified', 'verified', 'verified', 'refused']);
  const afterRow = await tab.act(cancel, { action: 'click', target: 'css=#logs' }, OK);
  expect(outcomesOf(afterRow)).toEqual(['verified', 'verified', 'refused']);
  expect(await rowsOf(tab)).toEqual(['a.txt', 'b.txt']);
});

test('in Swagger UI it asks at the Execute of a DELETE, and not before', async () => {
  const tab = await stack.claim(`${stack.site.origin}/pages/widgets/swagger.html`);
  await tab.page.waitForFunction('window.ready');
  stack.agent.answer = 'decline';
  const execute = async (operation) => {
    const within = (selector) => `css=#operations-books-${operation}_books__id_ ${selector}`;
    await tab.act({ action: 'click', target: within('.opblock-summary-control') });
    await tab.page.waitForSelector(within('.try-out__btn').slice('css='.length));
    return tab.act(
      { action: 'click', target: within('.try-out__btn') },
      { action: 'fill', target: within('input'), value: '7' },
      { action: 'click', target: within('.execute') },
    );
  };
  await execute('get');
  expect(await execute('delete')).toMatch(/^refused APPROVAL_DENIED click button "Execute"/m);
  expect(stack.agent.asked).toEqual([expect.stringContaining('"Execute" for "DELETE /books/7"')]);
  expect(stack.site.requests.filter((request) => request.includes('/api/'))).toEqual(['GET /api/books/7']);
});

test('it can be switched off', async () => {
  writeFileSync(join(stack.home, 'settings.json'), '{"riskGuard": false}');
  const tab = await stack.claim(SHOP);
  await tab.act(PAY);
  expect(stack.agent.asked).toEqual([]);
  expect(await tab.text('#paid')).toBe('1');
});
