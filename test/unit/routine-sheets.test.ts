import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SheetRun } from '../../host/routines/each-row.ts';
import { Ledger } from '../../host/routines/ledger.ts';
import { progressLine } from '../../host/routines/progress.ts';
import { resultsPathFor, resultsText } from '../../host/routines/results.ts';
import { keysOf } from '../../host/routines/row-keys.ts';
import { parseSheet } from '../../host/routines/sheet.ts';
import { scratch } from './support/scratch.ts';

const WANTED = { inputs: ['first_name', 'note'], given: [] };
const sheetOf = (content, wanted = WANTED) => parseSheet(Buffer.from(content), wanted);
function valuesOf(content, wanted = WANTED) {
  const { rows, columns } = sheetOf(content, wanted);
  return rows.map(({ cells }) => [...columns.values()].map((at) => cells[at]));
}

describe('a sheet', () => {
  const utf16 = Buffer.from('\ufefffirst_name\tnote\r\nZoë\t"a,b;\r\nc"\r\n', 'utf16le');

  test.each([
    ['commas', 'first_name,note\nZoë,"a,b;\nc"'],
    ['a BOM and CRLF', '\ufeff"first_name",note\r\nZoë,"a,b;\r\nc"\r\n'],
    ['bare CR', 'first_name,note\rZoë,"a,b;\rc"\r'],
    ['semicolons', 'first_name;note;"Price, net"\nZoë;"a,b;\nc";1,50\n'],
    ['tabs in UTF-16', utf16],
    ['UTF-16, big end first', Buffer.from(utf16).swap16()],
    ['a sep line', 'sep=|\nfirst_name|note\nZoë|"a,b;\nc"'],
    ['headers in another case and order', ' NOTE ,First Name\n"a,b;\nc",Zoë'],
    ['empty rows and columns', ';;\n\nfirst_name;note;\n;;\n  \nZoë;"a,b;\nc";;\n;;\n'],
  ])('may have %s', (_, content) => {
    expect(valuesOf(content)).toEqual([['Zoë', 'a,b;\nc']]);
  });

  test('keeps zeros, inch marks and empty cells, and numbers rows as a spreadsheet does', () => {
    const content = 'first_name,note\n007,"two\nlines"\n\n5" nail,\n';
    expect(valuesOf(content)).toEqual([
      ['007', 'two\nlines'],
      ['5" nail', ''],
    ]);
    expect(sheetOf(content).rows.map(({ number }) => number)).toEqual([2, 4]);
    expect(valuesOf('Note\na;b\n', { inputs: ['note'], given: [] })).toEqual([['a;b']]);
  });

  test.each([
    ['first_name,note\nAda,x\nBob,one, two', 'Row 3 has 3 cells'],
    ['first_name,note\nAda', 'Row 2 ends before the column "note"'],
    ['first_name,note\nAda,x\nBob,"open\nCy,y', 'A quote opens in row 3'],
    ['first_name,note,Note\nAda,x,y', 'Columns 2 and 3'],
    ['name;note\nAda;x', 'No column is headed "first_name"; it has "name", "note"'],
    ['first_name,x;note\n', 'commas or by semicolons'],
    [Buffer.from('first_name,note\nZoë,x', 'latin1'), 'not in UTF-8'],
    ['PK\x03\x04', 'workbook'],
    ['\r\n', 'It is empty'],
  ])('is refused with its cause: %j', (content, message) => {
    expect(() => sheetOf(content)).toThrow(message);
  });

  test('takes an input from --set or from a column, but not from both', () => {
    expect(valuesOf('note\nx', { ...WANTED, given: ['first_name'] })).toEqual([['x']]);
    expect(() => sheetOf('first_name,note\nAda,x', { ...WANTED, given: ['note'] })).toThrow(
      'both a column and a --set',
    );
  });
});

test('in the results no cell is a formula, and no hidden input is written', () => {
  const sheet = sheetOf('first_name,note,=Outcome,outcome\n=1+1,hunter2,"x;@y", +2\n');
  const routine = { inputs: { first_name: {}, note: { hidden: true } }, steps: [{ action: 'read', name: 'id' }] };
  const text = resultsText(sheet, [{ row: 2, outcome: 'uncertain', detail: '\t-3', values: { id: '＝A1' } }], routine);
  expect(parse(text, { bom: true })).toEqual([
    ['first_name', "'=Outcome", 'outcome', 'outcome (run)', 'id', 'detail'],
    ["'=1+1", 'x;@y', "' +2", 'uncertain', "'＝A1", "'\t-3"],
  ]);
  expect(text).toContain('"x;@y"');
  expect(['a.CSV', 'b.tsv', 'c'].map(resultsPathFor)).toEqual(['a.results.CSV', 'b.results.tsv', 'c.results.csv']);
});

test('progress gives the time left', () => {
  const line = progressLine({ row: 12, outcome: 'verified' }, { sent: 10, left: 190, elapsedMs: 20_000 });
  expect(line).toBe('[10/200, about 6 min left] row 12 verified');
});

