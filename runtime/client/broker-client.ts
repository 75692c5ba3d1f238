import { setTimeout as delay } from 'node:timers/promises';
import type * as z from 'zod';
import { type Handlers, LinkLost, NoBroker, Peer, type ResultOf } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import { watchSilence } from '../common/silence.ts';
import { brokerForClient, type CallerPolicy, type Conversation, clientForBroker } from '../protocol/client-link.ts';
import type { ClientAnswer, Question } from '../protocol/question.ts';
import type { ToolName, ToolResult } from '../protocol/tools/tools.ts';
import { PROTOCOL, VERSION } from '../protocol/version.ts';
import { readFrames, writeFrame } from './frames.ts';
import { reinsHome } from './home.ts';
import { refused, refusedResult } from './results.ts';
import { connectToBroker, nobodyListens, socketPath } from './socket.ts';
import { type StartedBroker, startBroker } from './start-broker.ts';
import { askToYield, isNewer } from './succession.ts';

const START_MS = 20_000;
const START_POLL_MS = 20;
const HELLO_MS = 8000;
const RECONNECT_MS = 200;
const CANCEL_GRACE_MS = 5000;
const HELLO = { protocol: PROTOCOL, version: VERSION };

type BrokerMethods = typeof brokerForClient;
type Served = Handlers<typeof clientForBroker>;
type Ask = (question: Question, signal: AbortSignal) => Promise<ClientAnswer>;

interface Link {
  peer: Peer<BrokerMethods, typeof clientForBroker>;
  close(): void;
}

export interface ToolCall {
  conversation: Conversation;
  policy: CallerPolicy;
  tool: ToolName;
  input: unknown;
  signal?: AbortSignal;
  /** Puts a question to the person; its signal aborts when the answer no longer matters. Without it the extension asks. */
  ask?: Ask;
  onProgress?(message: string): void;
}

/** A client's link to the broker. It connects on first use, and again by itself whenever a broker is back. */
export class BrokerClient {
  readonly #cli: string;
  readonly #home: string;
  readonly #autoStart: boolean;
  readonly #handlers: Served;
  readonly #listeners = { connected: new Set<() => void>(), disconnected: new Set<() => void>() };
  readonly #calls = new Map<string, Pick<ToolCall, 'ask' | 'onProgress'>>();
  #link: Link | undefined;
  #dialling: Promise<Link> | undefined;
  #connecting: Promise<Link> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #closed = false;
  #lastCall = 0;

