import { answerDialog, button, click, equals, field, fill, link, shows } from '../steps.ts';

const path = (title) => `/recipes/default/tiddlers/${encodeURIComponent(title)}`;
const draft = (title) => `$tw.wiki.getTiddler($tw.wiki.findDraft('${title}')).fields`;
const TEXT = 'Sow in March.\n\n* Beans\n* Peas';
const BODY = field(undefined, { after: 'preview' });

export const tiddlyWikiJobs = {
  'tiddlywiki-new': {
    goal: 'Write a tiddler called "Sowing", with the tag "garden".',
    path: '/',
    async run(model, app) {
      const fields = draft('New Tiddler');
      await model.act(click(button('new tiddler'), fields));
      await model.act(
        fill(field(undefined, { after: 'Confirm changes' }), 'Sowing', equals(`${fields}['draft.title']`, 'Sowing')),
        fill(field('tag name'), 'garden', `document.querySelector('.tc-add-tag-name input').value === 'garden'`),
        click(button('add'), equals(`${fields}.tags`, ['garden'])),
      );
      await model.act(fill(BODY, TEXT, equals(`${fields}.text`, TEXT)));
      await model.act(click(button(/^Confirm changes/), () => app.api(path('Sowing'))));
    },
    done: (app) => async () => {
      const tiddler = await app.api(path('Sowing'));
      return tiddler?.text === TEXT && tiddler.tags === 'garden';
    },
  },

  'tiddlywiki-delete': {
    goal: 'Search for the tiddler about compost, and delete it.',
    path: '/',
    prepare: (app) => app.api(path('Old compost notes'), { text: 'Turn it weekly.' }, 'PUT'),
    async run(model, app, page) {
      await model.act(
        fill(field(undefined, { after: 'Server status' }), 'compost', shows('.tc-search-drop-down', 'Old')),
      );
      await model.act(click(link('Old compost notes'), shows('.tc-tiddler-body', 'Turn it weekly')));
      await model.act(click(button('Edit this tiddler'), draft('Old compost notes')));
      let asked = false;
      page.once('dialog', () => (asked = true));
      await model.act(click(button('Delete this tiddler'), () => asked));
      await model.act(answerDialog('accept', async () => !(await app.api(path('Old compost notes')))));
    },
    done: (app) => async () => !(await app.api(path('Old compost notes'))),
  },
};
