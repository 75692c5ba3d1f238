import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { ActorSystem, EventOf, Snapshot } from '../../actors/actor-system.ts';
import type { Numbering } from '../../actors/numbering.ts';
import { logUnless, reportedToCaller, settleAll } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import type { OwnState } from '../../protocol/own-link.ts';
import type { Connection } from '../shared/browser.ts';
import { guardFiles } from './file-guard.ts';
import type { Launched, Launcher, Running } from './launch.ts';
import { memoryOf } from './memory.ts';
import { restDelays, withGap } from './rest.ts';
import { profileOf, Saved } from './saved.ts';
import { ManagedTabs } from './tabs.ts';

const ACTOR = 'browser:own';
const CONNECT_MS = 45_000;

interface Parts {
  home: string;
  launcher: Launcher;
  system: ActorSystem;
  numbering: Numbering;
}

function stateOf({ value }: Snapshot<'browser'>): OwnState['state'] {
  if (typeof value === 'object') return value.running === 'kept' ? 'frozen' : value.running;
  return value === 'ended' ? 'closed' : value;
}

/** The managed browser's process: tells its chart who uses it, and performs what that chart decides. */
export class ManagedProcess {
  /** Its extension's present connection. */
  connection: Connection | undefined;
  readonly tabs: ManagedTabs;
  readonly #parts: Parts;
  readonly #saved: Saved;
  readonly #events = new EventEmitter<{ connected: [] }>().setMaxListeners(0);
  readonly #watchers = new Set<{ tab: string }>();
  #launchName: string | undefined;
  #launching: Promise<Launched | undefined> = Promise.resolve(undefined);
  #process: Launched | undefined;
  #failure: unknown;
  /** Ends when the pages are as frozen or awake as the chart last said. */
  #settling: Promise<unknown> = Promise.resolve();
  /** While the pages are frozen, the tabs that held unsent text as they froze. A frozen page cannot be asked. */
  #unsent: string[] | undefined;
  #users = 0;
  #unusedSince: number | undefined;
  #stateSince = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#saved = new Saved(parts.home);
    this.tabs = new ManagedTabs(parts.system, parts.numbering, this.#saved, () => this.running);
    this.#send({ type: 'broker.restarted' });
    this.tabs.events.on('changed', () => {
      if (this.#isKept && this.#keptFor.length === 0) this.#send({ type: 'unsent.gone' });
    });
  }

  get state(): OwnState['state'] {
    const snapshot = this.#parts.system.get(ACTOR);
    return snapshot ? stateOf(snapshot) : 'closed';
  }

  get hasWindow(): boolean {
    return this.state !== 'closed' && (this.#parts.system.get(ACTOR)?.context.window ?? false);
  }

  get running(): Running {
    const { connection } = this;
    if (this.#process && connection) return { ...this.#process, connection };
    throw new Refusal('UNAVAILABLE', "The agent's browser closed meanwhile. Call again to start it.");
  }

  get #isKept(): boolean {
    return this.#parts.system.get(ACTOR)?.matches({ running: 'kept' }) ?? false;
  }

  get #keptFor(): string[] {
    return this.#unsent?.filter((tab) => this.tabs.isOpen(tab)) ?? [];
  }

  /** Takes on the extension of the present launch. */
  admit(connection: Connection, launch: string): Connection {
    if (launch !== this.#launchName) throw new Refusal('UNAVAILABLE', 'This browser belonged to an earlier broker.');
    this.connection = connection;
    this.#events.emit('connected');
    return connection;
  }

  disconnect(connection: Connection): void {
    if (this.connection === connection) this.connection = undefined;
  }

  /** Someone has this tab in a live view, until the function that it returns is called. */
  watch(tab: string): () => void {
    const watcher = { tab };
    const stopUsing = this.use();
    this.#watchers.add(watcher);
    return () => {
      this.#watchers.delete(watcher);
      stopUsing();
    };
  }

  isWatched(tab: string): boolean {
    return [...this.#watchers].some((watcher) => watcher.tab === tab);
  }

  /** Keeps the browser from resting, until the function that it returns is called. */
  use(): () => void {
    if (this.#users++ === 0) {
      if (this.#unusedSince) this.#saved.pauses = withGap(this.#saved.pauses, Date.now() - this.#unusedSince);
      this.#send({ type: 'use.began' });
    }
    return () => {
      this.#users--;
      this.#noteIfUnused();
    };
  }

  /** For one who uses it: starts or thaws it as need be. To gain a window it must start again. */
  async wake({ window = false } = {}): Promise<Running> {
    const { system, launcher } = this.#parts;
    if (window && !this.hasWindow) {
      if (!launcher.hasDisplay())
        throw new Refusal('UNAVAILABLE', 'There is no display to show a window on. The live view works without one.');
      await this.#refuseToLoseText();
      if (system.all('action').some(([, { context }]) => this.tabs.get(context.tab)))
        throw new Refusal('BUSY', 'The browser must restart to show a window, and a step is running in it. Try again.');
      this.#send({ type: 'close.requested' });
    }
    await this.#leave('closing');
    if (!system.get(ACTOR)) system.start('browser', { id: ACTOR });
    this.#send({ type: 'start.requested', window });
    await this.#leave('starting');
    if (this.#failure) throw new Refusal('NO_BROWSER', Refusal.from(this.#failure).message);
    await this.#settling;
    // Its worker or native host may be starting again.
    if (this.#process && !this.connection) await this.#connected(this.#process);
    return this.running;
  }

  async whileAwake<Result>(
    work: (running: Running) => Promise<Result>,
    options?: { window?: boolean },
  ): Promise<Result> {
    const stopUsing = this.use();
    return this.wake(options).then(work).finally(stopUsing);
  }

  async rest(): Promise<void> {
    this.#send({ type: 'rest.requested' });
    await this.#settling;
  }

  /** Ends once the process has, and so has written its cookies. */
  async close(): Promise<void> {
    this.#send({ type: 'close.requested' });
    await this.#leave('closing');
    this.#saved.flush();
  }

  async describe(): Promise<OwnState> {
    await this.tabs.readTitles();
    const { state, hasWindow: window } = this;
    const measuring =
      this.#process && memoryOf(this.#process.devTools).catch(logUnless('pageGone', "measure the browser's memory"));
    const memoryBytes = (await measuring) ?? null;
    const counting = (state === 'idle' || state === 'frozen') && this.#parts.system.get(ACTOR)?.context;
    const { freezeMs, closeMs } = counting || restDelays(this.#saved.pauses);
    const left = (delay: number): number => Math.max(0, delay - (counting ? Date.now() - this.#stateSince : 0));
    const rests = !window && state !== 'closed' && state !== 'closing' && !this.#isKept;
    return {
      state,
      window,
      memoryBytes,
      profile: profileOf(this.#parts.home),
      pid: this.#process?.process.pid ?? null,
      keptFor: this.#isKept ? this.#keptFor : [],
      freezesInMs: rests && state !== 'frozen' ? left(freezeMs) : null,
      closesInMs: rests ? left(state === 'frozen' ? closeMs : freezeMs + closeMs) : null,
      tabs: this.tabs.all.map(({ tab, title, url }) => {
        return { tab, title, url, open: this.tabs.isOpen(tab), scope: this.tabs.ownerOf(tab) ?? null };
      }),
    };
  }

  // The chart's effects.

  launch(window: boolean): Promise<void> {
    return this.#run(window);
  }

  freeze(): void {
    this.#stateSince = Date.now();
    // A lease keeps its page painting. The next call takes the tab again.
    for (const { tab } of this.tabs.all) this.tabs.release(tab);
    this.#settle(() => this.#freezePages());
  }

  thaw(): void {
    this.#settle(() => this.#thawPages());
  }

  async quit(): Promise<void> {
    this.tabs.loseAll();
    await (await this.#launching)?.close();
  }

  async #refuseToLoseText(): Promise<void> {
    await this.#settling;
    const unsent = await this.tabs.withUnsentText();
    if (unsent.length === 0) return;
    throw new Refusal(
      'BUSY',
      `The browser must restart to show a window, which would lose the text typed in ${unsent.join(', ')}. ` +
        'Send it or close the tab first. The live view needs no window.',
    );
  }

  #send(event: EventOf<'browser'>): void {
    const steps = this.#parts.system.send(ACTOR, event, event.type.startsWith('browser.') ? 'host' : 'runtime');
    if (steps.length > 0) this.#stateSince = Date.now();
  }

  async #leave(state: OwnState['state']): Promise<void> {
    if (this.state === state) await this.#parts.system.until(ACTOR, (now) => stateOf(now) !== state);
  }

  #noteIfUnused(): void {
    if (this.#users > 0) return;
    this.#unusedSince = Date.now();
    void this.tabs.readTitles();
    this.#send({ type: 'use.ended', ...restDelays(this.#saved.pauses) });
  }

  /** One life of the process. */
  async #run(window: boolean): Promise<void> {
    const { home, launcher } = this.#parts;
    this.#failure = undefined;
    this.#launchName = randomUUID();
    const launching = launcher.launch(home, { window, name: this.#launchName });
    this.#launching = launching.catch(reportedToCaller);
    try {
      const process = await launching;
      await Promise.all([
        this.#connected(process),
        this.tabs.watch(process.devTools),
        guardFiles(process.devTools, home, () => this.tabs.all.flatMap(({ folder }) => folder ?? [])),
      ]);
      this.#process = process;
      this.#send({ type: 'browser.connected' });
      this.#noteIfUnused();
      await process.exited;
    } catch (error) {
      this.#failure = error;
    }
    this.#process = undefined;
    this.#launchName = undefined;
    this.#unsent = undefined;
    this.tabs.loseAll();
    await (await this.#launching)?.close();
    this.connection?.hangUp();
    this.#send({ type: 'browser.exited' });
  }

  async #connected({ exited }: Launched): Promise<void> {
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), CONNECT_MS);
    void exited.then(() => over.abort());
    try {
      while (!this.connection) await once(this.#events, 'connected', { signal: over.signal });
    } catch {
      const fix = 'A Snap or Flatpak browser cannot start the native host; set REINS_BROWSER to another.';
      throw new Refusal('NO_BROWSER', `The agent's browser started, but its extension did not connect. ${fix}`);
    } finally {
      clearTimeout(timer);
    }
  }

  #settle(change: () => Promise<void>): void {
    this.#settling = this.#settling.then(change).catch((error: unknown) => {
      // A browser that has closed meanwhile has no pages left to freeze or thaw.
      if (this.#process && this.state !== 'closing')
        console.error("The agent's browser could not rest or wake:", error);
    });
  }

  async #freezePages(): Promise<void> {
    if (this.#unsent) return;
    this.#unsent = await this.tabs.withUnsentText();
    if (this.#keptFor.length > 0) this.#send({ type: 'unsent.found' });
    // Answered after the worker has let go of the released tabs.
    await this.running.connection.peer.call('ping', null);
    await this.#setPages('frozen');
  }

  async #thawPages(): Promise<void> {
    this.#unsent = undefined;
    await this.#setPages('active');
  }

  async #setPages(state: 'frozen' | 'active'): Promise<void> {
    await settleAll(
      this.tabs.pages.map((page) => page.send('Page.setWebLifecycleState', { state })),
      'pageGone',
      `make a page ${state}`,
    );
  }
}
