// Chrome allows no debugger in a tab that shows another extension's frame, such as a password manager's menu.
// While the agent has the tab, such a frame is suspended: its element stays where that extension put it, but is empty.
import { allRoots, childrenOf, parentOf } from './see/tree.ts';

const FOREIGN_FRAME = 'iframe[src^="chrome-extension:" i]';
/** `srcdoc` overrides `src`, even one that is set later. `sandbox` keeps the page from what is posted to the frame. */
const EMPTYING = ['srcdoc', 'sandbox'];

/** What undoes each suspension. */
let undoing: Array<() => void> = [];
/** The element that the page is left to believe has kept the focus. */
let keptFocus: Element | null = null;

/** Chrome's PDF viewer is such a frame too, but lets the debugger back once it has loaded. */
function foreignFrames(): Element[] {
  if (showsPdf()) return [];
  return allRoots(document).flatMap((root) => [...root.querySelectorAll(`${FOREIGN_FRAME}:not([srcdoc])`)]);
}

export const showsPdf = (): boolean => document.contentType === 'application/pdf';

/** Whether a node is another extension's frame, or holds nothing else. What happens to it is not the page's doing. */
export function isForeign(node: Node): boolean {
  if (!(node instanceof Element) || node === document.body) return false;
  if (node.matches(FOREIGN_FRAME)) return true;
  const [only, other] = [...childrenOf(node)].filter(isContent);
  return only !== undefined && !other && isForeign(only);
}

/** Only taking an element out ends its frame at once. A new one starts when it is put back. */
function restart(frame: Element, change: () => void): void {
  const { parentNode, nextSibling } = frame;
  frame.remove();
  change();
  parentNode?.insertBefore(frame, nextSibling);
}

const isContent = (node: Node): boolean =>
  node instanceof Element ? !node.matches('style, link') : Boolean(node.textContent?.trim());

/** The frame, or the floating box that holds nothing else and would still cover the page. */
function boxOf(frame: Element): Element {
  let box = frame;
  for (let outer = parentOf(frame); outer && isForeign(outer); outer = parentOf(outer)) {
    if (['fixed', 'absolute'].includes(getComputedStyle(outer).position)) box = outer;
  }
  return box;
}

function suspend(frame: Element): void {
  const box = boxOf(frame);
  const wasInert = box.hasAttribute('inert');
  const sandbox = frame.getAttribute('sandbox');
  restart(frame, () => {
    for (const name of EMPTYING) frame.setAttribute(name, '');
  });
  box.toggleAttribute('inert', true);
  // An animation hides it without touching the style that its extension goes on changing.
  const hiding = box.animate({ visibility: ['hidden', 'hidden'] }, { fill: 'forwards' });
  undoing.push(() => {
    hiding.cancel();
    box.toggleAttribute('inert', wasInert);
    restart(frame, () => {
      for (const name of EMPTYING) frame.removeAttribute(name);
      if (sandbox !== null) frame.setAttribute('sandbox', sandbox);
    });
  });
}

function restoreForeignFrames(): void {
  keptFocus = null;
  // Last first, since one box may have been hidden more than once.
  for (const undo of undoing.toReversed()) undo();
  undoing = [];
}

/** A page that comes back from the back-forward cache may never hear that its lease has ended. */
function onPageShow({ persisted }: PageTransitionEvent): void {
  if (persisted) restoreForeignFrames();
}

/**
 * A tab that is not in front loses the focus with the debugger, and gets it back with it. The page would take the field
 * for left, and the other extension would show its frame again, without end. So neither hears of it.
 */
export function hideFocusFlicker(event: Event): void {
  const { isTrusted, type, target } = event;
  if (!isTrusted) return;
  // An element that loses the focus only because its whole page does is still the active one.
  const isActive = target === document.activeElement;
  if (type === 'blur' && isActive && foreignFrames().length > 0) keptFocus = document.activeElement;
  if (!keptFocus) return;
  if (target === window || (isActive && target === keptFocus)) event.stopImmediatePropagation();
  else keptFocus = null;
}

export const foreignFramesApi = {
  hasForeignFrame: (): boolean => foreignFrames().length > 0,
  /** Gives false if an extension undid it at once. */
  async suspendForeignFrames(): Promise<boolean> {
    // The lease may have ended while this was on its way.
    if (!reinsSentinel.isConnected()) return true;
    keptFocus = document.activeElement;
    for (const frame of foreignFrames()) suspend(frame);
    addEventListener('pageshow', onPageShow);
    // Mutation observers run first.
    await Promise.resolve();
    return foreignFrames().length === 0;
  },
  restoreForeignFrames,
};
