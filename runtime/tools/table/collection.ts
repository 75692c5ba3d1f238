// Walks a table from its first row to its last. Each press and each scroll is an action like any other.
import { createHash } from 'node:crypto';
import { originOf } from '../../common/addresses.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Batch, Doubt, Pager, Turn } from '../../protocol/table-link.ts';
import type { Named } from '../../protocol/target.ts';
import { MAX_TABLE_ROWS } from '../../protocol/tools/table.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { AGAIN, DOUBTS, type Ending, isLastPage, judge, NARROW, partial, type Tally, TRUE_ENDS } from './ending.ts';
import type { Paging } from './paging.ts';
import type { Rows } from './rows.ts';

const MAX_MS = 10 * 60_000;
const MAX_BYTES = 100 * 2 ** 20;
const MAX_COLUMNS = 1000;
const MAX_REPEATED_PAGES = 10;
const PROGRESS_MS = 1000;

/** Ends the walk from wherever it has got to. */
class Stop extends Error {
  readonly ending: Ending;

  constructor(why: string, isAtMaxRows = false) {
    super(why);
    this.ending = { ...partial(why), isAtMaxRows };
  }
}

const positionOf = ({ from, page }: Pager): number | undefined => from ?? page;

export class Collection {
  pages = 1;
  /** As it was last seen. */
  pager: Pager | undefined;
  readonly #tab: LeasedTab;
  readonly #paging: Paging;
  readonly #rows: Rows;
  readonly #maxRows: number;
  readonly #between: string;
  readonly #origin: string;
  readonly #deadline = performance.now() + MAX_MS;
  readonly #doubts = new Set<Doubt>();
  /** A digest of each page's first rows. */
  readonly #seenPages = new Set<string>();
  #repeats = 0;
  #firstTotal: number | undefined;
  #toldAt = Number.NEGATIVE_INFINITY;

  constructor(paging: Paging, rows: Rows, { maxRows, kind }: { maxRows: number; kind: 'table' | 'list' }) {
    this.#tab = paging.tab;
    this.#paging = paging;
    this.#rows = rows;
    this.#maxRows = maxRows;
    this.#between = kind === 'table' ? ' | ' : ' ';
    this.#origin = originOf(paging.tab.url);
  }

