import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type * as z from 'zod';
import { logFailure } from '../common/log.ts';
import { type Handlers, LinkLost, NoBroker, Peer, type ResultOf } from '../common/peer.ts';
import { Refusal } from '../common/refusal.ts';
import { watchSilence } from '../common/silence.ts';
import { brokerForClient, type CallerPolicy, type Conversation, clientForBroker } from '../protocol/client-link.ts';
import type { ClientAnswer, Question } from '../protocol/question.ts';
import type { SheetRow } from '../protocol/routine.ts';
import type { ToolName, ToolResult } from '../protocol/tools/tools.ts';
import { PROTOCOL, VERSION } from '../protocol/version.ts';
import { readFrames, writeFrame } from './frames.ts';
import { reinsHome } from './home.ts';
import { refused, refusedResult } from './results.ts';
import { withLocalScreenshot } from './screenshots.ts';
import { ServedWorkspace } from './served-workspace.ts';
import { isObject } from './slips.ts';
import { connectToBroker, nobodyListens, socketPath } from './socket.ts';
import { type StartedBroker, startBroker } from './start-broker.ts';
import { askToYield, isNewer } from './succession.ts';
import { connectVia, viaCommand } from './via.ts';

const START_MS = 20_000;
const START_POLL_MS = 20;
const HELLO_MS = 8000;
/** Time for a login on another machine, and for a broker to start there. */
const VIA_HELLO_MS = 20_000;
const VIA_PAUSE_MS = 60_000;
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
  /** For a routine's run: its row, and what must be done before that may leave. If it throws, the row does not. */
  sheet?: SheetRow & { onSending(): void };
}

interface RunningCall extends Pick<ToolCall, 'ask' | 'onProgress' | 'sheet'> {
  workspace: ServedWorkspace | undefined;
}

/**
 * A client's link to the broker. It connects on first use, and again by itself whenever a broker is back.
 * With `$REINS_VIA`, and no `home` to name a broker of this machine, it goes through that command instead.
 */
export class BrokerClient {
  readonly #cli: string;
  readonly #home: string;
  readonly #via: string | undefined;
  readonly #autoStart: boolean;
  readonly #handlers: Served;
  readonly #listeners = { connected: new Set<() => void>(), disconnected: new Set<() => void>() };
  readonly #calls = new Map<string, RunningCall>();
  #link: Link | undefined;
  /** A command of `$REINS_VIA` that has not answered yet. Left running, it would keep this process alive. */
  #opening: Link | undefined;
  #viaFailure: { error: Refusal; at: number } | undefined;
  #dialling: Promise<Link> | undefined;
  #connecting: Promise<Link> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #closed = false;
  #lastCall = 0;

  constructor(options: { cli: string; home?: string; via?: string; autoStart?: boolean; handlers?: Partial<Served> }) {
    this.#cli = options.cli;
    this.#home = options.home ?? reinsHome();
    this.#via = options.via ?? (options.home === undefined ? viaCommand() : undefined);
    this.#autoStart = options.autoStart ?? true;
    const unserved = (): never => {
      throw new Refusal('UNAVAILABLE', 'This client does not offer that.');
    };
    const workspaceOf = (call: string): ServedWorkspace => this.#calls.get(call)?.workspace ?? unserved();
    this.#handlers = {
      ...(Object.fromEntries(Object.keys(clientForBroker).map((name) => [name, unserved])) as Record<
        keyof Served,
        () => never
      >),
      ask: ({ call, question }, signal) => this.#calls.get(call)?.ask?.(question, signal) ?? 'unreachable',
      progress: ({ call, message }) => this.#calls.get(call)?.onProgress?.(message),
      'row.sending': ({ call }) => {
        (this.#calls.get(call)?.sheet ?? unserved()).onSending();
        return null;
      },
      'workspace.read': ({ call, path, offset }) => workspaceOf(call).read(path, offset),
      'workspace.write': (piece) => workspaceOf(piece.call).write(piece),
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
    // A relay would start a broker, and without a link there is nothing that this client holds.
    if (this.#via && !this.#link && !start) throw new NoBroker();
    // DSH's card polls for the status, which must not repeat a failed login every second.
    const failure = method === 'status' ? this.#viaFailure : undefined;
    if (failure && performance.now() - failure.at < VIA_PAUSE_MS) throw failure.error;
    // While connected it is written before this returns, so messages keep the order in which they were made.
    const { peer } = this.#link ?? (await (start ? this.#connect() : this.#reachBroker(false)));
    return peer.call(method, params);
  }

  /** Never throws and never sends a call twice: whatever goes wrong is in the result. */
  async callTool({ conversation, policy, tool, input, signal, ask, onProgress, sheet }: ToolCall): Promise<ToolResult> {
    const call = String(++this.#lastCall);
    const workspace = this.#via ? new ServedWorkspace(policy, this.#home) : undefined;
    this.#calls.set(call, { ask, onProgress, sheet, workspace });
    try {
      const cancelled = new Refusal('CANCELLED', 'The call was cancelled.');
      const { peer } = this.#link ?? (await unlessAborted(this.#connect(), signal, 0, cancelled));
      const passphrase =
        ['browser_login', 'browser_routine'].includes(tool) && !this.#via
          ? process.env.REINS_VAULT_PASSPHRASE
          : undefined;
      const reply = peer.call(
        'tool.call',
        { call, conversation, policy, tool, input: input ?? {}, passphrase, sheet },
        signal,
      );
      const result = await unlessAborted(reply, signal, CANCEL_GRACE_MS, new LinkLost());
      return this.#via ? await withLocalScreenshot(result, this.#home) : result;
    } catch (error) {
      return error instanceof LinkLost ? lostResult(tool, input) : refusedResult(Refusal.from(error));
    } finally {
      this.#calls.delete(call);
      await workspace?.close().catch(logFailure('remove an unfinished file'));
    }
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#link?.close();
    this.#opening?.close();
  }

  #connect(): Promise<Link> {
    // A relay gets one try, since a login that fails again and again gets its machine banned.
    this.#connecting ??= (this.#via ? this.#dial(false) : this.#reachBroker(this.#autoStart)).finally(() => {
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
    this.#dialling ??= (this.#via ? this.#openRemote(this.#via) : this.#openLocal(mayReplace)).finally(() => {
      this.#dialling = undefined;
    });
    return this.#dialling;
  }

