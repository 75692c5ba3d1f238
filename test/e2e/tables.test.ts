import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { until, useSharedStack } from '../harness/index.ts';
import {
  agGrid,
  agRecords,
  cards,
  endless,
  HEADERS,
  paged,
  RANGE,
  recordsOf,
  tableOf,
  virtual,
  watched,
} from '../pages/tables.ts';

const stack = useSharedStack();
let files = 0;

/** Saves the table of a claimed tab, and gives the reply with the file's lines. */
async function saveIn(tab, input = {}, options = {}) {
  const reply = await tab.call('browser_table', { file: `${++files}.csv`, ...input }, options);
  const path = /^(?:complete|partial) .*? in "(.*?)"/.exec(reply)?.[1];
  const text = path && readFileSync(path, 'utf8');
  const lines = path?.endsWith('.csv') ? parse(text, { bom: true }) : undefined;
  return { reply, text, lines, pressed: await tab.page.evaluate('window.pressed') };
}
const save = async (page, input) => saveIn(await stack.claim(page), input);
const after = (ms) => `new Promise((resolve) => setTimeout(resolve, ${ms}))`;
const ALIKE = Array(25).fill(['1', 'Tea', '3']);

test('cells come out as a person reads them, as data, and with secrets masked', async () => {
  const { reply, text, lines } = await save(`<table>
    <thead><tr><th rowspan="2"><input type="checkbox"></th><th rowspan="2">地区 ▲</th><th colspan="2">2030</th></tr>
    <tr><th>Q1</th><th>Q2</th></tr></thead>
    <tr><td><input type="checkbox"><td rowspan="2"><a href="/n">北方</a><span hidden>secret</span><td>-1,200.5<td>=1+1
    <tr><td><input type="checkbox"><td colspan="2">a, "b"<br>c
    <tr><td><input type="checkbox"><td><select><option>No<option selected>Yes</select><td><input value="typed">
      <td><input type="checkbox" checked>
    <tr><td><input type="checkbox"><td><input type="password" value="hunter2"><td>4111 1111 1111 1111<td><img alt="Paid">
    <tr><td><input type="checkbox"><td>API key<td>q8Zr4Tn2Lw9Xc5Vb7Km3<td>@SUM(A1)
    <tfoot><tr><td><td>Total<td>5<td>6</tfoot></table>`);

  expect(text.startsWith('\ufeff')).toBe(true);
  expect(lines).toEqual([
    ['地区', '2030 / Q1', '2030 / Q2'],
    ['北方', '-1,200.5', "'=1+1"],
    ['北方', 'a, "b"\nc', 'a, "b"\nc'],
    ['Yes', 'typed', 'true'],
    ['••••', '••••1111', 'Paid'],
    ['API key', '••••', "'@SUM(A1)"],
  ]);
  expect(reply).toMatch(/^complete 5 rows of 3 columns/);
  expect(reply).toContain('footer, not in the file: "Total", "5", "6"');
});

test('a paged table is read from its first page, and waits for rows that come after their number', async () => {
  const records = recordsOf(34);
  const { reply, lines, pressed } = await save(paged(records, { start: 1, status: RANGE, load: after(350) }));

  expect(lines).toEqual([HEADERS, ...records]);
  expect(reply).toMatch(/^complete 34 rows of 3 columns, from 4 pages, .* own total is 34/);
  expect(pressed).toEqual(['Previous', 'Next', 'Next', 'Next']);
});

test('pages whose rows are all alike are all kept', async () => {
  const { reply, lines } = await save(paged(ALIKE, { status: RANGE }));

  expect(lines).toEqual([HEADERS, ...ALIKE]);
  expect(reply).toMatch(/^complete/);
});

