import type { ActorSystem, Address } from '../../actors/actor-system.ts';
import type { Numbering } from '../../actors/numbering.ts';
import { refusalFor } from '../../actors/refusals.ts';
import type { Scopes } from '../../actors/scopes.ts';
import { memoryInWords, restInWords, stateInWords } from '../../client/own-state.ts';
import { tabLine } from '../../common/addresses.ts';
import { parseDestination } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Access } from '../../policy/access.ts';
import { OWN } from '../../protocol/own-link.ts';
import type { Browser, Connection, OpenTab, SignIns, TabQuery } from '../shared/browser.ts';
import type { DevToolsConnection } from '../shared/devtools.ts';
import type { Leases } from '../shared/leases.ts';
import type { ManagedProcess } from './process.ts';
import type { SavedTab } from './saved.ts';
import { readSite, replaceSite } from './site-data.ts';
import type { ManagedTabs } from './tabs.ts';

const MAX_CONVERSATIONS = 6;

interface Parts {
  system: ActorSystem;
  scopes: Scopes;
  numbering: Numbering;
  leases: Leases;
}

/** The agent's own browser, which Reins starts, rests and closes. Its tabs last as long as their conversation. */
export class ManagedBrowser implements Browser {
  readonly worksUnseen = true;
  readonly opensFiles = true;
  readonly signIns: SignIns = {
    read: (site, origin) => readSite(this.process.running.devTools, site, origin),
    replace: (site, origin, credentials) => replaceSite(this.process.running.devTools, site, origin, credentials),
  };
  readonly process: ManagedProcess;
  readonly #tabs: ManagedTabs;
  readonly #parts: Parts;

  constructor(process: ManagedProcess, parts: Parts) {
    this.process = process;
    this.#tabs = process.tabs;
    this.#parts = parts;
  }

  get hasWindow(): boolean {
    return this.process.hasWindow;
  }

  /** The tabs that a conversation may list and claim: its own and the person's, the most recently used last. */
  tabsFor(scope: Address<'scope'>): SavedTab[] {
    return this.#tabs.byUse.filter(({ tab }) => (this.#tabs.ownerOf(tab) ?? scope) === scope);
  }

  async connect(access: Access, { window }: { window?: boolean } = {}): Promise<Connection> {
    this.#parts.scopes.refuseIfStopped(access.scope.address);
    access.onEnd(this.process.use());
    return (await this.process.wake({ window })).connection;
  }

