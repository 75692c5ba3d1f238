import { logUnless } from '../../../runtime/common/log.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Pointed } from '../../../runtime/protocol/companion-link.ts';
import { words } from '../../ui/panel/panel-text.ts';
import { link } from '../link.ts';
import { orNothing } from '../see/subframes.ts';
import { documentsOf, inPage, type PagePlace } from './in-page.ts';

const MENU_ITEM = 'point';
const NOTE_MS = 15_000;
const FRAME_MS = 3000;

interface Found {
  place: PagePlace;
  pointed: Pointed;
}

/** Sends what the person points at, from the context menu or the side panel, to their conversation. */
class Pointing {
  #outcome: { note: string; at: number } | undefined;
  #picking: AbortController | undefined;
  #tab: number | undefined;

  get isPicking(): boolean {
    return this.#picking !== undefined;
  }

  /** What has just come of it, for the panel. */
  /** Shows a line in the side panel for a moment. */
  showNote(note: string): void {
    this.#outcome = { note, at: Date.now() };
  }

  get note(): string | undefined {
    return this.#outcome && Date.now() - this.#outcome.at < NOTE_MS ? this.#outcome.note : undefined;
  }

  listen(): void {
    chrome.runtime.onInstalled.addListener(() => {
      chrome.contextMenus.create({
        id: MENU_ITEM,
        title: words.pointMenu,
        contexts: ['page', 'frame', 'selection', 'link', 'editable', 'image', 'video', 'audio'],
        documentUrlPatterns: ['http://*/*', 'https://*/*'],
      });
    });
    chrome.contextMenus.onClicked.addListener(({ menuItemId, frameId = 0, selectionText }, tab) => {
      if (menuItemId !== MENU_ITEM || tab?.id === undefined || tab.id < 0) return;
      void this.#point(tab.id, async (documents) => {
        const place = documents.find((each) => each.frameId === frameId);
        const pointed = place && (await inPage(place, selectionText ? 'selected' : 'underMenu'));
        // A tab that is older than the extension did not see the right-click.
        return place && pointed ? { place, pointed } : this.#pick(documents);
      });
    });
    chrome.tabs.onActivated.addListener(() => this.cancel());
    chrome.webNavigation.onCommitted.addListener(
      ({ frameId, tabId }) => frameId === 0 && tabId === this.#tab && this.cancel(),
    );
  }

  /** Sends the selection of the window's active tab, or else lets the person pick an element there. */
  async start(windowId: number): Promise<void> {
    const [tab] = await chrome.tabs.query({ active: true, windowId });
    if (tab?.id === undefined) return;
    await this.#point(tab.id, async (documents) => {
      const selections = documents.map(async (place) => {
        const pointed = await orNothing(inPage(place, 'selected'), FRAME_MS);
        return pointed && { place, pointed };
      });
      return (await Promise.all(selections)).find(Boolean) ?? this.#pick(documents);
    });
  }

  cancel(): void {
    this.#picking?.abort();
  }

  /** Every frame runs a picker, and the first to end ends them all. */
  async #pick(documents: PagePlace[]): Promise<Found | undefined> {
    const picking = new AbortController();
    this.#picking = picking;
    const picks = documents.map(async (place) => {
      const pointed = await inPage(place, 'pick');
      return pointed && { place, pointed };
    });
    const cancelled = new Promise<undefined>((resolve) =>
      picking.signal.addEventListener('abort', () => resolve(undefined)),
    );
    try {
      return await Promise.race([Promise.any(picks), cancelled]);
    } finally {
      if (this.#picking === picking) this.#picking = undefined;
      for (const place of documents)
        inPage(place, 'cancelPick').catch(logUnless(['pageGone', 'offLimits'], 'end the pointing'));
    }
  }

  async #point(tabId: number, find: (documents: PagePlace[]) => Promise<Found | undefined>): Promise<void> {
    this.cancel();
    this.#tab = tabId;
    this.#outcome = undefined;
    const documents = await documentsOf(tabId);
    const [top] = documents;
    let note: string | undefined;
    try {
      if (!top?.url.startsWith('http')) throw new Error('Not a web page.');
      const found = await find(documents);
      if (found) note = await send(found);
    } catch (error) {
      note = error instanceof Refusal ? `${words.notSent} ${error.message}` : words.cannotPoint;
    }
    if (!note) return;
    this.showNote(note);
    if (top) inPage(top, 'toast', note).catch(logUnless(['pageGone', 'offLimits'], 'show a note in the page'));
  }
}

async function send({ place, pointed }: Found): Promise<string> {
  const { element, selection } = pointed;
  const [{ url = '', title = '' }, within] = await Promise.all([
    chrome.tabs.get(place.tabId),
    selection ? undefined : inPage(place, 'textWithin', element.handle.id),
  ]);
  if (!link.broker) throw new Refusal('UNAVAILABLE', words.linkFixes.disconnected);
  await link.broker.call('companion.pointed', {
    ...pointed,
    text: within && within !== element.name ? within : undefined,
    chromeTab: place.tabId,
    url,
    title,
    // A blank or inline frame is judged as the page is.
    frameUrl: place.url.startsWith('http') ? place.url : url,
  });
  return words.sent(quote(selection ?? (element.name || element.role), 40));
}

export const pointing = new Pointing();
