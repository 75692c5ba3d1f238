// Jobs on the pages made from AG Grid, Quill, CodeMirror, Bootstrap, flatpickr and jQuery UI.
import {
  at,
  box,
  button,
  check,
  click,
  drag,
  equals,
  exists,
  field,
  fill,
  fillPlain,
  holds,
  item,
  link,
  not,
  paste,
  press,
  select,
  selectText,
  shows,
  type,
} from '../steps.ts';

const CODE =
  'function total(items) {\n  return items.reduce((sum, item) => {\n    return sum + item.price;\n  }, 0);\n}\n';
const LONG_CODE = Array.from({ length: 2600 }, (_, line) => `export const value${line} = [${line}, 'x'];\n`).join('');
const scriptIs = (text) => equals('state.script.state.doc.toString()', text);
const SCRIPT = field(undefined, { after: 'Script' });
const LETTER = field(undefined, { after: 'Letter' });

const FORMATTED_LETTER = equals('state.letter.getContents().ops', [
  { insert: 'Dear Ada,\nThe parts arrive on ' },
  { attributes: { bold: true }, insert: 'Friday' },
  { insert: '.\n' },
]);

const dateIs = (picker, date) => equals(`state.${picker}.formatDate(state.${picker}.selectedDates[0], 'Y-m-d')`, date);
const BOOKING = { arrival: '2031-03-09', departure: '2031-03-11', breakfast: 'on', voucher: 'SNOW', guest: 'Ada' };

const LESSONS = equals(`[...document.querySelectorAll('#lessons li')].map((lesson) => lesson.textContent)`, [
  'Types',
  'Testing',
  'Syntax',
  'Tools',
]);
const COURSE = [
  select(field('Language'), 'JavaScript', `state.language === 'JavaScript'`),
  select(field(/^Speed/), 'Fast', holds('#speed', 'Fast')),
  fillPlain(field('Start'), '#start', '2031-03-09'),
  fillPlain(field('Seats'), '#seats', '4'),
];

export const widgetJobs = {
  'ag-grid-edit': {
    goal: 'Give SKU-2 a quantity of 55 and the colour green, and list it.',
    path: '/ag-grid.html',
    async run(model) {
      await model.act(fill(item('1074', { after: 'SKU-2' }), '55', 'state.rows[2].quantity === 55'));
      await model.act(select(item('Blue', { after: 'SKU-2' }), 'Green', `state.rows[2].colour === 'Green'`));
      await model.act(check(box(undefined, { after: 'SKU-2' }), true, 'state.rows[2].listed'));
    },
    done: () => equals('state.rows[2]', { sku: 'SKU-2', quantity: 55, colour: 'Green', listed: true }),
  },

  'ag-grid-search': {
    goal: 'Sort by quantity, then find SKU-417, which is not drawn yet, and set its quantity to 0.',
    path: '/ag-grid.html',
    async run(model) {
      await model.act(click(item('Quantity'), `state.grid.getColumn('quantity').getSort() === 'asc'`));
      await model.act(fill(field(/Sku Filter/i), 'SKU-417', 'state.grid.getDisplayedRowCount() === 1'));
      await model.act(fill(item('1339', { after: 'SKU-417' }), '0', 'state.rows[417].quantity === 0'));
    },
    done: () => equals('state.rows.filter((row) => row.quantity < 1000).map((row) => row.sku)', ['SKU-417']),
  },

  'quill-letter': {
    goal: 'Replace the draft with a letter of two lines, and make the day bold.',
    path: '/editors.html',
    async run(model) {
      const text = 'Dear Ada,\nThe parts arrive on Friday.';
      await model.act(fill(LETTER, text, equals('state.letter.getText()', `${text}\n`)));
      await model.act(
        selectText(LETTER, 'Friday', `getSelection().toString() === 'Friday'`),
        click(button('bold'), FORMATTED_LETTER),
      );
    },
    done: () => FORMATTED_LETTER,
  },

  'codemirror-function': {
    goal: 'Replace the script with a function, then add a call and a comment at its end.',
    path: '/editors.html',
    async run(model) {
      await model.act(fill(SCRIPT, CODE, scriptIs(CODE)));
      await model.act(type(SCRIPT, 'total([]);', scriptIs(`${CODE}total([]);`)));
      await model.act(paste(SCRIPT, ' // zero', scriptIs(`${CODE}total([]); // zero`)));
    },
    done: () => scriptIs(`${CODE}total([]); // zero`),
  },

  'codemirror-long-file': {
    goal: 'Replace the script with 100 kB of code, then add a line at its top.',
    path: '/editors.html',
    async run(model) {
      await model.act(fill(SCRIPT, LONG_CODE, scriptIs(LONG_CODE)));
      await model.act(press('Mod+Home', 'state.script.state.selection.main.head === 0'));
      await model.act(press('Enter', scriptIs(`\n${LONG_CODE}`)));
    },
    done: () => scriptIs(`\n${LONG_CODE}`),
  },

  'bootstrap-booking': {
    goal: 'Take the winter offer from 9 to 11 March 2031, in a double room with breakfast, a voucher and a guest.',
    path: '/bootstrap.html',
    async run(model) {
      await model.act(click(link('Choose this offer'), at('#winter')));
      await model.act(
        fill(field('Arrival'), BOOKING.arrival, dateIs('arrival', BOOKING.arrival)),
        fill(field('Departure'), BOOKING.departure, dateIs('departure', BOOKING.departure)),
        check(box('Breakfast'), true, exists('#breakfast:checked')),
        fillPlain(field('Voucher'), '#voucher', BOOKING.voucher),
        select(button('Room'), 'Double', `state.room === 'Double'`),
      );
      await model.act(click(button('Add a guest'), shows('#guest')));
      await model.act(
        fillPlain(field("Guest's name"), '[name=guest]', BOOKING.guest),
        click(button('Done'), not(shows('#guest'))),
      );
      await model.act(click(button('Keep for later'), 'state.saved'));
    },
    done: () => `state.room === 'Double' && ${equals('state.saved', BOOKING)}`,
  },

  'jquery-ui-course': {
    goal: 'Plan a fast JavaScript course for four from 9 March 2031, with Syntax after Testing.',
    path: '/jquery-ui.html',
    async run(model) {
      await model.act(...COURSE);
      await model.act(drag(item('Syntax'), item('Testing'), LESSONS));
      await model.act(click(button('Review'), shows('#summary')));
      await model.act(click(button('Keep'), 'state.kept'));
    },
    done: () => ['state.kept', LESSONS, ...COURSE.map((step) => step.oracle)].join(' && '),
  },
};
