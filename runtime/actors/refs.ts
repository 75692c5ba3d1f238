import { Refusal } from '../common/refusal.ts';
import type { Handle, Named } from '../protocol/target.ts';

const REMEMBERED_REFS = 20_000;

export interface Shown extends Named {
  tab: string;
  epoch: string;
}

/** One scope's refs: which element each stands for, in which tab and on which connection. */
export class Refs {
  readonly #reserve: () => { first: number; last: number };
  readonly #shown = new Map<string, Shown>();
  readonly #refs = new Map<string, string>();
  #next = 1;
  #last = 0;

  constructor(reserve: () => { first: number; last: number }) {
    this.#reserve = reserve;
  }

  refFor(shown: Shown): string {
    const key = keyOf(shown);
    const ref = this.#refs.get(key) ?? this.#mint();
    this.#refs.set(key, ref);
    // Moved to the end, so that what was shown longest ago is forgotten first.
    this.#shown.delete(ref);
    this.#shown.set(ref, shown);
    for (const [oldRef, old] of this.#shown) {
      if (this.#shown.size <= REMEMBERED_REFS) break;
      this.#shown.delete(oldRef);
      this.#refs.delete(keyOf(old));
    }
    return ref;
  }

  peek(ref: string): Shown | undefined {
    return this.#shown.get(ref);
  }

  handleOf(ref: string, tab: string, epoch: string): Handle {
    const shown = this.#shown.get(ref);
    const again = 'Observe the tab and use a ref from that.';
    if (!shown) throw new Refusal('STALE_REF', `${ref} is not a ref that this conversation holds. ${again}`);
    if (shown.tab !== tab)
      throw new Refusal('STALE_REF', `${ref} is in ${shown.tab}, not ${tab}. Pass that tab, or observe ${tab}.`);
    if (shown.epoch !== epoch)
      throw new Refusal('STALE_REF', `${ref} is from before the browser reconnected. ${again}`);
    return shown.handle;
  }

  #mint(): string {
    if (this.#next > this.#last) ({ first: this.#next, last: this.#last } = this.#reserve());
    return `e${this.#next++}`;
  }
}

const keyOf = ({ epoch, handle }: Shown): string => `${epoch}/${handle.document}/${handle.id}`;