  async #openLocal(mayReplace: boolean): Promise<Link> {
    const socket = await connectToBroker(this.#home);
    return this.#shakeHands(
      this.#linkOver(socket, () => socket.destroySoon()),
      mayReplace,
    );
  }

  async #openRemote(command: string): Promise<Link> {
    const { stream, close, failure } = connectVia(command);
    this.#viaFailure = undefined;
    this.#opening = this.#linkOver(stream, close);
    try {
      return await this.#shakeHands(this.#opening, false);
    } catch (cause) {
      const error = cause instanceof Refusal && cause.code === 'VERSION_MISMATCH' ? cause : failure();
      this.#viaFailure = { error, at: performance.now() };
      throw error;
    } finally {
      this.#opening = undefined;
    }
  }

  async #shakeHands(link: Link, mayReplace: boolean): Promise<Link> {
    try {
      const timeUp = AbortSignal.timeout(this.#via ? VIA_HELLO_MS : HELLO_MS);
      const silent = new Refusal('UNAVAILABLE', 'The broker does not answer. Run `reins doctor`.');
      const hello = link.peer.call('client.hello', HELLO);
      const broker = await unlessAborted(hello, timeUp, 0, silent).catch((error: unknown) => {
        if (error instanceof Refusal && error.code === 'VERSION_MISMATCH') return error;
        throw error;
      });
      const outdated = broker instanceof Refusal || isNewer(VERSION, broker.version);
      if (outdated && mayReplace) {
        if ((await askToYield(socketPath(this.#home), { version: VERSION, automatic: true })) === 'gone')
          throw new LinkLost();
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

  #linkOver(socket: Duplex, close: () => void): Link {
    const peer: Link['peer'] = new Peer({
      write: (frame) => writeFrame(socket, frame),
      remote: brokerForClient,
      served: clientForBroker,
      handlers: this.#handlers,
    });
    const silence = watchSilence({ probe: () => peer.call('client.hello', HELLO), onSilent: () => socket.destroy() });
    // Any byte counts, because one large frame can take a while on a slow link.
    socket.on('data', silence.heard);
    readFrames(socket, (frame) => peer.receive(frame));
    socket.on('close', () => {
      silence.stop();
      peer.close();
      if (this.#link?.peer !== peer) return;
      this.#link = undefined;
      this.#reconnectLater();
      for (const listener of this.#listeners.disconnected) listener();
    });
    return { peer, close };
  }

  /** Only a call starts a broker. Were this to, no broker could be stopped or replaced while a client is open. */
  #reconnectLater(): void {
    clearTimeout(this.#retry);
    // A relay starts a broker, so that link too comes back only when it is next used.
    if (this.#closed || this.#via) return;
    this.#retry = setTimeout(() => this.#dial(false).catch(() => this.#reconnectLater()), RECONNECT_MS).unref();
  }
}

function mismatch(broker: { protocol: number; version: string }): Refusal {
  const versions = `The broker is Reins ${broker.version} (protocol ${broker.protocol}) and this client is ${VERSION} (protocol ${PROTOCOL}).`;
  return new Refusal('VERSION_MISMATCH', `${versions} Upgrade the older one and start it again.`);
}

function lostResult(tool: ToolName, input: unknown): ToolResult {
  const isRun = tool === 'browser_routine' && isObject(input) && /^\s*run\s*$/i.test(String(input.action));
  if (tool !== 'browser_act' && tool !== 'browser_navigate' && !isRun)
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
