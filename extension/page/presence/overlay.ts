import {
  DoubleClicks,
  DRIFT_PIXELS,
  holdChangedControls,
  MOMENT_MS,
  swallow,
} from '../../../runtime/common/press-guard.ts';
import { POINTER_MARK, type Point } from '../../../runtime/protocol/page-link.ts';
import { InSight } from './in-sight.ts';
import type { Notice, Pulse, Report } from './messages.ts';
import styles from './presence.css';

/** Wide enough that a pointer which makes way once is clear of the notice. */
const BERTH = 8;

const isPersons = (event: Event): boolean => event.isTrusted && (event as PointerEvent).twist !== POINTER_MARK;

function covers(element: Element, { x, y }: Point, margin = 0): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
}

function add<Tag extends 'div' | 'button'>(parent: ParentNode, tag: Tag, className: string) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

function label(button: HTMLButtonElement, words = ''): void {
  button.textContent = words;
  button.hidden = !words;
}

/** The current press. One notice may give way to the next in the middle of it, as when it is on Stop. */
const press = {
  doubleClicks: new DoubleClicks(),
  isPersons: false,
  /** The button on which the person began it. */
  button: undefined as HTMLButtonElement | undefined,
};

/** The notice and the virtual pointer, in a closed shadow root. Only the buttons take the pointer. */
export class Overlay {
  // Made in another document, where a page that defines this element cannot get at its shadow root.
  readonly #host = new Document().createElementNS('http://www.w3.org/1999/xhtml', 'reins-presence');
  readonly #root = this.#host.attachShadow({ mode: 'closed' });
  readonly #layer = add(this.#root, 'div', 'layer');
  /** Under the notice, so that they are never taken for something that covers it. */
  readonly #marks = add(this.#layer, 'div', 'marks');
  readonly #pointer = add(this.#marks, 'div', 'pointer');
  readonly #notice = add(this.#layer, 'div', 'notice');
  readonly #words = add(this.#notice, 'div', 'words');
  readonly #title = add(this.#words, 'div', 'title');
  readonly #detail = add(this.#words, 'div', 'detail');
  readonly #move = add(this.#notice, 'button', 'move');
  readonly #resume = add(this.#notice, 'button', 'resume');
  readonly #stop = add(this.#notice, 'button', 'stop');
  readonly #close = add(this.#notice, 'button', 'close');
  /** Lies where a button was just pressed, so that a second click reaches no frame beneath. */
  readonly #shield = add(this.#layer, 'div', 'shield');
  readonly #removal = new AbortController();
  readonly #inSight: InSight;
  readonly #actions: Map<HTMLButtonElement, () => void>;
  #wasHeld = false;
  #shielding: ReturnType<typeof setTimeout> | undefined;

