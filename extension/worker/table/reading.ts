// The reading of one table, across its pages and documents. It scrolls and waits; the broker presses the pager.
import { logUnless } from '../../../runtime/common/log.ts';
import type { Batch, Doubt, Pager, Shape, Turn } from '../../../runtime/protocol/table-link.ts';
import type { Glance } from '../../page/table/api.ts';

import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { pause } from '../signal.ts';
import { DocumentGone } from '../withholding.ts';
import { type Change, changeBetween } from './change.ts';
import { findTable, type GivenPager } from './finding.ts';
import { Patience } from './patience.ts';
import { Requests } from './requests.ts';

/** Rows are handed over this often, so that a takeover loses few. */
const BATCH_MS = 500;
const BATCH_CELLS = 20_000;
/** A grid may undo each scroll, and then scrolling would never end. */
const FRUITLESS_MS = 30_000;
const POLL_MS = 40;
/** How long a page must do nothing before that is taken for its answer. */
const QUIET_MS = { end: 500, endless: 2000, press: 2500, blankRow: 1000, pagerOff: 3000 };
/** Rows that have changed are taken after this long, though the page goes on with other work. */
const CHANGED_MS = 3000;

export class TableReading {
  readonly #tab: LeasedTab;
  readonly #shape: Shape;
  readonly #given: GivenPager | undefined;
  readonly #requests = new Requests();
  readonly #stopListening: () => void;
  #frame: Frame;
  #before: (Glance & { document: string }) | undefined;
  /** Rows have come only after a wait, so more may. */
  #isEndless = false;
  #hasRows = false;
  #takesBlanks = false;

  constructor(tab: LeasedTab, { frame, shape }: { frame: Frame; shape: Shape }, given: GivenPager | undefined) {
    this.#tab = tab;
    this.#frame = frame;
    this.#shape = shape;
    this.#given = given;
    this.#stopListening = tab.cdpEvents.on((event) => this.#requests.onEvent(event));
  }

