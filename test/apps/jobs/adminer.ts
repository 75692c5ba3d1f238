import {
  answerDialog,
  at,
  box,
  button,
  check,
  click,
  exists,
  field,
  fill,
  fillPlain,
  holds,
  link,
  press,
  select,
  shows,
  turnedDown,
} from '../steps.ts';

const has = (app, name) => app.rows(`select 1 from plants where name = '${name}'`).length > 0;
const QUERY = field(undefined, { after: 'heading "SQL command"' });
const query = (sql) => fill(QUERY, sql, shows('pre[contenteditable]', sql));

export const adminerJobs = {
  'adminer-rows': {
    goal: 'Open plants.db and delete the moss, then add ivy with SQL, after a slip in the name of the table.',
    path: '/',
    async run(model, app, page) {
      await model.act(
        select(field('System'), 'SQLite 3', holds('select', 'sqlite')),
        fillPlain(field('Password'), '[type=password]', 'anything-1'),
        fillPlain(field('Database'), '[name="auth[db]"]', 'plants.db'),
      );
      await model.act(click(button('Login'), at('db=plants.db')));
      await model.act(click(link('select'), at('select=plants')));
      let asked = false;
      page.once('dialog', () => (asked = true));
      // The page answers no question while its dialog is open.
      await model.act(
        check(box(undefined, { after: 'Rose' }), true, () => asked),
        click(button('Delete'), () => asked),
      );
      await model.act(answerDialog('accept', () => !has(app, 'Moss')));
      await model.act(click(link('SQL command', { after: 'Logout' }), exists('pre[contenteditable]')));
      await model.act(query(`insert into plant (name) values ('Ivy')`));
      await model.act(turnedDown(click(button('Execute'), shows('.error', 'no such table'))));
      await model.act(query(`insert into plants (name) values ('Ivy')`));
      await model.act(press('Control+Enter', () => has(app, 'Ivy')));
    },
    done: (app) => () => has(app, 'Ivy') && has(app, 'Rose') && !has(app, 'Moss'),
  },
};
