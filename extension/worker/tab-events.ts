// Hands Chrome's news of tabs and navigations to the leases that they concern.

import { logUnless } from '../../runtime/common/log.ts';
import { isStepping } from './act/steps.ts';
import type { LeasedTab } from './leased-tab.ts';
import { leases } from './leases.ts';
import { link } from './link.ts';
import { followSpawned, onFirstNavigation } from './spawned-tabs.ts';

type Commit = chrome.webNavigation.WebNavigationTransitionCallbackDetails;

const BY_HAND = new Set(['typed', 'auto_bookmark', 'generated', 'keyword', 'keyword_generated', 'start_page']);
/** How long after a page opens a tab its coming forward is Chrome's doing, not the person's. */
const FORWARD_MS = 1000;

/** The last two tabs in front in each window. */
const fronts = new Map<number, number[]>();
const spawned = new Set<number>();

/** The address bar, a bookmark, reload and the back button, none of which a page's listeners see. */
function isByPerson(tab: LeasedTab, { transitionType, transitionQualifiers }: Commit, sameDocument: boolean): boolean {
  if (isStepping(tab, 'navigate') || isStepping(tab, 'dialog')) return false;
  if (transitionQualifiers.includes('forward_back')) return !isStepping(tab);
  if (sameDocument || tab.control.pageIsNavigating || transitionQualifiers.includes('client_redirect')) return false;
  return (
    BY_HAND.has(transitionType) || transitionType === 'reload' || transitionQualifiers.includes('from_address_bar')
  );
}

const onLeased =
  <Details extends { tabId: number; frameId: number; frameType: string; documentLifecycle: string }>(
    handle: (tab: LeasedTab, details: Details) => void,
  ) =>
  (details: Details): void => {
    const tab = leases.onTab(details.tabId);
    // A page that was prerendered keeps a frame id of its own when it becomes the top one.
    const frameId = details.frameType === 'outermost_frame' ? 0 : details.frameId;
    if (tab && details.documentLifecycle !== 'prerender') handle(tab, { ...details, frameId });
  };

function onCommit(tab: LeasedTab, details: Commit, sameDocument: boolean): void {
  const { frameId, url } = details;
  tab.frames.committed(details);
  if (frameId === 0 && url !== 'about:blank') {
    if (isByPerson(tab, details, sameDocument)) tab.interrupt('navigation');
    tab.broker.notify('tab.changed', { lease: tab.lease, url, title: '' });
    void tab.announce();
    if (!sameDocument) {
      Object.assign(tab.control, { pageIsNavigating: false, chooser: undefined });
      // The frames of a page from the back-forward cache come back unannounced.
      void tab.frames.all();
    }
  }
  tab.happened.emit(sameDocument ? { kind: 'moved', frameId } : { kind: 'arrived', frameId, url });
}

async function putBack(chromeTab: number): Promise<void> {
  const tab = await chrome.tabs.get(chromeTab).catch(logUnless('pageGone', 'read a new tab'));
  const before = tab?.active && fronts.get(tab.windowId)?.findLast((id) => !spawned.has(id));
  if (before)
    await chrome.tabs
      .update(before, { active: true })
      .catch(logUnless('pageGone', "bring the person's tab back to the front"));
}

function onSpawn({
  sourceTabId,
  tabId: chromeTab,
  url,
}: chrome.webNavigation.WebNavigationSourceCallbackDetails): void {
  const opener = leases.onTab(sourceTabId);
  if (opener?.state !== 'held') return;
  followSpawned(opener, chromeTab);
  spawned.add(chromeTab);
  setTimeout(() => spawned.delete(chromeTab), FORWARD_MS);
  void putBack(chromeTab);
  opener.broker.notify('tab.spawned', { lease: opener.lease, chromeTab, url });
  opener.happened.emit({ kind: 'tab', chromeTab, url });
}

function keepLeasedTabsAwake(): void {
  for (const tab of leases.all)
    if (tab.state === 'held') tab.control.keepAwake().catch(logUnless(['pageGone', 'offLimits'], 'keep a tab awake'));
}

export function listenToTabs(): void {
  const { webNavigation, tabs, windows } = chrome;
  webNavigation.onBeforeNavigate.addListener(
    onLeased((tab, { frameId }) => {
      if (frameId === 0) tab.control.notePrinting(false);
      tab.happened.emit({ kind: 'leaving', frameId });
    }),
  );
  webNavigation.onCommitted.addListener(onLeased((tab, details) => onCommit(tab, details, false)));
  for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
    event.addListener(onLeased((tab, details) => onCommit(tab, details, true)));
  }
  for (const event of [webNavigation.onDOMContentLoaded, webNavigation.onCompleted]) {
    event.addListener(onLeased((tab, { frameId }) => tab.happened.emit({ kind: 'loaded', frameId })));
  }
  webNavigation.onErrorOccurred.addListener(
    onLeased((tab, { frameId, error, processId }) => {
      // An error that names a process is about a page that had arrived, and whose loading was cut short.
      const wasCutShort = processId !== -1 && error.includes('ABORTED');
      tab.happened.emit(wasCutShort ? { kind: 'loaded', frameId } : { kind: 'turned back', frameId, error });
      void tab.frames.all().then(() => tab.announce());
    }),
  );
  webNavigation.onCreatedNavigationTarget.addListener(onSpawn);
  webNavigation.onCommitted.addListener(({ tabId, url }) => void onFirstNavigation(tabId, url, false));
  webNavigation.onErrorOccurred.addListener(
    ({ tabId, url, error }) => void onFirstNavigation(tabId, url, error.includes('ABORTED')),
  );

  chrome.runtime.onMessage.addListener((message, sender) => {
    const tab = leases.onTab(sender.tab?.id ?? -1);
    if (tab?.state === 'held' && (message === 'beforeprint' || message === 'afterprint'))
      tab.control.notePrinting(message === 'beforeprint');
  });

  tabs.onUpdated.addListener((chromeTab, { title, discarded }) => {
    if (discarded) leases.onTab(chromeTab)?.lose('tab.lost');
    if (title) void leases.onTab(chromeTab)?.announce();
  });
  const onGone = (chromeTab: number): void => {
    leases.onTab(chromeTab)?.lose('tab.lost');
    link.broker?.notify('tab.closed', { chromeTab });
  };
  tabs.onRemoved.addListener(onGone);
  tabs.onReplaced.addListener((_, removed) => onGone(removed));
  tabs.onActivated.addListener(({ tabId, windowId }) => {
    fronts.set(windowId, [...(fronts.get(windowId) ?? []).slice(-2), tabId]);
    if (spawned.has(tabId)) void putBack(tabId);
    keepLeasedTabsAwake();
  });
  windows.onFocusChanged.addListener(keepLeasedTabsAwake);
  windows.onRemoved.addListener((windowId) => fronts.delete(windowId));
  void tabs.query({ active: true }).then((active) => {
    for (const { id, windowId } of active) if (id !== undefined && !fronts.has(windowId)) fronts.set(windowId, [id]);
  });
}
