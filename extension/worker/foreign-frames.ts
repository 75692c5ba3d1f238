// Chrome takes the debugger off a tab as soon as another extension's frame starts to load in it, which a password
// manager's does whenever a field is focused. This suspends such frames, attaches again, and lets work go on.
import { logUnless } from '../../runtime/common/log.ts';
import type { foreignFramesApi } from '../page/foreign-frames.ts';
import { type Cdp, cdpOn } from './cdp.ts';
import type { Control } from './control.ts';
import type { Fence } from './fence.ts';
import type { Input } from './input.ts';
import { pause } from './signal.ts';

const REATTACH_MS = 1500;
const RETRY_MS = 25;
const FRAME_ANSWER_MS = 500;
/** A frame that is back within this time, with no input between, was put back by its extension. */
const RELAPSE_MS = 1000;
const MAX_RELAPSES = 8;

/** Chrome refused the command before it reached the page. */
const NOT_SENT = /Debugger is not attached|chrome-extension:\/\//;
const CUT_OFF = /Detached while/;

export const isForeignFrameFault = (error: unknown): boolean =>
  error instanceof Error && error.message.includes('chrome-extension://');

interface RecoverableTab extends Fence {
  readonly control: Control;
  readonly input: Input;
  isOnWeb(): Promise<boolean>;
  waitOutBlock(): Promise<void>;
}

export class ForeignFrames {
  /** Set while the debugger is being put back. */
  recovery: Promise<void> | undefined;
  readonly #tab: RecoverableTab;
  /** How often the debugger has been lost. */
  #losses = 0;
  #relapses = 0;
  #last = { recoveredAt: Number.NEGATIVE_INFINITY, sent: 0 };
  #suspended = false;

  constructor(tab: RecoverableTab) {
    this.#tab = tab;
  }

  /**
   * A command that Chrome refused for want of the debugger is sent once that is back. Input that was on its way is never
   * sent again: the page knows whether it came, and the step is judged from there.
   */
  readonly cdp: Cdp = async (method, params, session) => {
    const tab = this.#tab;
    for (;;) {
      try {
        return await cdpOn(tab.id)(method, params, session);
      } catch (error) {
        const { message } = error as Error;
        if (tab.control.isOpeningApp || !(NOT_SENT.test(message) || CUT_OFF.test(message))) throw error;
        await (this.recovery ?? this.recover());
        tab.requireHeld();
        if (NOT_SENT.test(message)) continue;
        if (method.startsWith('Input.')) return undefined as never;
        throw error;
      }
    }
  };

  /** Runs work that sends no input, and runs it again if it failed because the debugger was lost under it. */
  async repeating<Result>(work: () => Promise<Result>): Promise<Result> {
    for (let repeats = 0; ; repeats++) {
      const losses = this.#losses;
      try {
        return await work();
      } catch (error) {
        await this.recovery;
        if (losses === this.#losses || this.#tab.state !== 'held' || repeats === MAX_RELAPSES) throw error;
      }
    }
  }

  /** Ends with the debugger back on, or with the lease no longer held. */
  recover(): Promise<void> {
    this.#losses++;
    this.recovery ??= this.#reattach().then((isBack) => {
      this.recovery = undefined;
      if (!isBack && this.#tab.state === 'held') void this.#tab.waitOutBlock();
    });
    return this.recovery;
  }

  async arePresent(): Promise<boolean> {
    return (await this.#askAll('hasForeignFrame')).includes(true);
  }

  /** When a lease ends, each page does this by itself. */
  async restore(): Promise<void> {
    if (!this.#suspended) return;
    this.#suspended = false;
    await this.#askAll('restoreForeignFrames');
  }

  /** Whether it worked. */
  async #reattach(): Promise<boolean> {
    const tab = this.#tab;
    const isRelapse = performance.now() - this.#last.recoveredAt < RELAPSE_MS && tab.input.sent === this.#last.sent;
    this.#relapses = isRelapse ? this.#relapses + 1 : 0;
    if (this.#relapses > MAX_RELAPSES) return false;
    for (const deadline = performance.now() + REATTACH_MS; performance.now() < deadline; await pause(RETRY_MS)) {
      if (!(await tab.isOnWeb()) || tab.state !== 'held') return false;
      this.#suspended = true;
      if ((await this.#askAll('suspendForeignFrames')).includes(false)) continue;
      if (tab.state !== 'held') return false;
      const losses = this.#losses;
      const [taken] = await Promise.allSettled([tab.control.take()]);
      if (tab.state !== 'held') {
        await tab.control.giveUp();
        return false;
      }
      if (taken.status === 'rejected' || losses !== this.#losses) continue;
      this.#last = { recoveredAt: performance.now(), sent: tab.input.sent };
      return true;
    }
    return false;
  }

  /** Asks each frame's sentinel, since a frame that the agent may not read blocks the debugger all the same. */
  async #askAll(method: keyof typeof foreignFramesApi): Promise<unknown[]> {
    const asking = chrome.scripting
      .executeScript({
        target: { tabId: this.#tab.id, allFrames: true },
        func: (name: string) => globalThis.reinsSentinel?.api[name]?.(),
        args: [method],
        injectImmediately: true,
      })
      .catch(logUnless(['pageGone', 'offLimits'], "deal with another extension's frames"));
    const answers = await Promise.race([asking, pause(FRAME_ANSWER_MS)]);
    return answers?.map(({ result }) => result) ?? [];
  }
}
