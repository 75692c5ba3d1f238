// Loaded into the top frame of a leased tab. What it draws lasts as long as the worker's port, so a worker that dies
// leaves nothing behind.
import { FaviconMarker } from './favicon.ts';
import { PRESENCE_PORT, type Showing } from './messages.ts';
import { Overlay } from './overlay.ts';

declare global {
  var reinsPresence: { overlay?: Overlay; end?(): void } | undefined;
}

const favicon = new FaviconMarker();

function present(port: chrome.runtime.Port): void {
  if (port.name !== PRESENCE_PORT) return;
  reinsPresence?.end?.();
  const overlay = new Overlay((report) => port.postMessage(report));
  const end = (): void => {
    void chrome.runtime.lastError;
    removeEventListener('pagehide', end);
    port.disconnect();
    overlay.remove();
    favicon.restore();
  };
  globalThis.reinsPresence = { overlay, end };
  port.onMessage.addListener((showing: Showing) => {
    if ('pulse' in showing) return overlay.pulse(showing.pulse);
    overlay.show(showing.notice);
    const { holder } = showing.notice;
    if (holder === 'nobody') favicon.restore();
    else void favicon.mark(holder);
  });
  port.onDisconnect.addListener(end);
  // A page that comes back from the back/forward cache may no longer be leased.
  addEventListener('pagehide', end);
}

if (!globalThis.reinsPresence) {
  globalThis.reinsPresence = {};
  chrome.runtime.onConnect.addListener(present);
}
