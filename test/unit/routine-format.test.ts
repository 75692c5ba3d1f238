import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { playwrightTest } from '../../host/routines/playwright.ts';
import { RoutineStore } from '../../runtime/policy/routines/store.ts';
import { bindStep, byInputName, checkValues } from '../../runtime/tools/routine/bind.ts';
import { compose } from '../../runtime/tools/routine/compose.ts';
import { valuesIn } from '../../runtime/tools/routine/reading.ts';
import { maySend } from '../../runtime/tools/routine/sending.ts';
import { approvalText } from '../../runtime/tools/routine/wording.ts';
import { scratch } from './support/scratch.ts';

const SITE = 'https://shop.test';
const mapOf = (object) => new Map(Object.entries(object));
const cell = (text, telling = true) => ({ text, telling, isField: false });

const go = (path) => ({ step: { action: 'navigate', url: SITE + path } });
const on = (action, role, name, step = {}, description = {}) => ({
  step: { action, site: SITE, target: { role, name }, evidence: 'change', ...step },
  meanings: { target: { role, name, cells: [], ...description } },
});
const fill = (name, value, description) => on('fill', 'textbox', name, { value, evidence: 'value' }, description);
const click = (name, step, description) => on('click', 'button', name, step, description);

function routineOf(steps, inputs = {}, outputs = undefined) {
  const done = steps.map((each, index) => ({ number: index + 1, tab: 't1', url: `${SITE}/start`, ...each }));
  return compose({ done, inputs: mapOf(inputs), outputs });
}
const bound = (routine, values) => checkValues(routine, mapOf(values));

describe('inputs', () => {
  test.each([
    ['/users/Ada%20King/edit', 'Ada King', '/users/B%26b%2F1/edit'],
    ['/find?q=Ada+King&page=2', 'Ada King', '/find?q=B%26b%2F1&page=2'],
    ['/users/ada#tab', 'Ada', '/users/B%26b%2F1#tab'],
    ['/orders/112/12', '12', '/orders/112/B%26b%2F1'],
    ['/find?name=name', 'name', '/find?name=B%26b%2F1'],
    ['/ada/pond/issues', 'ada/pond', '/B%26b/1/issues'],
  ])('go into the address %s', (path, value, expected) => {
    expect(bound(routineOf([go(path)], { who: value }), { who: 'B&b/1' })[0].url).toBe(SITE + expected);
  });

  test('cannot lead to another site or folder', () => {
    expect(() => bound(routineOf([go('/a')], { url: `${SITE}/a` }), { url: 'https://other.test/' })).toThrow(
      'sites are',
    );
    expect(() => bound(routineOf([go('/users/ada/edit')], { who: 'ada' }), { who: '..' })).toThrow('another address');
    expect(routineOf([go('/shop')], { who: 'shop' }).steps[0].url).toBe(`${SITE}/{{who}}`);
  });

  test("name a row by themselves, without the old row's other cells", () => {
    const cells = [cell('17'), { ...cell('Ada'), column: 'Name' }, cell('ada@shop.test')];
    const targetFor = (inputs) => routineOf([click('Edit', {}, { cells, inRow: true })], inputs).steps[1].target;
    expect(targetFor({ who: 'Ada' })).toEqual({ role: 'button', name: 'Edit', row: ['{{who}}'], column: 'Name' });
    expect(targetFor({})).toMatchObject({ row: ['Ada'] });
  });

  test('that are a part of a cell are looked for as words, and a number keeps its noun', () => {
    const step = click('Ship', {}, { cells: [cell('Order 1001 for Ada King')], inRow: true });
    expect(routineOf([step], { id: '1001', who: 'Ada' }).steps[1].target.mentions).toEqual(['Order {{id}}', '{{who}}']);
  });

  test('are not found by chance in labels, or inside longer words', () => {
    const { steps } = routineOf(
      [click('New Issue'), fill('Address line 1', 'Canada, 1 Ada Road'), fill('Count', '1'), fill('Title', 'Issue')],
      { count: '1', title: 'Issue', who: 'Ada' },
    );
    expect(steps.slice(1).map(({ target, value }) => [target.name, value])).toEqual([
      ['New Issue', undefined],
      ['Address line 1', 'Canada, 1 {{who}} Road'],
      ['Count', '{{count}}'],
      ['Title', '{{title}}'],
    ]);
  });

  test("that share a value are told apart by their fields' names, or refused", () => {
    const steps = [fill('Adults', '2'), fill('Rooms', '2')];
    expect(routineOf(steps, { rooms: '2' }).steps.map(({ value }) => value)).toEqual([undefined, '2', '{{rooms}}']);
    expect(() => routineOf(steps, { a1: '2', b1: '2' })).toThrow('not clear where the input "a1" goes');
    expect(() => routineOf(steps, { who: 'Ada' })).toThrow('No step has the value');
  });

  test('arrive as they were given, as does any text that is no input', () => {
    const text = fc
      .array(fc.constantFrom('{', '}', '{{', '{{who}}', '$&', '\\', '\n', '"', 'é', ' '))
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, text, (fixed, value) => {
        const steps = bound(routineOf([fill('Note', fixed), fill('Who', 'Ada')], { who: 'Ada' }), { who: value });
        expect(steps.slice(1).map((step) => step.value)).toEqual([fixed, value]);
      }),
      { seed: 1 },
    );
  });

  test('are checked before a run', () => {
    const routine = routineOf([on('check', 'checkbox', 'Gift', { value: 'true' })], { gift_wrap: 'true' });
    expect([...byInputName(routine, [['Gift Wrap', 'x']])]).toEqual([['gift_wrap', 'x']]);
    expect(['YES', 'x', '', 'False'].map((value) => bound(routine, { gift_wrap: value })[1].value)).toEqual([
      'true',
      'true',
      'false',
      'false',
    ]);
    expect(() => bound(routine, { gift_wrap: 'maybe' })).toThrow('true, false');
    expect(() => bound(routine, {})).toThrow('needs a value for "gift_wrap"');
    expect(() => byInputName(routine, [['gift', 'x']])).toThrow('has no input "gift"');
  });

  test("a dialog's title drops this time's id, but no price", () => {
    const { steps } = routineOf([click('OK', {}, { dialog: 'Send order 1017 to Ada, for $250?' })], { who: 'Ada' });
    expect(steps[1].target.dialog).toBe('Send order # to {{who}}, for $250?');
  });

  test("an expectation drops this time's numbers", () => {
    const condition = { text: 'Order 17 was sent to Ada', url: '/orders/17/ada' };
    const { steps } = routineOf([fill('Who', 'Ada'), click('Go', { expect: condition })], { who: 'Ada' });
    expect(steps[2].expect).toEqual({ text: 'was sent to {{who}}', url: '/orders/*/*' });
  });
});

