import { EventEmitter } from 'node:events';
import * as z from 'zod';
import type { ActorSystem, Address } from '../../actors/actor-system.ts';
import type { Numbering } from '../../actors/numbering.ts';
import { logUnless } from '../../common/log.ts';
import { Refusal } from '../../common/refusal.ts';
import type { DevTools, DevToolsEvent } from '../shared/devtools.ts';
import type { Running } from './launch.ts';
import { createPage, OpenPage, Target } from './open-page.ts';
import type { Saved, SavedTab } from './saved.ts';

/** A closed tab keeps its id, at a place in no browser. */
const NOWHERE = { session: 'closed', chromeTab: -1 };
const IS_PAGE = /^(https?|file):/;

const Info = z.object({ targetId: z.string(), url: z.string(), title: z.string(), openerId: z.string().optional() });
type Info = z.infer<typeof Info>;

/** The tabs of the agent's browser. One that Reins closes keeps its id and address, and is reopened when wanted. */
export class ManagedTabs {
  readonly events = new EventEmitter<{ changed: []; popup: [opener: string, tab: string] }>().setMaxListeners(0);
  readonly #system: ActorSystem;
  readonly #numbering: Numbering;
  readonly #saved: Saved;
  readonly #running: () => Running;
  /** The page of each tab that is open. */
  readonly #pages = new Map<string, OpenPage>();
  readonly #infos = new Map<string, Info>();
  /** The tabs that are about to have a page, and so must not be given a second. */
  readonly #opening = new Map<string, Promise<void>>();
  #devTools: DevTools | undefined;

  constructor(system: ActorSystem, numbering: Numbering, saved: Saved, running: () => Running) {
    this.#system = system;
    this.#numbering = numbering;
    this.#saved = saved;
    this.#running = running;
    for (const { tab, ofPerson } of this.all) {
      if (ofPerson || this.ownerOf(tab)) this.#unbind(tab);
      else this.#forget(tab);
    }
  }

