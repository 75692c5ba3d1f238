// Reads a whole table into a file of the workspace.
import type { Approval } from '../../../machines/effects.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Pager, Shape } from '../../protocol/table-link.ts';
import type { Named, Target } from '../../protocol/target.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { Collection } from './collection.ts';
import type { Ending } from './ending.ts';
import { formatOf, inColumns } from './formats.ts';
import { Paging } from './paging.ts';
import { Rows } from './rows.ts';

export interface TableRequest {
  target?: Target;
  /** In a routine, the table that was saved. */
  shape?: Shape;
  next?: Target;
  file: string;
  maxRows: number;
  /** In a routine, the run's. */
  approval?: Approval;
}

export interface SavedTable {
  ending: Ending;
  path: string;
  count: number;
  pages: number;
  headers: string[];
  sample: string[][];
  pager: Pager | undefined;
  /** How many other tables the page has, when none was named. */
  others: number;
  shape: Shape;
  /** The control that was given as `next`. */
  next?: Named;
}

export async function saveTable(tab: LeasedTab, request: TableRequest): Promise<SavedTable> {
  const { target, shape, next, file, maxRows, approval } = request;
  const format = formatOf(file);
  const opened = await tab.send('table.open', { target, shape, next });
  const { kind } = opened.shape;
  const rows = await Rows.open(tab.call.access.home);
  const collection = new Collection(new Paging(tab, { isNextGiven: next !== undefined, approval }), rows, {
    maxRows,
    kind,
  });
  let ending: Ending | undefined;

  async function* content(): AsyncGenerator<Uint8Array> {
    // First, so that a path which cannot be written is refused before any input is sent.
    yield Buffer.from(format.opening);
    ending = await collection.run();
    for await (const text of format.rest(rows.columns.all, rows.batches())) yield Buffer.from(text);
  }

  try {
    const path = await tab.call.workspace.write(file, content());
    const columns = rows.columns.all;
    return {
      ending: ending as Ending,
      path,
      count: rows.count,
      pages: collection.pages,
      headers: columns.map(({ name }) => name),
      sample: rows.sample.map((cells) => inColumns(cells, columns)),
      pager: collection.pager,
      ...opened,
    };
  } catch (error) {
    if (!ending) throw error;
    const { code, message } = Refusal.from(error);
    throw new Refusal(code, `${rows.count} rows were read, but the file could not be written. ${message}`);
  } finally {
    tab.lease.connection.peer.notify('table.close', { lease: tab.lease.address });
    await rows.close();
  }
}
