import { chartOf } from '../../machines/charts.ts';
import type { Pause } from '../protocol/client-link.ts';
import type { ActorSystem, Address, Snapshot } from './actor-system.ts';
import type { Scopes } from './scopes.ts';

interface Paused {
  /** The person's own conversation, never a subagent's. */
  scope: Address<'scope'>;
  why: Pause;
  /** Those whose leases ended by it. */
  tabs: string[];
}

/** What the person's Stop or Resume has left waiting. It decides nothing: their screens show it. */
export class Pauses {
  readonly #system: ActorSystem;
  readonly #scopes: Scopes;
  /** Each such tab's conversation. */
  readonly #tabs = new Map<string, Address<'scope'>>();

  constructor(system: ActorSystem, scopes: Scopes) {
    this.#system = system;
    this.#scopes = scopes;
    system.subscribe(({ actor, event }, snapshot) => {
      if (chartOf(actor) === 'lease') this.#follow(event.type, snapshot as Snapshot<'lease'>);
      for (const [tab, scope] of this.#tabs) if (!this.#whyOf(scope)) this.#tabs.delete(tab);
    });
  }

  get conversations(): Paused[] {
    const scopes = this.#scopes;
    const stopped = this.#system.all('scope').flatMap(([scope]) => (scopes.isStopped(scope) ? scope : []));
    const roots = new Set([...stopped.map((scope) => scopes.rootOf(scope)), ...this.#tabs.values()]);
    return [...roots].flatMap((scope) => {
      const why = this.#whyOf(scope);
      const tabs = [...this.#tabs.keys()].filter((tab) => this.#tabs.get(tab) === scope);
      return why ? { scope, why, tabs } : [];
    });
  }

  #follow(event: string, { context: { tab, scope } }: Snapshot<'lease'>): void {
    if (event === 'tab.attached') this.#tabs.delete(tab);
    if (event === 'person.stopped' || event === 'person.released')
      this.#tabs.set(tab, this.#scopes.rootOf(scope as Address<'scope'>));
  }

  #whyOf(scope: Address<'scope'>): Pause | undefined {
    const now = this.#system.get(scope);
    if (now?.matches({ live: { control: 'stopped' } })) return 'stopped';
    if (now?.matches({ live: { turn: 'idle' } }) || now?.matches({ live: { view: 'hidden' } })) return 'awaitsMessage';
    return undefined;
  }
}
