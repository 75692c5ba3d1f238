import { afterAll, expect, test } from 'vitest';
import { outcomesOf, refOf, useSharedStack } from '../harness/index.ts';
import { serveWidgets, widgets } from '../pages/widgets/serve.ts';

const stack = useSharedStack();
const server = await serveWidgets();
afterAll(server.close);

async function claim(name) {
  const tab = await stack.claim(server.urlOf(name));
  await tab.page.waitForFunction(widgets[name].ready);
  /** Runs steps written as [action, target, value], all of which must be verified. */
  const run = async (...steps) => {
    const result = await tab.act(
      ...steps.map(([action, target, value]) => ({ action, target, [action === 'drag' ? 'to' : 'value']: value })),
    );
    expect(outcomesOf(result), result).toEqual(steps.map(() => 'verified'));
    return result;
  };
  return { ...tab, run, read: (expression) => tab.page.evaluate(expression) };
}

test('TodoMVC: add, complete, edit and remove', async () => {
  const { run, read } = await claim('todomvc');
  await run(
    ['type', 'css=#new-todo', 'Buy milk\n'],
    ['fill', 'css=#new-todo', '浇花 🌱'],
    ['press', undefined, 'Enter'],
  );
  await run(
    ['check', 'css=li:first-child .toggle'],
    ['double_click', 'text=浇花 🌱'],
    ['fill', 'css=.editing .edit', 'Water'],
    ['press', undefined, 'Enter'],
  );
  const todos = `[...document.querySelectorAll('#todo-list li')].map((li) => li.innerText.trim() + ':' + li.className)`;
  expect(await read(todos)).toEqual(['Buy milk:completed', 'Water:']);
  await run(['hover', 'text=Buy milk'], ['click', 'css=#todo-list li:first-child .destroy']);
  expect(await read(todos)).toEqual(['Water:']);
});

test('Quill: replace, format and paste', async () => {
  const { run, read } = await claim('quill');
  await run(
    ['fill', 'label=Note', 'Water the ferns\nOn Friday'],
    ['select_text', 'label=Note', 'ferns'],
    ['press', undefined, 'Mod+B'],
  );
  await run(['press', undefined, 'Mod+End'], ['paste', 'label=Note', ' at noon']);
  expect(await read('quill.root.innerHTML')).toBe('<p>Water the <strong>ferns</strong></p><p>On Friday at noon</p>');
});

test('CodeMirror: replace, type and undo', async () => {
  const { run, read } = await claim('codemirror');
  await run(['fill', 'label=Source', 'let a = 1;\nlet b = 2;'], ['type', 'label=Source', ' // sum']);
  expect(await read('String(view.state.doc)')).toBe('let a = 1;\nlet b = 2; // sum');
  await run(['press', undefined, 'Mod+Z']);
  expect(await read('String(view.state.doc)')).not.toContain('sum');
  const long = Array.from({ length: 3000 }, (_, line) => `if (a) {\n  b(${line})`).join('\n');
  await run(['fill', 'label=Source', long], ['paste', 'label=Source', '\n// end']);
  expect(await read('String(view.state.doc)')).toBe(`${long}\n// end`);
});

test('AG Grid: sort, select, edit and scroll, with old refs going stale', async () => {
  const { run, read, act, observe } = await claim('ag-grid');
  const price = 'css=[row-index="1"] [col-id=price]';
  await run(
    ['check', 'css=[row-index="2"] input'],
    ['double_click', price],
    ['fill', `${price} input`, '5'],
    ['press', undefined, 'Enter'],
  );
  expect(await read('[grid.getSelectedRows()[0].item, grid.getDisplayedRowAtIndex(1).data.price]')).toEqual([
    'Item 3',
    5,
  ]);
  await run(['fill', 'css=[row-index="3"] [col-id=price]', '8']);
  expect(await read('grid.getDisplayedRowAtIndex(3).data.price')).toBe(8);
  await run(['click', 'role=columnheader "Town"']);
  expect(await read('grid.getDisplayedRowAtIndex(0).data.town')).toBe('Graz');
  const box = refOf(await observe(), /toggle row selection/, 17);
  await run(['wheel', '400,300', 9000]);
  await expect.poll(() => read('grid.getFirstDisplayedRowIndex()')).toBeGreaterThan(100);
  expect(await act({ action: 'check', target: box })).toMatch(/^refused STALE_REF/);
});