  async listTabs(access: Access): Promise<string[]> {
    const state = await this.process.describe();
    const lines = this.tabsFor(access.scope.address).map((saved) => this.#lineFor(access, saved));
    const facts = [
      stateInWords(state),
      `${state.tabs.length} ${state.tabs.length === 1 ? 'tab' : 'tabs'}`,
      ...(state.memoryBytes ? [memoryInWords(state.memoryBytes)] : []),
      restInWords(state),
      `profile ${quote(state.profile, 300)}`,
    ];
    lines.sort((one, other) => one.localeCompare(other, 'en', { numeric: true }));
    return [...lines, `own browser: ${facts.join('; ')}`];
  }

  async findTab(access: Access, { tab: named, url }: TabQuery): Promise<{ tab: OpenTab; notes: string[] }> {
    const candidates = this.tabsFor(access.scope.address);
    const start = url ? parseDestination(url).href : '';
    const id = named ?? candidates.findLast((saved) => saved.url.startsWith(start))?.tab;
    if (!id) throw new Refusal('NOT_FOUND', 'You have no such tab in your own browser. Open one with a url.');
    if (!candidates.some(({ tab }) => tab === id)) throw refusalFor('owned', id);
    const notes = await this.#wake(access, id);
    const { connection } = this.process.running;
    const chromeTab = this.#parts.numbering.placeOf(id)?.chromeTab;
    const open = (await connection.peer.call('tabs.list', null)).find((tab) => tab.chromeTab === chromeTab);
    if (!open) throw new Refusal('NOT_FOUND', 'That tab is no longer open. List the tabs with browser_tabs.');
    return { tab: { ...open, id, connection }, notes };
  }

  async adoptTab({ scope, rules }: Access, tab: string, url: string): Promise<void> {
    await this.#tabs.add(tab, { url, folder: rules.workspace, owner: scope.address });
    if (this.hasWindow)
      await this.process.running.devTools('Target.activateTarget', { targetId: this.#tabs.targetOf(tab) });
    await this.#makeRoom(scope.address);
  }

  adoptPopup(scope: Address<'scope'>, tab: string): void {
    this.#parts.system.send(scope, { type: 'ownTab.opened', tab }, 'extension');
  }

  keepsTab(scope: Address<'scope'>, tab: string): boolean {
    return this.#tabs.ownerOf(tab) === scope;
  }

  /** Whatever ended the lease on a conversation's own tab, but for the person, using it takes it again. */
  async wakeTab(access: Access, id: string): Promise<{ notes: string[]; reclaim?: OpenTab }> {
    const { leases, numbering } = this.#parts;
    const { scope } = access;
    const holder = leases.onTab(id)?.scope;
    const mine = this.keepsTab(scope.address, id) && !this.#isWithPerson(scope.address, id);
    if (holder ? holder !== scope : !mine) return { notes: [] };
    const notes = await this.#wake(access, id);
    const saved = this.#tabs.get(id);
    const place = numbering.placeOf(id);
    if (!mine || !saved || !place || leases.onTab(id)) return { notes };
    const { url, title } = saved;
    const { connection } = this.process.running;
    return { notes, reclaim: { id, connection, chromeTab: place.chromeTab, url, title, active: false, shared: false } };
  }

  isInSight(tab: string): boolean {
    return this.hasWindow || this.process.isWatched(tab);
  }

  async openDevTools(): Promise<DevToolsConnection> {
    // The pipe belongs to the process, and stays open.
    return { devTools: this.process.running.devTools, close() {} };
  }

  #isWithPerson(scope: Address<'scope'>, tab: string): boolean {
    return this.#parts.system.get(scope)?.context.yielded.includes(tab) ?? false;
  }

  #lineFor(access: Access, saved: SavedTab): string {
    const { tab } = saved;
    const holder = this.#parts.leases.onTab(tab)?.scope;
    const mine = this.#tabs.ownerOf(tab) || holder === access.scope;
    const marks = [mine ? 'yours' : holder && 'held by another conversation', !this.#tabs.isOpen(tab) && '(resting)'];
    let line = tabLine(tab, saved);
    // Not even a title is passed on while the person has the tab.
    if (this.#isWithPerson(access.scope.address, tab)) line = `${tab} "" (with the person)`;
    else if (!access.allows(saved.url)) line = `${tab} "" (not an allowed site)`;
    return [line, ...marks, `in ${OWN}`].filter(Boolean).join(' ');
  }

  /** Wakes the browser and the tab. Gives the model a note for whatever that cost it. */
  async #wake(access: Access, tab: string): Promise<string[]> {
    const { scope, rules } = access;
    await this.connect(access);
    // The pipe may not yet have told of a new popup, or of a dialog that the last lease left open.
    if (!this.#tabs.isOpen(tab) || !this.#parts.leases.onTab(tab)) await this.#tabs.catchUp();
    const wasClosed = !this.#tabs.isOpen(tab);
    this.#tabs.update(tab, { usedAt: Date.now(), folder: rules.workspace });
    if (this.#tabs.ownerOf(tab)) scope.openedTabs.add(tab);
    await this.#tabs.reopen(tab);
    const notes: string[] = [];
    if (wasClosed) {
      await this.#makeRoom(scope.address);
      notes.push(
        `note: ${tab} had been closed, and was reopened at its address. Its old refs, and anything typed in it, are gone.`,
      );
    }
    if (await this.#dismissLeftoverDialog(scope.address, tab))
      notes.push(`note: a dialog had been left open in ${tab}, and was dismissed.`);
    return notes;
  }

  /** No new lease can answer a dialog that opened before it, and there may be nobody at this browser who could. */
  async #dismissLeftoverDialog(scope: Address<'scope'>, tab: string): Promise<boolean> {
    const page = this.#tabs.pageOf(tab);
    if (!page.dialog || this.#isWithPerson(scope, tab) || this.#parts.leases.onTab(tab)) return false;
    this.#parts.system.send(scope, { type: 'dialog.dismissed', tab }, 'runtime');
    await page.send('Page.handleJavaScriptDialog', { accept: false });
    return true;
  }

  /** Past six conversations, the one used longest ago gives up its open tabs, unless they are in use. */
  async #makeRoom(newcomer: Address<'scope'>): Promise<void> {
    const { scopes } = this.#parts;
    const conversations = new Map<string, string[]>();
    for (const { tab } of this.#tabs.byUse) {
      const owner = this.#tabs.isOpen(tab) && this.#tabs.ownerOf(tab);
      if (!owner) continue;
      const root = scopes.rootOf(owner);
      const tabs = [...(conversations.get(root) ?? []), tab];
      conversations.delete(root);
      conversations.set(root, tabs);
    }
    const inUse = (tab: string): boolean => this.#isInUse(tab);
    let excess = conversations.size - MAX_CONVERSATIONS;
    for (const [root, tabs] of conversations) {
      if (excess <= 0) return;
      if (root === scopes.rootOf(newcomer) || tabs.some(inUse)) continue;
      const unsent = await this.#tabs.withUnsentText(tabs);
      // A call may have begun in one of them while they were being asked.
      if (unsent.length > 0 || tabs.some(inUse)) continue;
      for (const tab of tabs) if (this.#tabs.isOpen(tab)) this.#tabs.putAway(tab);
      excess--;
    }
  }

  #isInUse(tab: string): boolean {
    const leases = this.#parts.system.all('lease').map(([, snapshot]) => snapshot);
    const atWork = leases.some(
      (lease) => lease.context.tab === tab && (!lease.matches('held') || lease.context.action),
    );
    return atWork || this.process.isWatched(tab);
  }
}
