import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { CompanionState, PageText } from '../../../runtime/protocol/companion-link.ts';
import type { PanelState } from '../../ui/panel/messages.ts';
import { link } from '../link.ts';
import { documentsOf, inPage } from './in-page.ts';

const SETTLE_MS = 2000;

/** Tells the broker where the person is, while they share that. The broker decides whether the page may be read. */
class CurrentPage {
  sharing = false;
  /** The title of the page that was last shared, or that the last one was on a site that may not be read. */
  last: PanelState['lastPage'];
  #allowedSites = '';
  #settling: ReturnType<typeof setTimeout> | undefined;

  listen(): void {
    const moved = (): void => this.#moved();
    chrome.tabs.onActivated.addListener(moved);
    chrome.windows.onFocusChanged.addListener((id) => id !== chrome.windows.WINDOW_ID_NONE && moved());
    // Not on a new title: a page that counts down in its title would never settle.
    chrome.tabs.onUpdated.addListener(
      (_, { url, status }, { active }) => active && (url || status === 'complete') && moved(),
    );
  }

  follow({ sharing }: Pick<CompanionState, 'sharing'>): void {
    this.sharing = sharing;
    if (!sharing) this.last = undefined;
    this.#moved();
  }

  /** The page in view is shared as soon as its site is allowed, and dropped as soon as it no longer is. */
  noteAllowedSites(sites: string[]): void {
    if (sites.join() === this.#allowedSites) return;
    this.#allowedSites = sites.join();
    this.#moved();
  }

  /** Takes effect here at once, whether or not the broker answers. */
  stop(): void {
    this.follow({ sharing: false });
    link.broker?.call('companion.stopSharing', null).catch(logUnless('disconnected', 'stop sharing the page'));
  }

  async read(chromeTab: number, maxChars: number): Promise<PageText> {
    const [top] = await documentsOf(chromeTab);
    const page = this.sharing && top && (await inPage(top, 'currentPage', maxChars));
    if (!page || !this.sharing) throw new Refusal('UNAVAILABLE', 'The page is not being shared.');
    return page;
  }

  #moved(): void {
    clearTimeout(this.#settling);
    if (this.sharing)
      this.#settling = setTimeout(
        () => this.#report().catch(logUnless(['pageGone', 'offLimits', 'disconnected'], 'report the current page')),
        SETTLE_MS,
      );
  }

  async #report(): Promise<void> {
    const [tab] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    if (tab?.id === undefined || !tab.url || tab.incognito) return;
    const verdict = await link.broker?.call('companion.viewed', { chromeTab: tab.id, url: tab.url });
    if (verdict === 'shared') this.last = { title: tab.title ?? '' };
    if (verdict === 'withheld') this.last = verdict;
  }
}

export const currentPage = new CurrentPage();
