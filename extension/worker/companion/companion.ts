import type { Handlers } from '../../../runtime/common/peer.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { unlistedSite } from '../../../runtime/common/sites.ts';
import { BRIDGE_OFF, type companionWorkerForBroker } from '../../../runtime/protocol/companion-link.ts';
import { PanelOrder, type PanelState } from '../../ui/panel/messages.ts';
import { captures } from '../dev/captures.ts';
import { leases } from '../leases.ts';
import { link } from '../link.ts';
import { onChange } from '../person/changes.ts';
import { requireConfirmedMode } from '../person/chosen-mode.ts';
import { told } from '../person/overview.ts';
import { currentPage } from './current-page.ts';
import { pointing } from './pointing.ts';

let address: string | null = null;

export const companionCommands: Handlers<typeof companionWorkerForBroker> = {
  'companion.state': (state) => {
    address = state.address;
    currentPage.follow(state);
  },
  'companion.read': ({ chromeTab, maxChars }) => {
    requireConfirmedMode();
    return currentPage.read(chromeTab, maxChars);
  },
};

const ORDERS: Record<PanelOrder['panel'], (order: PanelOrder) => unknown> = {
  state: () => {},
  stop: () => leases.stopEveryone('side panel'),
  stopCapture: () => captures.end('person'),
  stopSharing: () => currentPage.stop(),
  point: ({ windowId }) => pointing.start(windowId),
  allowSite: ({ site = '' }) =>
    link.broker?.call('person.allowedSite', { site }).catch((error) => pointing.showNote(Refusal.from(error).message)),
  cancelPoint: () => pointing.cancel(),
};

async function panelState(windowId: number): Promise<PanelState> {
  const [active] = await chrome.tabs.query({ active: true, windowId });
  const { overview } = told;
  const isRestricted = overview && overview.accessMode !== 'personal';
  const bridgeOff = !link.broker && link.fault === BRIDGE_OFF;
  return {
    link: link.broker ? 'connected' : bridgeOff ? 'bridgeOff' : 'disconnected',
    fault: bridgeOff ? undefined : link.fault,
    address,
    held: leases.all.length,
    capturing: captures.running.length > 0,
    sharing: currentPage.sharing,
    lastPage: currentPage.last,
    unlistedSite: isRestricted ? unlistedSite(active?.url, overview.allowedOrigins) : undefined,
    picking: pointing.isPicking,
    note: pointing.note,
  };
}

/** The side panel, the current page and pointing. */
export function serveCompanion(): void {
  currentPage.listen();
  pointing.listen();
  onChange(() => currentPage.noteAllowedSites(told.overview?.allowedOrigins ?? []));
  link.closed.on(() => currentPage.follow({ sharing: false }));
  chrome.runtime.onMessage.addListener((message, sender, reply) => {
    const order = PanelOrder.safeParse(message).data;
    // A page's script can send messages too.
    if (!order || sender.origin !== location.origin) return;
    ORDERS[order.panel](order);
    void panelState(order.windowId).then(reply);
    return true;
  });
}
