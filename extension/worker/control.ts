import { isAppLink } from '../../runtime/common/app-links.ts';
import { logUnless, settleAll } from '../../runtime/common/log.ts';
import type { Emulated } from '../../runtime/protocol/emulation-link.ts';
import { attach, type CdpEvent, cdpOn, type DebuggerUser, detach, followFrames } from './cdp.ts';
import { applyEmulation } from './emulation.ts';
import type { Fence } from './fence.ts';
import type { Chooser, Dialog, Happening } from './happenings.ts';
import type { Broker } from './link.ts';
import type { Signal } from './signal.ts';
import { pause } from './signal.ts';

/** A page that takes longer than this to answer the debugger is stuck, most often behind a dialog. */
const FIRST_ANSWER_MS = 1500;
const APP_LINK_MS = 2000;
const KEEP_AWAKE = { format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16 } as const;

interface ControlledTab extends Fence {
  readonly lease: string;
  readonly broker: Broker;
  readonly happened: Signal<[Happening]>;
  ready: Promise<unknown>;
  lose(type: 'tab.lost'): void;
  detached(reason: string): void;
}

/** A lease's use of the debugger: on while the agent has the tab, off while the person does. */
export class Control implements DebuggerUser {
  /** The sessions of cross-site frames. */
  readonly sessions = new Set<string>();
  dialog: Dialog | undefined;
  chooser: Chooser | undefined;
  /** The page has not answered since the debugger came. */
  stuck = false;
  /** The page had crashed before the debugger came, and nothing has been loaded since. */
  crashed = false;
  /** The page itself asked for the navigation that is under way. */
  pageIsNavigating = false;
  /** What Chrome may be asking the person in a prompt of its own, which no event announces. */
  chromeQuestion: string | undefined;
  /** A live view has the screencast, and needs the tab focused even while the person has it. */
  watched = false;
  /** Reins itself is printing the page, which opens no dialog. */
  isPrintingToFile = false;
  /** In force while the agent has the tab, and so again once the person gives it back. */
  emulated: Emulated | undefined;
  readonly #tab: ControlledTab;
  #casting = false;
  #appLinkAt = Number.NEGATIVE_INFINITY;

  constructor(tab: ControlledTab) {
    this.#tab = tab;
  }

  /** Chrome takes the debugger off a tab in which a frame sets off for another app's address. */
  get isOpeningApp(): boolean {
    return performance.now() - this.#appLinkAt < APP_LINK_MS;
  }

  /** The print dialog stops the page as a JavaScript dialog does, but only the page itself tells of it. */
  notePrinting(open: boolean): void {
    if (open && !this.dialog && !this.isPrintingToFile) {
      this.dialog = { type: 'print', message: '' };
      this.#tab.happened.emit({ kind: 'dialog', ...this.dialog });
    } else if (!open && this.dialog?.type === 'print') {
      this.dialog = undefined;
    }
  }

