import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  button,
  click,
  doubleClick,
  equals,
  exists,
  field,
  fill,
  fillPlain,
  item,
  press,
  rightClick,
  select,
  shows,
  type,
  upload,
} from '../steps.ts';
import { fileOf } from './files.ts';

const CELL = 'def area(side):\n    return side * side\n\nprint("area", area(37))';
const NOTES = '# Harvest\n\n- Beans (2 kg)\n- Peas\n';
const OPEN_DOCUMENT = 'jupyterapp.shell.currentWidget.content';

/** Signs the browser in, and writes the files that the job starts with. */
const withFiles =
  (files = {}) =>
  async (app, browser) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(app.folder, name), text);
    const response = await fetch(`${app.origin}/lab?token=${app.token}`);
    for (const cookie of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(cookie);
      await browser.setCookie({ name, value, domain: new URL(app.origin).hostname });
    }
  };

export const jupyterLabJobs = {
  'jupyterlab-notebook': {
    goal: 'Work out the area of a square of side 37 in a new notebook, and save it as area.ipynb.',
    path: '/lab/workspaces/notebook',
    prepare: withFiles(),
    async run(model, app) {
      await model.waitFor('Other');
      await model.act(click(button(/^Python 3/), exists('.jp-Notebook .jp-Cell')));
      await model.waitFor('Idle');
      const source = `${OPEN_DOCUMENT}.widgets[0].model.sharedModel.getSource()`;
      await model.act(fill(field(undefined, { after: 'Code Cell' }), CELL, equals(source, CELL)));
      await model.act(press('Shift+Enter', shows('.jp-OutputArea-output', 'area 1369')));
      await model.waitFor('area 1369');
      await model.act(press('Mod+S', shows('.jp-Dialog', 'Rename file')));
      await model.act(fillPlain(field(undefined, { after: 'Rename file' }), '.jp-Dialog input', 'area.ipynb'));
      await model.act(click(button(/^Rename/), () => fileOf(app, 'area.ipynb')));
    },
    done: (app) => () => fileOf(app, 'area.ipynb')?.includes('area 1369'),
  },

  'jupyterlab-terminal': {
    goal: 'In a terminal, copy beds.txt, and find out what it says.',
    path: '/lab/workspaces/terminal',
    prepare: withFiles({ 'beds.txt': 'Eleven beds are sown\n' }),
    async run(model, app) {
      await model.waitFor('Other');
      await model.act(click(button('Terminal'), exists('.xterm')));
      await model.waitFor('Terminal 1');
      await model.act(type(field(/Terminal/), 'tee copy.txt < beds.txt\n', () => fileOf(app, 'copy.txt')));
      await model.read(/Eleven beds are sown/);
    },
    done: (app) => () => fileOf(app, 'copy.txt') === 'Eleven beds are sown\n',
  },

  'jupyterlab-edit-file': {
    goal: 'Rewrite harvest.md, and save it from the File menu.',
    path: '/lab/workspaces/edit',
    prepare: withFiles({ 'harvest.md': 'Nothing yet\n' }),
    async run(model, app) {
      await model.waitFor('harvest.md');
      await model.act(doubleClick(item(/harvest\.md/), shows('.jp-FileEditor', 'Nothing yet')));
      await model.waitFor('Nothing yet');
      const source = `${OPEN_DOCUMENT}.model.sharedModel.getSource()`;
      await model.act(fill(field(undefined, { after: 'tabpanel' }), NOTES, equals(source, NOTES)));
      await model.act(select(button('File'), 'Save Markdown File', () => fileOf(app, 'harvest.md') === NOTES));
    },
    done: (app) => () => fileOf(app, 'harvest.md') === NOTES,
  },

  'jupyterlab-files': {
    goal: 'Upload yield.csv, rename draft.txt to plan.txt, and delete junk.txt.',
    path: '/lab/workspaces/files',
    prepare: withFiles({ 'draft.txt': 'Dig\n', 'junk.txt': 'Junk\n' }),
    async run(model, app) {
      await model.waitFor('draft.txt');
      const sheet = model.file('yield.csv', 'bed,kg\n1,4\n');
      await model.act(upload(button('Upload Files'), sheet, () => fileOf(app, 'yield.csv')));
      await model.act(rightClick(item(/draft\.txt/), shows('.lm-Menu', 'Rename')));
      await model.act(click(button(/^Rename/), exists('.jp-DirListing-editor')));
      await model.act(fillPlain(field(undefined, { after: 'value="draft.txt"' }), '.jp-DirListing-editor', 'plan.txt'));
      await model.act(press('Enter', () => fileOf(app, 'plan.txt')));
      await model.act(rightClick(item(/junk\.txt/), shows('.lm-Menu', 'Rename')));
      await model.act(click(button(/^(Delete|Move to Trash)/), shows('.jp-Dialog', 'junk.txt')));
      await model.act(click(button(/^(Delete|Move to Trash)/), () => !fileOf(app, 'junk.txt')));
    },
    done: (app) => () => fileOf(app, 'yield.csv') && fileOf(app, 'plan.txt') === 'Dig\n' && !fileOf(app, 'junk.txt'),
  },
};