describe('what is never written', () => {
  const PASSWORD = 'hunter2 & co';
  const typed = fill('Password', PASSWORD, { isSecret: true });

  test.each([{}, { pass: PASSWORD }])('a typed password, with the inputs %j', (inputs) => {
    const routine = routineOf(
      [typed, fill('Hint', `is ${PASSWORD}`), go(`/?p=${encodeURIComponent(PASSWORD)}`)],
      inputs,
    );
    expect(JSON.stringify(routine)).not.toContain('hunter2');
    expect(Object.values(routine.inputs)).toEqual([{ hidden: true }]);
  });

  test('a card number, a code that is pressed key by key, and a token in an address', () => {
    expect(JSON.stringify(routineOf([fill('Number', '4242 4242 4242 4242')]))).not.toContain('4242');
    expect(() => routineOf([on('press', 'textbox', 'Code', { value: '7' }, { isSecret: true })])).toThrow('Use fill');
    expect(() => routineOf([go('/in?token=abc123def456')])).toThrow('seems to hold a secret');
  });

  test('a secret keeps only its name', () => {
    const routine = routineOf([on('fill', 'textbox', 'Password', { secret: 'shop' }, { isSecret: true })]);
    expect(routine).toMatchObject({ inputs: {}, steps: [{}, { secret: 'shop' }] });
    expect(approvalText('in', routine, 'new').en).toContain('with your secret "shop"');
  });
});

test('a target that nothing tells from another is not saved', () => {
  expect(() => routineOf([click('Add', {}, { hasTwin: true })])).toThrow('nothing tells its target');
});

describe('outputs', () => {
  const stepFor = (value, text, url = `${SITE}/done`) =>
    routineOf(
      [fill('Who', 'Ada King')],
      { who: 'Ada King' },
      { values: mapOf({ id: value }), shown: { text, url }, tab: 't1' },
    ).steps.at(-1);
  const read = (step, text, url = `${SITE}/done`) => valuesIn(bindStep(step, mapOf({ who: 'Bob (2)' })), { text, url });

  test.each([
    ['A-17', 'Thanks, it is 12:30. Order A-17 is on its way.', 'It is 9:01. Order B-2000 is on its way.', 'B-2000'],
    ['1017', 'Order number\n1017\nTotal', 'Order number\n998\nTotal', '998'],
    ['1017', 'Ada King #1017\n2 comments', 'Ada King #1017\nBob (2) #1018\n', '1018'],
    ['Order {1}', '1 item in 1 box\nOrder 1.', '3 items\nOrder 22.', '22'],
    ['€12.50', 'Total\t€12.50\tincl. tax', 'Total\t€1,200.00\tincl. tax', '€1,200.00'],
  ])('%j is found again by the words around it', (value, now, later, expected) => {
    expect(read(stepFor(value, now), later)).toEqual([expected]);
  });

  test('one in the address is read there', () => {
    expect(read(stepFor('7', '', `${SITE}/issues/7`), '', `${SITE}/issues/81#top`)).toEqual(['81']);
  });

  test('one that is absent, or short and in two places, is refused', () => {
    expect(() => stepFor('99', 'Order 199')).toThrow('does not show "99"');
    expect(() => stepFor('1', 'Page 1 of many\nOrder 1')).toThrow('in braces');
  });
});

