// Finds an entry in an open list as a person would: by looking, then by searching, then by scrolling.
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Offer } from '../../page/act/lists/api.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { pause } from '../signal.ts';
import { prepareFill } from './text.ts';

/** Entries may be fetched, so they are awaited this long while the page shows that it is at work. */
const LOADING_MS = 2500;
/** A popup may open, or a list load more at its end, this long after the cause and with no sign of work. */
const UNANNOUNCED_MS = 400;
const SCROLLING_MS = 12_000;

type Missing = Extract<Offer, { offered: number }>;

export const isMissing = (offer: Offer): offer is Missing => 'offered' in offer;

export class Seeker {
  readonly #tab: LeasedTab;
  readonly #frame: Frame;
  /** The search field that was typed into, and what it held before. */
  #searched: { field: Named; text: string } | undefined;

  constructor(tab: LeasedTab, frame: Frame) {
    this.#tab = tab;
    this.#frame = frame;
  }

  /** The entry with this label among those that are drawn, once the list has loaded. */
  async look(label: string): Promise<Offer> {
    await this.#frame.call('beginScan', label);
    for (const start = performance.now(); ; await pause(30)) {
      const isBusy = await this.#frame.call('isChanging');
      const offer = await this.#frame.call('findEntry', label, true);
      if (!isMissing(offer) || offer.isHeld) return offer;
      const patience = isBusy ? LOADING_MS : offer.offered === 0 ? UNANNOUNCED_MS : 0;
      if (performance.now() - start >= patience) return offer;
      // What a list shows while it loads is none of its entries.
      await this.#frame.call('beginScan', label);
    }
  }

  async seek(label: string): Promise<Offer> {
    let offer = await this.look(label);
    if (!isMissing(offer) || offer.isHeld) return offer;
    if (offer.search) {
      this.#searched ??= offer.search;
      await this.#type(offer.search.field, label);
      offer = await this.look(label);
      // A list may search by something other than its labels.
      if (isMissing(offer) && offer.related === 0) {
        await this.undoSearch();
        offer = await this.look(label);
      }
    }
    return isMissing(offer) ? this.#scrollFor(label) : offer;
  }

  /** Puts back what the search field held, which in many lists is the earlier choice. */
  async undoSearch(): Promise<void> {
    const searched = this.#searched;
    this.#searched = undefined;
    if (searched) await this.#type(searched.field, searched.text);
  }

  /** A choice has been made, and the field is the list's own again. */
  forgetSearch(): void {
    this.#searched = undefined;
  }

  async #type(field: Named, text: string): Promise<void> {
    const typing = await prepareFill(this.#tab, { target: { by: 'ref', handle: field.handle }, values: [text] });
    await typing.perform();
    await this.#frame.call('skipLateOfLastInput');
  }

  async #scrollFor(label: string): Promise<Offer> {
    const deadline = performance.now() + SCROLLING_MS;
    for (let movedAt = performance.now(); performance.now() < deadline; ) {
      this.#tab.input.signal?.throwIfAborted();
      const scrolled = await this.#frame.call('scrollList');
      const offer = await this.#frame.call('findEntry', label, false);
      if (!isMissing(offer)) return offer;
      if (scrolled === 'moved') movedAt = performance.now();
      else if (scrolled === 'end' && performance.now() - movedAt < UNANNOUNCED_MS) await pause(50);
      else return this.#frame.call('findByStart', label, true);
    }
    return this.#frame.call('findByStart', label, false);
  }
}
