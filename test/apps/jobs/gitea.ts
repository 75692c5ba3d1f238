import { GITEA_USER } from '../servers.ts';
import {
  at,
  box,
  button,
  check,
  click,
  equals,
  exists,
  field,
  fill,
  fillPlain,
  holds,
  item,
  link,
  select,
  shows,
  turnedDown,
  upload,
} from '../steps.ts';
import { giteaSecretJobs } from './gitea-secrets.ts';

const repo = (app, path) => app.api(`/api/v1/repos/ada/${path}`);
const editorHolds = (text) => equals('codeEditors[0].getValue()', text);
const EDITOR = field(/editor/i);
const SCRIPT = 'def water(beds):\n    for bed in beds:\n        print("watering", bed)\n';
const README = '# Orchard\n\n- Apples (12)\n- Pears\n';

async function textOf(app, path) {
  const file = await repo(app, path);
  return file && Buffer.from(file.content, 'base64').toString();
}

async function signIn(app, browser) {
  const body = new URLSearchParams({ user_name: GITEA_USER.name, password: GITEA_USER.password });
  const response = await fetch(`${app.origin}/user/login`, { method: 'POST', body, redirect: 'manual' });
  for (const cookie of response.headers.getSetCookie()) {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie);
    await browser.setCookie({ name, value, domain: new URL(app.origin).hostname });
  }
}

/** Signs the browser in and makes a repository, then posts each of `contents` to its path in that. */
const withRepo =
  (name, ...contents) =>
  async (app, browser) => {
    await signIn(app, browser);
    await app.api('/api/v1/user/repos', { name, auto_init: true, readme: 'Default' });
    for (const [path, body] of contents) await app.api(`/api/v1/repos/ada/${name}/${path}`, body);
  };

const label = (name) => ['labels', { name, color: '#336699' }];

