import { Refusal } from '../../../runtime/common/refusal.ts';
import type { CaptureEnd } from '../../../runtime/protocol/developer-link.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { Signal } from '../signal.ts';
import { Capture } from './capture.ts';

/** The captures of this browser: at most one running in a tab, and one kept for each scope that has captured it. */
class Captures {
  /** A capture started or ended. */
  readonly changed = new Signal();
  readonly #kept = new Set<Capture>();

  get running(): Capture[] {
    return [...this.#kept].filter(({ ended }) => !ended);
  }

  runningIn(tabId: number | undefined): Capture | undefined {
    return this.running.find((capture) => capture.tabId === tabId);
  }

  /** Another scope's capture is answered for as if there were none. */
  of({ chromeTab, scope }: { chromeTab: number; scope: string }): Capture {
    const capture = [...this.#kept].find((each) => each.tabId === chromeTab && each.scope === scope);
    if (capture) return capture;
    throw new Refusal('NOT_FOUND', 'This conversation has no capture of that tab. Begin one with action start.');
  }

  async start(tab: LeasedTab, raw: boolean): Promise<void> {
    if ((this.runningIn(tab.id)?.scope ?? tab.scope) !== tab.scope)
      throw new Refusal('TAB_OWNED', 'Another conversation is capturing that tab. Ask the person to end that capture.');
    this.forget(({ tabId, scope }) => tabId === tab.id && scope === tab.scope);
    const capture = new Capture(tab, raw);
    this.#kept.add(capture);
    capture.finished.on((why) => {
      link.broker?.notify('capture.ended', { scope: capture.scope, chromeTab: capture.tabId, why });
      this.changed.emit();
    });
    this.changed.emit();
    await tab
      .whileHeld(() => capture.start())
      .catch((error) => {
        this.forget((each) => each === capture);
        throw error;
      });
  }

  end(why: CaptureEnd, isMeant: (capture: Capture) => boolean = () => true): void {
    for (const capture of this.running.filter(isMeant)) capture.end(why);
  }

  forget(isMeant: (capture: Capture) => boolean): void {
    for (const capture of [...this.#kept].filter(isMeant)) {
      capture.end('agent');
      capture.recording.discard();
      this.#kept.delete(capture);
    }
  }
}

export const captures = new Captures();

export function superviseCaptures(): void {
  leases.stopped.on((scopes, _, everyone) =>
    captures.end('stopped', ({ scope }) => everyone || scopes.includes(scope)),
  );
  link.closed.on(() => captures.end('disconnected'));
  chrome.tabs.onRemoved.addListener((closed) => captures.forget(({ tabId }) => tabId === closed));
}