test('a row counts as sent from the first step that the site may act on', () => {
  const sends = (...steps) => routineOf(steps).steps.map((_, index, all) => maySend(all, index));
  expect(sends(fill('A', 'x'), click('Go'))).toEqual([false, false, true]);
  expect(sends(fill('A', 'x'))).toEqual([false, true]);
  expect(sends(on('fill', 'textbox', 'A', { value: 'x', writes: true }), click('Go'))).toEqual([false, true, true]);
  expect(sends(go('/vote'))).toEqual([true]);
});

describe('the file', () => {
  const routine = routineOf([fill('Who', 'Ada'), click('Pay', { risk: 'paying' })], { who: 'Ada' });
  function saved(edit = (text) => text) {
    const home = scratch();
    const store = new RoutineStore(home);
    const path = store.saveApproved('Pay', routine);
    writeFileSync(path, edit(readFileSync(path, 'utf8')));
    return { home, store, path };
  }

  test('stays approved through a BOM, CRLF and other capitals in its name', () => {
    const { store } = saved((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(store.read(' pay.json')).toMatchObject({ name: 'Pay', isApproved: true });
  });

  test('is not approved once edited, copied, or dropped and put back', () => {
    expect(saved((text) => text.replace('"Pay"', '"Pay all"')).store.read('Pay').isApproved).toBe(false);
    const { home, store, path } = saved();
    const copy = join(home, 'routines/copy.json');
    copyFileSync(path, copy);
    store.drop('Pay');
    copyFileSync(copy, path);
    expect(store.list().map(({ isApproved }) => isApproved)).toEqual([false, false]);
  });

  test.each([
    ['"version": 1', '"version": 2', 'later Reins'],
    ['"{{who}}"', '"{{whom}}"', 'step 2: "whom" is not among the inputs'],
    [`"site": "${SITE}"`, '"site": "https://other.test"', 'step 2: https://other.test is not among the sites'],
    ['"evidence"', '"evidenze"', 'evidenze'],
    ['"sites"', 'sites', 'not plain JSON'],
  ])('names the fault when %s becomes %s', (before, after, message) => {
    expect(saved((text) => text.replace(before, after)).store.list()[0].fault).toContain(message);
  });

  test.each(['../x', 'a/b', '', 'NUL', '.hidden'])('is never named %j', (name) => {
    expect(() => saved().store.nameFor(name)).toThrow('needs a name');
  });

  test('is shown to the person with its sites and risky steps', () => {
    const { en, zh } = approvalText('Pay', routine, 'new');
    expect(en).toMatch(/on https:\/\/shop.test .*\n2\. .*"Who": "\{\{who\}\}"\n3\. .*"Pay" ⚠ risky: paying$/s);
    expect(zh).toContain('⚠ 有风险：付款');
  });
});

describe('the Playwright test', () => {
  test('uses role locators, and asserts what was seen', () => {
    const steps = [fill('Who', 'Ada'), click('Save', { evidence: 'expect', expect: { text: 'Saved Ada' } })];
    expect(
      playwrightTest('save', routineOf(steps, { who: 'Ada' }))
        .split('\n\n')
        .at(-1),
    ).toBe(`test('save', async ({ page }) => {
  const values = {
    'who': given('INPUT_WHO', 'Ada'),
  };
  await page.goto('https://shop.test/start');
  const target2 = page.getByRole('textbox', { name: 'Who', exact: true });
  await target2.fill(values.who);
  await expectValue(target2, values.who);
  const target3 = page.getByRole('button', { name: 'Save', exact: true });
  await target3.click();
  await expect(page.getByText('Saved ' + values.who).filter({ visible: true }).first()).toBeVisible();
});
`);
  });

  test("keeps a page's words as text", async () => {
    const name = `'); throw 1; ("\\ \`\${x}\` \u2028`;
    const source = playwrightTest(name, routineOf([click(name, { evidence: undefined })])).replace(/^import .*/, '');
    const clicked = [];
    const page = { goto() {}, getByRole: (_, options) => ({ click: () => clicked.push(options.name) }) };
    await new Function('test', `return ${source.trim()}`)((_, body) => body({ page }));
    expect(clicked).toEqual([name]);
  });
});
