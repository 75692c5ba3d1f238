import type { Cause } from '../../machines/effects.ts';
import type { Stops } from '../journal/stops.ts';
import { type Conversation, scopeAddress } from '../protocol/client-link.ts';
import type { ActorSystem, Address, Snapshot } from './actor-system.ts';
import type { Numbering } from './numbering.ts';
import { Crossings } from './read-text/crossings.ts';
import { Refs } from './refs.ts';
import { refusalFor } from './refusals.ts';

/** What the runtime keeps for a conversation beside its chart. Nothing here grants anything without a lease. */
export interface Scope {
  address: Address<'scope'>;
  label: string;
  refs: Refs;
  lastTab: string | undefined;
  client: Conversation['client'];
  /** The name of the browser profile that its client has pinned it to. */
  pin?: string;
  /** The tabs that the agent opened, which it needs no consent to claim. */
  openedTabs: Set<string>;
  /** Why each tab's last lease ended. */
  endings: Map<string, Cause>;
  /** Per tab, what the tools remember between calls. */
  memories: Map<string, Map<unknown, unknown>>;
  crossings: Crossings;
  downloads: Array<{ session: string; url: string; startedAt: number; deliveredTo?: string }>;
}

const STOPPED = { live: { control: 'stopped' } } as const;

export class Scopes {
  readonly #system: ActorSystem;
  readonly #numbering: Numbering;
  readonly #stops: Stops;
  readonly #scopes = new Map<string, Scope>();

  constructor(system: ActorSystem, numbering: Numbering, stops: Stops) {
    this.#system = system;
    this.#numbering = numbering;
    this.#stops = stops;
  }

  /** The conversations that are in a turn or have a lease. */
  get atWork(): string[] {
    return this.#system
      .all('scope')
      .filter(([, scope]) => scope.matches({ live: { turn: 'open' } }) || scope.context.leases.length > 0)
      .map(([address]) => address);
  }

  get(address: string): Scope | undefined {
    return this.#scopes.get(address);
  }

  /** The conversation's scope, started if this is its first call. */
  enter(conversation: Conversation): Scope {
    const { client, label, parent } = conversation;
    const address = scopeAddress(conversation);
    if (!this.#system.get(address)) {
      const parentAddress = parent ? scopeAddress({ client, name: parent }) : null;
      this.#system.start('scope', { id: address, client, label, parent: parentAddress });
      this.restoreStop(address);
      // A subagent is no way round its parent's Stop.
      if (parentAddress && this.isStopped(parentAddress)) {
        this.#system.send(address, { type: 'person.stopped', via: 'parent' }, 'runtime');
      }
    }
    const scope = this.#scopes.get(address) ?? {
      address,
      label,
      refs: new Refs(() => this.#numbering.reserveRefs(address)),
      lastTab: undefined,
      client,
      openedTabs: new Set(),
      endings: new Map(),
      memories: new Map(),
      crossings: this.#crossingsOf(address),
      downloads: [],
    };
    this.#scopes.set(address, scope);
    return scope;
  }

  /** Text passes freely between a conversation and its subagents, so what one of them has read, all have. */
  #crossingsOf(address: Address<'scope'>): Crossings {
    const [relative] = this.familyOf(address).flatMap(([member]) => this.#scopes.get(member) ?? []);
    return relative?.crossings ?? new Crossings();
  }

  isStopped(address: Address<'scope'>): boolean {
    const scope = this.#system.get(address);
    return scope ? scope.matches(STOPPED) : this.#stops.read(address).stopped;
  }

  refuseIfStopped(address: Address<'scope'>): void {
    if (this.isStopped(address)) throw refusalFor('stopped', '');
  }

  /** Tells a scope of the Stop and the takeovers that its chart has lost, by being forgotten or by damage. */
  restoreStop(address: Address<'scope'>): void {
    const { stopped, takenTabs } = this.#stops.read(address);
    const known = this.#system.get(address)?.context.yielded ?? [];
    if (stopped) this.#system.send(address, { type: 'person.stopped', via: 'earlier' }, 'runtime');
    for (const tab of takenTabs.filter((taken) => !known.includes(taken)))
      this.#system.send(address, { type: 'tab.yielded', tab }, 'runtime');
  }

  /** The person's message lifts a Stop, even one that has outlasted its scope. */
  messaged(conversation: Conversation): void {
    const address = scopeAddress(conversation);
    const { stopped, takenTabs } = this.#stops.read(address);
    if (stopped || takenTabs.length > 0) this.enter(conversation);
    for (const [member] of this.familyOf(address)) this.#system.send(member, { type: 'person.messaged' }, 'adapter');
  }

  /** The client says that the conversation is over for good. A connection that only drops may come back. */
  end(address: Address<'scope'>): void {
    this.#system.send(address, { type: 'scope.ended' }, 'adapter');
    this.#stops.forget(address);
  }

  /** The conversation that a subagent's scope descends from, or the scope itself. */
  rootOf(address: Address<'scope'>): Address<'scope'> {
    const line = new Set([address]);
    let root = address;
    for (const member of line) {
      root = member;
      const parent = this.#system.get(member)?.context.parent;
      if (parent) line.add(parent as Address<'scope'>);
    }
    return root;
  }

  /** A conversation with all of its subagents. */
  familyOf(address: Address<'scope'>): Array<[Address<'scope'>, Snapshot<'scope'>]> {
    const root = this.rootOf(address);
    return this.#system.all('scope').filter(([other]) => this.rootOf(other) === root);
  }

  stop(addresses: string[], via: string, source: 'extension' | 'host' | 'adapter'): void {
    for (const [address] of addresses.flatMap((one) => this.familyOf(one as Address<'scope'>))) {
      this.#system.send(address, { type: 'person.stopped', via }, source);
    }
  }

  forgetTab(tab: string): void {
    for (const { openedTabs, memories, crossings } of this.#scopes.values()) {
      openedTabs.delete(tab);
      memories.delete(tab);
      crossings.firstSites.delete(tab);
    }
  }

  // The chart's effects.

  saveStop(address: string, snapshot: Snapshot<'scope'>): void {
    const stopped = snapshot.matches(STOPPED);
    if (stopped) this.#scopes.get(address)?.openedTabs.clear();
    // A subagent's Stop is its parent's.
    this.#stops.write(address, { stopped: stopped && !snapshot.context.parent, takenTabs: snapshot.context.yielded });
  }

  forget(address: string): void {
    this.#scopes.delete(address);
  }
}
