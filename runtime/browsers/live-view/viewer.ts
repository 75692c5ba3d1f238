import type { Step } from '../../../machines/step.ts';
import type { Address } from '../../actors/actor-system.ts';
import { type Frame, type Handlers, Peer } from '../../common/peer.ts';
import { Refusal } from '../../common/refusal.ts';
import { latestOnly, type ScreenListener } from '../../common/screen.ts';
import {
  type InputResult,
  NO_CONTROLS,
  type PageControls,
  type Picture,
  type Size,
  takesOver,
  type ViewInput,
} from '../../common/view-data.ts';
import { brokerForViewer, type ViewState, viewerForBroker } from '../../protocol/view-link.ts';
import type { Feed } from './feed.ts';
import type { ViewParts } from './parts.ts';

/** The view does not follow the agent elsewhere this soon after the person's input: their next key would go there. */
const RECENT_INPUT_MS = 10_000;
const AGENT_AT_WORK = ['tab.attached', 'action.requested', 'page.read', 'handoff.requested'];

type Control = NonNullable<ViewState['shown']>['control'];

interface ViewerOptions {
  /** The conversation that it may show, or `null` for all. */
  scope: string | null;
  feedOf(tab: string): Feed | undefined;
  write(frame: Frame): void;
}

/** One live view's page: which tab it shows, and what the person does there. */
export class Viewer {
  readonly peer: Peer<typeof viewerForBroker, typeof brokerForViewer>;
  readonly #parts: ViewParts;
  readonly #feedOf: ViewerOptions['feedOf'];
  readonly #scope: string | null;
  readonly #cleanUps: Array<() => void>;
  readonly #draw = latestOnly((picture: Picture & { tab: string }) => this.peer.call('picture', picture));
  /** The tabs that it has shown, the present one last. */
  #trail: string[] = [];
  #size: Size | null = null;
  #watching: { tab: string; feed: Feed; surround?: PageControls; leave(): void } | undefined;
  #touchedAt = 0;
  /** The person is in the address bar, and what they type is meant for the tab shown. */
  #stays = false;
  #told = '';
  #due: NodeJS.Immediate | undefined;