  /** Throws only if it got no row at all. */
  async run(): Promise<Ending> {
    try {
      const start = await this.#goToFirstPage();
      const ending = await this.#walk();
      const [doubt] = this.#doubts;
      if (start) return start;
      return doubt ? partial(DOUBTS[doubt]) : ending;
    } catch (error) {
      if (error instanceof Stop) return error.ending;
      if (this.#rows.count === 0) throw error;
      if (!(error instanceof Refusal || this.#tab.call.signal.aborted)) console.error('A table was cut short:', error);
      const { line } = this.#tab.call.signal.aborted
        ? new Refusal('CANCELLED', 'The call was cancelled.')
        : Refusal.from(error);
      return partial(`${line} A later call reads it again from its first row.`);
    }
  }

  get #tally(): Tally {
    const { count, titles } = this.#rows;
    return { count, records: count - titles, pages: this.pages, firstTotal: this.#firstTotal };
  }

  async #look(patient: boolean): Promise<Pager> {
    this.pager = await this.#tab.send('table.pager', { patient });
    return this.pager;
  }

  /** Gives an ending only if the table has earlier pages that could not be reached. */
  async #goToFirstPage(): Promise<Ending | undefined> {
    for (let pager = await this.#look(false); ; ) {
      const position = positionOf(pager);
      const stuck = (why: string): Ending =>
        partial(
          `It begins on a later page than the first, which could not be reached${why}. Go there, then call again.`,
        );
      if (position === undefined ? !pager.back : position <= 1) return undefined;
      if (!pager.back) return stuck('');
      this.#checkLimits();
      const { turn, refusal } = await this.#press(pager.back, 'back');
      // A pager that does not say where it is shows its first page by going no further back.
      if (turn === 'same' && position === undefined) return undefined;
      if (refusal || turn === 'same' || turn === 'grew') return stuck(refusal ? ` (${refusal.line})` : '');
      if (turn !== 'turned') throw new Refusal('UNAVAILABLE', 'The page before did not load. Reload, then call again.');
      pager = await this.#look(false);
    }
  }

  async #walk(): Promise<Ending> {
    for (let left: Pager | undefined, isNewPage = true; ; ) {
      const repeated = await this.#readPage(isNewPage, left);
      if (repeated && left) {
        this.pages--;
        return judge(repeated, left, this.#tally);
      }
      const pager = await this.#look(true);
      this.#firstTotal ??= pager.total;
      if (left?.page !== undefined && pager.page !== undefined && pager.page > left.page + 1)
        throw new Stop(
          `The pager went from page ${left.page} to ${pager.page}. Give the control for one page on as next.`,
        );
      if (isLastPage(pager, this.#tally)) return judge(TRUE_ENDS.pager, pager, this.#tally);
      if (!pager.next) return judge(this.#endWithout(pager), pager, this.#tally);
      if (this.#rows.count >= this.#maxRows) throw this.#overMaxRows();

      const { turn, refusal, detail } = await this.#press(pager.next, 'next');
      if (refusal) throw refusal;
      if (turn !== 'turned' && turn !== 'grew')
        return judge(await this.#endAt(turn, pager.next, detail), pager, this.#tally);
      isNewPage = turn === 'turned';
      left = isNewPage ? pager : undefined;
      this.pages++;
    }
  }

  /** Gives an ending if the page is one that was read before. */
  async #readPage(isNewPage: boolean, left: Pager | undefined): Promise<Ending | undefined> {
    let isChecked = !isNewPage;
    for (let mode: Batch['next'] = 'more'; mode !== 'end'; ) {
      this.#checkLimits();
      // One row more than may be kept shows whether the table goes on.
      const room = this.#maxRows - this.#rows.count;
      const batch: Batch = await this.#paging.take(mode, room + 1);
      if (!isChecked && batch.rows.length > 0 && (await this.#wasSeen(batch, left))) return this.#endAtRepeat(left);
      isChecked ||= batch.rows.length > 0;
      await this.#rows.add(batch.headers, batch.rows.slice(0, room), this.#between);
      if (batch.rows.length > room) throw this.#overMaxRows();
      for (const doubt of batch.doubts) this.#doubts.add(doubt);
      this.#tellProgress();
      mode = batch.next;
    }
    return undefined;
  }

  #endAtRepeat(left: Pager | undefined): Ending {
    const [before = 0, now] = [left, this.pager].map((pager) => pager && positionOf(pager));
    if (before > 1 && now === 1) return TRUE_ENDS.fullCircle;
    return partial('The pager led to rows that had been read. If another control leads on, give it as next.');
  }

  /** Two pages may hold the very same rows, and then the pager's numbers must show that it has moved on. */
  async #wasSeen({ rows }: Batch, left: Pager | undefined): Promise<boolean> {
    const digest = createHash('sha256').update(JSON.stringify(rows)).digest('base64');
    const isKnown = this.#seenPages.has(digest);
    this.#seenPages.add(digest);
    if (!isKnown || !left) return false;
    const [before, now] = [left, await this.#look(false)].map(positionOf);
    // Some sites answer every page past the last with the last, and count on.
    if (left.total === undefined && left.pages === undefined && ++this.#repeats > MAX_REPEATED_PAGES)
      throw new Stop(
        'The pager goes on with the same rows, so the last pages may be one page doubled. Check the file.',
      );
    return before === undefined || now === undefined || now <= before;
  }

  async #press(control: Named, which: 'next' | 'back'): Promise<{ turn?: Turn; refusal?: Refusal; detail?: string }> {
    let report = await this.#paging.press(control, which);
    // Nothing was sent, and the pager may only have been drawn anew.
    const again = report.outcome === 'refused' && report.code === 'STALE_REF' && (await this.#look(false))[which];
    if (again) report = await this.#paging.press(again, which);
    const { outcome, code = 'UNAVAILABLE', detail } = report;
    this.#tab.lease.requireHeld();
    if (outcome === 'refused')
      return { refusal: new Refusal(code, `${this.#tab.say([control])} was not pressed. ${detail}`) };
    if (originOf(this.#tab.url) !== this.#origin)
      throw new Refusal('ORIGIN_DENIED', 'The pager led to another site, perhaps to sign in. Go back to the table.');
    const turn = await this.#tab.send('table.follow', { wasSeen: outcome === 'verified' });
    return { turn, detail: outcome === 'failed' || outcome === 'uncertain' ? detail : undefined };
  }

  #endWithout({ unsure, isAtEnd }: Pager): Ending {
    if (!unsure) return isAtEnd ? TRUE_ENDS.pager : TRUE_ENDS.noMore;
    return partial(`${this.#tab.say([unsure])} was not pressed, as it may be no pager. If it is, give it as next.`);
  }

  async #endAt(turn: Turn | undefined, control: Named, fault: string | undefined): Promise<Ending> {
    const pressing = `Pressing ${this.#tab.say([control])}`;
    if (fault) return partial(`${pressing} brought no rows: ${fault.slice(0, 300)}. Reload the page, then call again.`);
    if (turn === 'empty') return TRUE_ENDS.emptyPage;
    if (turn === 'failed' || turn === 'stalled') return partial(DOUBTS[turn === 'failed' ? 'request failed' : turn]);
    if (turn === 'lost') return partial(`${pressing} led to a page without the table. Observe it. ${AGAIN}`);
    // A list may learn only from an empty answer that it has no more.
    if (!(await this.#look(true)).next) return TRUE_ENDS.pager;
    return partial(`${pressing} brought no new rows. If this is not the end, give the control that leads on as next.`);
  }

  #overMaxRows(): Stop {
    const total = this.pager?.total ?? this.pager?.declared;
    const has = total !== undefined && total > this.#maxRows ? ` of ${total}` : '';
    if (this.#maxRows === MAX_TABLE_ROWS)
      return new Stop(`One call reads at most ${MAX_TABLE_ROWS} rows${has}. ${NARROW}`);
    return new Stop(
      `It stopped at maxRows, ${this.#maxRows}${has}. For all, call again with a higher maxRows, or none.`,
      this.#doubts.size === 0,
    );
  }

  #checkLimits(): void {
    const passed = [
      performance.now() > this.#deadline && `${MAX_MS / 60_000} minutes`,
      this.#rows.bytes > MAX_BYTES && `${MAX_BYTES / 2 ** 20} MiB`,
      this.#rows.columns.size > MAX_COLUMNS && `${MAX_COLUMNS} columns`,
    ].find(Boolean);
    if (passed) throw new Stop(`It passed the limit of ${passed}. ${NARROW}`);
  }

  #tellProgress(): void {
    if (performance.now() - this.#toldAt < PROGRESS_MS) return;
    this.#toldAt = performance.now();
    const total = this.pager?.total ?? this.pager?.declared ?? 0;
    this.#tab.call.progress(`Read ${this.#rows.count}${total > this.#rows.count ? ` of ${total}` : ''} rows.`);
  }
}
