import type { Point } from '../../runtime/protocol/page-link.ts';
import { showsPdf } from './foreign-frames.ts';
import { PageRefusal } from './refusal.ts';
import { allRoots, parentOf } from './see/tree.ts';
import { isSeen } from './see/visibility.ts';

// A slot is this document's number for one of its frame elements. The worker learns which frame fills it.

const slots = new WeakMap<Element, number>();
const elements: WeakRef<Element>[] = [];

export const isFrame = (element: Element | null): element is HTMLIFrameElement =>
  element?.matches('iframe, frame') ?? false;

export function slotFor(element: Element): number {
  const slot = slots.get(element) ?? elements.push(new WeakRef(element)) - 1;
  slots.set(element, slot);
  return slot;
}

export function frameIn(slot: number): HTMLIFrameElement {
  const element = elements[slot]?.deref();
  if (element?.isConnected) return element as HTMLIFrameElement;
  throw new PageRefusal('STALE_REF', 'Its frame is no longer on the page. Observe again.');
}

export function framesIn(roots: ParentNode[]): Element[] {
  return roots.flatMap((root) => [...root.querySelectorAll('iframe, frame')]);
}

/** The slots of all the frames that a person could see, embedded documents among them. */
export function shownSlotsIn(roots: ParentNode[]): number[] {
  const objects = roots.flatMap((root) => [...root.querySelectorAll('object, embed')]).filter(holdsDocument);
  return [...framesIn(roots), ...objects].filter(isSeen).map(slotFor);
}

export function holdsDocument(element: Element): boolean {
  if (element instanceof HTMLEmbedElement) return /pdf/i.test(`${element.type} ${element.src}`);
  return isFrame(element) || (element instanceof HTMLObjectElement && element.contentWindow !== null);
}

function ownTransformOf(element: Element): DOMMatrix {
  const { transform, rotate, scale } = getComputedStyle(element);
  const turned = /^-?[\d.]+deg$/.test(rotate) ? `rotate(${rotate})` : '';
  const scaled = scale === 'none' ? '' : `scale(${scale.split(' ', 2).join()})`;
  const { a, b, c, d } = new DOMMatrix(`${turned} ${scaled} ${transform === 'none' ? '' : transform}`.trim());
  return new DOMMatrix([a, b, c, d, 0, 0]);
}

/** Maps a frame's own viewport into this one, through borders, padding, zoom and transforms. */
export function placementOf(frame: HTMLElement): DOMMatrix {
  const matrix = new DOMMatrix().scale(frame.currentCSSZoom);
  for (let each: Element | null = frame; each; each = parentOf(each)) matrix.preMultiplySelf(ownTransformOf(each));
  // The turn and scale are known, so the bounding box gives the shift.
  const corners = [0, frame.offsetWidth].flatMap((x) =>
    [0, frame.offsetHeight].map((y) => matrix.transformPoint({ x, y })),
  );
  const { left, top } = frame.getBoundingClientRect();
  matrix.e = left - Math.min(...corners.map(({ x }) => x));
  matrix.f = top - Math.min(...corners.map(({ y }) => y));
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return matrix.translate(
    frame.clientLeft + Number.parseFloat(paddingLeft),
    frame.clientTop + Number.parseFloat(paddingTop),
  );
}

export function mapped(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}

export const framesApi = {
  showsPdf,
  slots: (): number[] => framesIn(allRoots(document)).map(slotFor),
  /** An `<embed>` has no window to post to, so its address is all that tells which frame it holds. */
  addressIfEmbed(slot: number): string | null {
    const element: Element = frameIn(slot);
    return element instanceof HTMLEmbedElement ? element.src : null;
  },
  postTokenToSlot: (slot: number, token: string): void =>
    frameIn(slot).contentWindow?.postMessage({ reinsSlot: token }, '*'),
  outOfSlot: (slot: number, point: Point): Point => mapped(placementOf(frameIn(slot)), point),
};
