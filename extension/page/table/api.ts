// The table that is being read in this document. The worker calls these in turn, and does all the waiting.
import type { Counts, Pager, Shape } from '../../../runtime/protocol/table-link.ts';
import { holdsDocument, shownSlotsIn, slotFor } from '../frame-slots.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { whileStill } from '../see/still.ts';
import { allRoots } from '../see/tree.ts';
import { choose, findAgain, shapeOf } from './choose.ts';
import { showsLoading, Timers } from './loading.ts';
import { pagerOf } from './pager.ts';
import type { Source } from './source.ts';
import { type Step, type StepRequest, Sweep } from './sweep.ts';

export interface FoundTable {
  table?: { shape: Shape; score: number; others: number };
  /** The frames in which a better one may be. */
  slots: number[];
}

/** Enough of what a table shows to tell whether a press has changed it. */
export interface Glance {
  count: number;
  /** The cells of its first rows. */
  rows: string[][];
  /** The page's number, or that of its first row. */
  position: number | undefined;
  hasGrown: boolean;
  /** Its rows are other elements than at the glance before the press. */
  isRedrawn: boolean;
}

const GLANCED_ROWS = 50;

let found: { source: Source; shape: Shape } | undefined;
let reading: { shape: Shape; sweep: Sweep; timers: Timers; listeners: AbortController; firstRow?: Element } | undefined;

function current(): NonNullable<typeof reading> {
  if (reading) return reading;
  throw new PageRefusal('STALE_REF', 'The table is no longer on the page. Observe again.');
}

/** A page that draws itself anew leaves another element in the table's place. */
function sourceNow(): Source | undefined {
  const { sweep, shape } = current();
  const again = sweep.source.root.checkVisibility() ? sweep.source : findAgain(shape);
  if (again) sweep.source = again;
  return again;
}

function newSweep(source: Source, timers: Timers, hasNext: boolean): Sweep {
  const sweep: Sweep = new Sweep(source, timers, (count) => {
    const { next, isAtEnd, counts } = pagerOf(sweep.source);
    return hasNext || next !== undefined || isAtEnd || count >= (counts.total ?? Number.POSITIVE_INFINITY);
  });
  return sweep;
}

function closeTable(): void {
  reading?.listeners.abort();
  reading = undefined;
}

const positionIn = ({ page, from }: Counts): number | undefined => from ?? page;

export const tableApi = {
  /** The table that `region` means, or one of this `shape`, or else the main one. */
  findTable: ({ region, shape }: { region?: number; shape?: Shape }): FoundTable =>
    whileStill(() => {
      const target = region === undefined ? undefined : elementFor(region);
      if (target && holdsDocument(target)) return { slots: [slotFor(target)] };
      const again = shape && findAgain(shape);
      const chosen = shape ? again && { source: again, score: 1, others: 0 } : choose(target);
      found = chosen && { source: chosen.source, shape: shape ?? shapeOf(chosen.source) };
      const table = chosen && found && { shape: found.shape, score: chosen.score, others: chosen.others };
      return { table, slots: shownSlotsIn(allRoots(target ?? document)) };
    }),

  /** Begins to read the table that was found last. `hasNext`: the model has named its pager. */
  openTable(hasNext: boolean): void {
    closeTable();
    if (!found) return;
    const listeners = new AbortController();
    const timers = new Timers(listeners.signal);
    reinsSentinel.link.addEventListener('disconnect', closeTable, { signal: listeners.signal });
    reading = { shape: found.shape, sweep: newSweep(found.source, timers, hasNext), timers, listeners };
    found = undefined;
  },

  /** Begins again at the top of what is shown now, after its first `skipped` rows. */
  restartTable(hasNext: boolean, skipped: number): void {
    const now = current();
    now.sweep = newSweep(now.sweep.source, now.timers, hasNext);
    whileStill(() => now.sweep.skip(skipped));
  },

  /** Nothing, while the table is not on the page. */
  async stepTable(request: StepRequest): Promise<Step | undefined> {
    return whileStill(sourceNow) && current().sweep.step(request);
  },

  scrollTableBack: (): void => current().sweep.goHome(),

  tableActivity: (): { isLoading: boolean; hasTimer: boolean } =>
    whileStill(() => {
      const source = sourceNow();
      return { isLoading: source !== undefined && showsLoading(source), hasTimer: current().timers.isAnyPending };
    }),

  /** `given` is the id of the next control, where the model has named one. */
  tablePager: (given?: number): Pager =>
    whileStill(() => {
      const source = sourceNow() ?? current().sweep.source;
      const shown = given === undefined ? undefined : elementFor(given);
      const { counts, isAtEnd, ...controls } = pagerOf(source, shown);
      const entries = Object.entries(controls).flatMap(([name, control]) => (control ? [[name, named(control)]] : []));
      return {
        ...counts,
        ...Object.fromEntries(entries),
        isAtEnd,
        declared: source.declared(),
        footer: source.footer(),
      };
    }),

  glanceAtTable: (isBeforePress: boolean): Glance | undefined =>
    whileStill(() => {
      const source = sourceNow();
      if (!source) return undefined;
      const now = current();
      const rows = source.rows();
      if (isBeforePress) now.firstRow = rows[0]?.element;
      return {
        count: rows.length,
        rows: source.read(rows.slice(0, GLANCED_ROWS)).rows.map(({ cells }) => cells.map(([, text]) => text)),
        position: positionIn(pagerOf(source).counts),
        hasGrown: now.sweep.place.hasGrown(rows),
        isRedrawn: rows[0]?.element !== now.firstRow,
      };
    }),

  isParsed: (): boolean => document.readyState !== 'loading',

  /** Whether a ref still stands for something that is shown. */
  isStillThere(id: number): boolean {
    try {
      return elementFor(id).checkVisibility();
    } catch (error) {
      if (error instanceof PageRefusal) return false;
      throw error;
    }
  },

  closeTable,
};
