import type * as z from 'zod';
import type { Cause } from '../../../machines/effects.ts';
import { LEASE_TTL_MS } from '../../../machines/lease.ts';
import type { ActorSystem, Address } from '../../actors/actor-system.ts';
import { refusalFor } from '../../actors/refusals.ts';
import type { Scope } from '../../actors/scopes.ts';
import { addressesOf } from '../../client/folders.ts';
import { knownSecrets } from '../../common/known-secrets.ts';
import type { ResultOf } from '../../common/peer.ts';
import type { Refusal } from '../../common/refusal.ts';
import type { Access } from '../../policy/access.ts';
import type { Phrase } from '../../protocol/acting-link.ts';
import type { tabMethods, workerForBroker } from '../../protocol/browser-link.ts';
import type { Permit } from '../../protocol/target.ts';
import type { Connection } from './browser.ts';

/** The worker expires a lease a little after the chart would, so that a renewal always gets there first. */
export const fenceExpiry = (): number => Date.now() + LEASE_TTL_MS + 10_000;
/** Within that margin, so that a run of steps need not tell the worker of each renewal. */
const RENEW_MS = 5000;

export type TabMethod = keyof typeof tabMethods;
type WithoutPermit<Params> = Params extends unknown ? Omit<Params, 'permit'> : never;
export type TabParams<Name extends TabMethod> = WithoutPermit<z.input<(typeof tabMethods)[Name]['params']>>;
export type TabResult<Name extends TabMethod> = ResultOf<(typeof workerForBroker)[Name]>;

export type LeaseStart = Pick<Lease, 'scope' | 'tab' | 'connection' | 'url' | 'title'> & { isPopup?: boolean };

/** What the broker keeps beside a lease's chart: where its tab is, and what the journal must not hold. */
export class Lease {
  readonly address: Address<'lease'>;
  readonly scope: Scope;
  readonly tab: string;
  readonly connection: Connection;
  /** A page opened its tab. */
  readonly isPopup: boolean;
  url: string;
  title: string;
  /** What the agent asked of the person in a handoff. */
  request: string | null = null;
  /** While the person has the tab: its title and address as they were before, which is all that any agent is told. */
  lastSeen: { title: string; url: string } | undefined;
  /** The person gave the tab back, and the model has not been told yet. */
  resumed = false;
  /** A step has run, so effects may yet come late. */
  acted = false;
  /** Late effects that have been asked for and not yet told. */
  late: Promise<Phrase[]> | undefined;
  readonly #system: ActorSystem;
  #renewedAt = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(system: ActorSystem, address: Address<'lease'>, start: LeaseStart) {
    this.#system = system;
    this.address = address;
    this.scope = start.scope;
    this.tab = start.tab;
    this.connection = start.connection;
    this.isPopup = start.isPopup ?? false;
    this.url = start.url;
    this.title = start.title;
  }

  get hasEnded(): boolean {
    return this.#system.get(this.address) === undefined;
  }

  is(state: 'claiming' | 'held' | 'interrupted' | 'handedOff' | 'blocked'): boolean {
    return this.#system.get(this.address)?.matches(state) ?? false;
  }

  get isWithPerson(): boolean {
    return this.is('interrupted') || this.is('handedOff');
  }

  /** Why the agent does not have the tab, if it does not. */
  get cause(): Cause | undefined {
    const snapshot = this.#system.get(this.address);
    return (snapshot ? snapshot.context.cause : this.scope.endings.get(this.tab)) ?? undefined;
  }

  get refusal(): Refusal {
    return refusalFor(this.cause ?? 'busy', this.tab);
  }

  requireHeld(): void {
    if (!this.is('held')) throw this.refusal;
  }

  /** Ends when `condition` no longer holds of this lease, or the signal aborts. */
  async waitWhile(condition: () => boolean, signal: AbortSignal): Promise<void> {
    if (condition()) await this.#system.until(this.address, () => !condition(), { signal });
  }

  /** Runs the work after the calls that were already using this tab. */
  enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = Promise.allSettled([result]);
    return result;
  }

  /** Sends a command under this lease. A reply that comes after the lease was lost is thrown away unread. */
  async send<Name extends TabMethod>(
    method: Name,
    params: TabParams<Name>,
    { access, signal, afterStep = false }: { access: Access; signal: AbortSignal; afterStep?: boolean },
  ): Promise<TabResult<Name>> {
    this.requireHeld();
    const { epoch, browser, peer } = this.connection;
    const permit: Permit = {
      lease: this.address,
      epoch,
      expiresAt: fenceExpiry(),
      origins: access.origins,
      guardedPorts: access.rules.guardedPorts,
      folders: browser.opensFiles ? addressesOf(access.rules.workspace) : undefined,
      afterStep,
      secrets: knownSecrets().filter(({ origins }) => origins.length > 0),
    };
    const permitted = { ...params, permit } as z.input<(typeof workerForBroker)[Name]['params']>;
    return peer.call(method, permitted, signal).finally(() => this.requireHeld());
  }

  // The chart's effects, which keep the worker's own fence in step with it.

  renew(wasHeld: boolean): void {
    if (wasHeld && performance.now() - this.#renewedAt <= RENEW_MS) return;
    this.#renewedAt = performance.now();
    this.connection.peer.notify('lease.renew', { lease: this.address, expiresAt: fenceExpiry() });
  }

  yield(handedOff: boolean): void {
    this.lastSeen ??= { title: this.title, url: this.url };
    this.connection.peer.notify('lease.yield', { lease: this.address, request: handedOff ? this.request : null });
  }

  resume(): void {
    this.lastSeen = undefined;
    this.resumed = true;
    this.connection.peer.notify('lease.resume', { lease: this.address });
  }
}

/** The leases that have not ended. */
export class Leases {
  readonly #leases = new Map<string, Lease>();

  get all(): Lease[] {
    return [...this.#leases.values()];
  }

  get(address: string): Lease | undefined {
    return this.#leases.get(address);
  }

  onTab(tab: string): Lease | undefined {
    return this.all.find((lease) => lease.tab === tab);
  }

  add(lease: Lease): void {
    this.#leases.set(lease.address, lease);
  }

  detach(address: string, cause: Cause): void {
    const lease = this.#leases.get(address);
    if (!lease) return;
    this.#leases.delete(address);
    lease.scope.endings.set(lease.tab, cause);
    lease.connection.peer.notify('lease.detach', { lease: address });
  }
}
