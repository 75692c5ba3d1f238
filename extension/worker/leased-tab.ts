import { logUnless } from '../../runtime/common/log.ts';
import type { Methods, ParamsOf, ResultOf } from '../../runtime/common/peer.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import type { PageNotice } from '../../runtime/protocol/page-link.ts';
import type { Permit } from '../../runtime/protocol/target.ts';
import type { Cdp, CdpEvent } from './cdp.ts';
import { Control } from './control.ts';
import { loadIfDiscarded } from './discarded.ts';
import type { Fence } from './fence.ts';
import { ForeignFrames, isForeignFrameFault } from './foreign-frames.ts';
import type { Frame } from './frame.ts';
import { Frames } from './frames.ts';
import { dialogInWords, type Happening } from './happenings.ts';
import { Input } from './input.ts';
import type { Broker } from './link.ts';
import { pause, Signal } from './signal.ts';

const ANSWER_MS = 20_000;
const UNBLOCK_MS = 300;
const REATTACH_MS = 50;

export interface LeaseTerms {
  permit: Permit;
  chromeTab: number;
  scope: string;
  label: string;
}

/** Serves these methods on a tab that the fence has admitted. */
export type TabCommands<Served extends Methods> = {
  [Name in keyof Served]: (
    tab: LeasedTab,
    params: ParamsOf<Served[Name]>,
    signal: AbortSignal,
  ) => Promise<ResultOf<Served[Name]>>;
};

const REFUSALS = {
  yielded: () => new Refusal('INTERRUPTED', 'The person has the tab.'),
  blocked: () => new Refusal('BLOCKED', "Another extension's frame is in the page."),
  ended: () => new Refusal('REVOKED', 'The lease has ended. Claim the tab again.'),
};

/** The last fence: a lease as the worker knows it. It yields or ends by itself first, and tells the broker after. */
export class LeasedTab implements Fence {
  readonly id: number;
  readonly lease: string;
  readonly scope: string;
  readonly label: string;
  readonly broker: Broker;
  readonly frames = new Frames(this);
  readonly input = new Input(this);
  readonly control = new Control(this);
  readonly foreignFrames = new ForeignFrames(this);
  /** `state` or `request` changed. */
  readonly changed = new Signal();
  readonly happened = new Signal<[Happening]>();
  readonly notices = new Signal<[PageNotice, Frame]>();
  readonly cdpEvents = new Signal<[CdpEvent]>();
  /** The person dismissed Chrome's debugger bar. */
  readonly dismissed = new Signal();
  state: Fence['state'] = 'held';
  /** What the agent asks of the person in a handoff. */
  request: string | null = null;
  permit: Permit;
  /** Ends when the debugger is on again after a pause. */
  ready: Promise<unknown> = Promise.resolve();
  #expiry: ReturnType<typeof setTimeout> | undefined;

  constructor({ permit, chromeTab, scope, label }: LeaseTerms, broker: Broker) {
    this.id = chromeTab;
    this.lease = permit.lease;
    this.permit = permit;
    this.scope = scope;
    this.label = label;
    this.broker = broker;
    this.renew(permit.expiresAt);
    this.notices.on((notice) => {
      if (notice.notice === 'input' && !this.input.accountsFor(notice.kind, notice.key))
        this.interrupt(notice.kind, notice.at);
    });
  }

  readonly cdp: Cdp = (method, params, session) =>
    this.whileHeld(() => this.foreignFrames.cdp(method, params, session));

  requireHeld(): void {
    if (this.state === 'held' && Date.now() > this.permit.expiresAt) this.lose('fence.expired');
    if (this.state !== 'held') throw REFUSALS[this.state]();
  }

  /** Runs work that needs the page. It is given up as soon as the lease is lost or a dialog stops the page. */
  async whileHeld<Result>(work: () => Promise<Result>): Promise<Result> {
    const check = (): void => {
      this.requireHeld();
      const { dialog, stuck, crashed } = this.control;
      if (crashed) throw new Refusal('UNAVAILABLE', 'The page has crashed. Reload it with browser_navigate.');
      if (dialog) throw new Refusal('DIALOG_OPEN', `On the page, ${dialogInWords(dialog)}.`);
      if (stuck && !this.foreignFrames.recovery)
        throw new Refusal(
          'DIALOG_OPEN',
          'The page does not answer. It may be busy, so try once more. Or a dialog from before the claim is open, which only the person can close.',
        );
    };
    if (this.foreignFrames.recovery) await this.foreignFrames.recovery;
    check();
    const { promise: lost, reject } = Promise.withResolvers<never>();
    const recheck = (): void => void (async () => check())().catch(reject);
    const stops = [this.changed.on(recheck), this.happened.on(recheck)];
    const timer = setTimeout(
      () => reject(new Refusal('TIMEOUT', 'The page does not answer. Wait, or reload it.')),
      ANSWER_MS,
    );
    try {
      return await Promise.race([work(), lost]);
    } finally {
      clearTimeout(timer);
      for (const stop of stops) stop();
    }
  }

