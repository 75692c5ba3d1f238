import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  at,
  button,
  click,
  exists,
  field,
  fillPlain,
  holds,
  link,
  press,
  selectText,
  shows,
  upload,
} from '../steps.ts';
import { fileOf } from './files.ts';

const EDITOR = field(undefined, { after: 'Special Chars' });
const MINUTES = '====== Minutes ======\n\n  * Buy seeds\n  * Mend the gate';
const RULES = '====== House rules ======\n\nLock the shed at night.';
const BOLD_RULES = RULES.replace('shed', '**shed**');

export const dokuWikiJobs = {
  'dokuwiki-new-page': {
    goal: 'Write the page "minutes", preview it and save it with a summary.',
    path: '/doku.php?id=minutes',
    async run(model, app) {
      await model.act(click(link(/^Create this page/), at('do=edit')));
      await model.act(
        fillPlain(EDITOR, '#wiki__text', MINUTES),
        fillPlain(field('Edit summary'), '#edit__summary', 'First meeting'),
        click(button('Preview'), shows('.preview', 'Mend the gate')),
      );
      await model.act(click(button('Save'), () => fileOf(app, 'pages/minutes.txt')));
      await model.read(/Mend the gate/);
    },
    done: (app) => () =>
      fileOf(app, 'pages/minutes.txt') === MINUTES && fileOf(app, 'meta/minutes.changes').includes('First meeting'),
  },

  'dokuwiki-edit': {
    goal: 'Find the house rules in the sitemap, make the word "shed" bold, then search the wiki for it.',
    path: '/doku.php',
    prepare: (app) => writeFileSync(join(app.folder, 'pages/rules.txt'), RULES),
    async run(model, app) {
      await model.act(click(link(/^Sitemap/), at('do=index')));
      await model.act(click(link('rules'), at('id=rules')));
      await model.act(click(link(/^Edit this page/), at('do=edit')));
      await model.act(selectText(EDITOR, 'shed', `wiki__text.selectionEnd - wiki__text.selectionStart === 4`));
      await model.act(click(button(/^Bold Text/), holds('#wiki__text', BOLD_RULES)));
      await model.act(click(button('Save'), () => fileOf(app, 'pages/rules.txt') === BOLD_RULES));
      await model.act(fillPlain(field('Search'), '#qsearch__in', 'shed'), press('Enter', at('do=search')));
    },
    done: (app) => () => fileOf(app, 'pages/rules.txt') === BOLD_RULES,
  },

  'dokuwiki-media': {
    goal: 'Upload a file in the media manager.',
    path: '/doku.php',
    async run(model, app) {
      await model.act(click(link('Media Manager'), at('do=media')));
      await model.act(click(link('Upload'), exists('.qq-uploader')));
      const file = model.file('seeds.txt', 'Beans and peas');
      await model.act(upload(button(/Select files/), file, shows('.qq-upload-list li')));
      await model.act(click(button('Upload', { after: 'seeds.txt' }), () => fileOf(app, 'media/seeds.txt')));
    },
    done: (app) => () => fileOf(app, 'media/seeds.txt') === 'Beans and peas',
  },
};
