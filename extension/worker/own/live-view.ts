import { logUnless } from '../../../runtime/common/log.ts';
import type { PageSession } from '../../../runtime/common/page-session.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { latestOnly, Screen } from '../../../runtime/common/screen.ts';
import type { InputResult, Picture, ViewInput } from '../../../runtime/common/view-data.ts';
import { attach, type CdpEvent, cdpOn, type DebuggerUser, detach } from '../cdp.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { Signal } from '../signal.ts';

const views = new Map<string, LiveView>();

/** Streams a leased tab to the person. It keeps the debugger on while they have the tab, and gives the agent nothing. */
class LiveView implements DebuggerUser {
  readonly #tab: LeasedTab;
  readonly #events = new Signal<[CdpEvent]>();
  readonly #page: PageSession;
  readonly #screen: Screen;
  readonly #stopFollowing: () => void;
  #attached = false;

  constructor(tab: LeasedTab) {
    const { lease, broker } = tab;
    this.#tab = tab;
    this.#page = {
      send: cdpOn(tab.id) as PageSession['send'],
      on: (name, listener) =>
        this.#events.on(({ method, params, session }) => method === name && !session && listener(params)),
    };
    this.#screen = new Screen(this.#page, {
      picture: latestOnly((picture: Picture) => broker.call('view.picture', { lease, picture })),
      surround: (surround) => broker.notify('view.surround', { lease, surround }),
    });
    this.#stopFollowing = tab.changed.on(() => {
      if (tab.state !== 'yielded') this.#screen.pickers.dismiss();
      if (tab.state === 'ended') this.stop();
      // Another extension's frame may have put the debugger off for a while.
      else if (tab.state === 'held') this.start().catch(logUnless(['pageGone', 'offLimits'], 'restart the live view'));
    });
    tab.control.watched = true;
  }

  async start(): Promise<void> {
    if (this.#attached) return;
    this.#attached = true;
    await attach(this.#tab.id, this).catch((error) => {
      this.#attached = false;
      throw error;
    });
    if (views.get(this.#tab.lease) !== this) return;
    const { send } = this.#page;
    await Promise.all([
      send('Page.enable'),
      send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      send('Page.stopScreencast'),
      this.#screen.start(),
    ]);
  }

  perform(input: ViewInput): Promise<InputResult> {
    if (this.#tab.state !== 'yielded') throw new Refusal('BUSY', 'The agent has this tab. Click in it to take over.');
    return this.#screen.perform(input);
  }

  stop(): void {
    views.delete(this.#tab.lease);
    this.#stopFollowing();
    this.#screen.stop();
    this.#tab.control.unwatch();
    void detach(this.#tab.id, this);
  }

  onEvent(event: CdpEvent): void {
    this.#events.emit(event);
  }

  onDetach(reason: string): void {
    this.#attached = false;
    if (reason === 'canceled_by_user') this.#tab.dismissed.emit();
  }
}

export function startView(tab: LeasedTab | undefined): Promise<void> {
  if (!tab) throw new Refusal('REVOKED', 'The lease has ended.');
  const view = views.get(tab.lease) ?? new LiveView(tab);
  views.set(tab.lease, view);
  return view.start();
}

export const viewOf = (lease: string): LiveView | undefined => views.get(lease);

/** Tells the live views where the agent's pointer is. The agent's own browser is watched without the worker knowing. */
export function reportPointer(tab: LeasedTab, inOwnBrowser: boolean): void {
  tab.input.pointed.on((kind, point) => {
    if (kind === 'move' && (inOwnBrowser || views.has(tab.lease)))
      tab.broker.notify('view.pointer', { lease: tab.lease, ...point });
  });
}
