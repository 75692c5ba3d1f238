// Sorts a table's rows into headers, body and footers, and its cells into columns.
import { collapse } from '../see/name.ts';
import { rectOf, styleOf } from '../see/still.ts';
import { columnsByRow } from '../see/tables.ts';
import { type DrawnRow, numberIn } from './source.ts';

export const TABLES = 'table:not([role=none], [role=presentation]), [role=table], [role=grid], [role=treegrid]';
const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const HEADING = 'th:not([scope^=row], [role=rowheader]), [role=columnheader]';
const MERGED_DOWN = '[rowspan], [aria-rowspan]';
/** A row of filters has plain cells, and only its class says that it is part of the header. */
const HEADER_CLASS = /header-?(?:row|filter)/i;
const MAX_SPAN = 1000;

export interface Lines {
  headers: DrawnRow[];
  body: DrawnRow[];
  footers: DrawnRow[];
}

const isLaidOut = (element: Element): boolean => element.checkVisibility() || styleOf(element).display === 'contents';

export function cellsOf(row: Element): Element[] {
  const isPlain = row instanceof HTMLTableRowElement;
  const cells = isPlain
    ? [...row.cells]
    : [...row.querySelectorAll(CELLS)].filter((cell) => cell.closest(ROWS) === row);
  return (cells.length > 0 ? cells : [...row.children]).filter(isLaidOut);
}

/** The corner of a table with headings on both sides may be an empty plain cell. */
function isAllHeadings(row: Element): boolean {
  const cells = cellsOf(row);
  const first = cells.findIndex((cell) => cell.matches(HEADING) || cell.textContent.trim() !== '');
  const rest = cells.slice(Math.max(0, first));
  return first >= 0 && rest.every((cell) => cell.matches(HEADING) || cell.matches('[role=none], [role=presentation]'));
}

function isAllBold(row: Element): boolean {
  const cells = cellsOf(row).filter((cell) => cell.textContent.trim());
  const isBold = (cell: Element): boolean => Number(styleOf(cell.querySelector('b, strong') ?? cell).fontWeight) >= 600;
  return cells.length > 1 && cells.every(isBold);
}

function drawnRowsOf(table: Element): DrawnRow[] {
  const own =
    table instanceof HTMLTableElement
      ? [...table.rows]
      : [...table.querySelectorAll(ROWS)].filter((row) => row.closest(TABLES) === table);
  const rows = own.filter((row) => isLaidOut(row) && !(row.ariaHidden === 'true' && rectOf(row).height < 1));
  if (!rows.some((row) => row.hasAttribute('aria-rowindex')))
    return rows.map((row) => ({ element: row, pieces: [row] }));
  // Rows with one number are pieces of one row if they lie side by side, and are not in the same container.
  const lines: DrawnRow[] = [];
  const byIndex = new Map<number | undefined, DrawnRow>();
  for (const row of rows) {
    const index = numberIn(row, 'aria-rowindex');
    const first = index === undefined ? undefined : byIndex.get(index);
    const isPiece = first && first.element.parentElement !== row.parentElement;
    if (isPiece && Math.abs(rectOf(first.element).top - rectOf(row).top) < 4) first.pieces.push(row);
    else byIndex.set(index, lines[lines.push({ element: row, pieces: [row], index }) - 1] as DrawnRow);
  }
  return lines;
}

export function linesOf(table: Element): Lines {
  const all = drawnRowsOf(table);
  const groupOf = ({ element }: DrawnRow): string | undefined => element.parentElement?.localName;
  const isStated = (row: DrawnRow): boolean =>
    groupOf(row) === 'thead' || (row.element.localName !== 'tr' && HEADER_CLASS.test(row.element.className));
  const headers = all.filter(isStated);
  const footers = all.filter((row) => groupOf(row) === 'tfoot');
  const rest = all.filter((row) => !isStated(row) && groupOf(row) !== 'tfoot');
  if (headers.length > 0) return { headers, body: rest, footers };

  const firstPlain = rest.findIndex(({ pieces }) => !pieces.some(isAllHeadings));
  const leading = rest.slice(0, firstPlain < 0 ? undefined : firstPlain);
  // A heading across the table, under the columns' own, is the first group's title.
  const count = leading.findLastIndex(({ pieces }) => pieces.flatMap(cellsOf).length > 1) + 1 || leading.length;
  const [first, second] = rest;
  const isBoldHeader = count === 0 && first && second && isAllBold(first.element) && !isAllBold(second.element);
  return { headers: rest.splice(0, isBoldHeader ? 1 : count), body: rest, footers };
}

/** The cell in each column of a row, by the column's number from 1. A merged cell is in every place that it covers. */
export type Placed = Map<number, Element>;

const spanOf = (cell: Element, name: string): number =>
  Math.min(MAX_SPAN, numberIn(cell, `aria-${name}`) ?? numberIn(cell, name) ?? 1) || 1;

function placeNumbered(rows: DrawnRow[]): Map<Element, Placed> {
  const placed = new Map(rows.map(({ element }): [Element, Placed] => [element, new Map()]));
  for (const [at, row] of rows.entries()) {
    let column = numberIn(row.element, 'aria-colindex') ?? 1;
    for (const cell of row.pieces.flatMap(cellsOf)) {
      column = numberIn(cell, 'aria-colindex') ?? column;
      const covered = rows.slice(at, at + spanOf(cell, 'rowspan'));
      for (const end = column + spanOf(cell, 'colspan'); column < end; column++)
        for (const { element } of covered) placed.get(element)?.set(column, cell);
    }
  }
  return placed;
}

export const numbersColumns = (table: Element): boolean => table.querySelector('[aria-colindex]') !== null;

/** Places the cells of the `wanted` rows. The others matter only where a cell may reach down from one. */
export function placeCells(table: Element, all: DrawnRow[], wanted: DrawnRow[]): Map<Element, Placed> {
  const rows = table.querySelector(MERGED_DOWN) ? all : wanted;
  if (numbersColumns(table)) return placeNumbered(rows);
  const pieces = new Map(rows.map((row) => [row.element, row.pieces]));
  const layout = columnsByRow([...pieces.keys()], (row) => pieces.get(row)?.flatMap(cellsOf) ?? []);
  return new Map([...layout].map(([row, cells]) => [row, new Map(cells.map((cell, at) => [at + 1, cell]))]));
}

/** A long table may repeat its header every so often. */
export function repeatsHeader({ element }: DrawnRow, headers: DrawnRow[]): boolean {
  if (!element.firstElementChild?.matches(HEADING) || !element.lastElementChild?.matches(HEADING)) return false;
  return headers.some((header) => collapse(header.element.textContent) === collapse(element.textContent));
}
