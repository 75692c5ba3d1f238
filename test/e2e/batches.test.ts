import { expect, test } from 'vitest';
import { outcomesOf, useStack } from '../harness/index.ts';

const stack = useStack();
const fill = (id, value = 'Sorrel') => ({ action: 'fill', target: `css=#${id}`, value });

test('a batch gives each value once, and still tells what else changed', async () => {
  const tab = await stack.claim(`<input id="one" aria-label="One"><input id="copy" aria-label="Copy">
    <input id="two" aria-label="Two" oninput="copy.value = value.length">`);
  const result = await tab.act(fill('one'), fill('two', 'Dock'));
  expect(outcomesOf(result), result).toEqual(['verified', 'verified']);
  expect(result.match(/^~ .*/gm)).toEqual([expect.stringMatching(/^~ textbox "Copy".* value="4"/)]);
});

test("a form's lines give only the values that differ from what was given", async () => {
  const tab = await stack.claim(`<input id="one" aria-label="One"><input id="two" aria-label="Two">
    <input id="code" aria-label="Code" oninput="value = value.toUpperCase()"><input id="short" aria-label="Short" maxlength="2">`);
  const result = await tab.act(fill('one'), fill('two'), fill('code'), fill('short'));
  expect(result.split('\n').slice(0, 4)).toEqual([
    `verified fill textbox "One" [${tab.ref('One')}]`,
    `verified fill textbox "Two" [${tab.ref('Two')}]`,
    expect.stringMatching(/^verified fill textbox "Code" .*: value is "SORREL"/),
    expect.stringMatching(/^failed fill textbox "Short" .*: value is "So"/),
  ]);
  expect([await tab.value('#one'), await tab.value('#two')]).toEqual(['Sorrel', 'Sorrel']);
});

test.each([
  ['a choice', { action: 'select', target: 'css=select', value: 'Peru' }],
  ['a tick', { action: 'check', target: 'css=#same', value: true }],
  ['another fill', fill('zip')],
])('a form is not sent once %s has emptied a field that the batch filled', async (_, emptying) => {
  const tab =
    await stack.claim(`<form onchange="if (event.target !== town) town.value = ''" onsubmit="window.sent = true; return false">
    <input id="town" aria-label="Town"><input id="zip"><select><option>Chile<option>Peru</select>
    <input id="same" type="checkbox"><button>Send</button></form>`);
  const result = await tab.act(fill('town'), emptying, { action: 'click', target: 'text=Send' });
  expect(result).toMatch(/^failed fill textbox "Town".*value is ""/);
  expect(await tab.page.evaluate('[town.value, window.sent ?? false]')).toEqual(['', false]);
});

test('a batch may empty its own form with a click, and go back into a field to change it', async () => {
  const tab = await stack.claim(`<form onsubmit="out.append(one.value, two.value, ';'); reset(); return false">
    <input id="one"><input id="two"><button>Add</button></form><p id="out"></p>`);
  const add = { action: 'click', target: 'text=Add' };
  const erase = { action: 'press', target: 'css=#one', value: 'Backspace' };
  const result = await tab.act(
    fill('one', 'a'),
    fill('two', 'b'),
    add,
    fill('one', 'cx'),
    fill('two', 'd'),
    erase,
    add,
  );
  expect(outcomesOf(result), result).toEqual(Array(7).fill('verified'));
  expect(await tab.text('#out')).toBe('ab;cd;');
});

test('the step after one that failed does not even take the focus', async () => {
  const tab = await stack.claim('<input id="one" maxlength="2"><input id="two" onfocus="window.focused = true">');
  expect(outcomesOf(await tab.act(fill('one'), fill('two')))).toEqual(['failed', 'skipped']);
  expect(await tab.page.evaluate('window.focused')).toBeUndefined();
});

test('a broker that is killed inside a batch sends no more, and then doubts each step that had no verdict', async () => {
  stack.site.route('/kill', async (_, response) => {
    await stack.killBroker();
    response.end();
  });
  const tab = await stack.claim(`<input id="one"><input id="two"><input id="three"><script>
    two.oninput = () => { const request = new XMLHttpRequest(); request.open('GET', '/kill', false); request.send() }
  </script>`);
  const before = (await stack.journal()).length;
  expect(await tab.act(fill('one'), fill('two'), fill('three'))).toMatch(/^uncertain/m);
  await stack.restartBroker();

  const ended = (await stack.journal()).slice(before).filter(({ actor, done }) => done && actor.startsWith('action:'));
  expect(ended.map(({ to }) => to)).toEqual(['verified', 'uncertain', 'uncertain']);
  expect(await tab.value('#three')).toBe('');
  expect(JSON.parse(await stack.must('replay', '--json'))).toMatchObject({ divergences: 0, violations: 0 });
});