describe('sending rows', () => {
  const VERIFIED = { outcome: 'verified', values: {} };
  const REFUSED = { outcome: 'stopped', values: {}, code: 'NOT_FOUND', cause: 'gone' };

  /** A site, and a way to start the command on it again and again. `fate` decides how each row goes. */
  function setUp() {
    const path = join(scratch(), 'rows.jsonl');
    const received = [];
    const deliver = (name, noteSending) => {
      noteSending();
      received.push(name);
      return VERIFIED;
    };
    async function run(names, { again = false, fate = deliver, inputs = ['name'] } = {}) {
      const values = names.map((name) => new Map([['name', name]]));
      const rows = keysOf(values, inputs).map((keys, index) => ({ ...keys, number: index + 2, inputs: values[index] }));
      const ledger = new Ledger(path, inputs, again);
      try {
        const sheetRun = new SheetRun(rows, ledger, again);
        const send = async (row, noteSending) => fate(row.inputs.get('name'), noteSending);
        const stopped = await sheetRun.run({ send, onRow() {}, stopping: new AbortController().signal });
        return { stopped, outcomes: sheetRun.results.map(({ outcome }) => outcome) };
      } finally {
        ledger.close();
      }
    }
    return { path, received, deliver, run };
  }

  test('rows that are alike are two rows, and a sheet may be sorted and added to', async () => {
    const { run, received } = setUp();
    await run(['a', 'a', 'b']);
    await run(['b ', 'c', 'a', 'a', 'a']);
    expect(received).toEqual(['a', 'a', 'b', 'c', 'a']);
  });

  test.each([
    ['true', 'TRUE'],
    ['12.50', '12.5'],
    ['3.00', '3'],
    ['12.50', '12,5'],
    ['007', '7'],
    ['+4930123', '4930123'],
    ['09:30', '9:30'],
    ['2031-05-01', '5/1/2031'],
    ['2031-05-01', '01.05.31'],
    ['2031-05-01', '2031/5/1'],
    ['1984-11-23', '23/11/1984'],
    ['05/01/2031', '5/1/2031'],
  ])('a row is not sent unasked after a spreadsheet has saved %s as %s', async (before, after) => {
    const { run, received } = setUp();
    await run([before]);
    expect((await run([after, 'new', after])).outcomes).toEqual(['uncertain', 'verified', 'verified']);
    expect(received).toEqual([before, 'new', after]);
  });

  test('--again sends a row that only looks rewritten, and the first is still known', async () => {
    const { run, received } = setUp();
    await run(['007']);
    await run(['7'], { again: true });
    expect((await run(['7', '007'])).outcomes).toEqual(['verified', 'verified']);
    expect(received).toEqual(['007', '7']);
  });

  test.each([
    ['100', '1'],
    ['1.05', '1.5'],
    ['-3', '3'],
    ['Ada', 'ada'],
    ['2031-05-01', '2031-01-05'],
    ['5/1/2031', '1/5/2031'],
  ])('%s and %s are two rows', async (one, other) => {
    const { run, received } = setUp();
    await run([one]);
    await run([other]);
    expect(received).toEqual([one, other]);
  });

  test('--again sends all again, and goes on without it after a crash', async () => {
    const { run, received, deliver } = setUp();
    await run(['a', 'b']);
    const fate = (name, note) => (name === 'a' ? deliver(name, note) : Promise.reject(new Error('crash')));
    await expect(run(['a', 'b'], { again: true, fate })).rejects.toThrow('crash');
    await run(['a', 'b']);
    expect(received).toEqual(['a', 'b', 'a', 'b']);
  });

  test('three failures in a row stop it, and rows whose input was withheld are taken again', async () => {
    const { run, received, deliver } = setUp();
    const names = ['x1', 'a', 'x2', 'x3', 'x4', 'b'];
    const fate = (name, note) => (name.startsWith('x') ? (note() ?? REFUSED) : deliver(name, note));
    expect(await run(names, { fate })).toEqual({
      stopped: '3 rows failed one after another.',
      outcomes: ['failed', 'verified', 'failed', 'failed', 'failed', 'pending'],
    });
    await run(names);
    expect(received).toEqual(['a', 'x1', 'x2', 'x3', 'x4', 'b']);
  });

  test('whenever it crashes or loses its broker, no row is doubled and each missing one is uncertain', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const moments = fc.array(fc.record({ after: fc.nat(3), loses: fc.boolean() }), { maxLength: 12 });
    const property = fc.asyncProperty(moments, async (planned) => {
      const { run, received, deliver } = setUp();
      const left = [...planned];
      const fate = (name, note) => {
        const { after = 3, loses } = left.shift() ?? {};
        if (after === 3) return deliver(name, note);
        if (after > 0) note();
        if (after > 1) received.push(name);
        return loses ? { values: {}, code: 'UNAVAILABLE', cause: 'lost' } : Promise.reject(new Error('crash'));
      };
      for (const _ of planned) await run(names, { fate }).catch((error) => expect(error.message).toBe('crash'));
      const { outcomes } = await run(names);
      expect(new Set(received).size).toBe(received.length);
      for (const [index, name] of names.entries())
        expect(received.includes(name) ? ['verified', 'uncertain'] : ['uncertain']).toContain(outcomes[index]);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('a line that a crash cut off is passed over, but a damaged record or other inputs send nothing', async () => {
    const { run, received, path } = setUp();
    await run(['a']);
    appendFileSync(path, '{"key":"cut');
    await run(['a', 'b']);
    await expect(run(['a'], { inputs: ['name', 'more'] })).rejects.toThrow('inputs have changed');
    writeFileSync(path, readFileSync(path, 'utf8').replace('"sending"', '"sen'));
    await expect(run(['a', 'b', 'c'])).rejects.toThrow('is damaged');
    expect(received).toEqual(['a', 'b']);
  });
});
