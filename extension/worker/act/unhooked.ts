// A page that kept `fetch` in a variable before the hook came sends requests that the hook never sees.
// Chrome's own network events, which are on while a tab is leased, are passed to the page script in their place.
import type { NetworkEvent } from '../../page/effects/causes.ts';
import type { CdpEvent } from '../cdp.ts';
import type { Frame, FramedTab } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { orNothing } from '../see/subframes.ts';
import { DocumentGone } from '../withholding.ts';

/** Requests that begin later than this after a step's input are not passed on. */
const FOLLOW_MS = 15_000;
const MAX_OUT = 200;
const CATCH_UP_MS = 1000;

class Relay {
  frame: Frame;
  inputAt = 0;
  /** Whether a fetch that may be a write has been passed on since the last input. */
  sawWrite = false;
  readonly #out = new Map<string, { frame: Frame; url: string }>();

  constructor(frame: Frame) {
    this.frame = frame;
  }

  onEvent({ method, params }: CdpEvent): void {
    if (method === 'Network.requestWillBeSent') {
      const isRecent = performance.now() - this.inputAt < FOLLOW_MS;
      if (params.type !== 'Fetch' || params.redirectResponse || !isRecent) return;
      const { url, method: verb } = params.request;
      this.sawWrite ||= verb !== 'GET';
      if (this.#out.size >= MAX_OUT) this.#out.delete(this.#out.keys().next().value as string);
      this.#out.set(params.requestId, { frame: this.frame, url });
      tell(this.frame, { kind: 'sent', url, method: verb, at: params.wallTime * 1000 });
    } else if (method === 'Network.responseReceived') {
      this.#end(params.requestId, params.response.status);
    } else if (method === 'Network.loadingFailed') {
      this.#end(params.requestId, params.canceled ? null : 0);
    }
  }

  #end(requestId: string, status: number | null): void {
    const request = this.#out.get(requestId);
    this.#out.delete(requestId);
    if (request) tell(request.frame, { kind: 'ended', url: request.url, status });
  }
}

function tell(frame: Frame, event: NetworkEvent): void {
  if (frame.gone) return;
  frame.send('noteNetworkEvent', event).catch((error) => {
    if (!(error instanceof DocumentGone)) throw error;
  });
}

const relays = new WeakMap<FramedTab, Relay>();

/** Called just before input is sent to a frame. */
export function relayRequestsTo(frame: Frame): void {
  const known = relays.get(frame.tab);
  const relay = known ?? new Relay(frame);
  if (!known) frame.tab.cdpEvents.on((event) => relay.onEvent(event));
  relays.set(frame.tab, relay);
  relay.frame = frame;
  relay.inputAt = performance.now();
  relay.sawWrite = false;
}

/** Whether the page has sent a write by `fetch` since the last input. Chrome may tell of it after the page's verdict. */
export async function hasRelayedWrite(tab: LeasedTab, frame: Frame): Promise<boolean> {
  // Chrome sends a session's pending events before its answer to any command.
  const sessions = frame.parent ? [undefined, ...tab.control.sessions] : [undefined];
  await Promise.all(
    sessions.map((session) => orNothing(tab.cdp('Runtime.evaluate', { expression: '0' }, session), CATCH_UP_MS)),
  );
  return relays.get(tab)?.sawWrite ?? false;
}
