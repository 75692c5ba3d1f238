import { languageOf } from '../../runtime/common/languages.ts';
import { logFailure, logUnless } from '../../runtime/common/log.ts';
import { type Handlers, Peer, type ResultOf } from '../../runtime/common/peer.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { type SilenceWatch, watchSilence } from '../../runtime/common/silence.ts';
import { brokerForWorker, workerForBroker } from '../../runtime/protocol/browser-link.ts';
import { PROTOCOL, VERSION } from '../../runtime/protocol/version.ts';
import { language } from '../ui/popup-text.ts';
import { profileName } from './profile-name.ts';
import { pause, Signal } from './signal.ts';
import { directTicket, type Listener, overHost, overSocket, type Wire } from './wires.ts';

export type Broker = Peer<typeof brokerForWorker, typeof workerForBroker>;
type Welcome = ResultOf<(typeof brokerForWorker)['browser.hello']>;
type Serve = (broker: () => Broker) => Handlers<typeof workerForBroker>;

const RETRY_MS = { first: 100, longest: 5000 };
const BRANDS = /Edge|Brave|Opera|Vivaldi|Google Chrome/;

/** Chrome's tab ids last as long as the browser runs, and so does its session storage. */
async function sessionId(): Promise<string> {
  const { session = crypto.randomUUID() } = await chrome.storage.session.get<{ session?: string }>('session');
  await chrome.storage.session.set({ session });
  return session;
}

function brand(): string {
  const { brands } = (navigator as Navigator & { userAgentData: { brands: Array<{ brand: string }> } }).userAgentData;
  return brands.find((each) => BRANDS.test(each.brand))?.brand ?? 'Chromium';
}

/** The connection to the broker. It comes back by itself. */
class Link {
  readonly opened = new Signal<[Broker, Welcome]>();
  readonly closed = new Signal();
  /** A host has started or a broker has answered, and either may be of a new release. */
  readonly met = new Signal();
  /** Set while a broker has accepted the handshake. */
  broker: Broker | undefined;
  /** Why there is no connection, if it is more than that no broker runs. */
  fault: string | undefined;
  /** Set in the agent's own browser, where it names the launch. */
  own: string | undefined;
  #peer: Broker | undefined;
  #silence: SilenceWatch | undefined;
  #trying: Promise<never> | undefined;

  connect(serve: Serve): void {
    this.#trying ??= this.#keepTrying(serve);
  }

  async #keepTrying(serve: Serve): Promise<never> {
    const listener: Listener = {
      hosted: ({ own }) => {
        this.fault = undefined;
        this.own = own;
        this.met.emit();
      },
      connected: (wire) => void this.#handshake(wire, serve),
      received: (frame) => {
        this.#silence?.heard();
        this.#peer?.receive(frame);
      },
      disconnected: () => this.#hangUp(),
    };
    for (let retryMs = RETRY_MS.first; ; await pause(retryMs)) {
      const noHost = await overHost(listener);
      const ticket = noHost && (await directTicket());
      if (ticket) await overSocket(ticket, listener);
      this.fault =
        noHost && !ticket
          ? `The native host is not running (${noHost}). Run \`reins setup\`. In DSH, Settings > Plugins > Reins gives the command.`
          : undefined;
      this.#hangUp();
      retryMs = this.fault ? Math.min(2 * retryMs, RETRY_MS.longest) : RETRY_MS.first;
    }
  }

  async #handshake({ write, cut }: Wire, serve: Serve): Promise<void> {
    this.#hangUp();
    // The broker pings, so there is no need to ask it anything.
    this.#silence = watchSilence({ probe: async () => {}, onSilent: cut });
    const peer: Broker = new Peer({
      write,
      remote: brokerForWorker,
      served: workerForBroker,
      handlers: serve(() => peer),
    });
    this.#peer = peer;
    try {
      const [session, fileAccess] = await Promise.all([sessionId(), chrome.extension.isAllowedFileSchemeAccess()]);
      const welcome = await peer.call('browser.hello', {
        protocol: PROTOCOL,
        version: VERSION,
        name: brand(),
        profile: await profileName(),
        language: languageOf(language),
        session,
        fileAccess,
        own: this.own,
      });
      this.broker = peer;
      this.fault = undefined;
      this.opened.emit(peer, welcome);
    } catch (error) {
      if (!(error instanceof Refusal)) return logUnless('disconnected', 'connect to the broker')(error);
      logFailure('connect to the broker')(error);
      this.fault = error.message;
      this.#silence?.stop();
    }
    this.met.emit();
  }

  #hangUp(): void {
    this.#silence?.stop();
    this.#peer?.close();
    this.#peer = undefined;
    this.broker = undefined;
    this.closed.emit();
  }
}

export const link = new Link();
