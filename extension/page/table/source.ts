import type { Cells, Row, Shape } from '../../../runtime/protocol/table-link.ts';
import { rectOf } from '../see/still.ts';

/** A row as it is in the page now. */
export interface DrawnRow {
  element: Element;
  /** A grid with pinned columns draws a row in several pieces. The first is `element`. */
  pieces: Element[];
  /** Its place in the whole table, where the markup states it. */
  index?: number;
}

/** A table, a grid or a list of cards. */
export interface Source {
  readonly kind: Shape['kind'];
  readonly root: Element;
  /** In order, without headers, footers, spacers and messages. */
  rows(): DrawnRow[];
  read(rows: DrawnRow[]): { headers: Cells; rows: Row[] };
  /** The headers and footers, which take room but are no rows. */
  trimmings(): Element[];
  footer(): string[];
  /** How many rows the markup says there are. */
  declared(): number | undefined;
  /** What tells it from the page's other tables. */
  words(): string[];
}

/** A list that draws only the rows near the screen never draws more than this. */
const MAX_VIRTUAL_ROWS = 1000;

export function numberIn(element: Element | null | undefined, attribute: string): number | undefined {
  const value = Number.parseInt(element?.getAttribute(attribute) ?? '', 10);
  return value >= 0 ? value : undefined;
}

/** A row with `display: contents` has no box, but its cells do. */
export function boxOfRow(row: Element): DOMRect {
  const box = rectOf(row);
  return box.height === 0 && row.firstElementChild ? rectOf(row.firstElementChild) : box;
}

/** A virtual list reuses its rows' elements, so their order in the markup says nothing. */
export function inScreenOrder(rows: DrawnRow[]): DrawnRow[] {
  if (rows.length > MAX_VIRTUAL_ROWS) return rows;
  const placed = rows.map((row) => ({ row, top: Math.round(boxOfRow(row.element).top) }));
  return placed.sort((one, other) => one.top - other.top).map(({ row }) => row);
}
