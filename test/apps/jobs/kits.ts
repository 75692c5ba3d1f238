// Jobs on the pages made from MUI, react-select and Element Plus.
import { box, button, check, click, equals, field, fill, item, select, shows, slider, turnedDown } from '../steps.ts';

const has = (key, value) => equals(`state.${key}`, value);
const allOf = (steps) => steps.map((step) => step.oracle).join(' && ');

const FRUIT_BOX = [
  fill(field('Full name'), 'Ada Byron', has('name', 'Ada Byron')),
  fill(field('Notes'), 'Ring twice.\nMind the dog.', has('notes', 'Ring twice.\nMind the dog.')),
  select(field(/^Size/), 'Medium', has('size', 'Medium')),
  select(field(/^Days/), ['Monday', 'Wednesday'], has('days', ['Monday', 'Wednesday'])),
  select(field('Fruit'), 'Apple', has('fruit', 'Apple')),
  fill(slider('Ripeness'), '72', has('ripeness', 72)),
  fill(slider('Highest price'), '55', has('budget', [20, 55])),
  check(box('4 Stars'), true, has('stars', 4)),
  check(box('Reminders'), true, has('reminders', true)),
];

const LUNCH = [
  select(field('Juice'), 'Apple', has('juice', 'Apple')),
  select(field('Salad'), ['Banana', 'Cherry'], has('salad', ['Banana', 'Cherry'])),
  select(field('Town'), 'Grenoble', has('town', 'Grenoble')),
];

const MEMBER = [
  fill(field('姓名'), '赵六', has('name', '赵六')),
  select(field('城市'), '上海', has('city', '上海')),
  select(field('标签'), ['红', '蓝'], has('tags', ['红', '蓝'])),
  select(field('地区'), ['浙江', '宁波'], has('area', ['浙江', '宁波'])),
  fill(field('日期'), '2031-03-09', has('date', '2031-03-09')),
  fill(field('数量'), '7', has('count', 7)),
  fill(slider(/评分|滑块/), '40', has('score', 40)),
  check(box('启用'), true, has('active', true)),
  check(box('年付'), true, has('plan', '年付')),
  check(box('跑步'), true, has('hobbies', ['跑步'])),
];

const WITHOUT_LI_SI = equals('state.people.map((person) => person.name)', ['张三', '王五']);

export const kitJobs = {
  'mui-form': {
    goal: 'Fill in every field of the fruit box, and start it.',
    path: '/mui.html',
    async run(model) {
      await model.act(...FRUIT_BOX);
      await model.act(click(button('Continue'), 'state.confirming'));
      await model.act(click(button('Start'), 'state.sent'));
    },
    done: () => `state.sent && ${allOf(FRUIT_BOX)}`,
  },

  'mui-rejected': {
    goal: 'Start a fruit box, giving whatever the page asks for.',
    path: '/mui.html',
    async run(model) {
      await model.act(click(button('Continue'), 'state.confirming'));
      await model.act(turnedDown(click(button('Start'), 'state.rejected')));
      await model.act(
        fill(field('Full name'), 'Ada', has('name', 'Ada')),
        click(button('Continue'), 'state.confirming'),
      );
      await model.act(click(button('Start'), 'state.sent'));
    },
    done: () => 'state.sent',
  },

  'react-select-lunch': {
    goal: 'Choose apple juice and a salad of banana and cherry for Grenoble, then leave out the banana.',
    path: '/react-select.html',
    async run(model) {
      await model.act(...LUNCH);
      await model.act(click(button('Remove Banana'), has('salad', ['Cherry'])));
    },
    done: () => equals('[state.juice, state.salad, state.town]', ['Apple', ['Cherry'], 'Grenoble']),
  },

  'element-plus-form': {
    goal: 'Fill in every field of a form in Chinese, and save it.',
    path: '/element-plus.html',
    async run(model) {
      await model.act(...MEMBER);
      await model.act(click(button('保存'), 'state.saved'));
    },
    done: () => `state.saved && ${allOf(MEMBER)}`,
  },

  'element-plus-table': {
    goal: 'Sort the people by age, and delete 李四.',
    path: '/element-plus.html',
    async run(model) {
      await model.act(click(item(/^年龄/), has('order', 'ascending')));
      await model.act(click(button('删除', { after: '李四' }), shows('.el-message-box')));
      await model.act(click(button('确定'), WITHOUT_LI_SI));
    },
    done: () => WITHOUT_LI_SI,
  },
};
