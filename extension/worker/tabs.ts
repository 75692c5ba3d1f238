import { isExpected, logUnless } from '../../runtime/common/log.ts';
import type { ChromeTab, Download } from '../../runtime/protocol/browser-link.ts';
import { attach, cdpOn, detach } from './cdp.ts';
import { agentTabs } from './person/agent-tabs.ts';
import { requireConfirmedMode } from './person/chosen-mode.ts';
import { isShared } from './person/shares.ts';
import { pause } from './signal.ts';

/** Chrome gives a page that hangs about a second to unload. */
const CLOSING_MS = 5000;

export async function listTabs(): Promise<ChromeTab[]> {
  requireConfirmedMode();
  const [tabs, front] = await Promise.all([
    chrome.tabs.query({}),
    chrome.windows.getLastFocused().catch(logUnless('pageGone', 'find the front window')),
  ]);
  const inFront = ({ windowId }: chrome.tabs.Tab): number => Number(windowId === front?.id);
  return tabs
    .toSorted((one, other) => inFront(other) - inFront(one))
    .flatMap(({ id, title = '', url, pendingUrl, active }) =>
      id === undefined
        ? []
        : [{ chromeTab: id, title, url: url || pendingUrl || '', active, shared: isShared(id, url) }],
    );
}

export async function createTab(): Promise<number> {
  requireConfirmedMode();
  const url = 'about:blank';
  // On a Mac the browser runs on with no window.
  const tab = await chrome.tabs
    .create({ url, active: false })
    .catch(async () => (await chrome.windows.create({ url, focused: false }))?.tabs?.[0]);
  if (tab?.id === undefined) throw new Error('Chrome opened no tab.');
  return tab.id;
}

export async function closeTabs(chromeTabs: number[]): Promise<void> {
  const untouched = await agentTabs.readyToClose(chromeTabs);
  const attempts = await Promise.allSettled(
    untouched.map((id) => closeUnasked(id).catch(() => chrome.tabs.remove(id))),
  );
  for (const attempt of attempts)
    if (attempt.status === 'rejected' && !isExpected(attempt.reason, 'pageGone')) throw attempt.reason;
}

/** `tabs.remove` lets a page ask "Leave site?", which would bring it to the front and keep it open. */
async function closeUnasked(chromeTab: number): Promise<void> {
  const { promise: closed, resolve } = Promise.withResolvers<void>();
  const onRemoved = (removed: number): unknown => removed === chromeTab && resolve();
  const user = { onEvent() {}, onDetach() {} };
  chrome.tabs.onRemoved.addListener(onRemoved);
  try {
    await attach(chromeTab, user);
    const cdp = cdpOn(chromeTab);
    const { targetInfo } = await cdp('Target.getTargetInfo');
    await cdp('Target.closeTarget', { targetId: targetInfo.targetId });
    await Promise.race([closed, pause(CLOSING_MS)]);
  } finally {
    chrome.tabs.onRemoved.removeListener(onRemoved);
    void detach(chromeTab, user);
  }
}

/** Chrome's downloads do not name their tab, so one is known by its address and time. */
export async function findDownload(url: string, startedAt: number): Promise<Download | null> {
  const recent = await chrome.downloads.search({ startedAfter: new Date(startedAt - 60_000).toISOString() });
  const offBy = ({ startTime }: chrome.downloads.DownloadItem): number => Math.abs(Date.parse(startTime) - startedAt);
  const [item] = recent
    .filter((each) => each.finalUrl === url || each.url === url)
    .sort((one, other) => offBy(one) - offBy(other));
  if (!item) return null;
  return {
    name: item.filename.split(/[\\/]/).at(-1) ?? '',
    path: item.filename,
    bytes: item.bytesReceived,
    state: item.state,
  };
}
