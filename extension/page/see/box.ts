import type { Point } from '../../../runtime/protocol/page-link.ts';
import { rectOfArea } from './image-map.ts';
import { rectOf } from './still.ts';
import { shadowOf } from './tree.ts';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function viewportBox(): Box {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function panOfView(): Point {
  const { offsetLeft: x, offsetTop: y } = visualViewport as VisualViewport;
  return { x, y };
}

export function intersect(one: Box, other: Box): Box {
  return {
    left: Math.max(one.left, other.left),
    top: Math.max(one.top, other.top),
    right: Math.min(one.right, other.right),
    bottom: Math.min(one.bottom, other.bottom),
  };
}

export function overlaps(box: Box, area: Box): boolean {
  if (isFlat(area)) return false;
  return box.left < area.right && box.right > area.left && box.top < area.bottom && box.bottom > area.top;
}

export function isFlat(box: Box): boolean {
  return box.right <= box.left || box.bottom <= box.top;
}

let range: Range | undefined;

/** The box of a node, or of the text from one node to another. */
export function boxOf(first: Node, last = first): Box {
  if (first instanceof HTMLAreaElement) return rectOfArea(first);
  if (first instanceof Element) return rectOf(first);
  // Chrome would measure every line of a huge text.
  if ((first as Text).length > 20_000 && first.parentElement) return first.parentElement.getBoundingClientRect();
  range ??= new Range();
  range.selectNodeContents(first);
  if (last !== first && last.getRootNode() === first.getRootNode()) range.setEnd(last, (last as Text).length);
  return range.getBoundingClientRect();
}

/** The innermost element that a pointer at this point would reach. */
export function hitAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  // Our own notice makes way before the pointer gets there.
  if (hit?.localName === 'reins-presence') hit = document.elementsFromPoint(x, y)[1] ?? null;
  while (hit) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}
