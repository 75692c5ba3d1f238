// Looks through a list that draws only the entries near its scroll position.
import { lineageOf } from '../../effects/unmarked.ts';
import { labelOf } from './entries.ts';

/** Not through an `Intl.Collator` made here, which would cost each new process 10 ms as the page script loads. */
const compare = (one: string, other: string): number =>
  one.localeCompare(other, undefined, { numeric: true, sensitivity: 'base' });

/** The box that scrolls these entries. Some lists hide its scrollbar and draw their own. */
export function scrollerOf(entries: Element[], control: Element): Element | undefined {
  const isOwn = (each: Element): boolean => each === control || !each.contains(control);
  return lineageOf(entries.at(-1))
    .slice(1)
    .filter(isOwn)
    .find((each) => each.scrollHeight > each.clientHeight + 8 && getComputedStyle(each).overflowY !== 'visible');
}

export class Scan {
  /** Each label that has been seen, with the scroll position at which it was drawn. */
  readonly positions = new Map<string, number>();
  readonly #wanted: string;
  /** In a sorted list the label lies between these positions, which finds it among thousands in a few jumps. */
  #range: { low: number; high: number } | undefined;
  #stage: 'start' | 'halving' | 'paging' = 'start';

  constructor(wanted: string) {
    this.#wanted = wanted;
  }

  note(entries: Element[], scroller: Element | undefined): void {
    for (const label of entries.map(labelOf)) {
      if (!this.positions.has(label)) this.positions.set(label, scroller?.scrollTop ?? 0);
    }
  }

  /** Scrolls to entries that have not been looked at. False at the end of the list. */
  advance(entries: Element[], scroller: Element): boolean {
    if (this.#stage !== 'paging') {
      const middle = this.#halve(entries.map(labelOf), scroller);
      this.#stage = middle === undefined ? 'paging' : 'halving';
      scroller.scrollTo({ top: middle ?? 0, behavior: 'instant' });
      return true;
    }
    const before = scroller.scrollTop;
    const drawnTo = Math.max(...entries.map((entry) => entry.getBoundingClientRect().bottom));
    const drawn = drawnTo - scroller.getBoundingClientRect().top;
    scroller.scrollBy({ top: Math.max(drawn - 10, scroller.clientHeight / 2), behavior: 'instant' });
    return scroller.scrollTop > before;
  }

  #halve(labels: string[], { scrollTop, scrollHeight, clientHeight }: Element): number | undefined {
    const isSorted = labels.every((label, index) => index === 0 || compare(labels[index - 1] ?? '', label) <= 0);
    if (!isSorted || scrollHeight < 5 * clientHeight) return undefined;
    this.#range ??= { low: 0, high: scrollHeight };
    if (compare(this.#wanted, labels[0] ?? '') < 0) this.#range.high = scrollTop;
    else if (compare(this.#wanted, labels.at(-1) ?? '') > 0) this.#range.low = scrollTop + clientHeight;
    else return undefined;
    const { low, high } = this.#range;
    const middle = Math.round(Math.max(0, Math.min((low + high - clientHeight) / 2, scrollHeight - clientHeight)));
    return high <= low || Math.abs(middle - scrollTop) < 2 ? undefined : middle;
  }
}