  constructor(report: (report: Report) => void) {
    const { signal } = this.#removal;
    this.#layer.popover = 'manual';
    this.#words.role = 'status';
    this.#move.textContent = '⇅';
    for (const part of [this.#pointer, this.#shield, this.#resume, this.#stop, this.#close]) part.hidden = true;
    this.#actions = new Map([
      [this.#stop, () => report('stop')],
      [this.#resume, () => report('resume')],
      [this.#close, () => report('close')],
      [this.#move, () => void this.#notice.classList.toggle('raised')],
    ]);
    // Presses of the mouse are taken by `take`, so these are the keyboard's.
    for (const [button, action] of this.#actions)
      button.addEventListener('click', (event) => event.isTrusted && action());
    this.#notice.addEventListener('click', (event) => event.stopPropagation());
    this.#layer.addEventListener('pointerover', (event) => {
      if (event.isTrusted && !isPersons(event)) this.makeWay(event);
    });
    holdChangedControls(this.#root, '.resume, .close', signal);
    const parts = { host: this.#host, layer: this.#layer, notice: this.#words };
    this.#inSight = new InSight(parts, () => report('hidden'), signal);
  }

  /** All that is drawn. */
  get layer(): Element {
    return this.#layer;
  }

  show({ holder, title, detail, resume, stop, close, move }: Notice): void {
    this.#layer.dataset.holder = holder;
    this.#title.textContent = title;
    this.#detail.textContent = detail;
    label(this.#resume, resume);
    label(this.#stop, stop);
    label(this.#close, close);
    this.#move.title = this.#move.ariaLabel = move;
    this.#move.hidden = holder === 'agent';
    // The agent's Tab key must not find it.
    this.#stop.tabIndex = holder === 'agent' ? -1 : 0;
    if (holder !== 'agent') this.#pointer.hidden = true;
    this.#mount();
  }

  pulse({ x, y, kind }: Pulse): void {
    this.#pointer.hidden = false;
    this.#pointer.style.translate = `${x}px ${y}px`;
    if (kind === 'move') return;
    this.#layer.querySelector('.pulse')?.remove();
    Object.assign(add(this.#marks, 'div', `pulse ${kind}`).style, { left: `${x}px`, top: `${y}px` });
  }

  /** Goes to the other edge when the agent's pointer is bound for a place under the notice. */
  makeWay(point: Point): void {
    if (!this.#shield.hidden && covers(this.#shield, point)) this.#shield.hidden = true;
    if (covers(this.#stop, point, BERTH)) this.#notice.classList.toggle('raised');
  }

  /**
   * Hears each trusted event before the page can, and keeps from it those that are meant for the notice. It goes by
   * place, as a modal dialog makes the notice inert and so sends a press on its buttons to the dialog's backdrop.
   * Says whether the event is spent, and so must not count as the person taking the tab.
   */
  take(event: Event): boolean {
    if (!(event instanceof MouseEvent) || event instanceof WheelEvent) return false;
    if (event.type === 'pointerdown') {
      press.isPersons = isPersons(event);
      press.button = press.isPersons ? this.#buttonAt(event) : undefined;
    }
    if (press.doubleClicks.isSecond(event) && press.isPersons) {
      swallow(event);
      return true;
    }
    const { button } = press;
    if (!button || (event.type === 'click' && event.detail === 0)) return false;
    swallow(event);
    if (event.type === 'pointerdown') this.#wasHeld = button.disabled;
    // Stop acts at once. None waits for `click`, which Chrome leaves out when the press began on another element.
    const actsOn = button === this.#stop ? 'pointerdown' : 'pointerup';
    if (event.type !== actsOn || event.button !== 0 || this.#wasHeld || !covers(button, event)) return false;
    this.#raiseShield(event);
    this.#actions.get(button)?.();
    return true;
  }

  remove(): void {
    this.#removal.abort();
    this.#notice.remove();
    this.#marks.remove();
    if (this.#shield.hidden) this.#host.remove();
  }

  #buttonAt(event: MouseEvent): HTMLButtonElement | undefined {
    const button = [...this.#actions.keys()].find((each) => covers(each, event));
    // Under a cover, the person is pressing what the page shows there.
    return this.#inSight.isSeen || event.target === this.#host || document.querySelector(':modal') ? button : undefined;
  }

  #raiseShield(event: MouseEvent): void {
    press.doubleClicks.noteFirst(event);
    const { style } = this.#shield;
    style.left = `${event.x - DRIFT_PIXELS}px`;
    style.top = `${event.y - DRIFT_PIXELS}px`;
    style.width = style.height = `${2 * DRIFT_PIXELS}px`;
    this.#shield.hidden = false;
    clearTimeout(this.#shielding);
    this.#shielding = setTimeout(() => {
      this.#shield.hidden = true;
      if (this.#removal.signal.aborted) this.#host.remove();
    }, MOMENT_MS);
  }

  #mount(): void {
    this.#inSight.mount();
    if (!this.#host.isConnected) return;
    if (this.#root.adoptedStyleSheets.length === 0) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(styles);
      this.#root.adoptedStyleSheets = [sheet];
    }
  }
}
