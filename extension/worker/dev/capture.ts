import { logUnless, settleAll } from '../../../runtime/common/log.ts';
import type { CaptureEnd } from '../../../runtime/protocol/developer-link.ts';
import { attach, type Cdp, type CdpEvent, cdpOn, type DebuggerUser, detach, followFrames } from '../cdp.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { Signal } from '../signal.ts';
import { MAX_READ_CHARS } from './bodies.ts';
import { ConsoleLog, reportSlowScripts, TIMER } from './console-log.ts';
import { Contexts } from './contexts.ts';
import { NetworkLog } from './network-log.ts';
import { BodyBudget, Recording } from './recording.ts';
import { Sites } from './sites.ts';

/** Chrome holds a body only until it has been read from here. */
const BUFFERED = {
  maxTotalBufferSize: 10 * MAX_READ_CHARS,
  maxResourceBufferSize: 2 * MAX_READ_CHARS,
  maxPostDataSize: MAX_READ_CHARS,
};
/** For events alone. To Chrome, a size of 0 means no limit. */
export const UNBUFFERED = { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 };

const budget = new BodyBudget();

/** One recording of one tab. It keeps the debugger on by itself, so it outlasts the lease, and it can send no input. */
export class Capture implements DebuggerUser {
  readonly tabId: number;
  readonly scope: string;
  /** The conversation's name, for the person. */
  readonly label: string;
  readonly raw: boolean;
  readonly recording = new Recording(budget);
  readonly contexts = new Contexts();
  readonly finished = new Signal<[CaptureEnd]>();
  ended: CaptureEnd | null = null;
  readonly #cdp: Cdp;
  readonly #sites: Sites;
  readonly #listeners: Array<{ onEvent(event: CdpEvent): void }>;
  /** Each session, with the script that it runs in new documents. */
  readonly #sessions = new Map<string | undefined, Promise<{ identifier: string }>>();

  constructor({ id, scope, label, permit }: LeasedTab, raw: boolean) {
    this.tabId = id;
    this.scope = scope;
    this.label = label;
    this.raw = raw;
    this.#cdp = cdpOn(id);
    this.#sites = new Sites(permit);
    this.#listeners = [
      this.#sites,
      this.contexts,
      new NetworkLog(this.recording, this.#sites, this.#cdp, raw),
      new ConsoleLog(this.recording, this.#sites, this.contexts, raw),
    ];
  }

  /** A new frame waits until it is being recorded, or its first requests would be missed. */
  get holdsNewFrames(): boolean {
    return !this.ended;
  }

  async start(): Promise<void> {
    await attach(this.tabId, this);
    await this.#learnFrames(undefined);
    await this.#record(undefined);
  }

  end(why: CaptureEnd): void {
    if (this.ended) return;
    this.ended = why;
    const cdp = this.#cdp;
    // A lease may keep the debugger on, so these are undone by hand.
    for (const [session, script] of this.#sessions) {
      void settleAll(
        [
          script.then((added) => cdp('Page.removeScriptToEvaluateOnNewDocument', added, session)),
          cdp('Runtime.removeBinding', { name: TIMER }, session),
          cdp('Runtime.disable', undefined, session),
          cdp('Log.disable', undefined, session),
          cdp('Network.enable', UNBUFFERED, session),
          followFrames(this.tabId, session),
        ],
        ['pageGone', 'offLimits'],
        'stop recording',
      );
    }
    void detach(this.tabId, this);
    this.finished.emit(why);
  }

  onEvent(event: CdpEvent): void {
    if (this.ended) return;
    for (const listener of this.#listeners) listener.onEvent(event);
    const { method, params, session } = event;
    if (method === 'Target.attachedToTarget') {
      // A waiting frame answers nothing until it is let go, and announces its document then.
      const known = params.waitingForDebugger ? undefined : this.#learnFrames(params.sessionId);
      const record = (): Promise<unknown> => this.#record(params.sessionId);
      (known?.then(record) ?? record()).catch(logUnless(['pageGone', 'offLimits'], 'record a new frame'));
    } else if (method === 'Target.detachedFromTarget') {
      this.#sessions.delete(params.sessionId);
    } else if (method === 'Page.frameNavigated' && params.type === 'BackForwardCacheRestore') {
      this.#learnFrames(session).catch(logUnless(['pageGone', 'offLimits'], "list a restored page's frames"));
    }
  }

  onDetach(reason: string): void {
    this.end(reason === 'canceled_by_user' ? 'person' : 'detached');
  }

  async #learnFrames(session: string | undefined): Promise<void> {
    this.#sites.learn((await this.#cdp('Page.getFrameTree', undefined, session)).frameTree);
  }

  async #record(session: string | undefined): Promise<void> {
    if (this.ended) return;
    const cdp = this.#cdp;
    const enabled = [
      cdp('Page.enable', {}, session),
      cdp('Network.enable', BUFFERED, session),
      cdp('Runtime.enable', undefined, session),
      cdp('Log.enable', undefined, session),
      cdp('Runtime.addBinding', { name: TIMER, executionContextName: TIMER }, session),
      followFrames(this.tabId, session),
    ];
    const source = `(${reportSlowScripts})(${JSON.stringify(TIMER)})`;
    const script = cdp(
      'Page.addScriptToEvaluateOnNewDocument',
      { source, worldName: TIMER, runImmediately: true },
      session,
    );
    this.#sessions.set(session, script);
    await Promise.all([...enabled, script]);
  }
}
