// How a tool call reaches the agent's own browser.
import type { Browser } from '../broker/browsers.ts';
import type { Core } from '../broker/core.ts';
import type { Call } from '../calls/call.ts';
import { refusalFor } from '../calls/causes.ts';
import { claim } from '../calls/claim.ts';
import { parseDestination } from '../protocol/origin.ts';
import { OWN } from '../protocol/own-link.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Address } from '../system/actor-system.ts';
import type { SavedTab } from './saved.ts';

const MAX_CONVERSATIONS = 6;

export const namesOwn = (browser: string | undefined): boolean => browser?.trim().toLowerCase() === OWN;

/** As between the person's browsers, a new tab goes where the last one used is, unless the call says otherwise. */
export function wantsOwn({ core, scope }: Call, browser: string | undefined, window: boolean | undefined): boolean {
  if (browser) return namesOwn(browser);
  return window === true || core.own.tabs.get(scope.lastTab ?? '') !== undefined;
}

/** What a call with no tab means after the broker has restarted. */
export function lastOwnTab({ core: { own }, scope }: Call): string | undefined {
  return own.tabs.byUse.findLast(({ tab }) => own.tabs.ownerOf(tab) === scope.address)?.tab;
}

/** The tabs that a conversation may list and claim: its own and the person's, the most recently used last. */
export function ownTabsFor({ core: { own }, scope }: Call): SavedTab[] {
  return own.tabs.byUse.filter(({ tab }) => (own.tabs.ownerOf(tab) ?? scope.address) === scope.address);
}

/** The browser, awake, and kept so until the call is over. */
export async function reachOwn(call: Call, options?: { window?: boolean }): Promise<Browser> {
  const { own } = call.core;
  call.refuseIfStopped();
  call.cleanUps.push(own.use());
  return (await own.wake(options)).browser;
}

/** Makes a tab that was just created this conversation's. */
export async function adopt({ core, scope, rules }: Call, tab: string, url: string): Promise<void> {
  await core.own.tabs.add(tab, { url, folder: rules.workspace, owner: scope.address });
  if (core.own.hasWindow)
    await core.own.running.devTools('Target.activateTarget', { targetId: core.own.tabs.targetOf(tab) });
  await makeRoom(core, scope.address);
}

/** Wakes the browser and the tab. Gives the model a line for what that cost it. */
async function wakeTab(call: Call, tab: string): Promise<string[]> {
  const { core, scope, rules } = call;
  const { tabs } = core.own;
  await reachOwn(call);
  const wasClosed = !tabs.isOpen(tab);
  tabs.update(tab, { usedAt: Date.now(), folder: rules.workspace });
  if (tabs.ownerOf(tab)) scope.openedTabs.add(tab);
  await tabs.reopen(tab);
  if (wasClosed) await makeRoom(core, scope.address);
  const reopened = `note: ${tab} had been closed, and was reopened at its address. Its old refs, and anything typed in it, are gone.`;
  return [...(wasClosed ? [reopened] : []), ...(await dismissLeftover(call, tab))];
}

/** No new lease can answer a dialog that opened before it, and there may be nobody at this browser who could. */
async function dismissLeftover({ core, scope }: Call, tab: string): Promise<string[]> {
  const page = core.own.tabs.pageOf(tab);
  const withPerson = core.system.get(scope.address)?.context.yielded.includes(tab);
  if (!page.dialog || withPerson || core.tenancies.onTab(tab)) return [];
  await page.send('Page.handleJavaScriptDialog', { accept: false });
  return [`note: a dialog had been left open in ${tab}, and was dismissed.`];
}

/** A conversation's own tab needs no claim: whatever ended its lease, but for the person, using it takes it again. */
export async function regain(call: Call, tab: string): Promise<string[]> {
  const { core, scope, signal } = call;
  const { own, tenancies, system } = core;
  const holder = tenancies.onTab(tab)?.scope;
  const mine = own.tabs.ownerOf(tab) === scope.address && !system.get(scope.address)?.context.yielded.includes(tab);
  if (!own.tabs.get(tab) || (holder ? holder !== scope : !mine)) return [];
  const notes = await wakeTab(call, tab);
  const [saved, place] = [own.tabs.get(tab), core.numbering.placeOf(tab)];
  if (!mine || !saved || !place || tenancies.onTab(tab)) return notes;
  await claim(core, {
    ...{ scope, tab, signal, browser: own.running.browser, url: saved.url, title: saved.title },
    consent: async () => ({ by: 'policy' }),
    chromeTab: async () => place.chromeTab,
  });
  return notes;
}

/** The tab of the agent's browser that a claim is for, if it is for one, awake and ready to be found. */
export async function ownTabToClaim(
  call: Call,
  { tab: named, url, browser }: { tab?: string; url?: string; browser?: string },
): Promise<{ tab: string; notes: string[] } | undefined> {
  const { own, browsers } = call.core;
  const candidates = ownTabsFor(call);
  const onlyOwn = namesOwn(browser) || (!browser && browsers.all.length === 0 && candidates.length > 0);
  const start = url && parseDestination(url).href;
  const found = onlyOwn ? candidates.findLast((other) => !start || other.url.startsWith(start))?.tab : undefined;
  const tab = named ? call.tabId(named) : (found ?? (url || browser ? undefined : call.scope.lastTab));
  if (!tab && onlyOwn) throw new Refusal('NOT_FOUND', 'You have no such tab in your own browser. Open one with a url.');
  if (!tab || !own.tabs.get(tab)) return undefined;
  if (!candidates.some((other) => other.tab === tab)) throw refusalFor('owned', tab);
  return { tab, notes: await wakeTab(call, tab) };
}

/** Past six conversations, the one used longest ago gives up its open tabs, unless it is watched, at work or holds unsent text. */
async function makeRoom({ own, scopes, views, system }: Core, newcomer: Address<'scope'>): Promise<void> {
  const conversations = new Map<string, string[]>();
  for (const { tab } of own.tabs.byUse) {
    const owner = own.tabs.isOpen(tab) && own.tabs.ownerOf(tab);
    if (!owner) continue;
    const root = scopes.rootOf(owner);
    const tabs = [...(conversations.get(root) ?? []), tab];
    conversations.delete(root);
    conversations.set(root, tabs);
  }
  const inUse = (tab: string): boolean =>
    views.isWatched(tab) ||
    system.all('lease').some(([, now]) => now.context.tab === tab && (!now.matches('held') || now.context.action));
  let excess = conversations.size - MAX_CONVERSATIONS;
  for (const [root, tabs] of conversations) {
    if (excess <= 0) return;
    if (root === scopes.rootOf(newcomer) || tabs.some(inUse)) continue;
    const unsent = await own.tabs.withUnsentText(tabs);
    // A call may have begun in one of them while they were being asked.
    if (unsent.length > 0 || tabs.some(inUse)) continue;
    for (const tab of tabs) if (own.tabs.isOpen(tab)) own.tabs.putAway(tab);
    excess--;
  }
}
