import {
  box,
  button,
  check,
  click,
  equals,
  field,
  fill,
  hover,
  item,
  select,
  shows,
  slider,
  tab,
  turnedDown,
  upload,
} from '../steps.ts';

const has = (name, value) => equals(`state.form.getFieldValue('${name}')`, value);
const hasTime = (name, format, value) => equals(`state.form.getFieldValue('${name}').format('${format}')`, value);
const SAVED = 'state.saved';
const all = (...oracles) => oracles.join(' && ');

const PARTIES = [
  fill(field('Title'), 'Spring restock', has('title', 'Spring restock')),
  select(field('Status'), 'Closed', has('status', 'Closed for good')),
  select(field('Customer'), 'Customer 217', has('customer', 'Customer 217')),
  select(field('Payer'), 'Customer 140', has('payer', 'Customer 140')),
  select(field('Tags'), ['Red', 'Blue'], has('tags', ['Red', 'Blue'])),
  select(field('Place'), ['France', 'Brittany', 'Brest'], has('place', ['France', 'Brittany', 'Brest'])),
  select(field('Department'), ['Engineering', 'Web'], has('department', 'Web')),
];

const TERMS = [
  fill(field('Title'), 'Rush job', has('title', 'Rush job')),
  fill(field('Quantity'), '12', has('quantity', 12)),
  fill(field('Due date'), '2031-03-09', hasTime('due', 'YYYY-MM-DD', '2031-03-09')),
  fill(field('Time'), '14:45', hasTime('time', 'HH:mm', '14:45')),
  check(box('Rush'), true, has('rush', true)),
  fill(slider('Discount'), '35', has('discount', 35)),
  fill(slider(/Weight/, { nth: 1 }), '60', has('weight', [10, 60])),
  check(box('Sea'), true, has('shipping', 'Sea')),
  check(box('I have checked the order'), true, has('checked', true)),
];

const orderJob = (goal, steps) => ({
  goal,
  path: '/antd-order.html',
  async run(model) {
    await model.act(...steps);
    await model.act(click(button('Save'), SAVED));
  },
  done: () => all(SAVED, ...steps.map((step) => step.oracle)),
});

const ITEM_52_ARCHIVED = `state.items.some((item) => item.key === 52 && item.kind === 'Archived')`;
const ITEM_41_GONE = 'state.items.length === 56 && !state.items.some((item) => item.key === 41)';

export const antdJobs = {
  'antd-lists': orderJob('Save an order with its status, customer, payer, tags, place and department.', PARTIES),
  'antd-terms': orderJob('Save an order with its quantity, date, time, discount, weight and shipping.', TERMS),

  'antd-validation': {
    goal: 'Attach a packing list to an order and save it, giving whatever the form asks for.',
    path: '/antd-order.html',
    async run(model) {
      const list = model.file('packing.txt', '12 boxes');
      await model.act(upload(button(/Drop a packing list/), list, `state.form.getFieldValue('files').length === 1`));
      await model.act(turnedDown(click(button('Save'), shows('.ant-form-item-explain-error'))));
      await model.act(fill(field('Title'), 'Boxes', has('title', 'Boxes')), click(button('Save'), SAVED));
    },
    done: () => `state.saved.title === 'Boxes' && state.saved.files[0].name === 'packing.txt'`,
  },

  'antd-table': {
    goal: 'Sort the stock by price, archive Item 52, then show only toys, delete Item 41 and go to the second page.',
    path: '/antd-stock.html',
    async run(model) {
      await model.act(click(item(/^Price/), `state.order === 'ascend'`));
      await model.act(hover(button('More', { after: 'Item 52' }), shows('.ant-dropdown-menu', 'Archive')));
      await model.act(click(button('Archive'), ITEM_52_ARCHIVED));
      await model.act(click(button('filter'), shows('.ant-table-filter-dropdown')));
      await model.act(
        click(button('Toy'), shows('.ant-dropdown-menu-item-selected', 'Toy')),
        click(button('OK'), equals('state.kinds', ['Toy'])),
      );
      await model.act(click(button('Delete', { after: 'Item 41' }), shows('.ant-popconfirm')));
      await model.act(click(button('OK'), ITEM_41_GONE));
      await model.act(click(button('2'), 'state.page === 2'));
    },
    done: () => all(ITEM_52_ARCHIVED, ITEM_41_GONE, 'state.page === 2'),
  },

  'antd-access': {
    goal: 'Make Ann and Cy members, and give them the Pictures folder.',
    path: '/antd-stock.html',
    async run(model) {
      await model.act(click(tab('Access'), shows('.ant-transfer')));
      await model.act(
        click(item('Ann'), `state.ticked.includes('Ann')`),
        click(item('Cy'), `state.ticked.includes('Cy')`),
      );
      await model.act(click(button('right'), 'state.members.length === 2'));
      await model.act(check(box(/Pictures/), true, equals('state.folders', ['pictures'])));
    },
    done: () => all(equals('state.members.toSorted()', ['Ann', 'Cy']), equals('state.folders', ['pictures'])),
  },
};
