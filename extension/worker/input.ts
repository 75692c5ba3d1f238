import type { Protocol } from 'devtools-protocol';
import { chordEvents } from '../../runtime/common/key-events.ts';
import type { Chord } from '../../runtime/common/keys.ts';
import { reportedToCaller, settleAll } from '../../runtime/common/log.ts';
import type { Emulated } from '../../runtime/protocol/emulation-link.ts';
import { POINTER_MARK, type Point } from '../../runtime/protocol/page-link.ts';
import { cdpOn } from './cdp.ts';
import type { Fence } from './fence.ts';
import { Signal } from './signal.ts';

/** A page's report of an event can come after Chrome's reply to it. */
const REPORT_MS = { key: 1000, wheel: 3000 };
const BUTTONS = { left: 1, right: 2 };

export const isMac = navigator.userAgent.includes('Mac OS');

interface InputTab extends Fence {
  readonly control: { emulated: Emulated | undefined };
}

/** All input to a tab leaves from here, and the fence is checked just before each event. */
export class Input {
  /** Real pointer input has just been sent. */
  readonly pointed = new Signal<[kind: 'move' | 'press' | 'wheel', point: Point]>();
  /** How many presses, keys, texts and wheel turns have been sent. */
  sent = 0;
  /** The running call's. Once it is aborted nothing more is sent. */
  signal: AbortSignal | undefined;
  /** The top document's, as of the last aim. */
  pan: Point = { x: 0, y: 0 };
  readonly #tab: InputTab;
  /** The keys and wheel turns of ours that no page has reported yet. Any other is the person's. */
  #expected: Array<{ what: string; until: number }> = [];
  #point: Point = { x: 0, y: 0 };
  /** `#point` as Chrome was given it. */
  #sentTo: Point = { x: 0, y: 0 };
  #heldAt: Point | undefined;
  #lastMouseEvent: Promise<unknown> | undefined;

  constructor(tab: InputTab) {
    this.#tab = tab;
  }

  /** Whether a reported key or wheel turn is ours. Each of ours accounts for one report. */
  accountsFor(kind: string, key: string | undefined): boolean {
    this.#expected = this.#expected.filter(({ until }) => until > performance.now());
    const index = this.#expected.findIndex(({ what }) => what === (kind === 'key' ? `key ${key}` : kind));
    return index >= 0 && this.#expected.splice(index, 1).length > 0;
  }

  /** Chrome measures pointer input from the part of the viewport that shows. */
  panned({ x, y }: Point): Point {
    return { x: x - this.pan.x, y: y - this.pan.y };
  }

  isAt(point: Point): boolean {
    const { x, y } = this.panned(point);
    return x === this.#sentTo.x && y === this.#sentTo.y;
  }

  async move(point: Point): Promise<void> {
    this.#fence();
    this.#point = point;
    this.#sentTo = this.panned(point);
    await this.#mouse('mouseMoved', this.#heldAt && { button: 'left', buttons: 1, force: 0.5 });
    this.pointed.emit('move', point);
  }

  /** Chrome keeps a move until it next draws, unless more input follows. This sends the same move after it. */
  async hurryMove(): Promise<void> {
    this.#fence();
    await this.#mouse('mouseMoved');
  }