  async start(): Promise<'attached' | 'blocked'> {
    try {
      await loadIfDiscarded(this.id, this.control);
      await Promise.all([this.control.take(), this.frames.all()]);
    } catch (error) {
      if (!isForeignFrameFault(error)) throw error;
      await this.foreignFrames.recover();
    }
    if (this.state === 'blocked') return 'blocked';
    if (this.state !== 'held') void this.control.giveUp();
    return 'attached';
  }

  renew(expiresAt: number): void {
    this.permit = { ...this.permit, expiresAt };
    clearTimeout(this.#expiry);
    // A tab that waits for the person does not expire.
    this.#expiry = setTimeout(() => this.state !== 'yielded' && this.lose('fence.expired'), expiresAt - Date.now());
  }

  /** The person touched the tab. `at` is when, by the page's clock. */
  interrupt(kind: string, at?: number): void {
    if (this.state === 'yielded' || this.state === 'ended') return;
    const latencyMs = at && Math.max(0, Math.round(Date.now() - at));
    this.yield(null);
    this.broker.notify('lease.event', { lease: this.lease, event: { type: 'human.input', kind, latencyMs } });
  }

  yield(request: string | null): void {
    if (this.state === 'ended') return;
    this.request = request;
    this.#leave('yielded');
  }

  resume(): void {
    if (this.state !== 'yielded') return;
    this.request = null;
    this.#become('held');
    this.ready = this.start().catch(() => this.lose('tab.lost'));
  }

  end(): void {
    if (this.state === 'ended') return;
    clearTimeout(this.#expiry);
    this.#leave('ended');
    this.frames.close();
  }

  lose(type: 'fence.expired' | 'tab.lost'): void {
    if (this.state === 'ended') return;
    this.end();
    this.#report(type);
  }

  /** Chrome gives the same reason for a closed tab, a browser page and another extension's frame. */
  detached(reason: string): void {
    if (reason === 'canceled_by_user') this.dismissed.emit();
    else if (this.state === 'held' && this.control.isOpeningApp) this.ready = this.#attachAfterAppLink();
    else if (this.state === 'held') this.ready = this.foreignFrames.recover();
  }

  async announce(): Promise<void> {
    const tab = await chrome.tabs.get(this.id).catch(logUnless('pageGone', "read the tab's title"));
    const url = this.frames.known.find(({ parent }) => !parent)?.url ?? tab?.url;
    if (url && url !== 'about:blank')
      this.broker.notify('tab.changed', { lease: this.lease, url, title: tab?.title ?? '' });
  }

  /** Chrome lets the debugger back once it has dropped the navigation to the app's address. */
  async #attachAfterAppLink(): Promise<void> {
    while (this.control.isOpeningApp) {
      await pause(REATTACH_MS);
      if (this.state !== 'held') return;
      const [attempt] = await Promise.allSettled([this.control.take()]);
      if (attempt.status === 'fulfilled') return this.state === 'held' ? undefined : this.control.giveUp();
    }
    await this.foreignFrames.recover();
  }

  /** The debugger could not be put back. The lease waits for the other extension's frame to go. */
  async waitOutBlock(): Promise<void> {
    this.#become('blocked');
    void this.foreignFrames.restore();
    if (await this.isOnWeb()) this.#report('frame.blocked');
    else this.lose('tab.lost');
    while (this.state === 'blocked') {
      await pause(UNBLOCK_MS);
      // While that frame is still loading Chrome would let us back in, so the page is asked too.
      if ((await this.foreignFrames.arePresent()) || this.state !== 'blocked') continue;
      const fault = await this.control.take().catch((error: Error) => error);
      if (this.state !== 'blocked') return fault ? undefined : this.control.giveUp();
      if (!(await this.isOnWeb()) || (fault && !isForeignFrameFault(fault))) return this.lose('tab.lost');
      if (fault || this.state !== 'blocked') continue;
      this.#become('held');
      this.#report('frame.cleared');
    }
  }

  async isOnWeb(): Promise<boolean> {
    const tab = await chrome.tabs.get(this.id).catch(logUnless('pageGone', "read the tab's address"));
    return /^(?:https?|file):/.test(tab?.url ?? '');
  }

  #leave(state: 'yielded' | 'ended'): void {
    const had = this.state === 'held';
    this.#become(state);
    if (!had) return;
    for (const frame of this.frames.known)
      if (frame.isAwake && state === 'yielded')
        frame.send('forgetSteps').catch(logUnless('pageGone', 'forget the steps'));
    void Promise.race([this.input.releaseHeld(), pause(500)]).then(() =>
      this.state === 'held' ? undefined : Promise.all([this.control.giveUp(), this.foreignFrames.restore()]),
    );
  }

  #become(state: LeasedTab['state']): void {
    this.state = state;
    this.changed.emit();
  }

  #report(type: 'frame.blocked' | 'frame.cleared' | 'fence.expired' | 'tab.lost'): void {
    this.broker.notify('lease.event', { lease: this.lease, event: { type } });
  }
}
