import { DJANGO_USER } from '../servers.ts';
import {
  at,
  box,
  button,
  check,
  click,
  exists,
  field,
  fillPlain,
  holds,
  item,
  link,
  select,
  shows,
  turnedDown,
} from '../steps.ts';

const PASSWORD = 'spade-and-rake-7';
const passwords = (second) => [
  fillPlain(field('Password'), '#id_password1', PASSWORD),
  fillPlain(field('Password confirmation'), '#id_password2', second),
];
const isStaffPicker = (app) => () =>
  app.rows(`select 1 from auth_user join auth_user_groups on user_id = auth_user.id
    join auth_group on group_id = auth_group.id where username = 'bob' and is_staff and name = 'Pickers'`).length === 1;

export const djangoJobs = {
  'django-new-user': {
    goal: 'Sign in and add the user "bob", after a slip in his password, as staff in the group Pickers.',
    path: '/admin/',
    async run(model, app) {
      await model.act(
        fillPlain(field('Username'), '#id_username', DJANGO_USER.name),
        fillPlain(field('Password'), '#id_password', DJANGO_USER.password),
      );
      await model.act(click(button('Log in'), exists('.dashboard')));
      await model.act(click(link('Add', { after: '"Users"' }), at('/user/add/')));
      await model.act(fillPlain(field('Username'), '#id_username', 'bob'), ...passwords('spade-and-rake-8'));
      await model.act(turnedDown(click(button('Save'), shows('.errornote'))));
      await model.act(...passwords(PASSWORD));
      await model.act(click(button('Save'), at('/change/')));
      await model.act(
        check(box('Staff status'), true, exists('#id_is_staff:checked')),
        select({ roles: ['listbox'], after: 'Available groups' }, 'Pickers', holds('#id_groups_from', '2')),
      );
      await model.act(click(item('Choose'), exists('#id_groups_to option')));
      await model.act(click(button('Save'), isStaffPicker(app)));
    },
    done: isStaffPicker,
  },
};