  async take(): Promise<void> {
    await attach(this.#tab.id, this);
    this.stuck = true;
    const ready = settleAll([this.#enable(), this.keepAwake()], ['pageGone', 'offLimits'], 'take control of the tab');
    const answered = ready.then(() => this.#noteAlive());
    // For a crashed page the browser answers this itself, after its word of the crash. Behind a dialog nobody does.
    const inspected = cdpOn(this.#tab.id)('Inspector.enable').catch(
      logUnless(['pageGone', 'offLimits'], 'listen for crashes'),
    );
    await Promise.race([inspected.then(() => (this.crashed ? undefined : answered)), pause(FIRST_ANSWER_MS)]);
  }

  async emulate(emulated: Emulated): Promise<void> {
    this.emulated = emulated;
    const { id } = this.#tab;
    const inFrames = [...this.sessions].map((session) => applyEmulation(id, emulated, session));
    await Promise.all([applyEmulation(id, emulated), settleAll(inFrames, 'pageGone', 'emulate in a frame')]);
  }

  async giveUp(): Promise<void> {
    const cdp = cdpOn(this.#tab.id);
    // Another user may keep the debugger on, so these are undone by hand.
    void settleAll(
      [
        !this.watched && cdp('Emulation.setFocusEmulationEnabled', { enabled: false }),
        ...[...this.sessions].map((session) => cdp('Emulation.setFocusEmulationEnabled', { enabled: false }, session)),
        !this.watched && this.#casting && cdp('Page.stopScreencast'),
        ...[undefined, ...this.sessions].map((session) =>
          cdp('Page.setInterceptFileChooserDialog', { enabled: false }, session),
        ),
        ...[undefined, ...this.sessions].map((session) => this.emulated && applyEmulation(this.#tab.id, {}, session)),
      ],
      ['pageGone', 'offLimits'],
      'put the tab back as it was',
    );
    this.#forget();
    await detach(this.#tab.id, this);
  }

  /** Chrome stalls input to a tab that it does not draw. A tiny screencast keeps it drawing. */
  async keepAwake(): Promise<void> {
    const { active, windowId } = await chrome.tabs.get(this.#tab.id);
    const wanted = !(active && (await chrome.windows.get(windowId)).focused);
    if (wanted === this.#casting || this.watched) return;
    this.#casting = wanted;
    const cdp = cdpOn(this.#tab.id);
    await (wanted ? cdp('Page.startScreencast', KEEP_AWAKE) : cdp('Page.stopScreencast'));
  }

  /** Takes the screencast back from a live view. */
  unwatch(): void {
    const cdp = cdpOn(this.#tab.id);
    this.watched = false;
    this.#casting = false;
    void settleAll(
      [
        cdp('Page.stopScreencast'),
        this.#tab.state === 'held' ? this.keepAwake() : cdp('Emulation.setFocusEmulationEnabled', { enabled: false }),
      ],
      ['pageGone', 'offLimits'],
      'put the tab back as it was',
    );
  }

  onEvent(event: CdpEvent): void {
    const tab = this.#tab;
    const { method, params, session } = event;
    if (method === 'Page.screencastFrame') {
      cdpOn(tab.id)('Page.screencastFrameAck', { sessionId: params.sessionId }).catch(
        logUnless('pageGone', 'acknowledge a picture'),
      );
    } else if (method === 'Target.attachedToTarget' && params.targetInfo.type === 'iframe') {
      this.sessions.add(params.sessionId);
      this.#enable(params.sessionId).catch(logUnless(['pageGone', 'offLimits'], 'take control of a new frame'));
    } else if (method === 'Target.detachedFromTarget') {
      this.sessions.delete(params.sessionId);
    } else if (method === 'Page.javascriptDialogOpening' && !session) {
      this.dialog = { type: params.type, message: params.message };
      tab.happened.emit({ kind: 'dialog', ...this.dialog });
    } else if (method === 'Page.javascriptDialogClosed') {
      this.dialog = undefined;
    } else if (method === 'Page.fileChooserOpened') {
      this.chooser = { backendNodeId: params.backendNodeId, multiple: params.mode === 'selectMultiple', session };
      tab.happened.emit({ kind: 'chooser', ...this.chooser });
    } else if ((method === 'Page.windowOpen' || method === 'Page.frameRequestedNavigation') && isAppLink(params.url)) {
      this.#appLinkAt = performance.now();
      this.chromeQuestion = 'whether to open another app';
      tab.happened.emit({ kind: 'app', url: params.url });
    } else if (method === 'Page.windowOpen') {
      tab.happened.emit({ kind: 'opening' });
    } else if (method === 'Page.frameRequestedNavigation') {
      this.pageIsNavigating = true;
    } else if (method === 'Page.downloadWillBegin') {
      tab.broker.notify('download.began', { lease: tab.lease, url: params.url, startedAt: Date.now() });
      tab.happened.emit({ kind: 'download', name: params.suggestedFilename });
    } else if (method === 'Inspector.targetCrashed' && !session) {
      if (this.stuck) this.#awaitReload();
      else tab.lose('tab.lost');
    }
    tab.cdpEvents.emit(event);
  }

  onDetach(reason: string): void {
    this.#forget();
    this.#tab.detached(reason);
  }

  /** Focus that was emulated for a crashed page may leave the next one hidden, and deaf to input. */
  #awaitReload(): void {
    this.crashed = true;
    const tab = this.#tab;
    const focus = (enabled: boolean): Promise<unknown> => tab.cdp('Emulation.setFocusEmulationEnabled', { enabled });
    const stop = tab.happened.on(({ kind }) => {
      if (kind !== 'arrived') return;
      stop();
      this.#noteAlive();
      tab.ready = focus(false)
        .then(() => focus(true))
        .catch(logUnless(['pageGone', 'offLimits'], 'restore the focus'));
    });
  }

  #forget(): void {
    this.sessions.clear();
    this.dialog = undefined;
    this.chooser = undefined;
    this.#noteAlive();
    this.#casting = false;
  }

  #enable(session?: string): Promise<unknown> {
    const cdp = cdpOn(this.#tab.id);
    return Promise.all([
      cdp('Page.enable', {}, session),
      // A cross-site frame's process keeps a focus state of its own.
      cdp('Emulation.setFocusEmulationEnabled', { enabled: true }, session),
      cdp('Page.setInterceptFileChooserDialog', { enabled: true }, session),
      followFrames(this.#tab.id, session),
      this.emulated && applyEmulation(this.#tab.id, this.emulated, session),
    ]);
  }

  #noteAlive(): void {
    this.stuck = false;
    this.crashed = false;
  }
}
