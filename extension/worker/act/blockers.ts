// A request that a content blocker stopped is statistics. To the page it looks like any request that got no answer.
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import type { PageFinding } from '../../page/effects/verdict.ts';
import type { LeasedTab } from '../leased-tab.ts';

/** Learns from Chrome's log of the tab which requests were blocked. */
export class Blockers {
  readonly #tab: LeasedTab;
  readonly #blocked = new Set<string>();
  readonly #stop: () => void;
  #entries = 0;

  constructor(tab: LeasedTab) {
    this.#tab = tab;
    this.#stop = tab.cdpEvents.on(({ method, params }) => {
      if (method !== 'Log.entryAdded') return;
      this.#entries++;
      const { source, text, url } = params.entry;
      if (source === 'network' && url && text.includes('ERR_BLOCKED_BY_CLIENT')) this.#blocked.add(url);
    });
  }

  [Symbol.dispose](): void {
    this.#stop();
  }

  /** Picks between the two findings that a page gives for writes with no answer. */
  async resolve({ ifBlocked, ...finding }: PageFinding): Promise<Finding> {
    if (!ifBlocked) return finding;
    for (const session of [undefined, ...this.#tab.control.sessions]) await this.#replayLog(session);
    return ifBlocked.urls.every((url) => this.#blocked.has(url)) ? ifBlocked.finding : finding;
  }

  /** Turning the log on replays it. If nothing comes, a capture has it on already and needs it to stay on. */
  async #replayLog(session: string | undefined): Promise<void> {
    const before = this.#entries;
    await this.#tab.cdp('Log.enable', undefined, session);
    if (this.#entries > before) await this.#tab.cdp('Log.disable', undefined, session);
  }
}
