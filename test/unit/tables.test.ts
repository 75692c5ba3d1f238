import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countsIn } from '../../extension/page/table/counts.ts';
import { changeBetween } from '../../extension/worker/table/change.ts';
import { sheetLines } from '../../runtime/client/sheet-text.ts';
import { Columns } from '../../runtime/tools/table/columns.ts';
import { judge, partial, TRUE_ENDS } from '../../runtime/tools/table/ending.ts';
import { maskCells } from '../../runtime/tools/table/rows.ts';
import { linesFor } from '../../runtime/tools/table/wording.ts';

const written = (cell) => parse(sheetLines([[cell, '']]))[0][0];

test.each([
  '=1+1',
  '+A1',
  '-1+2',
  '@SUM(A1)',
  ' =1',
  '\t1',
  '\u200b=1',
  '＝1',
  "-2+3+cmd|' /C calc'!A0",
  '+1 555 0100',
])('%j cannot become a formula', (cell) => expect(written(cell)).toBe(`'${cell}`));

test.each(['-5', '+3', '-1,234.50', '-1.234,5', '-1 234,50 €', '-$4', '-12%', '-.5', '-1.5e-3', '-', 'a=b', '北京'])(
  '%j stays as it is',
  (cell) => expect(written(cell)).toBe(cell),
);

test('any rows come back from their CSV, but for an apostrophe', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a1,;"\n\r\t =-茶') });
  const rows = fc
    .integer({ min: 1, max: 3 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width })));
  fc.assert(
    fc.property(rows, (given) => {
      const read = parse(sheetLines(given), { skip_empty_lines: true });
      expect(read.map((cells) => cells.map((text) => text.replace(/^'/, '')))).toEqual(given);
    }),
    { seed: 20 },
  );
});

test.each([
  ['Rows per page: 25 26–50 of 1,112', { from: 26, to: 50, total: 1112 }],
  ['Rows per page:\n25\n101–112 of 112', { from: 101, to: 112, total: 112 }],
  ['1 à 20 sur 1 204', { from: 1, to: 20, total: 1204 }],
  ['Showing 1 to 10 of 57 entries', { from: 1, to: 10, total: 57 }],
  ['1 to 50 of 500 Page 1 of 10', { from: 1, to: 50, total: 500, page: 1, pages: 10 }],
  ['1–25 of more than 25', { from: 1, to: 25 }],
  ['1-25 of 1000+', { from: 1, to: 25 }],
  ['Showing 20 of 95 products', { total: 95 }],
  ['第 2 / 9 页 共 85 条', { page: 2, pages: 9, total: 85 }],
  ['Seite 3 von 12', { page: 3, pages: 12 }],
  ['1.204 Ergebnisse', { looseTotal: 1204 }],
  ['Show 10 entries', {}],
  ['25 items per page', {}],
  ['3 rows selected', {}],
  ['Step 1 of 3', {}],
  ['Rated 4.5 of 5', {}],
  ['Total: $500', {}],
])('the page says %j', (text, counts) => {
  const { looseTotal, ...firm } = countsIn(text, false);
  expect('looseTotal' in counts || Object.keys(counts).length === 0 ? countsIn(text, false) : firm).toEqual(counts);
});

const tally = (count, more = {}) => ({ count, records: count, pages: 3, ...more });
const STUCK = partial('Pressing it brought no new rows.');

test.each([
  ['a true end', TRUE_ENDS.pager, {}, tally(30), true],
  ['a pager that stops working, with no total', STUCK, {}, tally(30), false],
  ['a pager that stops working at the total', STUCK, { total: 30 }, tally(30), true],
  ['an end short of the total', TRUE_ENDS.pager, { total: 31 }, tally(30), false],
  ['an end short of the declared rows', TRUE_ENDS.noMore, { declared: 500 }, tally(30), false],
  ['an end before the last page', TRUE_ENDS.pager, { page: 3, pages: 4 }, tally(30), false],
  ['more rows than the total', TRUE_ENDS.pager, { total: 29 }, tally(30), false],
  ['titles beside the total', TRUE_ENDS.pager, { total: 28 }, tally(30, { records: 28 }), true],
  ['a total that changed', TRUE_ENDS.pager, { total: 30 }, tally(30, { firstTotal: 29 }), false],
  ["one page's declared rows, and a doubtful pager", STUCK, { declared: 30 }, tally(30, { pages: 1 }), false],
])('%s', (_, end, pager, counted, isComplete) => {
  expect(judge(end, pager, counted).isComplete).toBe(isComplete);
});

const glance = (text, position) => {
  const rows = text.split(';').map((row) => row.split(','));
  return { rows, count: rows.length, position };
};

test.each([
  ['other rows', glance('3,Cy,7;4,Di,8', 2), 'all rows'],
  ['rows that differ only in numbers', glance('3,Ann,5;4,Bob,6', 2), 'all rows'],
  ['the same rows under the next number', glance('1,Ann,5;2,Bob,6', 2), undefined],
  ['the same rows with other prices', glance('1,Ann,5.5;2,Bob,-1', 2), undefined],
  ['empty boxes', glance(',,;,,', 2), undefined],
  ['the same rows and more', glance('1,Ann,5;2,Bob,6;3,Cy,7', 1), 'redrawn longer'],
])('after a press the table shows %s', (_, now, change) => {
  expect(changeBetween(glance('1,Ann,5;2,Bob,6', 1), now, true)).toBe(change);
});

test('columns keep their order and get names of their own', () => {
  const columns = new Columns();
  columns.noteRow(Object.entries({ box: 'false', a: '1', c: '3', d: '4', e: '' }));
  columns.noteRow(Object.entries({ a: '1', b: '2' }));
  columns.noteHeaders(Object.entries({ a: 'Price', c: 'Price', e: 'Notes' }));

  expect(columns.all.map(({ name }) => name)).toEqual(['Price', 'column 2', 'Price 2', 'column 4', 'Notes']);
});

test('a value that its neighbour calls a secret is masked, and a quantity is not', () => {
  const masked = (...texts) => maskCells(Object.entries(texts), ' | ').map(([, text]) => text);

  expect(masked('API key', 'q8Zr4Tn2Lw9Xc5Vb7Km3', '7')).toEqual(['API key', '••••', '7']);
  expect(masked('Safety pin', '1200')).toEqual(['Safety pin', '1200']);
});

test('the reply stays under 2 kB for a wide table of long Chinese cells', () => {
  const cells = Array(300).fill('茶'.repeat(500));
  const table = { ending: TRUE_ENDS.pager, path: '/w/t.csv', count: 9, pages: 2, others: 2, headers: cells };
  const text = linesFor({ ...table, sample: [cells, cells, cells], pager: { footer: cells } }, 'button "Go"').join(
    '\n',
  );

  expect(Buffer.byteLength(text)).toBeLessThan(2000);
  expect(text).toMatch(/^complete 9 rows of 300 columns.*\ncolumns: .*\nrow 1: /);
});
