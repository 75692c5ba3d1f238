// Moves through journals of 1,000 and 100,000 steps in a real browser. `npm run bench:inspector`
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startViewer } from '../harness/viewer.ts';
import { Script } from '../unit/support/script.ts';

const MOVES = 100;

const spread = (times) => {
  const sorted = times.toSorted((one, other) => one - other);
  return [0.5, 0.95].map((share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(1)).join(' / ');
};

/** Runs in the page: the milliseconds from each input until the page is rendered and laid out. */
async function timeMoves(kind, count) {
  const scrubber = document.querySelector('.scrubber input');
  const outcome = document.querySelector('[aria-label=outcome]');
  const press = (key) => dispatchEvent(new KeyboardEvent('keydown', { key }));
  const set = (field, value, type) => Object.assign(field, { value }).dispatchEvent(new Event(type));
  const move = {
    step: () => press('ArrowLeft'),
    scrub: (index) => set(scrubber, (index * 7919) % scrubber.max, 'input'),
    jump: () => press('u'),
    filter: (index) => set(outcome, index % 2 ? '' : 'verified', 'change'),
  }[kind];
  const shown = () => document.querySelector('.count').textContent;
  const times = [];
  for (let index = 0; index < count; index++) {
    await new Promise(requestAnimationFrame);
    const [before, start] = [shown(), performance.now()];
    move(index);
    await Promise.resolve();
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
    if (shown() === before) throw new Error(`The ${kind} changed nothing.`);
  }
  return times;
}

/** The page's script and layout time for each record that arrives while it follows. */
async function timeArrivals(page, script) {
  const scope = script.conversation('live');
  const times = [];
  for (let index = 0; index < 20; index++) {
    const before = await page.metrics();
    const seq = await page.$eval('.step', ({ dataset }) => dataset.seq);
    script.send(scope, { type: index % 2 ? 'turn.started' : 'turn.ended' });
    await page.waitForSelector(`.step:not([data-seq="${seq}"])`);
    const after = await page.metrics();
    const spent = ['ScriptDuration', 'RecalcStyleDuration', 'LayoutDuration'].map((name) => after[name] - before[name]);
    times.push(1000 * spent.reduce((sum, part) => sum + part));
  }
  return times;
}

async function measure(viewer, size) {
  const home = mkdtempSync(join(tmpdir(), 'reins-bench-'));
  const script = new Script(join(home, 'journal'));
  const steps = script.fill(size);
  const server = spawn(process.execPath, ['dist/cli.js', 'inspect'], { env: { ...process.env, REINS_HOME: home } });
  try {
    const url = String(await once(server.stdout, 'data')).trim();
    const page = await viewer.newPage();
    const start = performance.now();
    await page.goto(`${url}#view=charts`);
    await page.waitForSelector('.chart', { timeout: 0 });
    const row = { steps, 'load s': Number(((performance.now() - start) / 1000).toFixed(1)) };
    row.arrival = spread(await timeArrivals(page, script));
    for (const kind of ['step', 'scrub', 'jump', 'filter'])
      row[kind] = spread(await page.evaluate(timeMoves, kind, MOVES));
    row.elements = await page.$$eval('*', ({ length }) => length);
    row['heap MB'] = Math.round((await page.metrics()).JSHeapUsedSize / 2 ** 20);
    await page.close();
    return row;
  } finally {
    script.close();
    server.kill();
    await once(server, 'close');
    rmSync(home, { recursive: true });
  }
}

const viewer = await startViewer();
try {
  const rows = [await measure(viewer, 1000), await measure(viewer, 100_000)];
  console.log(`${await viewer.version()}, ${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0]}`);
  console.log('Times are p50 / p95 in ms, for script, style and layout.');
  console.table(rows);
} finally {
  await viewer.close();
}
