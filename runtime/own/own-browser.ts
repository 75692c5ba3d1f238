import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Effect } from '../../machines/effects.ts';
import type { Browser, Browsers } from '../broker/browsers.ts';
import type { Numbering } from '../broker/numbering.ts';
import { follow } from '../calls/follow.ts';
import type { OwnState } from '../protocol/own-link.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { ActorSystem, EventOf, Snapshot } from '../system/actor-system.ts';
import type { DevTools } from './devtools.ts';
import { guardFiles } from './file-guard.ts';
import { memoryOf } from './memory.ts';
import { OwnTabs } from './own-tabs.ts';
import { restDelays, withGap } from './rest.ts';
import { profileOf, Saved } from './saved.ts';

const ACTOR = 'browser:own';
const CONNECT_MS = 45_000;

export interface Launch {
  window: boolean;
  /** The extension says this when it connects, which tells it from the person's. */
  name: string;
}

export interface OwnProcess {
  process: { pid?: number };
  devTools: DevTools;
  exited: Promise<void>;
  close(): Promise<void>;
}

export interface Running extends OwnProcess {
  /** Its extension's present connection. */
  browser: Browser;
}

/** What only the host knows how to do. */
export interface OwnHost {
  launch(home: string, launch: Launch): Promise<OwnProcess>;
  hasDisplay(): boolean;
  /** The directory of the live view's built page. */
  viewAssets: string;
}

interface Parts {
  home: string;
  host: OwnHost;
  system: ActorSystem;
  browsers: Browsers;
  numbering: Numbering;
}

function stateOf({ value }: Snapshot<'browser'>): OwnState['state'] {
  if (typeof value === 'object') return value.running === 'kept' ? 'frozen' : value.running;
  return value === 'ended' ? 'closed' : value;
}

/** The agent's own browser: tells its chart who uses it, and performs what that chart decides. */
export class OwnBrowser {
  readonly tabs: OwnTabs;
  readonly #parts: Parts;
  readonly #saved: Saved;
  #launchName: string | undefined;
  #launching: Promise<OwnProcess | undefined> = Promise.resolve(undefined);
  #process: OwnProcess | undefined;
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
    this.tabs = new OwnTabs(parts.system, parts.numbering, this.#saved, () => this.running);
    this.#send({ type: 'broker.restarted' });
    parts.system.subscribe(({ actor, effects }) => {
      if (actor !== ACTOR) return;
      this.#stateSince = Date.now();
      for (const effect of effects) this.#perform(effect);
    });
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
    const browser = this.#parts.browsers.own;
    if (this.#process && browser) return { ...this.#process, browser };
    throw new Refusal('UNAVAILABLE', "The agent's browser closed meanwhile. Call again to start it.");
  }

  get #isKept(): boolean {
    return this.#parts.system.get(ACTOR)?.matches({ running: 'kept' }) ?? false;
  }

  get #keptFor(): string[] {
    return this.#unsent?.filter((tab) => this.tabs.isOpen(tab)) ?? [];
  }

  isLaunch(name: string): boolean {
    return name === this.#launchName;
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
    const { system, host, browsers } = this.#parts;
    if (window && !this.hasWindow) {
      if (!host.hasDisplay())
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
    if (this.#process && !browsers.own) await this.#connected(this.#process);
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
    const memoryBytes = this.#process ? await memoryOf(this.#process.devTools).catch(() => null) : null;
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
    this.#parts.system.send(ACTOR, event, event.type.startsWith('browser.') ? 'host' : 'runtime');
  }

  async #leave(state: OwnState['state']): Promise<void> {
    if (this.state === state) await follow(this.#parts.system, ACTOR, { until: (now) => stateOf(now) !== state });
  }

  #noteIfUnused(): void {
    if (this.#users > 0) return;
    this.#unusedSince = Date.now();
    void this.tabs.readTitles();
    this.#send({ type: 'use.ended', ...restDelays(this.#saved.pauses) });
  }

  #perform({ type, params }: Effect): void {
    if (type === 'launch') void this.#run(params.window);
    if (type === 'freeze') {
      // A lease keeps its page painting. The next call takes the tab again.
      for (const { tab } of this.tabs.all) this.tabs.release(tab);
      this.#settle(() => this.#freeze());
    }
    if (type === 'thaw') this.#settle(() => this.#thaw());
    if (type === 'quit') {
      this.tabs.loseAll();
      void this.#launching.then((process) => process?.close());
    }
  }

  /** One life of the process. */
  async #run(window: boolean): Promise<void> {
    const { home, host } = this.#parts;
    this.#failure = undefined;
    this.#launchName = randomUUID();
    const launching = host.launch(home, { window, name: this.#launchName });
    this.#launching = launching.catch(() => undefined);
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
    this.#parts.browsers.own?.hangUp();
    this.#send({ type: 'browser.exited' });
  }

  async #connected({ exited }: OwnProcess): Promise<void> {
    const { browsers } = this.#parts;
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), CONNECT_MS);
    void exited.then(() => over.abort());
    try {
      while (!browsers.own) await once(browsers.events, 'arrived', { signal: over.signal });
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

  async #freeze(): Promise<void> {
    if (this.#unsent) return;
    this.#unsent = await this.tabs.withUnsentText();
    if (this.#keptFor.length > 0) this.#send({ type: 'unsent.found' });
    // Answered after the worker has let go of the released tabs.
    await this.running.browser.peer.call('ping', null);
    await this.#setPages('frozen');
  }

  async #thaw(): Promise<void> {
    this.#unsent = undefined;
    await this.#setPages('active');
  }

  async #setPages(state: 'frozen' | 'active'): Promise<void> {
    await Promise.allSettled(this.tabs.pages.map((page) => page.send('Page.setWebLifecycleState', { state })));
  }
}
