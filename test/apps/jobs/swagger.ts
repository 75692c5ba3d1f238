import { button, click, field, fill, fillPlain, holds, not, select, shows, turnedDown } from '../steps.ts';

const tryOut = async (model, operation) => {
  await model.act(click(button(operation), shows('.try-out__btn')));
  await model.act(click(button('Try it out'), shows('.execute')));
};

export const swaggerJobs = {
  'swagger-post': {
    goal: 'Add a rose to the south bed, and read the answer.',
    path: '/',
    async run(model, { plants }) {
      const body = '{\n  "name": "Rose"\n}';
      await tryOut(model, /Add a plant/);
      await model.act(
        select(field(undefined, { after: 'bed' }), 'south', holds('.parameters select', 'south')),
        fillPlain(field(undefined, { after: 'Edit Value' }), '.body-param__text', body),
        click(button('Execute'), () => plants.has('Rose')),
      );
      await model.read(new RegExp(`count\\W+${plants.size}`));
    },
    done: (app) => () => app.plants.get('Rose') === 'south',
  },

  'swagger-delete': {
    goal: 'Remove the fern. If the API asks who you are, the gardener is "ada".',
    path: '/',
    async run(model, { plants }) {
      await tryOut(model, /Remove a plant/);
      await model.act(
        fillPlain(field(/name/), '.parameters input', 'Fern'),
        turnedDown(click(button('Execute'), shows('.live-responses-table', '401'))),
      );
      await model.act(click(button('Authorize'), shows('.modal-ux')));
      await model.act(
        fill(
          field(/value/i, { after: 'x-gardener' }),
          'ada',
          `ui.authSelectors.authorized().getIn(['gardener', 'value']) === 'ada'`,
        ),
        click(button('Apply credentials'), 'ui.authSelectors.authorized().size === 1'),
      );
      await model.act(click(button('Close'), not(shows('.modal-ux'))));
      await model.act(click(button('Execute'), () => !plants.has('Fern')));
    },
    done: (app) => () => !app.plants.has('Fern'),
  },
};
