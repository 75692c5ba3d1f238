// The worker's side of the popup: what it shows, and what its buttons do.

import { parseProfileName } from '../../../runtime/common/profile-name.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { Order, type TabInUse, type View } from '../../ui/popup/messages.ts';
import { captures } from '../dev/captures.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { profileName, saveProfileName } from '../profile-name.ts';
import { changed, onChange } from './changes.ts';
import { confirmPersonal, isWidened } from './chosen-mode.ts';
import { resume } from './notices.ts';
import { showTab } from './notifications.ts';
import { told } from './overview.ts';
import { answer, openQuestions } from './questions.ts';
import { share, sharedTabs, unshare } from './shares.ts';

/** The open popups, each with why its last order failed. */
const popups = new Map<chrome.runtime.Port, string | null>();

function inUse({ id, lease, label, state, request }: LeasedTab, tabs: chrome.tabs.Tab[]): TabInUse {
  const title = tabs.find((tab) => tab.id === id)?.title ?? '';
  const paused = state === 'blocked' ? state : request ? 'handedOff' : 'interrupted';
  return { lease, chromeTab: id, title, label, request, state: state === 'held' ? state : paused };
}

async function draw(): Promise<void> {
  const [tabs, name] = await Promise.all([chrome.tabs.query({}), profileName()]);
  const { overview, recentSteps } = told;
  const view = {
    accessMode: overview ? (overview.accessMode ?? 'restricted') : null,
    trouble: link.fault ?? null,
    widened: isWidened(),
    allowedOrigins: overview?.allowedOrigins ?? [],
    alwaysOrigins: overview?.alwaysOrigins ?? [],
    grants: overview?.grants ?? [],
    pauses: overview?.pauses ?? [],
    routines: overview?.routines ?? [],
    questions: openQuestions(),
    tabs: leases.all.map((tab) => inUse(tab, tabs)),
    captures: captures.running.map(({ tabId, label }) => ({
      chromeTab: tabId,
      label,
      title: tabs.find(({ id }) => id === tabId)?.title ?? '',
    })),
    sharedTabs: sharedTabs(),
    profileName: name,
    recentSteps,
  };
  for (const [port, failure] of popups) port.postMessage({ ...view, failure } satisfies View);
}

async function nameProfile(typed: string): Promise<void> {
  const name = parseProfileName(typed);
  await link.broker?.call('person.namedProfile', { name });
  await saveProfileName(name);
}

async function obey(order: Order): Promise<unknown> {
  const tab = 'lease' in order ? leases.get(order.lease) : undefined;
  switch (order.order) {
    case 'stopAll':
      return leases.stopEveryone('popup');
    case 'stop':
      return tab && leases.stop('popup', [tab]);
    case 'resume':
      return tab && resume(tab);
    case 'answer':
      return answer(order.id, order.answer);
    case 'show':
      return showTab(order.chromeTab);
    case 'stopCapture':
      return captures.runningIn(order.chromeTab)?.end('person');
    case 'share':
      return share(order.chromeTab);
    case 'unshare':
      return unshare(order.chromeTab);
    case 'allowPersonal':
      return confirmPersonal();
    case 'keepRestricted':
      return link.broker?.call('person.restricted', null);
    case 'nameProfile':
      return nameProfile(order.name);
    case 'dropRoutine':
      return link.broker?.call('person.droppedRoutine', { name: order.name });
    case 'allowAgain':
      return link.broker?.call('person.allowed', { scope: order.scope });
    case 'withdrawGrant':
      return link.broker?.call('person.withdrewGrant', { scope: order.scope, origin: order.origin });
    case 'allowSite':
      return link.broker?.call('person.allowedSite', { site: order.site });
    case 'removeSite':
      return link.broker?.call('person.removedSite', { origin: order.origin });
  }
}

export function servePopups(): void {
  chrome.runtime.onConnect.addListener((port) => {
    // A content script can connect too, and it runs in a page's process.
    if (port.name !== 'popup' || port.sender?.origin !== location.origin) return;
    popups.set(port, null);
    port.onDisconnect.addListener(() => popups.delete(port));
    port.onMessage.addListener(async (message) => {
      const failure = await obey(Order.parse(message)).then(
        () => null,
        (error) => Refusal.from(error).message,
      );
      if (popups.has(port)) popups.set(port, failure);
      changed();
    });
    link.broker?.notify('person.looked', null);
    changed();
  });
  onChange(() => popups.size > 0 && void draw());
  chrome.tabs.onUpdated.addListener((chromeTab, { title }) => title && leases.onTab(chromeTab) && changed());
}
