import { EventEmitter, once } from 'node:events';
import { isSameName, parseProfileName } from '../../common/profile-name.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { OWN } from '../../protocol/own-link.ts';
import type { Connection } from '../shared/browser.ts';

/** A browser that is already running needs this long to find a broker that has just started, or to reconnect. */
const ARRIVAL_MS = 2000;

export const fitsPin = ({ profile }: Connection, pin: string | undefined): boolean =>
  pin === undefined || (profile !== '' && isSameName(profile, pin));

export const pinRefusal = (pin: string, problem: string): Refusal =>
  new Refusal('NO_BROWSER', `This conversation is pinned to the browser ${quote(pin)}${problem}`);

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

  rename(connection: Connection, typed: string): void {
    const name = parseProfileName(typed);
    const isTaken = this.all.some((other) => other !== connection && fitsPin(other, name));
    refuseIf(isTaken, `Another profile is already called ${quote(name)}. Choose another name.`);
    connection.profile = name;
  }

  /** Where the person is most likely to be for a conversation with this pin. It is for asking them, never for work. */
  nearestTo(pin: string | undefined): Connection | undefined {
    return this.all.find((connection) => fitsPin(connection, pin)) ?? this.all[0];
  }

  /** The profiles with this id, name or brand, or all of them; with a pin, only that one. Never empty. */
  async matching(wanted?: string, pin?: string): Promise<[Connection, ...Connection[]]> {
    if (this.barred) throw new Refusal('NO_BROWSER', this.barred);
    if (pin !== undefined) return [await this.#pinned(pin, wanted)];
    if (this.all.length === 0 && this.rejected.size === 0) await this.#awaitArrival();
    const [first, ...rest] = this.#called(wanted);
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
    return this.all.map(({ id, name, profile }) => `${id} ${quote(profile || name)}`).join(', ');
  }

  #called(wanted: string | undefined): Connection[] {
    const word = wanted?.trim().toLowerCase();
    if (!word) return this.all;
    const named = this.all.filter((connection) => connection.id === word || fitsPin(connection, word));
    return named.length > 0 ? named : this.all.filter(({ name }) => name.toLowerCase().includes(word));
  }

  async #pinned(pin: string, wanted: string | undefined): Promise<Connection> {
    if (isSameName(pin, OWN)) throw pinRefusal(pin, ", and cannot use the person's. Leave browser out.");
    const fitting = (): Connection[] => this.all.filter((connection) => fitsPin(connection, pin));
    while (fitting().length === 0 && performance.now() < this.#expectedUntil) await this.#awaitArrival();
    const [pinned, twin] = fitting();
    if (!pinned)
      throw pinRefusal(
        pin,
        ', which is not connected. Ask the person to open that profile, or to give it that name in its Reins popup.',
      );
    if (twin)
      throw pinRefusal(pin, ', but two profiles have that name. Ask the person to rename one in its Reins popup.');
    if (!this.#called(wanted).includes(pinned)) throw pinRefusal(pin, ', and can use no other. Leave browser out.');
    return pinned;
  }

  async #awaitArrival(): Promise<void> {
    const patience = Math.ceil(this.#expectedUntil - performance.now());
    // Giving up is no failure here: the caller says that nothing is connected.
    if (patience > 0)
      await Promise.allSettled([once(this.events, 'arrived', { signal: AbortSignal.timeout(patience) })]);
  }
}
