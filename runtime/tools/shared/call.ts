import type { ActorSystem } from '../../actors/actor-system.ts';
import type { Numbering } from '../../actors/numbering.ts';
import { refusalFor } from '../../actors/refusals.ts';
import type { Scope } from '../../actors/scopes.ts';
import type { Browsers } from '../../browsers/browsers.ts';
import type { Actions } from '../../browsers/shared/actions.ts';
import type { Connection } from '../../browsers/shared/browser.ts';
import type { Claims } from '../../browsers/shared/claims.ts';
import type { Lease, Leases } from '../../browsers/shared/leases.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Access, Place } from '../../policy/access.ts';
import type { Workspace } from './workspace.ts';

/** The way to tabs: naming one, leasing it and acting in it. */
export interface TabControl {
  numbering: Numbering;
  leases: Leases;
  claims: Claims;
  actions: Actions;
}

/** One tool call, as a tool's work sees it. */
export class Call {
  readonly access: Access;
  readonly scope: Scope;
  readonly signal: AbortSignal;
  readonly system: ActorSystem;
  readonly browsers: Browsers;
  readonly tabs: TabControl;
  readonly workspace: Workspace;
  /** Tells the client how far a long call has got. */
  readonly progress: (message: string) => void;
  /** Lines for the model that are no part of the tool's own answer. */
  readonly notes: string[] = [];
  /** The lease that the call is about, once it has one. */
  lease: Lease | undefined;

  constructor(
    parts: Pick<Call, 'system' | 'browsers' | 'tabs'>,
    caller: Pick<Call, 'access' | 'signal' | 'progress' | 'workspace'>,
  ) {
    this.system = parts.system;
    this.browsers = parts.browsers;
    this.tabs = parts.tabs;
    this.access = caller.access;
    this.scope = caller.access.scope;
    this.signal = caller.signal;
    this.workspace = caller.workspace;
    this.progress = caller.progress;
  }

  /** The tab that was named, or else the one that this conversation last used. */
  tabId(named: string | undefined): string {
    const written = named?.trim().toLowerCase() ?? '';
    const tab = /^\d+$/.test(written) ? `t${written}` : written || this.scope.lastTab;
    if (!tab) throw new Refusal('NOT_CLAIMED', 'This conversation holds no tab. Claim or open one with browser_tabs.');
    if (this.tabs.numbering.placeOf(tab) || (!named && this.scope.endings.has(tab))) return tab;
    throw new Refusal('NOT_FOUND', `There is no tab ${quote(tab)}. List the tabs with browser_tabs.`);
  }

  refuseIfStopped(): void {
    if (this.system.get(this.scope.address)?.matches({ live: { control: 'stopped' } })) throw refusalFor('stopped', '');
  }

  /** Where a question about this connection, or this lease on it, is put. */
  placeOf(connection: Connection | undefined, lease?: Lease): Place {
    return {
      lease: lease?.address,
      tab: lease?.tab,
      opensFiles: connection?.browser.opensFiles ?? false,
      askInBrowser: (question, closed) => this.browsers.ask({ scope: this.scope, connection, question }, closed),
    };
  }

  /** This conversation's lease on a tab, in whatever state. */
  async leaseOn(named: string | undefined): Promise<Lease> {
    const { browsers, scope } = this;
    this.refuseIfStopped();
    scope.lastTab ??= browsers.lastKeptTab(scope.address);
    if (!scope.lastTab && !scope.pin) await browsers.requireAny();
    const tab = this.tabId(named);
    await this.#wake(tab);
    const lease = this.tabs.leases.onTab(tab);
    if (lease?.scope !== scope) throw this.#whyNotLeased(tab, lease !== undefined);
    browsers.refuseOutsidePin(scope, lease.connection);
    // The step that opened this tab answers before the debugger has attached to it.
    if (lease.isPopup) await lease.waitWhile(() => lease.is('claiming'), this.signal);
    scope.lastTab = tab;
    this.lease = lease;
    return lease;
  }

  async #wake(tab: string): Promise<void> {
    const { notes, reclaim } = await this.browsers.ofTab(tab).wakeTab(this.access, tab);
    this.notes.push(...notes);
    if (!reclaim || this.tabs.leases.onTab(tab)) return;
    await this.tabs.claims.claim({
      ...reclaim,
      tab,
      scope: this.scope,
      signal: this.signal,
      consent: async () => ({ by: 'policy' }),
      chromeTab: async () => reclaim.chromeTab,
    });
  }

  #whyNotLeased(tab: string, leasedByAnother: boolean): Refusal {
    const ending = this.scope.endings.get(tab);
    if (ending === 'reassigned') return refusalFor(ending, tab);
    if (leasedByAnother) return refusalFor('owned', tab);
    const visible = this.system.get(this.scope.address)?.matches({ live: { view: 'visible' } });
    // After a Stop has been lifted, or a switch undone, all that is left to do is to claim.
    const over = ending === 'stopped' || (ending === 'hidden' && visible);
    if (ending && !over) return refusalFor(ending, tab);
    const code = over ? 'REVOKED' : 'NOT_CLAIMED';
    return new Refusal(code, `This conversation does not hold ${tab}. Claim it with browser_tabs.`);
  }
}
