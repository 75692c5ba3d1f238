// The rows that have been read. They wait on disk, since the file's header is known only after the last of them.
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { maskOutput } from '../../common/mask.ts';
import type { Cells, Row } from '../../protocol/table-link.ts';
import { Columns } from './columns.ts';

const SAMPLE_ROWS = 3;

/**
 * Masks each cell as a reply would show it, which is after its neighbour: "API key" in one cell makes a secret of the
 * next. `between` is what parts the two in a reply.
 */
export function maskCells(cells: Cells, between: string): Cells {
  return cells.map(([id, text], at) => {
    const own = maskOutput(text);
    const lead = (cells[at - 1]?.[1].slice(-60) ?? '') + between;
    const inRow = at > 0 && /\p{L}/u.test(lead) ? maskOutput(lead + own) : '';
    return [id, inRow.startsWith(lead) ? inRow.slice(lead.length) : own];
  });
}

export class Rows {
  readonly columns = new Columns();
  readonly sample: Cells[] = [];
  count = 0;
  /** How many of them are titles, and no records. */
  titles = 0;
  bytes = 0;
  readonly #spool: FileHandle;

  private constructor(spool: FileHandle) {
    this.#spool = spool;
  }

  static async open(folder: string): Promise<Rows> {
    const path = join(folder, `.table-${randomUUID()}`);
    const spool = await open(path, 'wx+', 0o600);
    // With no name, it goes with its handle, even if the broker is killed.
    await unlink(path);
    return new Rows(spool);
  }

  async add(headers: Cells, rows: Row[], between: string): Promise<void> {
    const masked = rows.map(({ cells }) => maskCells(cells, between));
    for (const cells of masked) this.columns.noteRow(cells);
    this.columns.noteHeaders(headers);
    if (rows.length === 0) return;
    const line = Buffer.from(`${JSON.stringify(masked)}\n`);
    await this.#spool.appendFile(line);
    this.sample.push(...masked.slice(0, SAMPLE_ROWS - this.sample.length));
    this.count += rows.length;
    this.titles += rows.filter(({ isTitle }) => isTitle).length;
    this.bytes += line.length;
  }

  /** In the batches in which they were added. */
  async *batches(): AsyncGenerator<Cells[]> {
    for await (const line of this.#spool.readLines({ start: 0, autoClose: false })) yield JSON.parse(line);
  }

  close(): Promise<void> {
    return this.#spool.close();
  }
}
