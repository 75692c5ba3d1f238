import { maskOutput } from '../../common/mask.ts';
import type { Cells } from '../../protocol/table-link.ts';

export interface Column {
  id: string;
  /** No two are the same, and none is empty. */
  name: string;
}

/** The columns that have been met so far. A card on the last page may have a field that no other had. */
export class Columns {
  readonly #order: string[] = [];
  readonly #names = new Map<string, string>();
  readonly #filled = new Set<string>();

  get size(): number {
    return this.#order.length;
  }

  noteHeaders(headers: Cells): void {
    this.#place(headers);
    for (const [id, name] of headers) if (!this.#names.get(id)) this.#names.set(id, maskOutput(name));
  }

  noteRow(cells: Cells): void {
    this.#place(cells);
    for (const [id, text] of cells) if (text !== '' && text !== 'false') this.#filled.add(id);
  }

  /** Leaves out those with neither a name of their own nor content, such as a column of boxes to select rows. */
  get all(): Column[] {
    const nameOf = (id: string): string => this.#names.get(id) ?? '';
    const filledNames = new Set(['', ...[...this.#filled].map(nameOf)]);
    const kept = this.#order.filter(
      (id) => this.#filled.has(id) || !filledNames.has(nameOf(id)) || this.#isRepeated(id),
    );
    const taken = new Set<string>();
    return kept.map((id, at) => {
      const wanted = nameOf(id) || `column ${at + 1}`;
      let name = wanted;
      for (let copy = 2; taken.has(name); copy++) name = `${wanted} ${copy}`;
      taken.add(name);
      return { id, name };
    });
  }

  /** It stands under one header with the column next to it. */
  #isRepeated(id: string): boolean {
    const at = this.#order.indexOf(id);
    const name = this.#names.get(id);
    return (
      Boolean(name) && [this.#order[at - 1], this.#order[at + 1]].some((other) => this.#names.get(other ?? '') === name)
    );
  }

  /** A new column goes after the one that precedes it where it was met. */
  #place(cells: Cells): void {
    for (const [at, [id]] of cells.entries()) {
      if (this.#names.has(id)) continue;
      this.#names.set(id, '');
      const before = cells[at - 1]?.[0];
      this.#order.splice(before === undefined ? 0 : this.#order.indexOf(before) + 1, 0, id);
    }
  }
}