  close(): void {
    this.#stopListening();
    if (!this.#frame.gone) this.#frame.send('closeTable').catch(logUnless('pageGone', 'close the table'));
  }

  async take(mode: 'more' | 'scroll' | 'probe', limit: number, signal: AbortSignal): Promise<Batch> {
    const batch: Batch = { headers: [], rows: [], next: mode, doubts: [] };
    const deadline = performance.now() + BATCH_MS;
    let cells = 0;
    let patience: Patience | undefined;
    for (;;) {
      signal.throwIfAborted();
      const request = { mayScroll: mode !== 'more', limit: limit - batch.rows.length, takesBlanks: this.#takesBlanks };
      if (request.mayScroll && !patience) this.#requests.noteMove();
      const step = (await this.#frame.call('stepTable', request)) ?? { ...batch, rows: [], next: 'blank' as const };
      if (step.headers.length > 0) batch.headers = [...new Map([...batch.headers, ...step.headers])];
      batch.rows.push(...step.rows);
      batch.doubts = [...new Set([...batch.doubts, ...step.doubts])];
      cells += step.rows.reduce((sum, row) => sum + row.cells.length, 0);
      if (step.rows.length > 0) {
        this.#isEndless ||= patience !== undefined;
        this.#takesBlanks &&= step.rows.some((row) => row.cells.every(([, text]) => text === ''));
        this.#hasRows = true;
        this.#requests.noteRows();
        patience = undefined;
      }
      if (step.next === 'end' || step.next === 'scroll' || step.next === 'probe') return { ...batch, next: step.next };

      const isFull = batch.rows.length >= limit || cells >= BATCH_CELLS || performance.now() > deadline;
      const isWaiting = step.next === 'bottom' || step.next === 'blank';
      if (batch.rows.length > 0 && (isFull || isWaiting || mode === 'probe'))
        return { ...batch, next: mode === 'more' ? mode : 'scroll' };
      if (performance.now() > deadline + FRUITLESS_MS) return endInDoubt(batch, 'gap');
      if (step.next === 'drawing') await pause(POLL_MS);
      if (!isWaiting) continue;

      patience ??= new Patience();
      const state = patience.check(await this.#isBusy(), this.#quietMs(step.next === 'blank'));
      if (state === 'wait') await pause(POLL_MS);
      else if (state === 'stalled') return endInDoubt(batch, 'stalled');
      else if (this.#requests.hasFailed) return endInDoubt(batch, 'request failed');
      else if (step.next === 'bottom') return this.#end(batch, mode);
      else if (!this.#takesBlanks) this.#takesBlanks = true;
      else if (patience.check(true, 0) === 'stalled') return endInDoubt(batch, 'stalled');
    }
  }

  /** A next control may be off, or gone, only while the page is loading. */
  async pager(isPatient: boolean, signal: AbortSignal): Promise<Pager> {
    for (const patience = new Patience(); ; await pause(POLL_MS)) {
      signal.throwIfAborted();
      const pager = await this.#readPager();
      const isShort = isBelow(pager.page, pager.pages) || isBelow(pager.to, pager.total);
      const isLast = !isShort && (pager.pages !== undefined || (pager.to !== undefined && pager.total !== undefined));
      const mayComeOn = isPatient && !pager.next && pager.isAtEnd && !isLast;
      if (mayComeOn && patience.check(await this.#isBusy(), isShort ? QUIET_MS.pagerOff : 0) === 'wait') continue;
      const glance = pager.next || pager.back ? await this.#frame.call('glanceAtTable', true) : undefined;
      this.#before = glance && { ...glance, document: this.#frame.document };
      this.#requests.noteMove();
      return pager;
    }
  }

  async follow(wasSeen: boolean, signal: AbortSignal): Promise<Turn> {
    const before = this.#before;
    if (!before) return 'lost';
    let changed: Patience | undefined;
    for (const patience = new Patience(); ; await pause(POLL_MS)) {
      signal.throwIfAborted();
      const now = await this.#glance();
      const activity = now && (await this.#frame.call('tableActivity').catch(unlessGone));
      const isLoading = this.#requests.isAnyOut || Boolean(activity?.isLoading);
      const isBusy = isLoading || Boolean(activity?.hasTimer);
      const change = now && changeBetween(before, now, wasSeen || before.document !== this.#frame.document);
      changed = change ? (changed ?? new Patience()) : undefined;
      const isSettled = change === 'some rows' ? !isBusy : !isLoading;
      if (now && change && (isSettled || Number(changed?.waitedMs) > CHANGED_MS)) return this.#begin(change, before);

      // The next page may hold rows just like these. Then only the pager shows that it has turned.
      const hasMoved =
        now !== undefined && now.count > 0 && now.position !== before.position && now.position !== undefined;
      const state = patience.check(isBusy, hasMoved && now.isRedrawn ? 2 * POLL_MS : QUIET_MS.press);
      if (state === 'wait') continue;
      if (state === 'stalled') return 'stalled';
      if (this.#requests.hasFailed) return 'failed';
      if (!now) return 'lost';
      if (now.count === 0) return 'empty';
      return hasMoved ? this.#begin('all rows', before) : 'same';
    }
  }

  async #begin(change: Change, before: Glance): Promise<Turn> {
    this.#requests.noteRows();
    this.#isEndless = false;
    if (change === 'grew') return 'grew';
    await this.#frame.call('restartTable', this.#given !== undefined, change === 'redrawn longer' ? before.count : 0);
    return change === 'redrawn longer' ? 'grew' : 'turned';
  }

  async #end(batch: Batch, mode: Batch['next']): Promise<Batch> {
    if (mode === 'probe') await this.#frame.call('scrollTableBack');
    return { ...batch, next: 'end' };
  }

  #quietMs(isBlank: boolean): number {
    if (isBlank) return QUIET_MS.blankRow;
    // A table with no row yet may be waiting for a request from before this call.
    if (this.#isEndless || !this.#hasRows) return QUIET_MS.endless;
    return QUIET_MS.end;
  }

  async #isBusy(): Promise<boolean> {
    const { isLoading, hasTimer } = await this.#frame.call('tableActivity');
    return isLoading || hasTimer || this.#requests.isAnyOut;
  }

  async #readPager(): Promise<Pager> {
    const id = await this.#given?.idIn(this.#frame);
    const pager = await this.#frame.call('tablePager', id);
    // The control that the model named has gone, and no other may be pressed in its place.
    return this.#given && id === undefined
      ? { ...pager, next: undefined, unsure: pager.next, isAtEnd: !pager.next }
      : pager;
  }

  /** Nothing, while the table is not there or its document is being replaced. */
  async #glance(): Promise<Glance | undefined> {
    try {
      if (this.#frame.gone) {
        const { found } = await findTable(await this.#tab.frames.top(), { shape: this.#shape });
        if (!found || !(await found.frame.call('isParsed'))) return undefined;
        await found.frame.call('openTable', this.#given !== undefined);
        this.#frame = found.frame;
      }
      return await this.#frame.call('glanceAtTable', false);
    } catch (error) {
      return unlessGone(error);
    }
  }
}

const endInDoubt = (batch: Batch, doubt: Doubt): Batch => ({ ...batch, next: 'end', doubts: [...batch.doubts, doubt] });

function unlessGone(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}

const isBelow = (count: number | undefined, most: number | undefined): boolean =>
  count !== undefined && most !== undefined && count < most;
