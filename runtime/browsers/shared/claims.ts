import type { Approval, Cause } from '../../../machines/effects.ts';
import { type ActorSystem, newAddress } from '../../actors/actor-system.ts';
import { refusalFor } from '../../actors/refusals.ts';
import { pageOf } from '../../common/addresses.ts';
import { Refusal } from '../../common/refusal.ts';
import { fenceExpiry, Lease, type LeaseStart, type Leases } from './leases.ts';

export interface Claim extends LeaseStart {
  signal?: AbortSignal;
  /** Says who agreed, or throws the refusal. */
  consent(lease: Lease, resuming: boolean): Promise<Approval>;
  /** Chrome's id for the tab, which may have to be opened first. */
  chromeTab(lease: Lease): Promise<number>;
}

interface Pending {
  claim: Claim;
  lease: Lease;
  refusal?: Refusal;
}

/** Asks a scope's chart for a lease, and does what that lease's chart needs until the claim is decided. */
export class Claims {
  readonly #system: ActorSystem;
  readonly #leases: Leases;
  readonly #pending = new Map<string, Pending>();

  constructor(system: ActorSystem, leases: Leases) {
    this.#system = system;
    this.#leases = leases;
  }

  async claim(claim: Claim): Promise<Lease> {
    const system = this.#system;
    const { scope, tab, connection, url, signal } = claim;
    const address = newAddress('lease');
    const pending: Pending = { claim, lease: new Lease(system, address, claim) };
    const request = { lease: address, tab, page: pageOf(url), own: connection.browser.worksUnseen };
    const cancel = (): unknown => system.send(address, { type: 'call.cancelled' }, 'adapter');

    this.#pending.set(address, pending);
    signal?.addEventListener('abort', cancel);
    try {
      const decided = await system.until(address, (snapshot) => !snapshot.matches('claiming'), {
        start: () => system.send(scope.address, { type: 'claim.requested', ...request }, 'adapter'),
      });
      if (decided?.status === 'active') return pending.lease;
      throw pending.refusal ?? refusalFor(decided?.context.cause ?? 'scope_ended', tab);
    } finally {
      this.#pending.delete(address);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /**
   * A tab that a leased page opened belongs to the same conversation, and is watched for the person's touch from the
   * start. If this is refused, the tab can still be claimed by hand, and that call says what is wrong.
   */
  async claimPopup(
    { scope, connection }: Lease,
    popup: { tab: string; chromeTab: number; url: string },
  ): Promise<void> {
    const { tab, url, chromeTab } = popup;
    connection.browser.adoptPopup(scope.address, tab);
    scope.openedTabs.add(tab);
    await this.claim({
      scope,
      tab,
      connection,
      url,
      title: '',
      isPopup: true,
      consent: async () => ({ by: 'lease' }),
      chromeTab: async () => chromeTab,
    });
  }

  // The charts' effects.

  refuse(address: string, cause: Cause): void {
    const pending = this.#pending.get(address);
    if (pending) pending.refusal = refusalFor(cause, pending.claim.tab);
  }

  async seekConsent(address: string, resuming: boolean): Promise<void> {
    const pending = this.#pending.get(address);
    if (!pending) return;
    this.#leases.add(pending.lease);
    try {
      const approval = await pending.claim.consent(pending.lease, resuming);
      const source = approval.by === 'person' ? 'adapter' : 'runtime';
      this.#system.send(pending.lease.address, { type: 'consent.given', ...approval }, source);
    } catch (error) {
      this.#fail(pending, 'consent.refused', error);
    }
  }

  async attach(address: string): Promise<void> {
    const pending = this.#pending.get(address);
    if (!pending) return;
    const { lease, claim } = pending;
    const { scope, connection } = lease;
    try {
      const chromeTab = await claim.chromeTab(lease);
      if (lease.hasEnded) return;
      // Attaching reads nothing, so it names no origin.
      const permit = {
        lease: address,
        epoch: connection.epoch,
        expiresAt: fenceExpiry(),
        origins: [],
        guardedPorts: [],
      };
      const attaching = { permit, chromeTab, scope: scope.address, label: scope.label };
      const result = await connection.peer.call('lease.attach', attaching);
      this.#system.send(lease.address, { type: result === 'blocked' ? 'frame.blocked' : 'tab.attached' }, 'extension');
    } catch (error) {
      this.#fail(pending, 'attach.failed', error);
    }
  }

  #fail(pending: Pending, type: 'consent.refused' | 'attach.failed', error: unknown): void {
    // A lease that has ended meanwhile has a cause of its own, which says more.
    if (pending.lease.hasEnded) return;
    pending.refusal = Refusal.from(error);
    this.#system.send(pending.lease.address, { type }, type === 'attach.failed' ? 'extension' : 'adapter');
  }
}
