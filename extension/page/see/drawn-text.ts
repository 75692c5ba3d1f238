// Code editors and terminals take keys through a hidden input and draw their text themselves, some on a canvas.
import { parentOf } from './tree.ts';
import { isRendered, isSeen } from './visibility.ts';

export const CONTROLS = 'input:not([type=hidden]), textarea, select, button, a[href]';
const TERMINAL_WORDS = /term(?:inal)?\b|\bshell\b|\btty\b/i;
/** The least that an editor of one line measures, in pixels. */
const SMALLEST_EDITOR = { width: 40, height: 12 };

/** An editor that takes text through the EditContext API needs neither a text area nor `contenteditable`. */
export const hasEditContext = (element: Element): boolean => Boolean(Reflect.get(element, 'editContext'));

/** The nearest ancestors of a field, short of its form. */
export function wrappersOf(field: Element, levels: number): Element[] {
  const wrappers: Element[] = [];
  for (
    let each = parentOf(field);
    each && !each.matches('body, form') && wrappers.length < levels;
    each = parentOf(each)
  ) {
    wrappers.push(each);
  }
  return wrappers;
}

/** The editor or terminal that draws the text which this field takes in, if the field itself shows nothing. */
export function surfaceDrawnFor(field: Element): Element | undefined {
  if (!(field instanceof HTMLTextAreaElement || hasEditContext(field)) || !isRendered(field)) return undefined;
  const { width, height } = field.getBoundingClientRect();
  if (width > 8 && height > 8 && isSeen(field)) return undefined;
  const surface = wrappersOf(field, 4).find((each) => {
    const box = each.getBoundingClientRect();
    return box.width >= SMALLEST_EDITOR.width && box.height >= SMALLEST_EDITOR.height;
  });
  if (!surface || !isSeen(surface)) return undefined;
  const takesText = [surface, ...surface.querySelectorAll('div, pre')]
    .slice(0, 300)
    .some((each) => getComputedStyle(each).cursor === 'text');
  return takesText || surface.querySelectorAll(CONTROLS).length <= 1 ? surface : undefined;
}

export function isTerminal(field: Element): boolean {
  const surface = surfaceDrawnFor(field);
  if (!surface || field.ariaMultiLine === 'true') return false;
  return field.ariaMultiLine === 'false' || TERMINAL_WORDS.test(`${field.ariaLabel} ${surface.className}`);
}

/** Drags from one point to another with script events, which end on the document so that no link takes them. */
function dragOver(canvas: Element, from: DOMPointInit, to: DOMPointInit): void {
  const send = (target: EventTarget, type: string, { x, y }: DOMPointInit): void => {
    const buttons = type === 'mouseup' ? 0 : 1;
    const init = { bubbles: true, cancelable: true, view: window, detail: 1, buttons, clientX: x, clientY: y };
    target.dispatchEvent(new MouseEvent(type, init));
  };
  send(canvas, 'mousedown', from);
  if (to !== from) send(document, 'mousemove', to);
  send(document, 'mouseup', to);
}

/** A canvas gives up its text only as it does to a person: selected, then copied. */
function copyFromCanvas(input: Element, canvas: Element): string | undefined {
  // With any other cursor the program in the terminal takes the mouse, and a drag would be input to it.
  if (!input.matches(':focus') || getComputedStyle(canvas).cursor !== 'text') return undefined;
  const { left, top, right, bottom } = canvas.getBoundingClientRect();
  const start = { x: left + 1, y: top + 1 };
  const clipboardData = new DataTransfer();
  const copying = new AbortController();
  // Some terminals copy whatever is selected, and the person's clipboard must stay as it is.
  const stopRealCopy = (event: Event): void => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', stopRealCopy, { capture: true, signal: copying.signal });
  dragOver(canvas, start, { x: right - 1, y: bottom - 1 });
  input.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
  dragOver(canvas, start, start);
  copying.abort();
  return clipboardData.types.includes('text/plain') ? clipboardData.getData('text/plain') : undefined;
}

/** The lines that a terminal shows, or undefined if they cannot be read. */
export function screenOf(input: Element): string | undefined {
  const surface = surfaceDrawnFor(input) as HTMLElement | undefined;
  const canvas = surface?.querySelector('canvas');
  const text = surface?.innerText.trim() || (canvas ? copyFromCanvas(input, canvas) : '');
  return text
    ?.replace(/\u00a0/g, ' ')
    .replace(/ +$/gm, '')
    .trimEnd();
}

/** The screen of the terminal that has the focus in this document, if one has. */
export function screenInFocus(): string | undefined {
  const input = document.activeElement;
  return input && isTerminal(input) ? screenOf(input) : undefined;
}

/** The screen of the terminal in focus, if that lies within these nodes and has its text only on a canvas. */
export function canvasScreenIn(nodes: Node[]): string | undefined {
  const input = document.activeElement;
  const surface = input && (surfaceDrawnFor(input) as HTMLElement | undefined);
  if (!surface || surface.innerText.trim()) return undefined;
  return nodes.some((node) => node.contains(surface) || surface.contains(node)) ? screenInFocus() : undefined;
}
