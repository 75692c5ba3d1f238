import type { ActorSystem, Address } from '../../actors/actor-system.ts';
import type { Numbering } from '../../actors/numbering.ts';
import { tabLine } from '../../common/addresses.ts';
import { maskUrl } from '../../common/mask.ts';
import { parseDestination, refuseIfForbidden, whyForbidden } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal } from '../../common/refusal.ts';
import type { Access } from '../../policy/access.ts';
import { readSettings, settingsPath } from '../../policy/settings.ts';
import type { Browser, Connection, OpenTab, TabQuery } from '../shared/browser.ts';
import type { DevToolsConnection } from '../shared/devtools.ts';
import type { Leases } from '../shared/leases.ts';
import { Profiles } from './profiles.ts';

const MAX_LISTED = 100;

interface Parts {
  home: string;
  system: ActorSystem;
  numbering: Numbering;
  leases: Leases;
}

/** A tab gets its id only when the model may know of it. */
type UnnumberedTab = Omit<OpenTab, 'id'>;

const placeOf = ({ connection, chromeTab }: UnnumberedTab) => ({ session: connection.session, chromeTab });

/** The browser that the person uses, in each of its connected profiles. */
export class PersonBrowser implements Browser {
  readonly worksUnseen = false;
  readonly opensFiles = false;
  readonly hasWindow = true;
  readonly signIns = undefined;
  readonly profiles = new Profiles();
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A new tab goes where the last one used is, unless the call says otherwise. */
  async connect({ scope }: Access, { browser, near }: { browser?: string; near?: string } = {}): Promise<Connection> {
    const candidates = await this.profiles.matching(browser, scope.pin);
    if (near) {
      const onSite = (await this.#openTabs(browser, scope.pin)).find(({ url }) => url.startsWith(`${near}/`));
      return onSite?.connection ?? candidates[0];
    }
    const lastUsed = this.#parts.numbering.placeOf(scope.lastTab ?? '')?.session;
    return candidates.find(({ session }) => session === lastUsed) ?? candidates[0];
  }

  async listTabs(access: Access, browser?: string): Promise<string[]> {
    const tabs = await this.#openTabs(browser, access.scope.pin);
    const lines = tabs.flatMap((tab) => this.#lineFor(access, tab) ?? []);
    const hidden = tabs.length - lines.length;
    const why =
      access.rules.accessMode === 'personal'
        ? 'browser pages and the like'
        : 'not on an allowed site. To ask for one, claim it by url, or claim with no tab for the active one';
    const listed = lines.slice(0, MAX_LISTED);
    if (lines.length > MAX_LISTED) listed.push(`(${lines.length - MAX_LISTED} more: claim one by url)`);
    if (hidden > 0) listed.push(`(${hidden} other ${hidden === 1 ? 'tab' : 'tabs'} not shown: ${why})`);
    if (this.profiles.all.length > 1 && !access.scope.pin) listed.push(`browsers: ${this.profiles.names}`);
    return listed.length > 0 ? listed : ['(no tabs: open one with a url)'];
  }

  async findTab(access: Access, { tab, url, browser }: TabQuery): Promise<{ tab: OpenTab; notes: string[] }> {
    const tabs = await this.#openTabs(browser, access.scope.pin);
    const found = url && !tab ? tabAtAddress(tabs, url, access) : this.#tabInUse(tabs, tab, access);
    return { tab: { ...found, id: this.#parts.numbering.tabAt(placeOf(found)) }, notes: [] };
  }

  async adoptTab({ scope }: Access, tab: string): Promise<void> {
    this.adoptPopup(scope.address, tab);
  }

  adoptPopup(scope: Address<'scope'>, tab: string): void {
    this.#parts.system.send(scope, { type: 'tab.opened', tab }, 'extension');
  }

  keepsTab(): boolean {
    return false;
  }

  async wakeTab(): Promise<{ notes: string[] }> {
    return { notes: [] };
  }

  isInSight(): boolean {
    return true;
  }

  async openDevTools(tab: string, signal: AbortSignal): Promise<DevToolsConnection> {
    const { home } = this.#parts;
    const { debuggingProfile } = readSettings(home);
    if (debuggingProfile) return (await import('./debugging-chrome.ts')).joinDebuggingChrome(debuggingProfile, signal);
    throw new Refusal(
      'UNAVAILABLE',
      `${tab} is in the person's browser, which is not open for debugging. Open the page with browser "own", or ask ` +
        `them to turn on chrome://inspect/#remote-debugging and set debuggingProfile in ${settingsPath(home)}.`,
    );
  }

  async #openTabs(browser: string | undefined, pin: string | undefined): Promise<UnnumberedTab[]> {
    const lists = (await this.profiles.matching(browser, pin)).map(async (connection) => {
      const tabs = await connection.peer.call('tabs.list', null);
      return tabs.map((tab) => ({ ...tab, connection }));
    });
    return (await Promise.all(lists)).flat();
  }

  /** The tab that was named, else the one last used, else the one that the person is looking at. */
  #tabInUse(tabs: UnnumberedTab[], named: string | undefined, { scope, rules }: Access): UnnumberedTab {
    const place = this.#parts.numbering.placeOf(named ?? scope.lastTab ?? '');
    const active = tabs.filter((tab) => tab.active);
    const found = place
      ? tabs.find(({ connection, chromeTab }) => connection.session === place.session && chromeTab === place.chromeTab)
      : (active.find(({ url }) => !whyForbidden(url, rules.guardedPorts)) ?? active[0]);
    if (!found && scope.pin)
      throw new Refusal(
        'NOT_FOUND',
        `That tab is not open in ${quote(scope.pin)}, to which this conversation is pinned. List the tabs with browser_tabs.`,
      );
    if (!found) throw new Refusal('NOT_FOUND', 'That tab is no longer open. List the tabs with browser_tabs.');
    return found;
  }

  #lineFor(access: Access, tab: UnnumberedTab): string | undefined {
    const { numbering, leases } = this.#parts;
    const known = numbering.known(placeOf(tab));
    const owner = known && this.#ownership(access, known);
    const profile = this.profiles.all.length > 1 && `in ${tab.connection.id}`;
    const marks = [tab.active && 'active', owner, profile].filter(Boolean);
    const seen = { ...tab, ...(known && leases.onTab(known)?.lastSeen) };
    if (access.mayList(seen)) return [tabLine(numbering.tabAt(placeOf(tab)), seen), ...marks].join(' ');
    return owner?.startsWith('yours') ? [known, '""', '(not an allowed site)', ...marks].join(' ') : undefined;
  }

  #ownership({ scope }: Access, tab: string): string | undefined {
    const { system, leases } = this.#parts;
    const lease = leases.onTab(tab);
    const owner =
      lease?.scope.address ?? system.all('scope').find(([, { context }]) => context.opened.includes(tab))?.[0];
    if (!owner) return undefined;
    if (owner !== scope.address) return 'held by another conversation';
    const cause = lease ? lease.cause : 'released';
    return cause ? `yours (${cause.replace('_', ' ')})` : 'yours';
  }
}

function tabAtAddress(tabs: UnnumberedTab[], address: string, { rules }: Access): UnnumberedTab {
  const { origin, href } = parseDestination(address);
  refuseIfForbidden(href, rules.guardedPorts);
  const onSite = tabs.filter(({ url }) => url.startsWith(`${origin}/`));
  const found = onSite.find(({ url }) => url === href) ?? onSite.find(({ url }) => url.startsWith(href));
  if (found) return found;
  throw new Refusal('NOT_FOUND', `No tab is at ${maskUrl(href)}. Open one with browser_tabs.`);
}
