import { extname } from 'node:path';
import { BYTE_ORDER_MARK, sheetLines } from '../../client/sheet-text.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Cells } from '../../protocol/table-link.ts';
import type { Column } from './columns.ts';

export interface Format {
  /** What every file begins with, whatever its rows. */
  opening: string;
  rest(columns: Column[], batches: AsyncIterable<Cells[]>): AsyncGenerator<string>;
}

export function inColumns(cells: Cells, columns: Column[]): string[] {
  const texts = new Map(cells);
  return columns.map(({ id }) => texts.get(id) ?? '');
}

const CSV: Format = {
  opening: BYTE_ORDER_MARK,
  async *rest(columns, batches) {
    yield sheetLines([columns.map(({ name }) => name)]);
    for await (const batch of batches) yield sheetLines(batch.map((cells) => inColumns(cells, columns)));
  },
};

/** Written by hand, since an object would move a header such as "2030" to the front. */
function objectOf(cells: Cells, columns: Column[]): string {
  const texts = inColumns(cells, columns);
  return `{${columns.map(({ name }, at) => `${JSON.stringify(name)}: ${JSON.stringify(texts[at])}`).join(', ')}}`;
}

const JSON_LIST: Format = {
  opening: '[',
  async *rest(columns, batches) {
    let separator = '\n';
    for await (const batch of batches) {
      yield separator + batch.map((cells) => objectOf(cells, columns)).join(',\n');
      separator = ',\n';
    }
    yield '\n]\n';
  },
};

export function formatOf(file: string): Format {
  const ending = extname(file).toLowerCase();
  if (ending === '.csv' || ending === '.json') return ending === '.csv' ? CSV : JSON_LIST;
  throw new Refusal('INVALID_ARGUMENT', `file must end in .csv or .json, unlike ${quote(file)}. Excel opens a .csv.`);
}
