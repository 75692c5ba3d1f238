import { Refusal } from '../../runtime/common/refusal.ts';
import { Frame, type FramedTab, type FramePlace } from './frame.ts';
import { pause } from './signal.ts';

export type { Frame };

const IDENTIFY_MS = 700;

/** The documents of a leased tab, and which frame element holds which. */
export class Frames {
  readonly #tab: FramedTab;
  readonly #frames = new Map<string, Frame>();
  #closed = false;

  constructor(tab: FramedTab) {
    this.#tab = tab;
  }

  /** As last known, without asking Chrome. */
  get known(): Frame[] {
    for (const [document, frame] of this.#frames) if (frame.gone) this.#frames.delete(document);
    return [...this.#frames.values()];
  }

  committed(place: FramePlace & { parentDocumentId?: string }): void {
    const parent = this.#frames.get(place.parentDocumentId ?? '');
    if (this.#closed || (place.parentDocumentId && !parent)) return;
    const same = this.#frames.get(place.documentId);
    if (same && !same.gone) {
      same.url = place.url;
      return;
    }
    const frame = new Frame(this.#tab, place, parent);
    const replaced = this.known.find((other) => (parent ? other.frameId === place.frameId : !other.parent));
    frame.slot = replaced?.slot;
    if (replaced) this.#drop(replaced);
    this.#frames.set(frame.document, frame);
  }

  async all(): Promise<Frame[]> {
    const before = this.known;
    const places = ((await chrome.webNavigation.getAllFrames({ tabId: this.#tab.id })) ?? []).filter(
      ({ documentLifecycle }) => documentLifecycle === 'active',
    );
    for (const frame of before) if (!places.some(({ documentId }) => documentId === frame.document)) this.#drop(frame);
    const add = (parent: string | undefined): void => {
      for (const place of places.filter(({ parentDocumentId }) => parentDocumentId === parent)) {
        this.committed(place);
        add(place.documentId);
      }
    };
    add(undefined);
    return this.known;
  }

  async top(): Promise<Frame> {
    const isTop = ({ parent }: Frame): boolean => !parent;
    const top = this.known.find(isTop) ?? (await this.all()).find(isTop);
    if (top) return top;
    throw new Refusal('UNAVAILABLE', 'The tab has no page yet. Wait for it to load, or navigate.');
  }

  async byDocument(document: string): Promise<Frame | undefined> {
    const isIt = (frame: Frame): boolean => frame.document === document;
    return this.known.find(isIt) ?? (await this.all()).find(isIt);
  }

  async child(parent: Frame, slot: number): Promise<Frame | undefined> {
    const known = this.known.find((frame) => frame.parent === parent && frame.slot === slot);
    if (known) return known;
    const unplaced = (await this.all()).filter((frame) => frame.parent === parent && frame.slot === undefined);
    if (unplaced.length === 0) return undefined;
    const address = await parent.call('addressIfEmbed', slot);
    if (address !== null) {
      const embedded = unplaced.find(({ url }) => url === address);
      if (embedded) embedded.slot = slot;
      return embedded;
    }
    const token = crypto.randomUUID();
    const { promise: answered, resolve } = Promise.withResolvers<Frame>();
    const stop = this.#tab.notices.on((notice, frame) => {
      if (notice.notice === 'slot' && notice.token === token && frame.parent === parent) resolve(frame);
    });
    try {
      await Promise.race([Promise.allSettled(unplaced.map(({ watched }) => watched)), pause(IDENTIFY_MS)]);
      await parent.call('postTokenToSlot', slot, token);
      const frame = await Promise.race([answered, pause(IDENTIFY_MS)]);
      if (frame) frame.slot = slot;
      return frame ?? undefined;
    } finally {
      stop();
    }
  }

  async slotOf(frame: Frame & { parent: Frame }): Promise<number> {
    const { parent } = frame;
    if (frame.slot === undefined)
      await Promise.all((await parent.call('slots')).map((slot) => this.child(parent, slot)));
    if (frame.slot !== undefined) return frame.slot;
    throw new Refusal('NOT_VISIBLE', 'Its frame cannot be found on the page. Observe again.');
  }

  close(): void {
    this.#closed = true;
    for (const frame of this.known) frame.close();
  }

  #drop(frame: Frame): void {
    for (const child of this.known) if (child.parent === frame) this.#drop(child);
    frame.close();
  }
}
