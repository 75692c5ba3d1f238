import type { GrantInput, Terms } from '../../machines/grant.ts';
import { type ActorSystem, type Address, newAddress } from '../actors/actor-system.ts';

type Covered = Terms['covers'][number];

/** Looks up and ends the grants that the charts hold. It keeps nothing of its own. */
export class Grants {
  readonly #system: ActorSystem;

  constructor(system: ActorSystem) {
    this.#system = system;
  }

  get all(): GrantInput[] {
    return this.#system.all('grant').map(([, { context }]) => context);
  }

  isActive(grant: string): boolean {
    return this.#system.get(grant as Address<'grant'>) !== undefined;
  }

  /** The origins that the person has granted to this conversation, beyond those in the settings. */
  origins(scope: Address<'scope'>): string[] {
    const origins = this.#covering(scope, 'site').map(({ origin }) => origin);
    return origins.filter((origin) => /^https?:/.test(origin));
  }

  forSite(scope: Address<'scope'>, origin: string): string | undefined {
    return this.#covering(scope, 'site').findLast((grant) => grant.origin === origin)?.id;
  }

  forTab(scope: Address<'scope'>, origin: string, tab: string): string | undefined {
    return this.#covering(scope, 'tab').findLast((grant) => grant.origin === origin && grant.tab === tab)?.id;
  }

  forSteps(scope: Address<'scope'>, origin: string, lease?: string): string | undefined {
    return this.#covering(scope, 'steps').findLast(
      (grant) => grant.origin === origin && (grant.lasts === 'conversation' || grant.lease === lease),
    )?.id;
  }

  forSecret(scope: Address<'scope'>, origin: string, name: string): string | undefined {
    return this.#covering(scope, 'secret').findLast((grant) => grant.origin === origin && grant.secret === name)?.id;
  }

  /** "Share this tab" in the popup is a yes that was given before the question. */
  share(shared: Pick<GrantInput, 'origin' | 'tab' | 'lease' | 'lasts'> & { scope: Address<'scope'> }): string {
    const id = newAddress('grant');
    const grant: GrantInput = { ...shared, id, kind: 'share', channel: 'popup', covers: ['site', 'tab'] };
    this.#system.send(shared.scope, { type: 'grant.given', grant }, 'extension');
    return id;
  }

  endCall(grant: Address<'grant'>): void {
    this.#system.send(grant, { type: 'call.ended' }, 'runtime');
  }

  withdraw(matches: (grant: GrantInput) => boolean): void {
    for (const { id } of this.all.filter(matches))
      this.#system.send(id as Address<'grant'>, { type: 'person.withdrew' }, 'extension');
  }

  #covering(scope: Address<'scope'>, what: Covered): GrantInput[] {
    const ids = this.#system.get(scope)?.context.grants ?? [];
    const grants = ids.flatMap((id) => this.#system.get(id as Address<'grant'>)?.context ?? []);
    return grants.filter(({ covers }) => covers.includes(what));
  }
}
