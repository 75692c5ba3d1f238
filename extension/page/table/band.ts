// A grid that draws only the columns near the screen is read in bands: some rows, from the left edge to the right.
import type { Cells, Row } from '../../../runtime/protocol/table-link.ts';
import { rectOf, styleOf } from '../see/still.ts';
import { cellsOf, numbersColumns } from './grid-lines.ts';
import { sidewaysOf } from './scrollers.ts';
import { type DrawnRow, numberIn, type Source } from './source.ts';

/** The least that a step sideways moves, in pixels. */
const LEAST_STEP = 60;

const byColumn = (cells: Map<string, string>): Cells =>
  [...cells].sort(([one], [other]) => Number(one) - Number(other));

/** The scroller that brings in the columns which are not drawn, if there are any. */
export function scrollerOfColumns(source: Source, rows: DrawnRow[]): Element | undefined {
  const row = rows.slice(0, 5).sort((one, other) => cellsOf(other.element).length - cellsOf(one.element).length)[0];
  const sideways = source.kind === 'table' && row ? sidewaysOf(row) : undefined;
  if (!row || !sideways) return undefined;
  const { scroller, moving, pinned } = sideways;
  const stated = numberIn(source.root.closest('[aria-colcount]'), 'aria-colcount');
  if (stated && moving.length + pinned.length >= stated) return undefined;
  // Where the count is not stated, wide empty cells or bare room stand for the missing columns.
  const drawn = [...moving, ...pinned].filter(
    (cell) => cell.firstChild || rectOf(cell).width < scroller.clientWidth / 2,
  );
  const width = drawn.reduce((sum, cell) => sum + rectOf(cell).width, 0);
  const isOwn = source.root.contains(scroller) || rectOf(source.root).width > 0.9 * scroller.scrollWidth;
  return (stated && numbersColumns(source.root)) || (isOwn && width < 0.8 * scroller.scrollWidth)
    ? scroller
    : undefined;
}

export class Band {
  readonly #source: Source;
  readonly #scroller: Element;
  readonly #headers = new Map<string, string>();
  readonly #rows: Array<{ drawn: DrawnRow; cells: Map<string, string>; isTitle?: boolean }>;

  constructor(source: Source, scroller: Element, rows: DrawnRow[]) {
    this.#source = source;
    this.#scroller = scroller;
    this.#rows = rows.map((drawn) => ({ drawn, cells: new Map() }));
  }

  /** Reads the columns that are drawn now. Gives where to scroll next, or nothing at the far edge. */
  read(): number | undefined {
    const drawn = this.#source.rows();
    const now = this.#rows.map((row) => ({
      row,
      drawn: drawn.find(({ index, element }) =>
        index === undefined ? element === row.drawn.element : index === row.drawn.index,
      ),
    }));
    const found = now.flatMap(({ row, drawn }) => (drawn ? { row, drawn } : []));
    const { headers, rows } = this.#source.read(found.map(({ drawn }) => drawn));
    for (const [id, name] of headers)
      if (name.length >= (this.#headers.get(id)?.length ?? 0)) this.#headers.set(id, name);
    for (const [at, { row, drawn }] of found.entries()) {
      row.drawn = drawn;
      row.isTitle = rows[at]?.isTitle;
      for (const [id, text] of rows[at]?.cells ?? []) if (!row.cells.get(id)) row.cells.set(id, text);
    }
    return this.#nextPosition(found.find(({ row }) => !row.isTitle)?.drawn);
  }

  get result(): { headers: Cells; rows: Row[]; drawn: DrawnRow[]; hasHoles: boolean } {
    const ids = new Set([...this.#headers.keys(), ...this.#rows.flatMap(({ cells }) => [...cells.keys()])]);
    const isNamed = (id: string): boolean => Boolean(this.#headers.get(id));
    const numbers = [...ids].map(Number);
    const skipsColumn = ids.size > 0 && Math.max(...numbers) - Math.min(...numbers) >= ids.size;
    const lacksCell = this.#rows.some(
      ({ cells, isTitle }) => !isTitle && [...ids].some((id) => isNamed(id) && !cells.has(id)),
    );
    return {
      headers: byColumn(this.#headers),
      rows: this.#rows.map(({ cells, isTitle }) => ({ cells: byColumn(cells), isTitle })),
      drawn: this.#rows.map(({ drawn }) => drawn),
      hasHoles: skipsColumn || lacksCell,
    };
  }

  /** Brings the end of the last drawn column to the edge of the view, next to the pinned columns. */
  #nextPosition(row: DrawnRow | undefined): number | undefined {
    const { scrollLeft, scrollWidth, clientWidth } = this.#scroller;
    const sideways = row && sidewaysOf(row);
    if (!sideways || Math.abs(scrollLeft) >= scrollWidth - clientWidth - 2) return undefined;
    const stated = numberIn(this.#source.root.closest('[aria-colcount]'), 'aria-colcount');
    if (stated && this.#rows.every(({ cells, isTitle }) => isTitle || cells.size >= stated)) return undefined;
    const view = rectOf(this.#scroller);
    const isReversed = styleOf(this.#scroller).direction === 'rtl';
    const endOf = (cell: Element): number =>
      isReversed ? view.right - rectOf(cell).left : rectOf(cell).right - view.left;
    const pinnedEnd = Math.max(0, ...sideways.pinned.map(endOf).filter((end) => end < clientWidth * 0.6));
    const numbered = sideways.moving.filter((cell) => cell.hasAttribute('aria-colindex'));
    const drawnEnd = Math.min(Math.max(...numbered.map(endOf)), 1.5 * clientWidth);
    const step = Math.max(LEAST_STEP, drawnEnd - pinnedEnd - LEAST_STEP);
    return scrollLeft + (isReversed ? -step : step);
  }
}