  /** Press and release leave together, so that no button is ever left down. */
  async click(button: 'left' | 'right', clickCount: number): Promise<void> {
    if (button === 'left' && clickCount === 1 && this.#tab.control.emulated?.device?.touch) return this.#tap();
    this.count();
    const press = this.#mouse('mousePressed', { button, buttons: BUTTONS[button], clickCount, force: 0.5 });
    const release = this.#mouse('mouseReleased', { button, clickCount });
    this.pointed.emit('press', this.#point);
    await Promise.all([press, release]);
  }

  async hold(): Promise<void> {
    this.count();
    this.#heldAt = this.#sentTo;
    await this.#mouse('mousePressed', { button: 'left', buttons: 1, clickCount: 1, force: 0.5 });
  }

  async letGo(): Promise<void> {
    this.#fence();
    this.#heldAt = undefined;
    await this.#mouse('mouseReleased', { button: 'left', clickCount: 1 });
  }

  /** Ends one of Chrome's own drags, after which a page gets no release. */
  async drop(data: Protocol.Input.DragData, point: Point): Promise<void> {
    this.#fence();
    this.#heldAt = undefined;
    await this.#tab.cdp('Input.dispatchDragEvent', { type: 'drop', ...this.panned(point), data });
  }

  /** Ends a drag that was cut short, back where it began, so that nothing is dropped on the way. */
  async releaseHeld(): Promise<void> {
    const start = this.#heldAt;
    // Chrome drops a mouse event that is still on its way when the debugger goes, and that may be a release.
    if (!start) return void (await this.#lastMouseEvent?.catch(reportedToCaller));
    this.#heldAt = undefined;
    const cdp = cdpOn(this.#tab.id);
    await settleAll(
      [
        cdp('Input.dispatchDragEvent', { type: 'dragCancel', ...start, data: { items: [], dragOperationsMask: 0 } }),
        cdp('Input.dispatchMouseEvent', {
          type: 'mouseMoved',
          ...start,
          button: 'left',
          buttons: 1,
          twist: POINTER_MARK,
        }),
        cdp('Input.dispatchMouseEvent', { type: 'mouseReleased', ...start, button: 'left', twist: POINTER_MARK }),
      ],
      'pageGone',
      'let go of the mouse button',
    );
  }

  async wheel(deltaX: number, deltaY: number): Promise<void> {
    this.count();
    const sending = this.#expect('wheel', REPORT_MS.wheel, () => this.#mouse('mouseWheel', { deltaX, deltaY }));
    this.pointed.emit('wheel', this.#point);
    await sending;
  }

  /** Every key of a chord goes down and up in one burst, so that none is ever left down. */
  async press(chord: Chord): Promise<void> {
    this.count();
    const { downs, ups } = chordEvents(chord, isMac);
    const send = (event: Protocol.Input.DispatchKeyEventRequest) => this.#tab.cdp('Input.dispatchKeyEvent', event);
    await Promise.all([
      ...downs.map((event) => this.#expect(`key ${event.key}`, REPORT_MS.key, () => send(event))),
      ...ups.map(send),
    ]);
  }

  async insert(text: string): Promise<void> {
    this.count();
    await this.#tab.cdp('Input.insertText', { text });
  }

  async giveFiles(files: string[], backendNodeId: number | undefined, session: string | undefined): Promise<void> {
    this.count();
    await this.#tab.cdp('DOM.setFileInputFiles', { files, backendNodeId }, session);
  }

  async answerDialog(accept: boolean, promptText: string | undefined): Promise<void> {
    this.count();
    await cdpOn(this.#tab.id)('Page.handleJavaScriptDialog', { accept, promptText });
  }

  /** Checks the fence, and notes that input leaves now. */
  count(): void {
    this.#fence();
    this.sent++;
  }

  async #tap(): Promise<void> {
    this.count();
    const tab = this.#tab;
    const touchPoints = [{ ...this.#sentTo, twist: POINTER_MARK }];
    const tapped = tab.whileHeld(() => {
      this.#lastMouseEvent = Promise.all([
        tab.foreignFrames.cdp('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints }),
        tab.foreignFrames.cdp('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints }),
      ]);
      return this.#lastMouseEvent;
    });
    this.pointed.emit('press', this.#point);
    await tapped;
  }

  #fence(): void {
    this.#tab.requireHeld();
    this.signal?.throwIfAborted();
  }

  #expect(what: string, reportMs: number, send: () => Promise<unknown>): Promise<unknown> {
    const entry = { what, until: Number.POSITIVE_INFINITY };
    this.#expected.push(entry);
    return send().finally(() => {
      entry.until = performance.now() + reportMs;
    });
  }

  #mouse(type: 'mouseMoved' | 'mousePressed' | 'mouseReleased' | 'mouseWheel', more?: object): Promise<unknown> {
    return this.#tab.whileHeld(() => {
      const event = { type, ...this.#sentTo, twist: POINTER_MARK, ...more };
      this.#lastMouseEvent = this.#tab.foreignFrames.cdp('Input.dispatchMouseEvent', event);
      return this.#lastMouseEvent;
    });
  }
}
