import type { Profiles } from '../browsers/person/profiles.ts';
import type { Connection } from '../browsers/shared/browser.ts';
import type { Peer } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import type { brokerForClient, CallerPolicy, clientForBroker } from '../protocol/client-link.ts';
import { BRIDGE_OFF, type Offer } from '../protocol/companion-link.ts';
import type { Channel } from './session.ts';

type ClientPeer = Peer<typeof clientForBroker, typeof brokerForClient>;

export interface Companion extends Offer {
  policy: CallerPolicy;
  peer: ClientPeer;
}

/** The clients that accompany the person, and what together they ask of every browser. */
export class Companions {
  readonly #profiles: Profiles;
  readonly #byPeer = new Map<ClientPeer, Companion>();
  readonly #turnedAway = new Set<Channel>();

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
    profiles.events.on('arrived', (connection) => this.#inform(connection));
  }

  get all(): Companion[] {
    return [...this.#byPeer.values()];
  }

  /** The one that the side panel shows, and that gets what the person points at. */
  get newest(): Companion | undefined {
    return this.all.at(-1);
  }

  offer(companion: Companion): void {
    this.#byPeer.set(companion.peer, companion);
    this.#apply();
  }

  leave(peer: ClientPeer): void {
    if (this.#byPeer.delete(peer)) this.#apply();
  }

  /** Refuses one of the person's browsers while the bridge is off. */
  admit(channel: Channel): void {
    if (!this.#profiles.barred) return;
    this.#turnedAway.add(channel);
    throw new Refusal('NO_BROWSER', this.#profiles.barred);
  }

  forget(channel: Channel): void {
    this.#turnedAway.delete(channel);
  }

  #inform({ peer }: Connection): void {
    const sharing = this.all.some(({ pageChars }) => pageChars !== null);
    peer.notify('companion.state', { address: this.newest?.address ?? null, sharing });
  }

  #apply(): void {
    const barred = this.all.every(({ bridge }) => bridge) ? undefined : BRIDGE_OFF;
    if (barred !== this.#profiles.barred) this.#profiles.bar(barred);
    // A browser that is hung up on calls again at once.
    if (!barred) for (const channel of this.#turnedAway) channel.close();
    for (const connection of this.#profiles.all) this.#inform(connection);
  }
}
