import type { Channel } from '../../machines/question.ts';
import type { Address } from '../actors/actor-system.ts';
import type { Numbering } from '../actors/numbering.ts';
import type { Scope } from '../actors/scopes.ts';
import { logUnless } from '../common/log.ts';
import { Refusal } from '../common/refusal.ts';
import { watchSilence } from '../common/silence.ts';
import type { Access } from '../policy/access.ts';
import { OWN } from '../protocol/own-link.ts';
import type { Answer, Question } from '../protocol/question.ts';
import type { Views } from './live-view/views.ts';
import type { ManagedBrowser } from './managed/managed-browser.ts';
import type { PersonBrowser } from './person/person-browser.ts';
import { fitsPin, pinRefusal } from './person/profiles.ts';
import type { Browser, Connection, TabQuery } from './shared/browser.ts';

interface Parts {
  person: PersonBrowser;
  managed: ManagedBrowser;
  views: Views;
  numbering: Numbering;
}

const namesOwn = (browser: string | undefined): boolean => browser?.trim().toLowerCase() === OWN;

/** Chooses between the person's browser and the managed one, so that nothing above has to know which it got. */
export class Browsers {
  readonly #person: PersonBrowser;
  readonly #managed: ManagedBrowser;
  readonly #views: Views;
  readonly #numbering: Numbering;
  /** Tabs to close once their browser is back. */
  readonly #unclosed = new Set<string>();
  #closing: Promise<unknown> = Promise.resolve();

  constructor({ person, managed, views, numbering }: Parts) {
    this.#person = person;
    this.#managed = managed;
    this.#views = views;
    this.#numbering = numbering;
  }