test('numbered links are followed from document to document, in a frame too', async () => {
  const records = recordsOf(9);
  const url = stack.site.route('/people', (request, response) => {
    const page = Number(/page=(\d)/.exec(request.url)?.[1] ?? 1);
    const links = [1, 2, 3].map((each) => (each === page ? `<b>${each}</b>` : `<a href="?page=${each}">${each}</a>`));
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(`${tableOf(records.slice(3 * page - 3, 3 * page))}<p>${links.join(' ')}</p>`);
  });
  const { reply, lines } = await save(`<h1>People</h1><iframe src="${url}" width="600" height="300"></iframe>`);

  expect(lines).toEqual([HEADERS, ...records]);
  expect(reply).toMatch(/^complete .* The pager is at its end/);
});

test('cards become rows, across "Load more", with a field that only a late card has', async () => {
  const records = recordsOf(12);
  const { reply, text } = await save(cards(records), { file: 'cards.JSON' });

  expect(JSON.parse(text)).toEqual(
    records.map(([id, title, Balance]) => ({
      title,
      badge: id === '9' ? 'New' : '',
      Balance,
      link: `${stack.site.origin}/people/${id}`,
    })),
  );
  expect(reply).toMatch(/^complete 12 rows/);
});

test('an endless list is read to its end, though nothing shows that it is loading', async () => {
  const records = recordsOf(70);
  const { reply, lines } = await save(endless(records, `${after(800)}`));

  expect(lines).toEqual([HEADERS, ...records]);
  expect(reply).toMatch(/^complete/);
});

test('a list that loads when its end comes into view is read whole above a long footer', async () => {
  const records = recordsOf(60);
  const { reply, lines } = await save(watched(records));

  expect(lines).toEqual([HEADERS, ...records]);
  expect(reply).toMatch(/^complete/);
});

test.each([
  ['alike rows', Array(90).fill(['1', 'Tea', '3']), 0],
  ['a late redraw', recordsOf(50), 120],
])('a virtual list with no row numbers loses and doubles nothing: %s', async (_, records, lag) => {
  const { reply, lines } = await save(virtual(records, lag));

  expect(lines.slice(1)).toEqual(records);
  expect(reply).toMatch(/^complete/);
});

test('a grid with virtual rows, virtual and pinned columns and a pager comes out whole', async () => {
  const tab = await stack.claim(agGrid(90, 14, { pagination: true, paginationPageSize: 50 }));
  await tab.page.waitForSelector('.ag-cell');
  const { reply, lines } = await saveIn(tab);

  expect(lines).toEqual(agRecords(90, 14));
  expect(reply).toMatch(/^complete/);
  expect(Buffer.byteLength(reply)).toBeLessThan(2000);
});

test("only the table's own pager is pressed", async () => {
  const records = recordsOf(4);
  const tab =
    await stack.claim(`<h2>Staff</h2>${tableOf(records).replace('<table', '<table id="staff"').replaceAll('<tbody', '<tbody id="own"')}
    <div class="carousel"><button>Next</button></div><h2>Others</h2>${tableOf(records.slice(1))}
    <nav class="pagination"><button>Next page</button></nav>
    <form>${tableOf(records.slice(2)).replace('<table', '<table id="order"')}<button>Next</button></form>
    <script>window.pressed = []; onclick = (event) => { event.preventDefault(); pressed.push(event.target.textContent) }</script>`);

  const staff = await saveIn(tab, { target: 'text=Staff' });
  const order = await saveIn(tab, { target: 'css=#order' });

  expect(staff.lines).toEqual([HEADERS, ...records]);
  expect(staff.reply).toMatch(/^complete/);
  expect(order.reply).toMatch(/^partial 2 rows.* button "Next" \[e\d+\] was not pressed/);
  expect(order.pressed).toEqual([]);
});

test('a pager that Reins cannot tell is named with next, and maxRows stops it', async () => {
  const records = recordsOf(25);
  const tab = await stack.claim(paged(records, { status: RANGE, next: 'Onward' }));

  expect((await saveIn(tab)).reply).toMatch(/^partial 10 rows.* there are 25.* as next/);
  const some = await saveIn(tab, { next: tab.ref('Onward'), maxRows: 15 });
  expect(some.lines).toEqual([HEADERS, ...records.slice(0, 15)]);
  expect(some.reply).toMatch(/^partial .* maxRows, 15 of 25/);
  const all = await saveIn(tab, { next: 'text=Onward', maxRows: 25 });
  expect(all.lines).toEqual([HEADERS, ...records]);
  expect(all.reply).toMatch(/^complete/);
});

