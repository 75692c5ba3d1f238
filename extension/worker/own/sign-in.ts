import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { type Credentials, cookiesOf, isOnSite } from '../../../runtime/common/sign-in.ts';
import { READ_STORAGE, SiteStorage } from '../../../runtime/common/site-storage.ts';
import { attach, cdpOn, type DebuggerUser, detach } from '../cdp.ts';
import { createTab } from '../tabs.ts';

/**
 * One site's cookies and one origin's storage. They are read in a background tab that shows an empty page of
 * the origin, so none of the site's scripts run and its server hears nothing. Other sites' cookies stay in here.
 */
export async function readSignIn(origin: string, site: string): Promise<Credentials> {
  const { protocol, hostname } = new URL(origin);
  if (!/^https?:$/.test(protocol) || !isOnSite(hostname, site))
    throw new Refusal('INVALID_ARGUMENT', `${origin} is not a page of ${site}.`);
  const tabId = await createTab();
  const cdp = cdpOn(tabId);
  const reader: DebuggerUser = {
    onEvent({ method, params }) {
      if (method !== 'Fetch.requestPaused') return;
      const responseHeaders = [{ name: 'Content-Type', value: 'text/html' }];
      cdp('Fetch.fulfillRequest', { requestId: params.requestId, responseCode: 200, responseHeaders, body: '' }).catch(
        logUnless('pageGone', 'serve the blank page'),
      );
    },
    onDetach() {},
  };
  try {
    await attach(tabId, reader);
    await cdp('Network.enable', {});
    await Promise.all([cdp('Fetch.enable', {}), cdp('Network.setBypassServiceWorker', { bypass: true })]);
    await cdp('Page.navigate', { url: origin });
    const { result } = await cdp('Runtime.evaluate', {
      expression: READ_STORAGE,
      awaitPromise: true,
      returnByValue: true,
    });
    const stored = SiteStorage.safeParse(result.value).data;
    if (!stored) throw new Refusal('UNAVAILABLE', `The person's browser would not open the storage of ${origin}.`);
    return { cookies: cookiesOf(site, await cdp('Storage.getCookies', {})), ...stored };
  } finally {
    await chrome.tabs.remove(tabId).catch(logUnless('pageGone', 'close the tab that read the sign-in'));
    await detach(tabId, reader);
  }
}
