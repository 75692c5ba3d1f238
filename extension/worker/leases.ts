import { Refusal } from '../../runtime/common/refusal.ts';
import type { Permit } from '../../runtime/protocol/target.ts';
import { LeasedTab, type LeaseTerms } from './leased-tab.ts';
import type { Broker } from './link.ts';
import { requireConfirmedMode } from './person/chosen-mode.ts';
import { Signal } from './signal.ts';

/** The leases of this browser. */
class Leases {
  readonly added = new Signal<[LeasedTab]>();
  /** The person stopped these scopes. The leases have already ended. */
  readonly stopped = new Signal<[scopes: string[], via: string, everyone: boolean]>();
  /** Names the connection to the broker. A permit from another is void. */
  epoch: string | undefined;
  readonly #tabs = new Map<string, LeasedTab>();

  get all(): LeasedTab[] {
    return [...this.#tabs.values()];
  }

  get(lease: string): LeasedTab | undefined {
    return this.#tabs.get(lease);
  }

  onTab(chromeTab: number | undefined): LeasedTab | undefined {
    return this.all.find(({ id }) => id === chromeTab);
  }

  async attach(holder: LeaseTerms, broker: Broker): Promise<'attached' | 'blocked'> {
    requireConfirmedMode();
    if (holder.permit.epoch !== this.epoch)
      throw new Refusal('REVOKED', 'The browser has reconnected. Claim the tab again.');
    if (this.onTab(holder.chromeTab)) throw new Refusal('TAB_OWNED', 'Another conversation holds that tab.');
    const tab = new LeasedTab(holder, broker);
    this.#tabs.set(tab.lease, tab);
    tab.changed.on(() => tab.state === 'ended' && this.#tabs.delete(tab.lease));
    tab.dismissed.on(() => this.stop('debugger bar'));
    this.added.emit(tab);
    return tab.start().catch((error: Error) => {
      tab.end();
      throw new Refusal('UNAVAILABLE', `Chrome would not let Reins control that tab. ${Refusal.from(error).message}`);
    });
  }

  /** The tab that a command may use, under the origins that its permit names. */
  async admit(permit: Permit): Promise<LeasedTab> {
    requireConfirmedMode();
    const tab = this.#tabs.get(permit.lease);
    if (!tab || permit.epoch !== this.epoch) throw new Refusal('REVOKED', 'The lease has ended. Claim the tab again.');
    tab.permit = permit;
    await tab.ready;
    tab.requireHeld();
    return tab;
  }

  /** Stop. It needs neither the page nor the broker. */
  stop(via: string, tabs = this.all, everyone = false): void {
    const scopes = [...new Set(tabs.map(({ scope }) => scope))];
    for (const tab of this.all) if (scopes.includes(tab.scope)) tab.end();
    if (scopes.length > 0 || everyone) this.stopped.emit(scopes, via, everyone);
  }

  /** Also stops agents that hold no tab just now. With no broker there are none, and a later one is not meant. */
  stopEveryone(via: string): void {
    this.stop(via, this.all, this.epoch !== undefined);
  }

  dropAll(): void {
    this.epoch = undefined;
    for (const tab of this.all) tab.end();
  }
}

export const leases = new Leases();
