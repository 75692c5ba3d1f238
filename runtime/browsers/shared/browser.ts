import type { Address } from '../../actors/actor-system.ts';
import type { Language } from '../../common/languages.ts';
import type { Peer } from '../../common/peer.ts';
import type { Credentials } from '../../common/sign-in.ts';
import type { Access } from '../../policy/access.ts';
import type { brokerForWorker, ChromeTab, workerForBroker } from '../../protocol/browser-link.ts';
import type { DevToolsConnection } from './devtools.ts';

/** The link to one running extension. */
export interface Connection {
  browser: Browser;
  /** `b1`, `b2` and so on for the person's profiles, and `own` for the managed browser. */
  id: string;
  name: string;
  /** What the person has called the profile, or nothing. */
  profile: string;
  language: Language;
  version: string;
  fileAccess: boolean;
  /** Lasts as long as Chrome's tab ids do. */
  session: string;
  /** Names this one connection. Commands and refs from another are void. */
  epoch: string;
  peer: Peer<typeof workerForBroker, typeof brokerForWorker>;
  hangUp(): void;
}

export interface OpenTab extends ChromeTab {
  id: string;
  connection: Connection;
}

/** What a call says of the tab that it means. `browser` is an id or a brand. */
export interface TabQuery {
  tab?: string;
  url?: string;
  browser?: string;
}

/** A site's cookies and local storage, read and written with no question. */
export interface SignIns {
  read(site: string, origin: string): Promise<Credentials>;
  replace(site: string, origin: string, credentials: Credentials): Promise<void>;
}

/** Somewhere that an agent can work: the browser that the person uses, or the one that Reins manages for the agent. */
export interface Browser {
  /** The agent may go on here while the person looks at another conversation. */
  readonly worksUnseen: boolean;
  /** It also opens the files of the workspace. */
  readonly opensFiles: boolean;
  /** The person can see it, and so its popup. */
  readonly hasWindow: boolean;
  /** None where the sign-ins are the person's own. */
  readonly signIns: SignIns | undefined;

  /** A connection that stays ready until the call is over. With `near`, one that has a tab on that origin. */
  connect(access: Access, wanted?: { browser?: string; window?: boolean; near?: string }): Promise<Connection>;
  /** A line for each tab that this call may know of, then what there is to say of the browser. Wakes nothing. */
  listTabs(access: Access, browser?: string): Promise<string[]>;
  /** The tab that a claim is for, ready to be claimed, with notes on what that took. */
  findTab(access: Access, query: TabQuery): Promise<{ tab: OpenTab; notes: string[] }>;
  /** Makes a tab that a conversation has just opened that conversation's. */
  adoptTab(access: Access, tab: string, url: string): Promise<void>;
  /** The same for a tab that a leased page has opened. */
  adoptPopup(scope: Address<'scope'>, tab: string): void;
  /** Whether the tab stays this conversation's between turns, and so needs no claim. */
  keepsTab(scope: Address<'scope'>, tab: string): boolean;
  /** Gets a tab ready for a call that names it. `reclaim` is given when the call may take it without asking. */
  wakeTab(access: Access, tab: string): Promise<{ notes: string[]; reclaim?: OpenTab }>;
  /** Whether the person would see a request that is shown in this tab. */
  isInSight(tab: string): boolean;
  /** The whole DevTools protocol, for diagnostics. */
  openDevTools(tab: string, signal: AbortSignal): Promise<DevToolsConnection>;
}
