// Tells the rows that are new from those already taken. Text alone cannot, since rows may be alike, and elements
// alone cannot, since a virtual list reuses them.
import { offsetOf } from './scrollers.ts';
import { boxOfRow, type DrawnRow } from './source.ts';

interface Mark {
  element: Element;
  text: string;
  index: number | undefined;
  offset: number;
  height: number;
}

/** `gap`: the rows that follow those taken are not drawn, and later ones are. */
export type Fresh = DrawnRow[] | 'gap';

export class Place {
  readonly #taken = new WeakSet<Element>();
  readonly #scroller: () => Element;
  #first: Mark | undefined;
  last: Mark | undefined;

  constructor(scroller: () => Element) {
    this.#scroller = scroller;
  }

  /** Notes that these rows, which follow those before, have been taken. */
  pass(rows: DrawnRow[]): void {
    const [first, last] = [rows[0], rows.at(-1)];
    if (!first || !last) return;
    for (const { element } of rows) this.#taken.add(element);
    this.#first ??= this.#markOf(first);
    this.last = this.#markOf(last);
  }

  freshAmong(rows: DrawnRow[], isVirtual: boolean): Fresh {
    const { last } = this;
    const isNumbered = isVirtual && rows.every(({ index }) => index !== undefined);
    if (!last || rows.length === 0) return isNumbered ? unbroken(rows) : rows;
    if (isNumbered && last.index !== undefined) return this.#byIndex(rows, last, last.index);
    if (this.#isIntact(rows, isVirtual)) return rows.filter(({ element }) => !this.#taken.has(element));
    const anchor = this.#anchorIn(rows, last);
    if (anchor >= 0) return rows.slice(anchor + 1);
    const start = this.#offset(rows[0] as DrawnRow);
    if (Math.abs(start - last.offset - last.height) < last.height / 2) return rows;
    return isVirtual && this.#offset(rows.at(-1) as DrawnRow) < last.offset ? [] : 'gap';
  }

  /** Whether the last row that was taken is still there, with more after it. */
  hasGrown(rows: DrawnRow[]): boolean {
    const { last } = this;
    const at = last ? rows.findLastIndex((row) => this.#isUnchanged(row, last)) : -1;
    return at >= 0 && at < rows.length - 1 && (last?.index === undefined || last.index === rows[at]?.index);
  }

  #isUnchanged(row: DrawnRow, mark: Mark): boolean {
    return this.#isAt(row, mark) && row.element.textContent === mark.text;
  }

  #byIndex(rows: DrawnRow[], last: Mark, lastIndex: number): Fresh {
    const later = rows.filter(({ index = 0 }) => index > lastIndex);
    const [next] = later;
    if (next && (next.index === lastIndex + 1 || this.#touches(next, last))) return unbroken(later);
    // A pinned or focused row stays drawn far from the others, and is no sign of a gap.
    const isPast = rows.every((row) => this.#offset(row) > last.offset + last.height / 2);
    return isPast || later.length > rows.length / 2 ? 'gap' : [];
  }

  /** The list has only grown: what was taken first and last is still there as it was. */
  #isIntact(rows: DrawnRow[], isVirtual: boolean): boolean {
    return [this.#first, this.last].every((mark) => {
      const row = mark && rows.find(({ element }) => element === mark.element);
      return row && (this.#isAt(row, mark) || (!isVirtual && row.element.textContent === mark.text));
    });
  }

  #anchorIn(rows: DrawnRow[], last: Mark): number {
    const alike = rows.filter(({ element }) => element.textContent === last.text);
    // A list that measures its rows as it goes shifts them, and then only a text that is there once can tell.
    const anchor =
      alike.findLast((row) => this.#isAt(row, last)) ??
      (alike.length === 1 && alike[0]?.element === last.element ? alike[0] : undefined) ??
      (alike.length === 1 && this.#isNear(alike[0] as DrawnRow, last) ? alike[0] : undefined) ??
      rows.findLast((row) => this.#isAt(row, last));
    return anchor ? rows.indexOf(anchor) : -1;
  }

  #isAt(row: DrawnRow, { offset, height }: Mark): boolean {
    return Math.abs(this.#offset(row) - offset) < Math.max(2, height / 2);
  }

  #isNear(row: DrawnRow, { offset }: Mark): boolean {
    return Math.abs(this.#offset(row) - offset) < this.#scroller().clientHeight;
  }

  #touches(row: DrawnRow, { element, offset, height }: Mark): boolean {
    return row.element.parentElement === element.parentElement && Math.abs(this.#offset(row) - offset - height) < 3;
  }

  #offset(row: DrawnRow): number {
    return offsetOf(row, this.#scroller());
  }

  #markOf(row: DrawnRow): Mark {
    const { element, index } = row;
    return { element, index, text: element.textContent, offset: this.#offset(row), height: boxOfRow(element).height };
  }
}

/** The leading rows that follow each other, by their numbers or on the screen. */
function unbroken(rows: DrawnRow[]): DrawnRow[] {
  const end = rows.findIndex(({ element, index }, at) => {
    const before = rows[at - 1];
    if (!before || index === Number(before.index) + 1) return false;
    const touches = Math.abs(boxOfRow(element).top - boxOfRow(before.element).bottom) < 3;
    return !touches || element.parentElement !== before.element.parentElement;
  });
  return end < 0 ? rows : rows.slice(0, end);
}
