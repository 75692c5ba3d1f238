import { EventEmitter, once } from 'node:events';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Connection } from '../shared/browser.ts';

/** A browser that is already running needs this long to find a broker that has just started, or to reconnect. */
const ARRIVAL_MS = 2000;

/** The person's browser profiles whose extension is connected now. */
export class Profiles {
  /** Why each extension that is connected but unusable was turned away. */
  readonly rejected = new Map<object, string>();
  /** Why none of them is let in, while that is so. */
  barred: string | undefined;
  readonly events = new EventEmitter<{ arrived: [Connection] }>().setMaxListeners(0);
  readonly #connected = new Set<Connection>();
  readonly #ids = new Map<string, string>();
  #expectedUntil = performance.now() + ARRIVAL_MS;

  get all(): Connection[] {
    return [...this.#connected];
  }

  add(arrival: Omit<Connection, 'id'>): Connection {
    const id = this.#ids.get(arrival.session) ?? `b${this.#ids.size + 1}`;
    this.#ids.set(arrival.session, id);
    const connection = { ...arrival, id };
    this.#connected.add(connection);
    this.events.emit('arrived', connection);
    return connection;
  }

  remove(connection: Connection): void {
    if (this.#connected.delete(connection)) this.#expectedUntil = performance.now() + ARRIVAL_MS;
  }

  /** Lifting the bar gives the browsers a moment to come back. */
  bar(reason: string | undefined): void {
    this.barred = reason;
    this.#expectedUntil = performance.now() + ARRIVAL_MS;
    if (reason) for (const connection of this.all) connection.hangUp();
  }

  /** The profiles with this id or brand, or all of them. Never empty. */
  async matching(wanted?: string): Promise<[Connection, ...Connection[]]> {
    if (this.barred) throw new Refusal('NO_BROWSER', this.barred);
    if (this.all.length === 0 && this.rejected.size === 0) await this.#awaitArrival();
    const word = wanted?.trim().toLowerCase();
    const [first, ...rest] = this.all.filter(
      ({ id, name }) => !word || id === word || name.toLowerCase().includes(word),
    );
    if (first) return [first, ...rest];
    if (this.all.length > 0) {
      throw new Refusal(
        'NO_BROWSER',
        `No connected browser is ${quote(wanted ?? '')}. Choose from ${this.names}, or "own".`,
      );
    }
    const [rejection] = this.rejected.values();
    if (rejection) throw new Refusal('VERSION_MISMATCH', rejection);
    throw new Refusal(
      'NO_BROWSER',
      'No browser is connected. Open a tab with browser: "own" to work in a separate browser that Reins starts. For ' +
        "the person's own tabs and sign-ins, ask them to open Chrome with the Reins extension; `reins setup` installs it.",
    );
  }

  get names(): string {
    return this.all.map(({ id, name }) => `${id} ${quote(name)}`).join(', ');
  }

  async #awaitArrival(): Promise<void> {
    const patience = Math.ceil(this.#expectedUntil - performance.now());
    // Giving up is no failure here: the caller says that nothing is connected.
    if (patience > 0)
      await Promise.allSettled([once(this.events, 'arrived', { signal: AbortSignal.timeout(patience) })]);
  }
}
