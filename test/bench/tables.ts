// npm run bench:tables: 500 rows into a file, beside each peer's best way, and Reins' growth from 1,000 to 10,000 rows.
// A peer's best way is one script, which a model writes for that very page and gets right at once.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { startStack } from '../harness/stack.ts';
import { until } from '../harness/until.ts';
import { agGrid, agRecords, paged, RANGE, recordsOf, tableOf } from '../pages/tables.ts';
import { installPeers } from './peers/install.ts';
import { spreadOf, timed } from './peers/measure.ts';
import { PEERS } from './peers/peers.ts';
import { totalOf } from './peers/tasks.ts';
import { reins } from './peers/tools.ts';

const ROUNDS = 3;
const COLUMNS = 5;
const FRAMES = 'await new Promise((next) => requestAnimationFrame(() => requestAnimationFrame(next)))';

const TABLES = [
  {
    name: 'AG Grid, virtual rows',
    html: agGrid(500, COLUMNS),
    records: agRecords(500, COLUMNS).slice(1),
    script: `async () => { const view = document.querySelector('.ag-grid-viewport'), rows = [];
      for (let top = 0; top < view.scrollHeight; top += view.clientHeight) { view.scrollTop = top; ${FRAMES};
        for (const cell of view.querySelectorAll('.ag-cell'))
          (rows[cell.closest('[row-index]').getAttribute('row-index')] ??= [])[cell.ariaColIndex - 1] = cell.textContent; }
      return rows; }`,
  },
  {
    name: '20 pages of 25',
    html: `<meta charset="utf-8">${paged(recordsOf(500), { size: 25, status: RANGE })}`,
    records: recordsOf(500),
    script: `async () => { const next = document.querySelector('#on'), rows = [];
      for (;;) { for (const row of document.querySelector('tbody').rows) rows.push([...row.cells].map((cell) => cell.textContent));
        if (next.disabled) return rows; next.click(); ${FRAMES}; } }`,
  },
];

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
let files = 0;

async function saveWithReins(call) {
  const text = await call({ file: `${++files}.json` });
  const path = /^complete .*? in "(.*?)"/.exec(text)?.[1];
  if (!path) throw new Error(text);
  return readJson(path).map(Object.values);
}

/** Each gives the rows. agent-browser's script cannot write a file, so its rows come in the reply. */
const WAYS = {
  Reins: (call) => saveWithReins(async (input) => (await call('browser_table', input)).text),
  async 'agent-browser'(call, { script }) {
    const { text } = await call('agent_browser_eval', { script: `(${script})().then(JSON.stringify)` });
    return JSON.parse(/\[\[.*\]\]/.exec(text)[0].replaceAll('\\"', '"'));
  },
  async 'Playwright MCP'(call, { script }, path) {
    await call('browser_evaluate', { function: script, filename: path });
    return readJson(path);
  },
  async 'chrome-devtools-mcp'(call, { script }, path) {
    await call('evaluate_script', { pageId: 1, function: script, filePath: path });
    return readJson(path);
  },
};

async function trial(tool, table, url) {
  await tool.navigate(url);
  const earlier = tool.calls.length;
  let sent = 0;
  const call = (method, input) => {
    sent += Buffer.byteLength(JSON.stringify(input));
    return tool.call(method, input);
  };
  let rows = [];
  const ms = await timed(async () => {
    // To write its script, a model must see the markup, which no peer's snapshot shows. That look is left uncounted.
    rows = await WAYS[tool.name](call, table, join(tool.workspace, `${++files}.json`));
  });
  deepStrictEqual(rows, table.records);
  const calls = tool.calls.slice(earlier);
  return { calls: calls.length, sent, bytes: totalOf(calls, 'bytes'), ms };
}

async function besidePeers(stack) {
  console.log('| 500 rows | Tool | Calls | Bytes sent | Bytes of reply | ms |\n|---|---|---|---|---|---|');
  // One peer at a time, so that no idle browser takes a share of the machine.
  for (const connect of [() => reins(stack), ...Object.values(PEERS)]) {
    const tool = await connect();
    try {
      for (const table of TABLES) {
        const url = stack.site.page(table.html);
        const trials = [];
        while (trials.length < ROUNDS) trials.push(await trial(tool, table, url));
        const { calls, sent, bytes } = trials[0];
        const { median } = spreadOf(trials.map(({ ms }) => ms));
        console.log(`| ${table.name} | ${tool.name} | ${calls} | ${sent} | ${bytes} | ${median.toFixed(0)} |`);
      }
    } finally {
      await tool.close?.();
      await stack.closeTabs();
    }
  }
}

/** From Linux's /proc. */
const peakMegabytes = (pid) => Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

async function growth(stack) {
  const kinds = {
    'Plain table': (count) => [`<meta charset="utf-8">${tableOf(recordsOf(count))}`, recordsOf(count)],
    'AG Grid': (count) => [agGrid(count, COLUMNS), agRecords(count, COLUMNS).slice(1)],
  };
  console.log("\n| Table | Rows | ms | Broker's peak MB | Page's heap MB |\n|---|---|---|---|---|");
  for (const [name, make] of Object.entries(kinds)) {
    for (const count of [1000, 10_000]) {
      const [html, records] = make(count);
      const tab = await stack.claim(html);
      await until('the page to be laid out', async () => !(await tab.observe()).startsWith('refused'));
      let rows = [];
      const ms = await timed(async () => {
        rows = await saveWithReins((input) => tab.call('browser_table', input));
      });
      deepStrictEqual(rows, records);
      const heap = (await tab.page.metrics()).JSHeapTotalSize / 2 ** 20;
      const figures = [ms, peakMegabytes(stack.broker.pid), heap].map((figure) => figure.toFixed(0));
      console.log(`| ${name} | ${count} | ${figures.join(' | ')} |`);
      await stack.closeTabs();
    }
  }
}

const parts = process.argv.slice(2);
const wants = (part) => parts.length === 0 || parts.includes(part);
if (wants('peers')) installPeers();
const stack = await startStack();
try {
  if (wants('growth')) await growth(stack);
  if (wants('peers')) await besidePeers(stack);
  console.log(`\n${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
} finally {
  await stack.close();
}