  get all(): SavedTab[] {
    return [...this.#saved.tabs.values()];
  }

  /** The most recently used last. */
  get byUse(): SavedTab[] {
    return this.all.sort((one, other) => one.usedAt - other.usedAt);
  }

  get pages(): OpenPage[] {
    return [...this.#pages.values()];
  }

  get(tab: string): SavedTab | undefined {
    return this.#saved.tabs.get(tab);
  }

  isOpen(tab: string): boolean {
    return this.#pages.has(tab);
  }

  targetOf(tab: string): string {
    return this.pageOf(tab).target;
  }

  pageOf(tab: string): OpenPage {
    const page = this.#pages.get(tab);
    if (page) return page;
    throw new Refusal('NOT_FOUND', `${tab} is not open in the agent's browser. List the tabs with browser_tabs.`);
  }

  /** None for a tab that the person opened. */
  ownerOf(tab: string): Address<'scope'> | undefined {
    return this.#system.all('scope').find(([, { context }]) => context.ownTabs.includes(tab))?.[0];
  }

  /** Takes on a tab that has just been given its number. */
  async add(tab: string, start: { url: string; folder?: string; owner?: Address<'scope'> }): Promise<void> {
    const { owner, ...known } = start;
    this.#saved.tabs.set(tab, { tab, title: '', usedAt: Date.now(), ...known });
    if (owner) this.#system.send(owner, { type: 'ownTab.opened', tab }, 'extension');
    await this.#whileOpening(tab, this.catchUp());
    // While it is still blank, so that no dialog can open unseen.
    await this.#pages.get(tab)?.enabled;
  }

  /** The pipe can run behind the extension. Ends when what it had to say is heard, and every new tab has its page. */
  async catchUp(): Promise<void> {
    // The pipe keeps its order, so this answer comes after its earlier events.
    await this.readTitles();
    await this.#match();
  }

  update(tab: string, change: Partial<SavedTab>): void {
    Object.assign(this.get(tab) ?? {}, change);
    this.#changed();
  }

  /** A tab that the person asks for. From a conversation's live view, it is that conversation's. */
  async open(url: string, owner: Address<'scope'> | undefined): Promise<string> {
    const tab = this.#numbering.newTab();
    this.#saved.tabs.set(tab, { tab, url, title: '', usedAt: Date.now(), ofPerson: !owner });
    if (owner) this.#system.send(owner, { type: 'ownTab.opened', tab }, 'host');
    await this.reopen(tab);
    return tab;
  }

  /** Ends when the tab is open at its address. */
  async reopen(tab: string): Promise<void> {
    const url = this.get(tab)?.url;
    if (this.#opening.has(tab)) await this.#opening.get(tab);
    else if (url && !this.isOpen(tab)) await this.#whileOpening(tab, this.#load(tab, url));
  }

  /** Chrome announces a new address, but not a new title. */
  async readTitles(): Promise<void> {
    const answer = await this.#devTools?.('Target.getTargets').catch(logUnless('pageGone', "read the tabs' titles"));
    for (const info of z.object({ targetInfos: z.array(Info) }).safeParse(answer).data?.targetInfos ?? []) {
      const tab = this.#tabAt(info.targetId);
      if (tab) this.#note(tab, info);
    }
  }

  /** Those of the open tabs that closing would lose typed text in. The pages must not be frozen. */
  async withUnsentText(tabs = [...this.#pages.keys()]): Promise<string[]> {
    const holdsText = async (tab: string): Promise<boolean> => {
      const place = this.#numbering.placeOf(tab);
      if (!place || !this.isOpen(tab)) return false;
      return this.#running().connection.peer.call('tabs.unsent', { chromeTab: place.chromeTab });
    };
    // If the extension cannot be asked just now, any tab may hold some.
    const answers = await Promise.all(
      tabs.map((tab) => holdsText(tab).catch(logUnless(['disconnected', 'refused'], 'look for unsent text'))),
    );
    return tabs.filter((_, index) => answers[index] ?? true);
  }

  /** Ends the agent's lease on a tab. One that waits for the person stays. */
  release(tab: string): void {
    const [lease] = this.#system.all('lease').find(([, { context }]) => context.tab === tab) ?? [];
    if (lease) this.#system.send(lease, { type: 'agent.released' }, 'runtime');
  }

  /** Closes the tabs that a conversation is done with. One that the person has `taken` becomes theirs instead. */
  giveUp(tabs: string[], taken: string[]): void {
    for (const tab of tabs.filter((one) => this.get(one))) {
      if (taken.includes(tab)) this.update(tab, { ofPerson: true });
      else this.#discard(tab);
    }
  }

  /** Closes a tab, so that it can be reopened. */
  putAway(tab: string): void {
    const page = this.pageOf(tab);
    this.release(tab);
    this.#unbind(tab);
    this.#closePage(page);
  }

  /** The process is ending, and whatever it still says of its tabs is no longer of these. */
  loseAll(): void {
    for (const { tab } of this.all) this.#unbind(tab);
    this.#infos.clear();
  }

  async watch(devTools: DevTools): Promise<void> {
    this.#devTools = devTools;
    devTools.listen((event) => event.sessionId || this.#hear(event));
    await devTools('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
  }

  #hear({ method, params }: DevToolsEvent): void {
    if (method === 'Target.targetCreated' || method === 'Target.targetInfoChanged') {
      const info = z.object({ targetInfo: Info }).parse(params).targetInfo;
      if (method === 'Target.targetInfoChanged' && !this.#infos.has(info.targetId)) return;
      this.#infos.set(info.targetId, info);
      const tab = this.#tabAt(info.targetId);
      if (tab) this.#note(tab, info);
      else if (isNewPage(info))
        this.#match().catch(logUnless(['pageGone', 'refused', 'disconnected'], 'number a new tab'));
    }
    if (method === 'Target.targetDestroyed' || method === 'Target.targetCrashed') {
      const { targetId } = Target.parse(params);
      const tab = this.#tabAt(targetId);
      this.#infos.delete(targetId);
      if (tab && method === 'Target.targetCrashed') this.putAway(tab);
      else if (tab) this.#forget(tab);
    }
  }

  /** Pairs the pipe's targets with the extension's tabs, and takes on those that a page or the person opened. */
  async #match(): Promise<void> {
    const {
      devTools,
      connection: { peer, session },
    } = this.#running();
    for (const { chromeTab, target } of await peer.call('tabs.targets', null)) {
      const info = this.#infos.get(target);
      const place = { session, chromeTab };
      if (!info || this.#tabAt(target)) continue;
      const tab = isNewPage(info) ? this.#numbering.tabAt(place) : this.#numbering.known(place);
      if (!tab) continue;
      const opener = this.get(this.#tabAt(info.openerId) ?? '');
      const owner = opener && this.ownerOf(opener.tab);
      const inherited = { folder: opener?.folder, ofPerson: !owner };
      if (!this.get(tab))
        this.#saved.tabs.set(tab, { tab, url: info.url, title: '', usedAt: Date.now(), ...inherited });
      this.#pages.set(tab, new OpenPage(devTools, target));
      this.#note(tab, info);
      this.#changed();
      if (owner && !this.ownerOf(tab)) this.#system.send(owner, { type: 'ownTab.opened', tab }, 'host');
      // A sign-in that the person began often goes on in a popup.
      if (owner && this.#system.get(owner)?.context.yielded.includes(opener.tab))
        this.#system.send(owner, { type: 'tab.yielded', tab }, 'host');
      if (opener) this.events.emit('popup', opener.tab, tab);
    }
  }

  async #whileOpening(tab: string, opening: Promise<void>): Promise<void> {
    this.#opening.set(tab, opening);
    await opening.finally(() => this.#opening.delete(tab));
  }

  async #load(tab: string, url: string): Promise<void> {
    const { devTools, connection } = this.#running();
    const page = await createPage(devTools);
    const created = (await connection.peer.call('tabs.targets', null)).find((pair) => pair.target === page.target);
    if (!created) throw new Refusal('UNAVAILABLE', `${tab} closed as it was being reopened. Try again.`);
    this.#numbering.forget(tab);
    this.#numbering.bind(tab, { session: connection.session, chromeTab: created.chromeTab });
    this.#pages.set(tab, page);
    this.update(tab, { usedAt: Date.now() });
    await page.load(url);
    await this.readTitles();
  }

  #discard(tab: string): void {
    // The extension spares a tab that the person has ever touched, and here nobody else would close it.
    if (this.isOpen(tab)) this.#closePage(this.pageOf(tab));
    this.#forget(tab);
  }

  #closePage(page: OpenPage): void {
    this.#infos.delete(page.target);
    page.close();
  }

  #tabAt(target: string | undefined): string | undefined {
    return [...this.#pages].find(([, page]) => page.target === target)?.[0];
  }

  #note(tab: string, { url, title }: Info): void {
    const saved = this.get(tab);
    if (IS_PAGE.test(url) && (url !== saved?.url || title !== saved.title)) this.update(tab, { url, title });
  }

  #unbind(tab: string): void {
    this.#pages.delete(tab);
    this.#numbering.forget(tab);
    this.#numbering.bind(tab, NOWHERE);
    this.#changed();
  }

  #forget(tab: string): void {
    // The extension reports the end of a tab that is open, and needs its number for that.
    if (!this.#pages.delete(tab)) this.#numbering.forget(tab);
    this.#saved.tabs.delete(tab);
    this.#changed();
  }

  #changed(): void {
    this.#saved.saveSoon();
    this.events.emit('changed');
  }
}

/** Not a blank tab that Reins has just made, and is about to number itself. */
const isNewPage = ({ url, openerId }: Info): boolean => openerId !== undefined || IS_PAGE.test(url);
