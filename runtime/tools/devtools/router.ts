import type { Policy } from '../../policy/policy.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { Provider } from './provider.ts';

/** Who serves each kind of action that the extension does not. A provider's code loads when it is first needed. */
const PROVIDERS = {
  devtools: async (tab: LeasedTab, policy: Policy, signal: AbortSignal) =>
    (await import('./diagnostics.ts')).Diagnostics.start(tab, policy, signal),
} satisfies Record<string, (tab: LeasedTab, policy: Policy, signal: AbortSignal) => Promise<Provider>>;

type Capability = keyof typeof PROVIDERS;
type ProviderOf<Name extends Capability> = Awaited<ReturnType<(typeof PROVIDERS)[Name]>>;

interface Loan {
  capability: Capability;
  over: AbortController;
  provider?: Provider;
}

/** Lends a leased tab to one provider at a time, and takes it back as the lease's chart says. */
export class Router {
  readonly #policy: Policy;
  readonly #loans = new Map<string, Loan>();

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  /** Runs work on the capability's provider, starting it if need be. Cancelling the work ends the provider. */
  async use<Name extends Capability, Result>(
    capability: Name,
    tab: LeasedTab,
    signal: AbortSignal,
    work: (provider: ProviderOf<Name>) => Promise<Result>,
  ): Promise<Result> {
    const lease = tab.lease.address;
    const cancel = (): void => this.takeBack(lease);
    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    try {
      return await work((await this.#lend(capability, tab)) as ProviderOf<Name>);
    } finally {
      signal.removeEventListener('abort', cancel);
    }
  }

  async #lend(capability: Capability, tab: LeasedTab): Promise<Provider> {
    const lease = tab.lease.address;
    const current = this.#loans.get(lease);
    if (current?.capability === capability && current.provider && !current.provider.gone) return current.provider;
    this.takeBack(lease);
    tab.lease.requireHeld();
    const loan: Loan = { capability, over: new AbortController() };
    this.#loans.set(lease, loan);
    loan.provider = await PROVIDERS[capability](tab, this.#policy, loan.over.signal);
    if (loan.over.signal.aborted) loan.provider.end();
    loan.over.signal.throwIfAborted();
    return loan.provider;
  }

  /** An action of another kind is about to use the tab. */
  makeWayFor(lease: string, kind: string): void {
    const loan = this.#loans.get(lease);
    if (loan && loan.capability !== kind && !loan.provider?.recording) this.takeBack(lease);
  }

  takeBack(lease: string): void {
    const loan = this.#loans.get(lease);
    this.#loans.delete(lease);
    loan?.over.abort();
    loan?.provider?.end();
  }
}
