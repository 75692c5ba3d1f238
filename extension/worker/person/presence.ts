import * as z from 'zod';
import { logUnless } from '../../../runtime/common/log.ts';
import { type Notice, PRESENCE_PORT, type Pulse, type Report, type Showing } from '../../page/presence/messages.ts';

const DRAW_MS = 120;
const Reported = z.enum(['stop', 'resume', 'close', 'hidden']).catch('stop');

/** The worker's end of one leased tab's notice. Nothing waits for it, so a page that hangs holds up nothing here. */
export class Presence {
  readonly #chromeTab: number;
  readonly #onReport: (report: Report) => void;
  #port: chrome.runtime.Port | undefined;
  #notice: Notice | undefined;
  #pulse: Pulse | undefined;
  #drawing: ReturnType<typeof setTimeout> | undefined;
  #entering: ReturnType<typeof setTimeout> | undefined;
  #ended = false;

  constructor(chromeTab: number, onReport: (report: Report) => void) {
    this.#chromeTab = chromeTab;
    this.#onReport = onReport;
    this.#inject();
  }

  /** The tab has a new document, which gets a moment to load first. */
  enter(): void {
    clearTimeout(this.#entering);
    this.#entering = setTimeout(() => this.#ended || this.#inject(), DRAW_MS);
  }

  /** Chrome refuses some documents, such as an error page, and those go without. */
  #inject(): void {
    chrome.scripting
      .executeScript({ target: { tabId: this.#chromeTab }, files: ['presence.js'], injectImmediately: true })
      .then(([injected]) => injected && this.#connect(injected.documentId))
      .catch(logUnless(['pageGone', 'offLimits'], 'show the notice in the page'));
  }

  show(notice: Notice): void {
    if (JSON.stringify(notice) === JSON.stringify(this.#notice)) return;
    const changesHands = notice.holder !== this.#notice?.holder || notice.holder !== 'agent';
    this.#notice = notice;
    if (changesHands) this.#post({ notice });
    else this.#drawSoon();
  }

  pulse(pulse: Pulse): void {
    this.#pulse = pulse;
    this.#drawSoon();
  }

  /** Each drawing costs the page a frame, so in a run of steps only the latest is drawn, a few times a second. */
  #drawSoon(): void {
    this.#drawing ??= setTimeout(() => {
      this.#drawing = undefined;
      if (this.#notice) this.#post({ notice: this.#notice });
      if (this.#pulse && this.#notice?.holder !== 'person') this.#post({ pulse: this.#pulse });
      this.#pulse = undefined;
    }, DRAW_MS);
  }

  end(): void {
    this.#ended = true;
    this.#port?.disconnect();
    this.#port = undefined;
  }

  #connect(documentId: string): void {
    if (this.#ended) return;
    this.#port?.disconnect();
    const port = chrome.tabs.connect(this.#chromeTab, { name: PRESENCE_PORT, documentId });
    this.#port = port;
    port.onMessage.addListener((report) => this.#onReport(Reported.parse(report)));
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      if (this.#port === port) this.#port = undefined;
    });
    if (this.#notice) this.#post({ notice: this.#notice });
  }

  #post(showing: Showing): void {
    this.#port?.postMessage(showing);
  }
}
