// Reads one page of a table from top to bottom. Each step takes the rows that are new, and scrolls at most once, so
// that the worker can stop between any two.
import type { Batch, Doubt, Row } from '../../../runtime/protocol/table-link.ts';
import { whileStill } from '../see/still.ts';
import { Band, scrollerOfColumns } from './band.ts';
import { MAX_CELL } from './cell-text.ts';
import { numbersColumns } from './grid-lines.ts';
import type { Timers } from './loading.ts';
import { Place } from './place.ts';
import { emptyRoomOf, isAtBottom, offsetOf, scrollAndSettle, scrollerOf, topOfView } from './scrollers.ts';
import { boxOfRow, type DrawnRow, type Source } from './source.ts';
import { LOADING, plainLabel } from './words.ts';

export interface StepRequest {
  mayScroll: boolean;
  limit: number;
  /** Empty rows have been waited for, and are taken as they are. */
  takesBlanks: boolean;
}

export interface Step extends Omit<Batch, 'next'> {
  /**
   * Besides a batch's. `drawing`: the list has not caught up with a scroll. `bottom`: more rows may yet come.
   * `blank`: the next row has no content yet.
   */
  next: Batch['next'] | 'drawing' | 'bottom' | 'blank';
}

type Moves = Array<[Element, ScrollToOptions]>;
type Plan = Partial<Step> & Pick<Step, 'next'> & { moves?: Moves };

const ROWS_AT_ONCE = 250;
/** How long a list that is slow to draw is given, before it is scrolled on. */
const PATIENCE_MS = 700;
const SECOND_TRY_MS = 250;
const MAX_RETRIES = 3;
const ALMOST_A_ROW = 0.8;
/** More empty room than this above the first row, in rows, is no padding. */
const MOST_PADDING = 3;

const isBlank = ({ cells }: Row): boolean => cells.every(([, text]) => text === '');
const saysLoading = ({ cells }: Row): boolean =>
  cells.some(([, text]) => text !== '') && cells.every(([, text]) => text === '' || LOADING.test(plainLabel(text)));

