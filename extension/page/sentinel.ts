// All that an unclaimed page runs: listeners that report nothing until the worker connects. They are added before
// the page's own, so that the page can neither hide the person's input nor receive ours where it was not aimed.
import { CONTROLS_MARK, type PageNotice, POINTER_MARK } from '../../runtime/protocol/page-link.ts';
import { foreignFramesApi, hideFocusFlicker } from './foreign-frames.ts';
import { holdsUnsentText, noteEdit } from './unsent.ts';

export interface Sentinel {
  /** Chrome's id for this document. */
  document: string;
  /** What the worker may call. Scripts that load later add to it. */
  api: Record<string, (...args: never[]) => unknown>;
  /** Whether an input event may reach the page. */
  admits?(event: Event): boolean;
  /** Set in an agent's tab, which becomes the person's if they use it while no lease is listening. */
  onUnleasedInput?(): void;
  /** Hears `connect` and `disconnect`. */
  link: EventTarget;
  /** What the person last right-clicked. */
  menuTarget?: WeakRef<Element>;
  holdsUnsentText(): boolean;
  isConnected(): boolean;
  tell(notice: PageNotice): void;
  listen(): void;
}

declare global {
  var reinsSentinel: Sentinel;
}

const AFTER_PRESS = ['mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
const TOUCH = ['touchstart', 'touchend'];
const TYPING = ['keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change'];
const FOCUS = ['blur', 'focusout', 'focus', 'focusin'];
const REPORTED: Record<string, 'press' | 'key' | 'wheel'> = { pointerdown: 'press', keydown: 'key', wheel: 'wheel' };

function start(): Sentinel {
  let port: chrome.runtime.Port | undefined;
  /** Whose press the mouse events that follow belong to. A stray one is ours, and has missed its target. */
  let press: 'person' | 'ours' | 'stray' = 'ours';
  /** The keys that the page has seen go down, and so must see come up. */
  const keysDown = new Set<string>();

  function passes(event: Event): boolean {
    const { type, code, twist } = event as KeyboardEvent & PointerEvent;
    if (TYPING.includes(type)) {
      if (type === 'keydown') press = 'ours';
      const admitted = sentinel.admits?.(event) !== false;
      if (type === 'keydown' && admitted) keysDown.add(code);
      return (type === 'keyup' && keysDown.delete(code)) || admitted;
    }
    if ((type === 'pointerdown' || type === 'pointerup') && twist !== POINTER_MARK) press = 'person';
    else if (type === 'pointerdown') press = sentinel.admits?.(event) ? 'ours' : 'stray';
    else if (type === 'wheel') press = 'ours';
    if (press !== 'ours') return press === 'person';
    return type === 'pointerdown' || sentinel.admits?.(event) !== false;
  }

  function onInput(event: Event): void {
    // Neither a press on Stop nor the second click of a double-click on Resume is a takeover.
    if (!event.isTrusted || globalThis.reinsPresence?.overlay?.take(event)) return;
    const { type, key, twist } = event as KeyboardEvent & PointerEvent;
    const kind = twist === POINTER_MARK && type === 'pointerdown' ? undefined : REPORTED[type];
    if (!port) {
      if (kind) sentinel.onUnleasedInput?.();
      return;
    }
    if (kind) sentinel.tell({ notice: 'input', kind, key, at: performance.timeOrigin + event.timeStamp });
    if (passes(event)) return;
    event.stopImmediatePropagation();
    if (type !== 'pointerdown' && type !== 'wheel' && !TOUCH.includes(type)) event.preventDefault();
  }

  function onFocus(event: Event): void {
    if (port) hideFocusFlicker(event);
  }

  function onMenu(event: Event): void {
    const [target] = event.composedPath();
    if (event.isTrusted && target instanceof Element) sentinel.menuTarget = new WeakRef(target);
  }

  /** Not through the port: a page that prints as it loads has none yet, and gets none while the dialog stops it. */
  function onPrint({ type, isTrusted }: Event): void {
    if (isTrusted && chrome.runtime.id) chrome.runtime.sendMessage(type, () => void chrome.runtime.lastError);
  }

  /** A parent finds out which frame one of its elements holds by posting a token into it. */
  function onMessage(event: MessageEvent): void {
    const token: unknown = event.data?.reinsSlot;
    if (typeof token !== 'string' || event.source !== parent) return;
    event.stopImmediatePropagation();
    sentinel.tell({ notice: 'slot', token });
  }

  async function serve(
    from: chrome.runtime.Port,
    { id, method, args }: { id: number; method: string; args: ArrayLike<never> },
  ) {
    if (document.documentElement?.hasAttribute(CONTROLS_MARK)) {
      const why = ["That is DSH's own page, where an agent could approve itself. Use another tab."];
      return from.postMessage({ id, fault: { code: 'ORIGIN_DENIED', why } });
    }
    const reply = await (async () => ({ result: await sentinel.api[method]?.(...Array.from(args)) }))().catch(
      (error) => ({
        fault: error?.withheld ?? { code: 'UNAVAILABLE', why: [`The page could not be read (${error?.name}).`] },
      }),
    );
    if (port === from) from.postMessage({ id, ...reply });
  }

  const sentinel: Sentinel = {
    document: '',
    api: { ...foreignFramesApi },
    link: new EventTarget(),
    holdsUnsentText,
    isConnected: () => port !== undefined,
    tell: (notice) => port?.postMessage(notice),
    listen() {
      for (const type of ['pointerdown', ...AFTER_PRESS, ...TYPING]) addEventListener(type, onInput, true);
      for (const type of ['beforeinput', 'input', 'paste']) addEventListener(type, noteEdit, true);
      for (const type of FOCUS) addEventListener(type, onFocus, true);
      for (const type of ['wheel', ...TOUCH]) addEventListener(type, onInput, { capture: true, passive: true });
      addEventListener('contextmenu', onMenu, { capture: true, passive: true });
      for (const type of ['beforeprint', 'afterprint']) addEventListener(type, onPrint, true);
      if (port) addEventListener('message', onMessage, true);
    },
  };

  // `document.open()` erases every listener.
  const rewritten = new MutationObserver(sentinel.listen);
  chrome.runtime.onConnect.addListener((connected) => {
    if (!connected.name.startsWith('frame:')) return;
    port = connected;
    sentinel.document = connected.name.slice('frame:'.length);
    sentinel.listen();
    rewritten.observe(document, { childList: true });
    connected.onMessage.addListener((request) => void serve(connected, request));
    connected.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      if (port !== connected) return;
      port = undefined;
      rewritten.disconnect();
      foreignFramesApi.restoreForeignFrames();
      sentinel.link.dispatchEvent(new Event('disconnect'));
      // If Chrome has ended the worker, its debugger is still on this tab. Any message starts a new one, which lets go.
      if (window === top && chrome.runtime.id) chrome.runtime.sendMessage('wake').catch(console.debug);
    });
    sentinel.link.dispatchEvent(new Event('connect'));
  });
  sentinel.listen();
  return sentinel;
}

globalThis.reinsSentinel ??= start();