export const giteaJobs = {
  'gitea-new-repository': {
    goal: 'Sign in, and make a private repository "garden" with the MIT licence and ignore files for Node and Python.',
    path: '/user/login',
    async run(model, app) {
      await model.act(
        fillPlain(field(/^Username/), '#user_name', GITEA_USER.name),
        fillPlain(field('Password'), '#password', GITEA_USER.password),
      );
      await model.act(click(button('Sign In', { after: 'Remember' }), exists('.dashboard')));
      await model.act(click(link('New Repository'), at('/repo/create')));
      await model.act(
        fillPlain(field('Repository Name'), '#repo_name', 'garden'),
        check(box(/private/), true, exists('[name=private]:checked')),
        fillPlain(field('Description'), '#description', 'What grows where'),
        select(field('.gitignore'), ['Node', 'Python'], holds('[name=gitignores]', 'Node,Python')),
        select(field('License'), 'MIT', holds('[name=license]', 'MIT')),
      );
      await model.act(click(button('Create Repository'), () => repo(app, 'garden')));
    },
    done: (app) => async () =>
      (await repo(app, 'garden'))?.private &&
      (await textOf(app, 'garden/contents/LICENSE'))?.startsWith('MIT License') &&
      (await textOf(app, 'garden/contents/.gitignore'))?.includes('__pycache__'),
  },

  'gitea-name-taken': {
    goal: 'Make a repository "shed", or "shed-2" if that name is taken.',
    path: '/repo/create',
    prepare: withRepo('shed'),
    async run(model, app) {
      await model.act(
        fillPlain(field('Repository Name'), '#repo_name', 'shed'),
        turnedDown(click(button('Create Repository'), shows('.flash-error', 'already used'))),
      );
      await model.act(fillPlain(field('Repository Name'), '#repo_name', 'shed-2'));
      await model.act(click(button('Create Repository'), () => repo(app, 'shed-2')));
    },
    done: (app) => () => repo(app, 'shed-2'),
  },

  'gitea-new-issue': {
    goal: 'Report a leak, with two labels and an attachment.',
    path: '/ada/pond/issues',
    prepare: withRepo('pond', label('bug'), label('idea'), label('urgent')),
    async run(model, app) {
      await model.act(click(link('New Issue'), at('/issues/new')));
      await model.act(
        fillPlain(field('Title'), '#issue_title', 'The pond leaks'),
        fillPlain(field('Leave a comment'), '[name=content]', 'It loses **2 cm** a day.'),
        upload(button(/^Drop files/), model.file('levels.txt', '40, 38, 36'), exists('.dropzone .files input')),
        select(item('Labels'), ['bug', 'urgent'], `document.querySelector('[name=label_ids]').value.includes(',')`),
      );
      await model.act(click(button('Create Issue'), () => repo(app, 'pond/issues/1')));
    },
    done: (app) => async () => {
      const issue = await repo(app, 'pond/issues/1');
      const labels = issue?.labels.map(({ name }) => name).join();
      return labels === 'bug,urgent' && issue.title === 'The pond leaks' && issue.assets[0]?.name === 'levels.txt';
    },
  },

  'gitea-close-issue': {
    goal: 'Find the issue about the gate, say that it is mended, and close it.',
    path: '/ada/fence/issues',
    prepare: withRepo('fence', ['issues', { title: 'The gate squeaks' }], ['issues', { title: 'Paint the posts' }]),
    async run(model, app) {
      await model.act(click(link('The gate squeaks'), at('/issues/1')));
      await model.act(fillPlain(field('Leave a comment'), '[name=content]', 'Oiled it.'));
      await model.act(click(button('Comment'), async () => (await repo(app, 'fence/issues/1')).comments === 1));
      await model.waitFor('commented');
      await model.act(click(button('Close Issue'), async () => (await repo(app, 'fence/issues/1')).state === 'closed'));
    },
    done: (app) => async () => {
      const [comment] = await repo(app, 'fence/issues/1/comments');
      return comment?.body === 'Oiled it.' && (await repo(app, 'fence/issues/1')).state === 'closed';
    },
  },

  'gitea-new-file': {
    goal: 'Add the script water.py in the editor, and commit it.',
    path: '/ada/tools',
    prepare: withRepo('tools'),
    async run(model, app) {
      await model.act(select(item('Add File'), 'New File', at('/_new/')));
      await model.act(fillPlain(field(/^Name your file/), '#file-name', 'water.py'));
      await model.act(fill(EDITOR, SCRIPT, editorHolds(SCRIPT)));
      await model.act(click(button('Commit Changes'), () => repo(app, 'tools/contents/water.py')));
    },
    done: (app) => async () => (await textOf(app, 'tools/contents/water.py')) === SCRIPT,
  },

  'gitea-pull-request': {
    goal: 'Rewrite the README on a new branch, open a pull request and merge it.',
    path: '/ada/orchard/src/branch/main/README.md',
    prepare: withRepo('orchard'),
    async run(model, app) {
      await model.act(click(link('Edit File'), at('/_edit/')));
      await model.waitFor('# orchard');
      await model.act(
        fill(EDITOR, README, editorHolds(README)),
        check(box(/^Create a new branch/), true, exists('[value=commit-to-new-branch]:checked')),
      );
      await model.act(click(button('Propose file change'), at('/compare/')));
      await model.act(click(button('New Pull Request'), shows('#issue_title')));
      await model.act(click(button('Create Pull Request'), () => repo(app, 'orchard/pulls/1')));
      await model.waitFor('Create merge commit');
      await model.act(click(button('Create merge commit'), shows('[name=merge_title_field]')));
      await model.act(click(button('Create merge commit'), async () => (await repo(app, 'orchard/pulls/1')).merged));
    },
    done: (app) => async () => (await textOf(app, 'orchard/contents/README.md')) === README,
  },

  'gitea-delete-repository': {
    goal: 'Delete the repository "weeds".',
    path: '/ada/weeds',
    prepare: withRepo('weeds'),
    async run(model, app) {
      await model.act(click(link('Settings'), at('/settings')));
      await model.act(click(button('Delete This Repository'), shows('#delete-repo-modal')));
      await model.act(fillPlain(field(/^Repository Name/), '#delete-repo-modal [name=repo_name]', 'weeds'));
      await model.act(click(button('Delete Repository'), async () => !(await repo(app, 'weeds'))));
    },
    done: (app) => async () => !(await repo(app, 'weeds')),
  },
  // Last, since it leaves a tab of the agent's own browser on this site.
  ...giteaSecretJobs,
};
