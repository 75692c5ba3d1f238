import {
  at,
  box,
  button,
  check,
  click,
  field,
  fill,
  fillPlain,
  holds,
  link,
  not,
  press,
  select,
  shows,
} from '../steps.ts';

const messages = async (app) => (await app.api('/api/v1/messages')).messages;
const frost = async (app) => (await messages(app)).find(({ Subject }) => Subject === 'Frost warning');
const SETTINGS = `localStorage.theme === 'dark' && localStorage.timeZone === 'Europe/Paris'`;

export const mailpitJobs = {
  'mailpit-tag': {
    goal: 'Find the frost warning, read its reference, tag it "weather" and leave it unread.',
    path: '/',
    async run(model, app) {
      await model.act(fillPlain(field('Search'), 'input', 'frost'));
      await model.act(press('Enter', at('q=frost')));
      await model.act(click(link(/Frost warning/), async () => (await frost(app)).Read));
      await model.waitFor('HTML Source');
      await model.read(/4417/);
      await model.act(fill(field('Add tags...'), 'weather', holds('input', 'weather')));
      await model.act(press('Enter', async () => (await frost(app)).Tags.includes('weather')));
      await model.act(click(button('Mark unread'), async () => !(await frost(app)).Read));
    },
    done: (app) => async () => {
      const { Read, Tags } = await frost(app);
      return !Read && Tags.join() === 'weather';
    },
  },

  'mailpit-settings': {
    goal: 'Choose the dark theme and the time of Paris, and hide the link check.',
    path: '/',
    async run(model) {
      await model.act(click(button('Mailpit UI settings'), shows('.modal', 'Mailpit settings')));
      await model.act(
        select(field('Mailpit theme'), 'Dark theme', `localStorage.theme === 'dark'`),
        select(field('Select a timezone...'), 'Europe/Paris', SETTINGS),
        check(box(/link check/), false, 'localStorage.hideLinkCheck'),
        click(button('Close'), not(shows('.modal', 'Mailpit settings'))),
      );
    },
    done: () => `${SETTINGS} && localStorage.hideLinkCheck`,
  },
};