test.each([
  ['Page <select><option>1<option>2<option>3</select>', /^partial .*page 1 of 3/],
  ['Rows per page <select><option>10<option>20</select>', /^complete/],
  ['Copies <select><option>1<option>2</select>', /^complete/],
])('a list box that chooses the page shows that more follow: %s', async (box, expected) => {
  const { reply } = await save(`<table><tr><th>Pet<th>Age<tr><td>Rex<td>4<tr><td>Tom<td>9</table><p>${box}</p>`);
  expect(reply).toMatch(expected);
});

test('"Back" leads to the first page where the page gives its number, and is not offered as next', async () => {
  const url = stack.site.route('/tiere', (request, response) => {
    const page = Number(request.url.at(-1));
    const link = page === 1 ? '<a href="?p=2">Weiter</a>' : '<a href="?p=1">Zurück</a>';
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(`<table><tr><th>Tier<th>Alter<tr><td>Rex<td>${page}</table><p>Seite ${page} von 2 ${link}</p>`);
  });
  const { reply, lines } = await save(`${url}?p=2`);
  expect(lines.slice(1).join(' ')).toBe('Rex,1 Rex,2');
  expect(reply).toMatch(/^complete/);
  expect(reply).not.toContain('Zurück');
});

test('a request that fails is no end', async () => {
  stack.site.route('/broken', (_, response) => response.writeHead(500).end());
  const { reply, lines } = await save(endless(recordsOf(70), "fetch('/broken').then(() => new Promise(() => {}))"));

  expect(lines).toHaveLength(31);
  expect(reply).toMatch(/^partial 30 rows.* request for more rows failed/);
});

test('paging is asked about once, journaled and reported, and a takeover keeps the rows so far', async () => {
  const agent = await stack.connectAgent(['--approval', 'per-action']);
  onTestFinished(agent.close);
  const records = recordsOf(200);
  const load = 'page === 3 && new Promise(() => {})';
  const tab = await stack.claim(paged(records, { status: RANGE, load }), { agent });
  agent.asked = [];
  const startedAt = Date.now();
  const progress = [];

  const saving = saveIn(tab, {}, { onprogress: ({ message }) => progress.push(message) });
  await until('the third press', () => tab.page.evaluate('pressed.length === 3'));
  await tab.page.keyboard.press('a');
  const { reply, lines, pressed } = await saving;

  expect(reply).toMatch(/^partial 30 rows.* INTERRUPTED/);
  expect(lines).toEqual([HEADERS, ...records.slice(0, 30)]);
  expect(pressed).toHaveLength(3);
  expect(agent.asked).toEqual([expect.stringContaining('page through a table with "Next"')]);
  expect(progress).toContain('Read 10 of 200 rows.');
  const journal = (await stack.journal()).filter(({ at }) => at >= startedAt);
  expect(journal.filter(({ event }) => event?.type === 'action.requested' && event.kind === 'click')).toHaveLength(3);
});

test('no file is replaced, and a bad one is refused before any press', async () => {
  const tab = await stack.claim(paged(recordsOf(15)));
  const mine = join(stack.agent.workspace, 'mine.csv');
  writeFileSync(mine, 'mine');

  expect((await saveIn(tab, { file: 'a.xlsx' })).reply).toMatch(/^refused INVALID_ARGUMENT .*\.csv or \.json/);
  const outside = await saveIn(tab, { file: '../outside.csv' });
  expect(outside.reply).toMatch(/^refused PATH_DENIED/);
  expect(outside.pressed).toEqual([]);
  expect(existsSync(join(stack.agent.workspace, '../outside.csv'))).toBe(false);
  expect((await saveIn(tab, { file: 'mine.csv' })).reply).toMatch(/^complete 15 rows.*mine \(1\)\.csv/);
  expect(readFileSync(mine, 'utf8')).toBe('mine');
});
