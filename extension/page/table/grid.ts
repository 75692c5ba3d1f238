import type { Cells, Row } from '../../../runtime/protocol/table-link.ts';
import { collapse } from '../see/name.ts';
import { maskText } from '../see/secrets.ts';
import { rectOf, styleOf } from '../see/still.ts';
import { headerTableOf } from '../see/tables.ts';
import { textOf } from './cell-text.ts';
import { cellsOf, type Lines, linesOf, type Placed, placeCells, repeatsHeader } from './grid-lines.ts';
import { type DrawnRow, inScreenOrder, numberIn, type Source } from './source.ts';
import { isMessage } from './words.ts';

const SORT_MARKS = /^[▲▼△▽▴▾↑↓↕⇅\s]+(?=\p{L})|(?<=\S)[▲▼△▽▴▾↑↓↕⇅\s]+$/gu;

const inOrder = (placed: Placed | undefined): Array<[number, Element]> =>
  [...(placed ?? [])].sort(([one], [other]) => one - other);

/** A spacer, a button for more rows, or a message such as "No data". */
function isFiller({ element, pieces, index }: DrawnRow, isAlone: boolean): boolean {
  if (element.childElementCount > 1 || pieces.length > 1 || index !== undefined) return false;
  const [cell, other] = cellsOf(element);
  if (!cell || other) return !cell;
  const text = textOf([cell]);
  return text === '' || isMessage(text) || (isAlone && (numberIn(cell, 'colspan') ?? 1) > 1);
}

function headerLinesOf(table: Element, lines: Lines): [table: Element, headers: DrawnRow[]] {
  const apart = lines.headers.length === 0 ? headerTableOf(table) : undefined;
  return apart ? [apart, linesOf(apart).headers] : [table, lines.headers];
}

/** Stacked headers are joined from the top down, as in "2030 / Sales". */
function namesOf(table: Element, headers: DrawnRow[]): Map<number, string> {
  const placed = [...placeCells(table, headers, headers).values()];
  const isTitle = (line: Placed, at: number): boolean =>
    at < placed.length - 1 &&
    line.size > 1 &&
    new Set(line.values()).size === 1 &&
    line.size >= (placed.at(-1)?.size ?? 0);
  const stacks = Map.groupBy(placed.filter((line, at) => !isTitle(line, at)).flatMap(inOrder), ([column]) => column);
  const nameWith = (read: (cell: Element) => string): Array<[number, string]> =>
    [...stacks].map(([column, stack]) => {
      const names = [...new Set(stack.map(([, cell]) => cell))].map((cell) =>
        collapse(read(cell)).replace(SORT_MARKS, ''),
      );
      return [column, names.filter(Boolean).join(' / ')];
    });
  const seen = nameWith((cell) => textOf([cell], { withControls: false }));
  // Some kits show a copy of the header, and keep the table's own out of sight.
  const names = seen.some(([, name]) => name) ? seen : nameWith((cell) => maskText(cell.textContent.slice(0, 200)));
  return new Map(names.sort(([one], [other]) => one - other));
}

/** A table or an ARIA grid. Its pinned columns may be tables of their own, which are `beside` it. */
export class Grid implements Source {
  readonly kind = 'table';
  readonly root: Element;
  readonly #beside: Element[];

  constructor(root: Element, beside: Element[] = []) {
    this.root = root;
    this.#beside = beside;
  }

  rows(): DrawnRow[] {
    const { headers, body } = linesOf(this.root);
    const rows = body.filter((row) => !isFiller(row, body.length === 1) && !repeatsHeader(row, headers));
    if (rows.every(({ index }) => index !== undefined))
      return rows.sort((one, other) => Number(one.index) - Number(other.index));
    const isPositioned = rows[0] && styleOf(rows[0].element).position === 'absolute';
    return isPositioned ? inScreenOrder(rows) : rows;
  }

  read(rows: DrawnRow[]): { headers: Cells; rows: Row[] } {
    const main = this.#readOwn(rows);
    if (this.#beside.length === 0) return main;
    const places = new Map(this.rows().map(({ element }, at) => [element, at]));
    const tables = [this.root, ...this.#beside].sort((one, other) => rectOf(one).left - rectOf(other).left);
    const parts = tables.map((table, number) => {
      if (table === this.root) return main;
      const grid = new Grid(table);
      const all = grid.rows();
      const part = grid.read(rows.flatMap(({ element }) => all[places.get(element) ?? -1] ?? []));
      // A pinned column is often a copy, laid over the table's own.
      const copies = part.headers.filter(([, name]) => name && main.headers.some(([, own]) => own === name));
      const own = (cells: Cells): Cells =>
        cells.filter(([id]) => !copies.some(([copy]) => copy === id)).map(([id, text]) => [`${number}.${id}`, text]);
      return { headers: own(part.headers), rows: part.rows.map(({ cells }) => ({ cells: own(cells) })) };
    });
    return {
      headers: parts.flatMap(({ headers }) => headers),
      rows: main.rows.map((row, at) => ({ ...row, cells: parts.flatMap((part) => part.rows[at]?.cells ?? []) })),
    };
  }

  trimmings(): Element[] {
    const { headers, footers } = linesOf(this.root);
    const caption = this.root instanceof HTMLTableElement ? this.root.caption : null;
    return [...[...headers, ...footers].map(({ element }) => element), ...(caption ? [caption] : [])];
  }

  footer(): string[] {
    const cells = linesOf(this.root).footers.map(({ element }) => cellsOf(element));
    return cells.flatMap((line) => (line.length > 1 ? line.map((cell) => textOf([cell])) : [])).filter(Boolean);
  }

  declared(): number | undefined {
    const count = numberIn(this.root.closest('[aria-rowcount]'), 'aria-rowcount');
    if (!count) return undefined;
    const lines = linesOf(this.root);
    return Math.max(0, count - headerLinesOf(this.root, lines)[1].length - lines.footers.length);
  }

  words(): string[] {
    const { headers, rows } = this.#readOwn(this.rows().slice(0, 3));
    const names = headers.map(([, name]) => name).filter(Boolean);
    return names.length > 0 ? names : [`${Math.max(...rows.map(({ cells }) => cells.length))} columns`];
  }

  #readOwn(wanted: DrawnRow[]): { headers: Cells; rows: Row[] } {
    const lines = linesOf(this.root);
    const names = namesOf(...headerLinesOf(this.root, lines));
    const placed = placeCells(this.root, lines.body, wanted);
    const rows = wanted.map(({ element }): Row => {
      const cells = inOrder(placed.get(element));
      const isTitle =
        cells.length > 1 && cells.length >= names.size - 1 && new Set(cells.map(([, cell]) => cell)).size === 1;
      const read: Cells = cells
        .slice(0, isTitle ? 1 : undefined)
        .map(([column, cell]) => [`${column}`, textOf([cell])]);
      return isTitle ? { cells: read, isTitle } : { cells: read };
    });
    return { headers: [...names].map(([column, name]) => [`${column}`, name]), rows };
  }
}
