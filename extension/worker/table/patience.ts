/** The longest that a page may show itself loading and bring nothing. */
const STALLED_MS = 15_000;

/** One wait for something that may never come. It lasts while the page is busy, and for `quietMs` after. */
export class Patience {
  readonly #start = performance.now();
  #busyAt = this.#start;

  get waitedMs(): number {
    return performance.now() - this.#start;
  }

  check(isBusy: boolean, quietMs: number): 'wait' | 'quiet' | 'stalled' {
    if (isBusy) this.#busyAt = performance.now();
    if (performance.now() - this.#busyAt >= quietMs && !isBusy) return 'quiet';
    return isBusy && this.waitedMs > STALLED_MS ? 'stalled' : 'wait';
  }
}