  constructor(parts: ViewParts, { scope, feedOf, write }: ViewerOptions) {
    this.#parts = parts;
    this.#feedOf = feedOf;
    this.#scope = scope;
    this.peer = new Peer({ write, remote: viewerForBroker, served: brokerForViewer, handlers: this.#handlers() });
    const { events } = parts.managed.tabs;
    const changed = (): void => this.#refreshSoon();
    const popup = (opener: string, tab: string): void => {
      if (opener === this.#trail.at(-1) && !this.#stays) this.#show(tab);
    };
    events.on('changed', changed).on('popup', popup);
    this.#cleanUps = [
      parts.system.subscribe((step) => this.#follow(step)),
      () => events.off('changed', changed).off('popup', popup),
    ];
    this.#refreshSoon();
  }

  get isInSight(): boolean {
    return this.#size !== null;
  }

  sees(scope: string): boolean {
    return this.#scope === null || this.#parts.scopes.rootOf(scope as Address<'scope'>) === this.#scope;
  }

  watches(tab: string): boolean {
    return this.#watching?.tab === tab;
  }

  close(): void {
    clearImmediate(this.#due);
    for (const cleanUp of this.#cleanUps) cleanUp();
    this.#watching?.leave();
    this.peer.close();
  }

  #handlers(): Handlers<typeof brokerForViewer> {
    const { managed } = this.#parts;
    return {
      watch: (size) => {
        this.#size = size;
        if (size) this.#watching?.feed.fit(size);
        this.#refreshSoon();
      },
      input: ({ tab, input }) => this.#input(tab, input),
      pick: async ({ tab }) => {
        if (!this.#tabs().some((listed) => listed.tab === tab)) throw new Refusal('NOT_FOUND', 'That tab has gone.');
        this.#show(tab);
        if (managed.tabs.get(tab)) await managed.whileAwake(() => managed.tabs.reopen(tab));
        return null;
      },
      stay: (tab) => {
        this.#stays = tab !== null;
        if (tab) this.#show(tab);
      },
      close: ({ tab }) => {
        this.#closeTab(tab);
        return null;
      },
      open: async ({ url }) => {
        const owner = this.#scope as Address<'scope'> | null;
        const address = this.#parts.policy.addressForPerson(url);
        this.#show(await managed.whileAwake(() => managed.tabs.open(address, owner ?? undefined)));
        return null;
      },
      command: (command) => {
        this.#command(command);
        return null;
      },
    };
  }

  async #input(tab: string, input: ViewInput): Promise<InputResult> {
    const { system, leases, policy, managed } = this.#parts;
    const feed = this.#watching?.tab === tab && this.#watching.feed;
    if (!feed) return { leftPage: false };
    if (input.kind === 'address') input.url = policy.addressForPerson(input.url);
    if (takesOver(input)) {
      this.#touchedAt = Date.now();
      if (managed.tabs.get(tab)) managed.tabs.update(tab, { usedAt: this.#touchedAt });
      const lease = leases.onTab(tab)?.address;
      if (lease) system.send(lease, { type: 'human.input', kind: `live view ${input.kind}` }, 'host');
    }
    // A pointer that only crosses the picture must not disturb what the agent hovers over.
    return this.#controlOf(tab) === 'agent' ? { leftPage: false } : feed.perform(input);
  }

  #closeTab(tab: string): void {
    const { system, leases, managed } = this.#parts;
    const owner = managed.tabs.ownerOf(tab);
    if (!managed.tabs.get(tab) || !this.sees(owner ?? '')) throw new Refusal('NOT_FOUND', 'That tab has gone.');
    const lease = leases.onTab(tab)?.address;
    if (lease) system.send(lease, { type: 'tab.lost' }, 'host');
    if (owner) system.send(owner, { type: 'tab.gone', tab }, 'host');
    managed.tabs.giveUp([tab], []);
  }

  #command(command: 'continue' | 'stop' | 'allow'): void {
    const { system, scopes, leases, managed } = this.#parts;
    const lease = leases.onTab(this.#trail.at(-1) ?? '');
    this.#touchedAt = 0;
    if (command === 'continue' && lease)
      system.send(lease.scope.address, { type: 'person.resumed', lease: lease.address }, 'host');
    if (command === 'allow')
      for (const scope of this.#stopped()) system.send(scope, { type: 'person.allowed' }, 'host');
    if (command === 'stop') {
      const owners = this.#tabs().flatMap(
        ({ tab }) => leases.onTab(tab)?.scope.address ?? managed.tabs.ownerOf(tab) ?? [],
      );
      scopes.stop([...owners, ...this.#atWork()], 'live view', 'host');
    }
  }

  #follow({ tab, scope, event }: Step): void {
    const shown = this.#trail.at(-1) ?? '';
    const awaited = this.#controlOf(shown) === 'person' && this.#parts.leases.onTab(shown)?.scope.address !== scope;
    const inUse = awaited || this.#stays || Date.now() - this.#touchedAt < RECENT_INPUT_MS;
    if (tab && !inUse && AGENT_AT_WORK.includes(event.type) && this.sees(scope)) this.#show(tab);
    this.#refreshSoon();
  }

  #show(tab: string): void {
    this.#trail = [...this.#trail.filter((other) => other !== tab), tab];
    this.#refreshSoon();
  }

  /** What it may show, the most recently used last. */
  #tabs(): Array<{ tab: string; title: string; url: string }> {
    const { managed, leases } = this.#parts;
    const owned = managed.tabs.byUse.filter(({ tab }) => this.sees(managed.tabs.ownerOf(tab) ?? ''));
    const leased = leases.all.filter(
      (lease) => !managed.tabs.get(lease.tab) && this.sees(lease.scope.address) && !lease.is('claiming'),
    );
    return [...owned, ...leased];
  }

  #stopped(): Array<Address<'scope'>> {
    const scopes = this.#parts.system.all('scope');
    return scopes.flatMap(([scope, now]) =>
      now.matches({ live: { control: 'stopped' } }) && this.sees(scope) ? scope : [],
    );
  }

  #atWork(): string[] {
    const { scopes } = this.#parts;
    return scopes.atWork.filter((scope) => this.sees(scope) && !scopes.isStopped(scope as Address<'scope'>));
  }

  #controlOf(tab: string): Control {
    const { managed, leases, system } = this.#parts;
    if (managed.tabs.get(tab) && !managed.tabs.isOpen(tab)) return 'closed';
    const lease = leases.onTab(tab)?.address;
    const now = lease && system.get(lease);
    if (!now || now.matches({ claiming: 'consenting' })) return 'nobody';
    return now.matches('interrupted') || now.matches('handedOff') ? 'person' : 'agent';
  }

  #refreshSoon(): void {
    if (this.peer.closed.aborted) return;
    this.#due ??= setImmediate(() => {
      this.#due = undefined;
      this.#refresh();
    });
  }

  #refresh(): void {
    const { managed, leases, pauses } = this.#parts;
    const tabs = this.#tabs();
    this.#trail = this.#trail.filter((tab) => tabs.some((listed) => listed.tab === tab));
    if (this.#trail.length === 0) this.#trail = tabs.slice(-1).map(({ tab }) => tab);
    const shown = tabs.find(({ tab }) => tab === this.#trail.at(-1));
    this.#watch(this.#size ? shown?.tab : undefined);
    const lease = shown && leases.onTab(shown.tab);
    const state: ViewState = {
      tabs: tabs
        .map(({ tab, title, url }) => ({ tab, title: title || url, closable: managed.tabs.get(tab) !== undefined }))
        .sort((one, other) => one.tab.localeCompare(other.tab, 'en', { numeric: true })),
      shown: shown
        ? {
            tab: shown.tab,
            own: managed.tabs.get(shown.tab) !== undefined,
            control: this.#controlOf(shown.tab),
            request: lease?.is('handedOff') ? lease.request : null,
            surround: this.#watching?.surround ?? { ...NO_CONTROLS, url: shown.url },
          }
        : null,
      stopped: this.#stopped().length > 0,
      stoppable: this.#atWork().length > 0,
      worksElsewhere: tabs.some(({ tab }) => tab !== shown?.tab && this.#controlOf(tab) === 'agent'),
      awaitsMessage: pauses.conversations.some(({ scope, why }) => why === 'awaitsMessage' && this.sees(scope)),
    };
    if (JSON.stringify(state) !== this.#told) this.peer.notify('state', state);
    this.#told = JSON.stringify(state);
  }

  #watch(tab: string | undefined): void {
    const { managed } = this.#parts;
    const feed = tab ? this.#feedOf(tab) : undefined;
    const before = this.#watching;
    if (feed === before?.feed) return;
    this.#watching = undefined;
    if (tab && feed && this.#size) {
      const stopUsing = managed.tabs.get(tab) && managed.watch(tab);
      const watcher: ScreenListener = {
        picture: (picture) => this.#draw({ ...picture, tab }),
        surround: (surround) => {
          if (this.#watching?.feed === feed) this.#watching.surround = surround;
          this.#refreshSoon();
        },
      };
      const leave = (): void => {
        feed.leave(watcher);
        stopUsing?.();
      };
      this.#watching = { tab, feed, leave };
      feed.join(watcher);
      feed.fit(this.#size);
    }
    before?.leave();
  }
}
