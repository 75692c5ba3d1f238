import { button, click, doubleClick, drag, equals, field, fill, fillPlain, item, select, shows } from '../steps.ts';

const FLOW = { id: 'flow', type: 'tab', label: 'Greenhouse' };
const NODES = [
  { id: 'in', type: 'http in', z: 'flow', url: '/heat', method: 'get', x: 120, y: 80, wires: [['code']] },
  {
    id: 'code',
    type: 'function',
    z: 'flow',
    name: 'Convert',
    func: 'return msg;',
    outputs: 1,
    x: 300,
    y: 80,
    wires: [['out']],
  },
  { id: 'out', type: 'http response', z: 'flow', x: 460, y: 80, wires: [] },
];
const CODE =
  'const celsius = Number(msg.payload.c);\nif (celsius > 0) {\n    msg.payload = { f: celsius * 1.8 + 32 };\n}\nreturn msg;';
const IMPORTED = JSON.stringify([{ id: 'note', type: 'comment', name: 'Vent at noon', x: 200, y: 200, wires: [] }]);

const prepare = (app) => app.api('/flows', [FLOW, ...NODES]);
const deployed = (app, matches) => async () => (await app.api('/flows')).some(matches);
const deploy = (app, matches) => click(button('Deploy'), deployed(app, matches));
const RENAMED = `RED.nodes.workspace('flow').label === 'Hothouse'`;
const TRAY = '.red-ui-tray';

export const nodeRedJobs = {
  'node-red-function': {
    goal: 'Make the Convert node turn Celsius into Fahrenheit, and deploy it.',
    path: '/',
    prepare,
    async run(model, app) {
      await model.waitFor('Convert');
      await model.act(doubleClick(item('Convert'), shows(TRAY, 'Edit function node')));
      const inEditor = `monaco.editor.getModels().some((model) => model.getValue() === ${JSON.stringify(CODE)})`;
      await model.act(fill(field(/editor/i), CODE, inEditor));
      await model.act(click(button('Done'), equals(`RED.nodes.node('code').func`, CODE)));
      await model.act(deploy(app, (node) => node.func === CODE));
    },
    done: (app) => async () => (await app.api('/heat?c=20')).f === 68,
  },

  'node-red-new-node': {
    goal: 'Add a delay node called "Pause" that waits 2 minutes, and deploy it.',
    path: '/',
    prepare,
    async run(model, app) {
      const node = `RED.nodes.filterNodes({ type: 'delay' })[0]`;
      await model.waitFor('Convert');
      await model.act(drag(item('delay'), item(undefined, { after: 'px right)' }), node));
      await model.act(doubleClick(item('delay 5s'), shows(TRAY, 'Edit delay node')));
      await model.act(
        fill(field('For'), '2', `${node}.timeout === '2'`),
        select(field(undefined, { after: 'Seconds' }), 'Minutes', `${node}.timeoutUnits === 'minutes'`),
        fill(field('Name'), 'Pause', `${node}.name === 'Pause'`),
        click(button('Done'), `${node}.name === 'Pause'`),
      );
      await model.act(deploy(app, ({ name }) => name === 'Pause'));
    },
    done: (app) =>
      deployed(app, (node) => node.name === 'Pause' && node.timeout === '2' && node.timeoutUnits === 'minutes'),
  },

  'node-red-import': {
    goal: 'Import a comment node from JSON, rename the flow to "Hothouse", and deploy it.',
    path: '/',
    prepare,
    async run(model, app) {
      await model.waitFor('Convert');
      await model.act(doubleClick(button('Greenhouse'), shows(TRAY, 'Edit flow')));
      await model.act(fill(field('Name'), 'Hothouse', RENAMED), click(button('Done'), RENAMED));
      await model.act(click(button('Main menu'), shows('#menu-item-import')));
      await model.act(click(button(/^Import/), shows('#red-ui-clipboard-dialog')));
      await model.act(
        fillPlain(field(undefined, { after: 'Paste flow json' }), '#red-ui-clipboard-dialog-import-text', IMPORTED),
      );
      await model.act(click(button('Import'), `RED.nodes.filterNodes({ type: 'comment' }).length === 1`));
      await model.act(deploy(app, ({ name }) => name === 'Vent at noon'));
    },
    done: (app) => async () => {
      const nodes = await app.api('/flows');
      return nodes.some((node) => node.label === 'Hothouse') && nodes.some((node) => node.name === 'Vent at noon');
    },
  },
};
