import { EventEmitter } from 'node:events';
import * as z from 'zod';
import { logUnless } from '../../common/log.ts';
import type { PageSession } from '../../common/page-session.ts';
import type { DevTools } from '../shared/devtools.ts';

const LOAD_MS = 15_000;

export const Target = z.object({ targetId: z.string() });

/** The broker's session on one tab, for as long as that is open. Only a session that saw a dialog open can answer it. */
export class OpenPage implements PageSession {
  readonly target: string;
  /** Ends once the page's events are heard. A page that already shows a dialog holds it up. */
  readonly enabled: Promise<unknown>;
  /** The parameters of the dialog that is open, if one is. */
  dialog: unknown;
  readonly #devTools: DevTools;
  readonly #session: Promise<string>;
  readonly #listeners = new EventEmitter();

  constructor(devTools: DevTools, target: string) {
    this.target = target;
    this.#devTools = devTools;
    let own: string | undefined;
    this.#session = devTools('Target.attachToTarget', { targetId: target, flatten: true }).then((attached) => {
      own = z.object({ sessionId: z.string() }).parse(attached).sessionId;
      return own;
    });
    const stopListening = devTools.listen(({ method, params, sessionId }) => {
      if (method === 'Target.targetDestroyed' && Target.parse(params).targetId === target) {
        stopListening();
        this.#listeners.emit(method, params);
      }
      if (!own || sessionId !== own) return;
      if (method === 'Page.javascriptDialogOpening') this.dialog = params;
      if (method === 'Page.javascriptDialogClosed') this.dialog = undefined;
      this.#listeners.emit(method, params);
    });
    this.enabled = this.send('Page.enable');
    this.enabled.catch(logUnless('pageGone', 'send Page.enable'));
  }

  async send(method: string, params?: object): Promise<unknown> {
    return this.#devTools(method, params, await this.#session);
  }

  /** For a command whose answer does not matter, and which a page with a dialog open would not answer. */
  tell(method: string, params?: object): void {
    this.send(method, params).catch(logUnless('pageGone', `send ${method}`));
  }

  on(event: string, listener: (params: unknown) => void): () => void {
    this.#listeners.on(event, listener);
    if (event === 'Page.javascriptDialogOpening' && this.dialog) listener(this.dialog);
    return () => this.#listeners.off(event, listener);
  }

  close(): void {
    this.#devTools('Target.closeTarget', { targetId: this.target }).catch(logUnless('pageGone', 'close a page'));
  }

  /** Goes to an address and waits for its page to load or close. One that is slow to load is left to go on loading. */
  async load(url: string): Promise<void> {
    await this.enabled;
    const stops: Array<() => void> = [];
    await new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, LOAD_MS);
      const endings = ['Page.loadEventFired', 'Page.javascriptDialogOpening', 'Target.targetDestroyed'];
      stops.push(() => clearTimeout(timer), ...endings.map((event) => this.on(event, resolve)));
      this.send('Page.navigate', { url }).catch(reject);
    }).finally(() => {
      for (const stop of stops) stop();
    });
  }
}

/** A blank page in the background. A hidden one is in no window, and no tab to the extension. */
export async function createPage(devTools: DevTools, { hidden = false } = {}): Promise<OpenPage> {
  const created = await devTools('Target.createTarget', { url: 'about:blank', background: true, hidden });
  return new OpenPage(devTools, Target.parse(created).targetId);
}