  constructor(options: { cli: string; home?: string; autoStart?: boolean; handlers?: Partial<Served> }) {
    this.#cli = options.cli;
    this.#home = options.home ?? reinsHome();
    this.#autoStart = options.autoStart ?? true;
    const unserved = (): never => {
      throw new Refusal('UNAVAILABLE', 'This client does not offer that.');
    };
    this.#handlers = {
      ...(Object.fromEntries(Object.keys(clientForBroker).map((name) => [name, unserved])) as Record<
        keyof Served,
        () => never
      >),
      ask: ({ call, question }, signal) => this.#calls.get(call)?.ask?.(question, signal) ?? 'unreachable',
      progress: ({ call, message }) => this.#calls.get(call)?.onProgress?.(message),
      ...options.handlers,
    };
  }

  get connected(): boolean {
    return this.#link !== undefined;
  }

  /** Connects ahead of the first call, starting the broker if need be. */
  async connect(): Promise<void> {
    await this.#connect();
  }

  /** Runs after every handshake, before any waiting call: the place to tell a new broker what it must know. */
  onConnected(listener: () => void): () => void {
    this.#listeners.connected.add(listener);
    return () => this.#listeners.connected.delete(listener);
  }

  onDisconnected(listener: () => void): () => void {
    this.#listeners.disconnected.add(listener);
    return () => this.#listeners.disconnected.delete(listener);
  }

  /** Throws a `Refusal`, or `LinkLost` when the broker went away before it replied. */
  async request<Name extends keyof BrokerMethods>(
    method: Name,
    params: z.input<BrokerMethods[Name]['params']>,
    { start = true } = {},
  ): Promise<ResultOf<BrokerMethods[Name]>> {
    // While connected it is written before this returns, so messages keep the order in which they were made.
    const { peer } = this.#link ?? (await (start ? this.#connect() : this.#reachBroker(false)));
    return peer.call(method, params);
  }

  /** Never throws and never sends a call twice: whatever goes wrong is in the result. */
  async callTool({ conversation, policy, tool, input, signal, ask, onProgress }: ToolCall): Promise<ToolResult> {
    const call = String(++this.#lastCall);
    this.#calls.set(call, { ask, onProgress });
    try {
      const cancelled = new Refusal('CANCELLED', 'The call was cancelled.');
      const { peer } = this.#link ?? (await unlessAborted(this.#connect(), signal, 0, cancelled));
      const passphrase = tool === 'browser_login' ? process.env.REINS_VAULT_PASSPHRASE : undefined;
      const reply = peer.call(
        'tool.call',
        { call, conversation, policy, tool, input: input ?? {}, passphrase },
        signal,
      );
      return await unlessAborted(reply, signal, CANCEL_GRACE_MS, new LinkLost());
    } catch (error) {
      return error instanceof LinkLost ? lostResult(tool) : refusedResult(Refusal.from(error));
    } finally {
      this.#calls.delete(call);
    }
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#link?.close();
  }

  #connect(): Promise<Link> {
    this.#connecting ??= this.#reachBroker(this.#autoStart).finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #reachBroker(mayStart: boolean): Promise<Link> {
    let started: StartedBroker | undefined;
    for (const deadline = performance.now() + START_MS; performance.now() < deadline; await delay(START_POLL_MS)) {
      try {
        return await this.#dial(mayStart);
      } catch (error) {
        if (!nobodyListens(error) && !(error instanceof LinkLost)) throw Refusal.from(error);
      }
      if (!mayStart) throw new NoBroker();
      if (started?.failure) throw new Refusal('UNAVAILABLE', `The broker could not start. ${started.failure}`);
      if (!started || started.ended) started = startBroker(this.#cli, this.#home);
    }
    throw new Refusal('UNAVAILABLE', 'The broker did not start in time. Run `reins doctor`.');
  }

  async #dial(mayReplace: boolean): Promise<Link> {
    if (this.#closed) throw new Refusal('UNAVAILABLE', 'This client has been closed.');
    if (this.#link) return this.#link;
    this.#dialling ??= this.#shakeHands(mayReplace).finally(() => {
      this.#dialling = undefined;
    });
    return this.#dialling;
  }

  async #shakeHands(mayReplace: boolean): Promise<Link> {
    const path = socketPath(this.#home);
    const link = await this.#open();
    try {
      const silent = new Refusal('UNAVAILABLE', 'The broker does not answer. Run `reins doctor`.');
      const hello = link.peer.call('client.hello', HELLO);
      const broker = await unlessAborted(hello, AbortSignal.timeout(HELLO_MS), 0, silent).catch((error: unknown) => {
        if (error instanceof Refusal && error.code === 'VERSION_MISMATCH') return error;
        throw error;
      });
      const outdated = broker instanceof Refusal || isNewer(VERSION, broker.version);
      if (outdated && mayReplace) {
        if ((await askToYield(path, { version: VERSION, automatic: true })) === 'gone') throw new LinkLost();
      }
      if (broker instanceof Refusal) throw broker;
      if (broker.protocol !== PROTOCOL) throw mismatch(broker);
      if (this.#closed || link.peer.closed.aborted) throw new LinkLost();
    } catch (error) {
      link.close();
      throw error;
    }
    this.#link = link;
    for (const listener of this.#listeners.connected) listener();
    return link;
  }

  async #open(): Promise<Link> {
    const socket = await connectToBroker(this.#home);
    const peer: Link['peer'] = new Peer({
      write: (frame) => writeFrame(socket, frame),
      remote: brokerForClient,
      served: clientForBroker,
      handlers: this.#handlers,
    });
    const silence = watchSilence({ probe: () => peer.call('client.hello', HELLO), onSilent: () => socket.destroy() });
    readFrames(socket, (frame) => {
      silence.heard();
      peer.receive(frame);
    });
    socket.on('close', () => {
      silence.stop();
      peer.close();
      if (this.#link?.peer !== peer) return;
      this.#link = undefined;
      this.#reconnectLater();
      for (const listener of this.#listeners.disconnected) listener();
    });
    return { peer, close: () => socket.destroySoon() };
  }

  /** Only a call starts a broker. Were this to, no broker could be stopped or replaced while a client is open. */
  #reconnectLater(): void {
    clearTimeout(this.#retry);
    if (this.#closed) return;
    this.#retry = setTimeout(() => this.#dial(false).catch(() => this.#reconnectLater()), RECONNECT_MS).unref();
  }
}

function mismatch(broker: { protocol: number; version: string }): Refusal {
  const versions = `The broker is Reins ${broker.version} (protocol ${broker.protocol}) and this client is ${VERSION} (protocol ${PROTOCOL}).`;
  return new Refusal('VERSION_MISMATCH', `${versions} Upgrade the older one and start it again.`);
}

function lostResult(tool: ToolName): ToolResult {
  if (tool !== 'browser_act' && tool !== 'browser_navigate')
    return refused('UNAVAILABLE', 'The connection to the broker was lost. List the tabs and claim yours again.');
  const detail =
    'The connection to the broker was lost mid-way, so input may or may not have reached the page. Nothing was sent ' +
    'again. Claim the tab and look before you repeat anything.';
  return { text: `uncertain ${detail}`, steps: [{ outcome: 'uncertain', detail }] };
}

/** Gives up on `work` with `error`, `graceMs` after the signal aborts, so that a hung broker cannot hang its caller. */
function unlessAborted<T>(
  work: Promise<T>,
  signal: AbortSignal | undefined,
  graceMs: number,
  error: Error,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const giveUp = (): void => {
      timer = setTimeout(() => reject(error), graceMs);
    };
    if (signal?.aborted) giveUp();
    signal?.addEventListener('abort', giveUp);
    void work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    });
  });
}