test('Select2: one step for a single and a multiple list', async () => {
  const { run, read, act } = await claim('select2');
  await run(['select', 'css=#state + span [role=combobox]', 'New York'], ['select', 'css=#extras', 'Insurance']);
  expect(await read(`[$('#state').val(), $('#extras').val()]`)).toEqual(['New York', ['Insurance']]);
  expect(await act({ action: 'select', target: 'css=#state', value: 'Atlantis' })).toMatch(/^failed.*nothing chosen/);
  expect(await read(`$('#state').val()`)).toBe('New York');
});

test('flatpickr: a read-only field is filled through its calendar, which is then closed', async () => {
  const { run, act, read } = await claim('flatpickr');
  expect(await act({ action: 'fill', target: 'label=Arrival', value: 'tomorrow' })).toMatch(
    /^refused NOT_EDITABLE.*like 2031-03-09/,
  );
  for (const day of ['2030-05-21', '1985-02-01']) {
    expect(await run(['fill', 'label=Arrival', day])).not.toContain('late:');
    expect(await read(`[picker.formatDate(picker.selectedDates[0], 'Y-m-d'), picker.isOpen]`)).toEqual([day, false]);
  }
  await read(`picker.set('maxDate', '1985-02-10')`);
  expect(await act({ action: 'fill', target: 'label=Arrival', value: '1985-02-20' })).toMatch(/^failed.*not offer/);
});

test('flatpickr: a typed date is committed, and its calendar closed', async () => {
  const { run, read } = await claim('flatpickr');
  await read(`void (picker = flatpickr('#arrival', { allowInput: true }))`);
  await run(['fill', 'label=Arrival', '2031-03-09']);
  expect(await read('[picker.selectedDates[0].getDate(), picker.isOpen]')).toEqual([9, false]);
});

test('SortableJS: drag down and up', async () => {
  const { run, read } = await claim('sortable');
  await run(['drag', 'text=Sweep', 'text=Mop']);
  expect(await read('order()')).toEqual(['Dust', 'Mop', 'Sweep', 'Polish']);
  await run(['drag', 'text=Polish', 'text=Dust']);
  expect(await read('order()')).toEqual(['Polish', 'Dust', 'Mop', 'Sweep']);
});

test('Swagger UI: try an operation', async () => {
  const { run, text } = await claim('swagger');
  await run(
    ['click', 'text=Read one of the rooms'],
    ['click', 'text=Try it out'],
    ['fill', 'css=input[placeholder=id]', '42'],
    ['click', 'text=Execute'],
  );
  await expect.poll(() => text('.live-responses-table')).toContain('/api/rooms/42');
});

test('a React form, in one batch', async () => {
  const { run, read, act } = await claim('react-form');
  expect(await act({ action: 'fill', target: 'label=Voucher', value: 'spring' })).toMatch(/^verified.*"SPRING"/);
  const result = await run(
    ['fill', 'label=Name', '李雷'],
    ['fill', 'label=Email', 'lei@shop.test'],
    ['select', 'label=Plan', 'Team'],
    ['type', 'label=About you', 'Hi 👋'],
    ['click', 'text=What is a voucher?'],
    ['check', 'label=Accept the terms'],
    ['click', 'text=Create account'],
  );
  expect(result).toContain('Welcome, 李雷');
  expect(await read('submitted')).toEqual({
    name: '李雷',
    email: 'lei@shop.test',
    code: 'SPRING',
    plan: 'Team',
    about: 'Hi 👋',
    terms: true,
  });
});