  get connections(): Connection[] {
    const { connection } = this.#managed.process;
    return [...this.#person.profiles.all, ...(connection ? [connection] : [])];
  }

  /** Takes on an extension that has said hello. `launch` is given by the one in the managed browser. */
  admit(arrival: Omit<Connection, 'id' | 'browser'>, launch: string | undefined): Connection {
    const connection =
      launch === undefined
        ? this.#person.profiles.add({ ...arrival, browser: this.#person })
        : this.#managed.process.admit({ ...arrival, id: OWN, browser: this.#managed }, launch);
    const silence = watchSilence({
      probe: (): Promise<void> => connection.peer.call('ping', null).then(silence.heard),
      onSilent: connection.hangUp,
    });
    connection.peer.closed.addEventListener('abort', silence.stop);
    // Deferred, so that the extension has its answer to the handshake first.
    setImmediate(() => this.#closeInChrome([...this.#unclosed]));
    return connection;
  }

  remove(connection: Connection): void {
    this.#person.profiles.remove(connection);
    this.#managed.process.disconnect(connection);
  }

  bySession(session: string): Connection | undefined {
    return this.connections.findLast((connection) => connection.session === session);
  }

  /** The browser with this id or brand. With no name, the person's. */
  named(browser: string | undefined): Browser {
    return namesOwn(browser) ? this.#managed : this.#person;
  }

  ofTab(tab: string | undefined): Browser {
    return tab && this.#managed.process.tabs.get(tab) ? this.#managed : this.#person;
  }

  /** A new tab goes where the last one used is, unless the call says otherwise. */
  forNewTab(scope: Scope, { browser, window }: { browser?: string; window?: boolean }): Browser {
    if (browser) return this.named(browser);
    return window || namesOwn(scope.pin) ? this.#managed : this.ofTab(scope.lastTab);
  }

  /** The browser that a claim is meant for, and the query in full. */
  forClaim(scope: Scope, query: TabQuery): { browser: Browser; query: TabQuery } {
    const { tab, url, browser } = query;
    const elsewhere = namesOwn(browser) && this.ofTab(tab) === this.#person;
    if (tab && elsewhere)
      throw new Refusal('NOT_FOUND', 'You have no such tab in your own browser. Open one with a url.');
    if (tab) return { browser: this.ofTab(tab), query };
    if (browser) return { browser: this.named(browser), query };
    const onlyManaged = this.#person.profiles.all.length === 0 && this.#managed.tabsFor(scope.address).length > 0;
    if (scope.pin ? namesOwn(scope.pin) : onlyManaged) return { browser: this.#managed, query };
    const goesOn = !url && this.ofTab(scope.lastTab) === this.#managed;
    return goesOn ? { browser: this.#managed, query: { tab: scope.lastTab } } : { browser: this.#person, query };
  }

  async listTabs(access: Access, browser: string | undefined): Promise<string[]> {
    const managed = this.#managed;
    if (!browser && namesOwn(access.scope.pin)) return managed.listTabs(access);
    const inUse = managed.process.state !== 'closed' || managed.tabsFor(access.scope.address).length > 0;
    if (browser || !inUse) return this.named(browser).listTabs(access, browser);
    const isThere = this.#person.profiles.all.some((connection) => fitsPin(connection, access.scope.pin));
    const persons = isThere ? await this.#person.listTabs(access) : [];
    return [...persons, ...(await managed.listTabs(access))];
  }

  /** A lease from before the pin, or before the profile's name changed, is of no more use. */
  refuseOutsidePin({ pin }: Scope, connection: Connection): void {
    if (pin && connection.browser === this.#person && !fitsPin(connection, pin))
      throw pinRefusal(pin, ', and that tab is in another. Claim or open one there with browser_tabs.');
  }

  /** What a call with no tab means after the broker has restarted. */
  lastKeptTab(scope: Address<'scope'>): string | undefined {
    return this.#managed.tabsFor(scope).findLast(({ tab }) => this.#managed.keepsTab(scope, tab))?.tab;
  }

  /** With no browser at all, says how to get one, which helps more than saying that no tab is held. */
  async requireAny(): Promise<void> {
    if (this.#person.profiles.all.length === 0 && this.#managed.process.tabs.all.length === 0)
      await this.#person.profiles.matching();
  }

  /** The address that a tab was last at, where the browser remembers it without a lease. */
  rememberedAddress(tab: string): string | undefined {
    return this.#managed.process.tabs.get(tab)?.url;
  }

  /** Asks in an extension's popup. Nobody sees that of a headless browser, so a live view or the person's stands in. */
  async ask(
    { scope, connection, question }: { scope: Scope; connection: Connection | undefined; question: Question },
    closed: AbortSignal,
  ): Promise<{ answer: Answer; channel: Channel }> {
    const asking = { question, label: scope.label };
    const onScreen = connection?.browser.hasWindow ? connection : undefined;
    const inView = onScreen ? 'unreachable' : await this.#views.ask(scope.address, asking, closed);
    if (inView !== 'unreachable') return { answer: inView, channel: 'live view' };
    const popup = onScreen ?? this.#person.profiles.nearestTo(scope.pin);
    // A browser that goes away under the question has not answered it.
    const answer = await popup?.peer
      .call('ask', asking, closed)
      .catch(logUnless(['disconnected', 'refused'], 'ask in the popup'));
    return { answer: answer ?? 'unreachable', channel: 'popup' };
  }

  /** Closes the tabs that a scope is done with. The person is at work in those that are `taken`. */
  closeTabs(tabs: string[], taken: string[] = []): void {
    this.#closeInChrome(tabs);
    this.#managed.process.tabs.giveUp(tabs, taken);
  }

  /** Those of these tabs that their browser did not close when it was told to. */
  async leftOpen(tabs: string[]): Promise<string[]> {
    await this.#closing;
    return tabs.filter((tab) => this.#unclosed.has(tab));
  }

  /** Ends when every tab asked for so far is closed, or waits for its browser. */
  get tabsClosed(): Promise<unknown> {
    return this.#closing;
  }

  #closeInChrome(tabs: string[]): void {
    for (const tab of tabs) {
      const place = this.#numbering.placeOf(tab);
      this.#unclosed.delete(tab);
      if (!place) continue;
      const later = (error?: unknown): void => {
        if (error) logUnless('disconnected', 'close a tab')(error);
        this.#unclosed.add(tab);
      };
      const peer = this.bySession(place.session)?.peer;
      const closed = peer ? peer.call('tabs.close', { chromeTabs: [place.chromeTab] }).catch(later) : later();
      this.#closing = this.#closing.then(() => closed);
    }
  }
}
