// Tables whose markup does not line up as they do on screen: merged cells, and a header in a table of its own.
import { onceWhileStill } from './still.ts';

const TABLES = 'table, [role=table], [role=grid]';
const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const MERGED = '[colspan], [rowspan], [aria-colspan], [aria-rowspan]';
const MAX_COLUMNS = 100;
const MAX_HEADER_ROWS = 5;
/** A scrolling body is wrapped a few times over, and so is its header. */
const WRAPPER_LEVELS = 4;

function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  const span = Number.parseInt(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`) ?? '1', 10);
  if (span === 0 && name === 'rowspan') return Number.POSITIVE_INFINITY;
  return span > 0 ? span : 1;
}

/** For each row, the cell in each of its columns. A merged cell is in every place that it covers. */
export function columnsByRow(rows: Element[], cellsOf: (row: Element) => Element[]): Map<Element, Element[]> {
  const layout = new Map<Element, Element[]>();
  let above: Array<{ cell: Element; rowsLeft: number } | undefined> = [];
  let group: Element | null = null;
  for (const row of rows) {
    // No cell reaches out of its head, body or foot.
    if (row.localName === 'tr' && row.parentElement !== group) above = [];
    group = row.parentElement;
    const places = above.map((place) =>
      place && place.rowsLeft > 1 ? { cell: place.cell, rowsLeft: place.rowsLeft - 1 } : undefined,
    );
    let column = 0;
    for (const cell of cellsOf(row)) {
      while (places[column]) column++;
      const end = column + Math.min(spanOf(cell, 'colspan'), MAX_COLUMNS);
      for (; column < end; column++) places[column] = { cell, rowsLeft: spanOf(cell, 'rowspan') };
    }
    layout.set(
      row,
      places.flatMap((place) => place?.cell ?? []),
    );
    above = places;
  }
  return layout;
}

export function rowsOf(table: Element): ArrayLike<Element> & Iterable<Element> {
  return table instanceof HTMLTableElement ? table.rows : table.querySelectorAll(ROWS);
}

function shownCellsOf(row: Element): Element[] {
  return [...row.children].filter((cell) => cell.matches(CELLS) && cell.checkVisibility());
}

const layoutOf = onceWhileStill((table: Element) => {
  if (!table.querySelector(MERGED) || !hasHeader(table)) return undefined;
  const rows = [...rowsOf(table)].filter((row) => row.checkVisibility());
  return columnsByRow(rows, shownCellsOf);
});

export const hasHeader = onceWhileStill(
  (table: Element) => table.querySelector('th, [role=columnheader]') !== null || headerTableOf(table) !== undefined,
);

export function tableAround(row: Element): Element | undefined {
  return row.closest(TABLES) ?? undefined;
}

/** The merged cells that fill the columns between a cell and the one before it. With no cell: after the last. */
export function mergedCellsBefore(row: Element, cell?: Element): Element[] {
  const table = tableAround(row);
  const columns = table && layoutOf(table)?.get(row);
  if (!columns) return [];
  const before = columns.slice(0, cell ? Math.max(0, columns.indexOf(cell)) : undefined);
  const previous = before.findLast((each) => each.parentElement === row);
  const between = before.slice(previous ? before.indexOf(previous) + 1 : 0);
  // A row of one cell is a title, and needs no repeating.
  return new Set(columns).size > 1 ? between : [];
}

export function countHeaderRows(table: Element): number {
  const rows = rowsOf(table);
  let count = 0;
  while (count < MAX_HEADER_ROWS && isHeaderRow(rows[count])) count++;
  return count;
}

function isHeaderRow(row: Element | undefined): boolean {
  // antd measures its columns with a hidden row of header cells in the body.
  if (!row || row.ariaHidden === 'true') return false;
  if (row.parentElement?.localName === 'thead') return true;
  return Boolean(row.querySelector('th, [role=columnheader]') && !row.querySelector('td, [role$=cell]'));
}

function widthOf(row: Element | undefined): number {
  return [...(row?.children ?? [])].reduce((sum, cell) => sum + spanOf(cell, 'colspan'), 0);
}

function isHeaderOf(header: Element, body: Element): boolean {
  const headerRows = rowsOf(header);
  if (headerRows.length === 0 || countHeaderRows(header) < headerRows.length || countHeaderRows(body) > 0) return false;
  // A header may have one cell more, above the body's scrollbar.
  return [0, 1].includes(widthOf(headerRows[0]) - widthOf(rowsOf(body)[0]));
}

function tableNextTo(table: Element, side: 'nextElementSibling' | 'previousElementSibling'): Element | undefined {
  let wrapper: Element | null = table;
  for (let level = 0; wrapper && level <= WRAPPER_LEVELS; level++, wrapper = wrapper.parentElement) {
    const sibling = wrapper[side];
    if (sibling) return (sibling.matches(TABLES) ? sibling : sibling.querySelector(TABLES)) ?? undefined;
  }
  return undefined;
}

/** For a table that has only a header: the table that has its rows. */
export function bodyTableOf(header: Element): Element | undefined {
  const body = header.matches(TABLES) ? tableNextTo(header, 'nextElementSibling') : undefined;
  return body && isHeaderOf(header, body) ? body : undefined;
}

export function headerTableOf(body: Element): Element | undefined {
  const header = tableNextTo(body, 'previousElementSibling');
  return header && isHeaderOf(header, body) ? header : undefined;
}