export class Sweep {
  source: Source;
  readonly place = new Place(() => this.#scroller);
  /** How many rows have been taken. */
  count = 0;
  readonly #timers: Timers;
  /** Whether the pager or the page's own total makes it needless to look for more by scrolling. */
  readonly #isBounded: (count: number) => boolean;
  #scroller: Element;
  #isVirtual = false;
  #band: Band | undefined;
  #columns: Element | undefined;
  #hasScrolled = false;
  #hasSeenBottom = false;
  #mayScroll = false;
  /** How many places at the list's end have been tried since rows last came. */
  #stop = 0;
  #scrolledAt = 0;
  #doubt: Doubt | undefined;
  /** The list has been overrun before, so it is scrolled in smaller steps and waited for. */
  #isSlow = false;
  #retries = 0;
  /** Where the page was scrolled to, while scrolling has brought nothing. */
  #home: Moves | undefined;

  constructor(source: Source, timers: Timers, isBounded: (count: number) => boolean) {
    this.source = source;
    this.#timers = timers;
    this.#isBounded = isBounded;
    this.#scroller = scrollerOf(source.root);
  }

  /** The first `count` rows were taken before the page was drawn anew. */
  skip(count: number): void {
    this.place.pass(this.#rows().slice(0, count));
    this.count = count;
  }

  async step(request: StepRequest): Promise<Step> {
    this.#mayScroll = request.mayScroll;
    const { moves, ...plan } = whileStill(() => this.#plan(request));
    const step = { headers: [], rows: [], doubts: [], ...plan };
    if (!moves) return step;
    if (!request.mayScroll) return { ...step, next: this.#isKnownToHideRows() ? 'scroll' : 'probe' };
    if (!this.#hasScrolled) this.#home = [[this.#scroller, { top: this.#scroller.scrollTop }]];
    this.#hasScrolled = true;
    this.#timers.noteMove();
    await scrollAndSettle(this.source.root, moves);
    this.#scrolledAt = performance.now();
    return step;
  }

  /** Puts the page back where it was, if it was scrolled for nothing. */
  goHome(): void {
    for (const [scroller, place] of this.#home ?? []) scroller.scrollTo({ ...place, behavior: 'instant' });
  }

  get #mayBeDrawing(): boolean {
    return this.#hasScrolled && performance.now() - this.#scrolledAt < PATIENCE_MS;
  }

  #isKnownToHideRows(): boolean {
    return this.#columns !== undefined || (this.#isVirtual && (this.source.declared() ?? 0) > this.count);
  }

  #rows(): DrawnRow[] {
    const rows = this.source.rows();
    // A pinned row may lie outside the scroller.
    const middle = rows[rows.length >> 1];
    if (middle) this.#scroller = scrollerOf(middle.element);
    this.#isVirtual ||= emptyRoomOf(this.source, rows, this.#scroller).all > ALMOST_A_ROW;
    return rows;
  }

  #plan(request: StepRequest): Plan {
    if (this.#band && this.#columns) return this.#readBand(this.#band, this.#columns);
    const rows = this.#rows();
    const scroller = this.#scroller;
    this.#columns ??= scrollerOfColumns(this.source, rows);
    const columns = numbersColumns(this.source.root) ? this.#columns : undefined;
    const toStart = this.count === 0 && this.#isVirtual ? this.#goToStart(rows) : undefined;
    if (toStart) return toStart;
    if (columns && columns.scrollLeft !== 0) return this.#retry([[columns, { left: 0 }]]);

    const fresh = this.place.freshAmong(rows, this.#isVirtual);
    if (fresh === 'gap') {
      this.#isSlow = true;
      if (this.#mayBeDrawing && this.#retries > 0) return { next: 'drawing' };
      return this.#retry([[scroller, { top: this.#topFor(rows) }]]);
    }
    if (fresh.length === 0) return this.#lookFurther(rows);

    const wanted = fresh.slice(0, Math.min(ROWS_AT_ONCE, request.limit));
    const { headers, rows: read } = this.source.read(wanted);
    const isWaiting = (row: Row): boolean => saysLoading(row) || (isBlank(row) && !request.takesBlanks);
    const ready = read.slice(0, read.some(isWaiting) ? read.findIndex(isWaiting) : undefined);
    if (ready.length === 0) return this.#waitForContent(rows);
    const taken = wanted.slice(0, ready.length);
    if (columns) {
      this.#band = new Band(this.source, columns, taken);
      return this.#readBand(this.#band, columns);
    }
    const plan = this.#take(taken, { headers, rows: ready }, this.#columns ? ['columns'] : []);
    // Scrolling on at once saves a trip to the worker.
    const goesOn =
      request.mayScroll && this.#isVirtual && ready.length === fresh.length && ready.length < request.limit;
    return goesOn ? { ...plan, moves: this.#onward(rows) } : plan;
  }

  /** Nothing, once the first row that is drawn is the list's first. */
  #goToStart(rows: DrawnRow[]): Plan | undefined {
    const scroller = this.#scroller;
    const { above } = emptyRoomOf(this.source, rows, scroller);
    const isNumberedLater = (rows[0]?.index ?? 0) > this.source.trimmings().length + 1;
    if (above < ALMOST_A_ROW && !isNumberedLater) return undefined;
    if (scroller.scrollTop > 0) return this.#retry([[scroller, { top: 0 }]]);
    if (!this.#hasScrolled || above < ALMOST_A_ROW) return undefined;
    if (this.#mayBeDrawing) return { next: 'drawing' };
    if (above > MOST_PADDING) this.#doubt = 'gap';
    return undefined;
  }

  /** A move that should be needed once. If it is needed again and again, the page is undoing it. */
  #retry(moves: Moves): Plan {
    if (this.#hasScrolled && ++this.#retries > MAX_RETRIES) return { next: 'end', doubts: ['gap'] };
    return { next: 'more', moves };
  }

  #readBand(band: Band, columns: Element): Plan {
    const left = band.read();
    if (left !== undefined) return { next: 'more', moves: [[columns, { left }]] };
    this.#band = undefined;
    const { drawn, hasHoles, ...read } = band.result;
    const plan = this.#take(drawn, read, hasHoles ? ['columns'] : []);
    const onward = this.#isVirtual ? this.#onward(this.source.rows()) : undefined;
    return { ...plan, moves: [...(onward ?? []), [columns, { left: 0 }]] };
  }

  #take(drawn: DrawnRow[], read: Pick<Step, 'headers' | 'rows'>, doubts: Doubt[]): Plan {
    this.place.pass(drawn);
    this.count += drawn.length;
    this.#retries = 0;
    this.#hasSeenBottom = false;
    this.#stop = 0;
    this.#home = undefined;
    if (this.#doubt) doubts.push(this.#doubt);
    if (drawn.some(({ element }) => element.ariaExpanded === 'false' && element.closest('[role=treegrid]')))
      doubts.push('collapsed');
    if (read.rows.some(({ cells }) => cells.some(([, text]) => text.length >= MAX_CELL))) doubts.push('long cell');
    // A card with nothing in it is only a box, where an empty row of a table is a record.
    const rows = this.source.kind === 'list' ? read.rows.filter((row) => !isBlank(row)) : read.rows;
    return { next: 'more', headers: read.headers, rows, doubts };
  }

  /** Where to scroll so that the last row taken is at the top of the view, and so the rows after it are drawn. */
  #topFor(rows: DrawnRow[]): number {
    const scroller = this.#scroller;
    const { last } = this.place;
    if (!last) return 0;
    if (this.#isSlow) return last.offset - scroller.clientHeight / 3;
    if (last.index === undefined || !rows[0]) return last.offset - last.height;
    // Numbered rows need not overlap, so those that the grid draws above the view are put to use too.
    const above = topOfView(scroller) - boxOfRow(rows[0].element).top;
    return last.offset + Math.min(scroller.clientHeight, Math.max(0, above - last.height));
  }

  #onward(rows: DrawnRow[]): Moves | undefined {
    const top = this.#topFor(rows);
    return top > this.#scroller.scrollTop + 1 && !isAtBottom(this.#scroller) ? [[this.#scroller, { top }]] : undefined;
  }

  /** A row may be filled only once it is in view. */
  #waitForContent(rows: DrawnRow[]): Plan {
    const scroller = this.#scroller;
    const top = this.place.last
      ? this.place.last.offset - scroller.clientHeight / 3
      : offsetOf(rows[0] as DrawnRow, scroller);
    const most = scroller.scrollHeight - scroller.clientHeight;
    const isInView = Math.abs(Math.max(0, Math.min(most, top)) - scroller.scrollTop) < 2;
    return this.#isVirtual && !isInView && this.#retries++ === 0
      ? { next: 'more', moves: [[scroller, { top }]] }
      : { next: 'blank' };
  }

  /**
   * A page loads more when its last row comes into view, or else at its very bottom, which a long footer sets apart.
   * One that was busy at that moment needs the end to leave the view and come again.
   */
  #tryEnd(headers: Step['headers']): Plan {
    const scroller = this.#scroller;
    const { scrollHeight, clientHeight, scrollTop } = scroller;
    const end = (this.place.last?.offset ?? 0) + (this.place.last?.height ?? 0) - clientHeight / 2;
    const stops = [end, scrollHeight, end - clientHeight, scrollHeight, end];
    const most = scrollHeight - clientHeight;
    for (; this.#stop < stops.length; this.#stop++) {
      const isSecondTry = this.#stop === 2 && most > 1;
      if (isSecondTry && performance.now() - this.#scrolledAt < SECOND_TRY_MS) break;
      const top = Math.max(0, Math.min(most, stops[this.#stop] ?? 0));
      if (Math.abs(top - scrollTop) < 2) continue;
      // The page may undo a scroll, so each is tried once. One that was not allowed yet has not been tried.
      if (this.#mayScroll) this.#stop++;
      return { next: 'more', moves: [[scroller, { top }]] };
    }
    return { next: 'bottom', headers };
  }

  #lookFurther(rows: DrawnRow[]): Plan {
    const scroller = this.#scroller;
    const { headers } = this.source.read([]);
    const isBounded = this.#isBounded(this.count);
    if (isBounded && !this.#isVirtual) return { next: 'end', headers };
    if (!this.#isVirtual) return this.#tryEnd(headers);
    const onward = this.#hasSeenBottom ? undefined : this.#onward(rows);
    if (onward && this.#retries++ < MAX_RETRIES) return { next: 'more', moves: onward };
    const bottom: Moves = [[scroller, { top: scroller.scrollHeight }]];
    if (!isAtBottom(scroller)) {
      if (this.#isSlow && this.#mayBeDrawing) return { next: 'drawing' };
      if (this.#hasSeenBottom) return { next: 'bottom', headers };
      this.#hasSeenBottom = true;
      return { next: 'more', moves: bottom };
    }
    const lastDrawn = rows.at(-1);
    const { last } = this.place;
    const endsBelow = (row: DrawnRow): boolean =>
      boxOfRow(row.element).bottom >= topOfView(scroller) + scroller.clientHeight - 2;
    // Rows that are numbered by their place among those drawn would otherwise all pass for taken.
    if (lastDrawn && last && offsetOf(lastDrawn, scroller) > last.offset + scroller.clientHeight)
      return { next: 'end', doubts: ['gap'] };
    if (isBounded && lastDrawn && (endsBelow(lastDrawn) || !this.#hasScrolled)) return { next: 'end', headers };
    // A list that was at its bottom already loads more only on another scroll.
    if (!this.#hasScrolled && scroller.scrollTop > 0)
      return { next: 'more', moves: [[scroller, { top: scroller.scrollTop - 50 }]] };
    return { next: 'bottom', headers };
  }
}
