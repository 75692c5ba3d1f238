// A run's time beside the same steps sent as a batch, and memory over a sheet of 1,000 rows. `npm run bench:routines`
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { memoryOf } from '../../runtime/browsers/managed/memory.ts';
import { startStack } from '../harness/stack.ts';
import { interleaved, timed } from './peers/measure.ts';

const ROUNDS = 25;
const ROWS = 1000;
const TARGET_RATIO = 1.1;

const FORM = `<title>Order</title><label>Name <input></label><label>Town <input></label>
  <label><input type="checkbox"> Gift wrap</label>
  <button onclick="fetch('/orders', { method: 'POST' }).then(() => this.after('Thank you'))">Save</button>`;
const SAVE = { action: 'click', target: 'role=button "Save"' };
const STEPS = [
  { action: 'fill', target: 'role=textbox "Name"', value: 'Ada' },
  { action: 'fill', target: 'role=textbox "Town"', value: 'Leeds' },
  { action: 'check', target: 'role=checkbox "Gift wrap"' },
  SAVE,
];

const stack = await startStack();
const { agent, site } = stack;
const url = site.page(FORM);
let orders = 0;
site.route('/orders', (_, response) => response.end(String(++orders)));
agent.answer = 'always';

async function save(name, steps, start = url) {
  await agent.call('browser_tabs', { action: 'open', url: start });
  await agent.act(...steps);
  const saved = await agent.call('browser_routine', { action: 'save', name, inputs: { name: 'Ada' } });
  if (!saved.startsWith('Saved')) throw new Error(saved);
}

async function speed() {
  await save('order', STEPS);
  const tab = await agent.tabOf(url);
  const ways = [
    {
      name: 'run',
      order: () => agent.call('browser_routine', { action: 'run', name: 'order', inputs: { name: 'Bob' } }),
    },
    {
      name: 'batch',
      order: () =>
        agent.call('browser_navigate', { to: url, tab }).then(() => agent.call('browser_act', { steps: STEPS, tab })),
    },
  ];
  const { run, batch } = await interleaved(ways, ROUNDS, async ({ order }) => {
    const before = orders;
    const ms = await timed(order);
    if (orders !== before + 1) throw new Error('An order did not arrive.');
    return ms;
  });
  await agent.endTurn();
  const ratio = run.median / batch.median;
  console.log(
    `Median of ${ROUNDS}: run ${run.median.toFixed(0)} ms, batch ${batch.median.toFixed(0)} ms, ratio ${ratio.toFixed(2)}.`,
  );
  return ratio <= TARGET_RATIO;
}

const residentMegabytes = ({ pid }) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function memory() {
  await save('short', [SAVE], `${url}?name=Ada`);
  await agent.endTurn();
  const sheet = join(stack.scratch(), 'rows.csv');
  writeFileSync(sheet, ['name', ...Array.from({ length: ROWS }, (_, index) => `Person ${index}`)].join('\n'));
  const before = orders;
  const command = stack.spawn('run', 'short', '--each', sheet);
  for await (const line of createInterface({ input: command.stderr })) {
    const row = Number(/^\[(\d+)\//.exec(line)?.[1]);
    // The command is gone right after its last row.
    if (row !== ROWS - 1 && (row % 100 !== 0 || row === ROWS)) continue;
    const [broker, cli] = [stack.broker, command].map((each) => residentMegabytes(each).toFixed(0));
    const browser = (await memoryOf(stack.browser.devTools)) / 2 ** 20;
    console.log(`After ${row} rows: broker ${broker} MB, command ${cli} MB, browser ${browser.toFixed(0)} MB.`);
  }
  console.log(`${orders - before} of ${ROWS} orders arrived.`);
  return (await command.ended) === 0 && orders - before === ROWS;
}

try {
  const wanted = process.argv.slice(2);
  for (const measure of [speed, memory])
    if ((wanted.length === 0 || wanted.includes(measure.name)) && !(await measure())) process.exitCode = 1;
} finally {
  await stack.close();
}
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
