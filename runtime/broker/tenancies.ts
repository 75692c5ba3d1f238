import type { AnyMachineSnapshot } from 'xstate';
import { LEASE_TTL_MS } from '../../machines/lease.ts';
import type { Phrase } from '../protocol/acting-link.ts';
import type { ActorSystem, Address } from '../system/actor-system.ts';
import type { Step } from '../system/step.ts';
import type { Browser } from './browsers.ts';
import type { Scope } from './scopes.ts';

/** The worker expires a lease a little after the chart would, so that a renewal always gets there first. */
export const fenceExpiry = (): number => Date.now() + LEASE_TTL_MS + 10_000;
/** Within that margin, so that a run of steps need not tell the worker of each renewal. */
const RENEW_MS = 5000;

/** What the runtime keeps beside a lease's chart: where its tab is, and what the journal must not hold. */
export interface Tenancy {
  lease: Address<'lease'>;
  scope: Scope;
  tab: string;
  browser: Browser;
  url: string;
  title: string;
  /** What the agent asked of the person in a handoff. */
  request: string | null;
  /** While the person has the tab: its title and address as they were before, which is all that any agent is told. */
  lastSeen: { title: string; url: string } | undefined;
  /** The person gave the tab back, and the model has not been told yet. */
  resumed: boolean;
  /** A step has run, so effects may yet come late. */
  acted: boolean;
  renewedAt: number;
  /** Late effects that have been asked for and not yet told. */
  late?: Promise<Phrase[]>;
  /** Ends when the batches before this one have. */
  queue: Promise<unknown>;
}

/** Keeps each worker's fence in step with its lease's chart. */
export class Tenancies {
  readonly #tenancies = new Map<string, Tenancy>();

  constructor(system: ActorSystem) {
    system.subscribe((step, snapshot) => this.#perform(step, snapshot));
  }

  get all(): Tenancy[] {
    return [...this.#tenancies.values()];
  }

  get(lease: string): Tenancy | undefined {
    return this.#tenancies.get(lease);
  }

  onTab(tab: string): Tenancy | undefined {
    return this.all.find((tenancy) => tenancy.tab === tab);
  }

  add(start: Pick<Tenancy, 'lease' | 'scope' | 'tab' | 'browser' | 'url' | 'title'>): Tenancy {
    const tenancy = {
      ...start,
      request: null,
      lastSeen: undefined,
      resumed: false,
      acted: false,
      renewedAt: 0,
      queue: Promise.resolve(),
    };
    this.#tenancies.set(start.lease, tenancy);
    return tenancy;
  }

  #perform({ actor: lease, effects, from }: Step, snapshot: AnyMachineSnapshot): void {
    const tenancy = this.#tenancies.get(lease);
    if (!tenancy) return;
    const { peer } = tenancy.browser;
    for (const effect of effects) {
      if (effect.type === 'renew' && (from !== 'held' || performance.now() - tenancy.renewedAt > RENEW_MS)) {
        tenancy.renewedAt = performance.now();
        peer.notify('lease.renew', { lease, expiresAt: fenceExpiry() });
      }
      if (effect.type === 'yield') {
        tenancy.lastSeen ??= { title: tenancy.title, url: tenancy.url };
        peer.notify('lease.yield', { lease, request: snapshot.matches('handedOff') ? tenancy.request : null });
      }
      if (effect.type === 'resume') {
        tenancy.lastSeen = undefined;
        tenancy.resumed = true;
        peer.notify('lease.resume', { lease });
      }
      if (effect.type === 'detach') {
        this.#tenancies.delete(lease);
        tenancy.scope.endings.set(tenancy.tab, effect.params.cause);
        peer.notify('lease.detach', { lease });
      }
    }
  }
}
