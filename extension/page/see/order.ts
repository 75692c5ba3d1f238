import { type Box, boxOf, isFlat } from './box.ts';
import { rectOf, styleOf } from './still.ts';
import { childrenOf } from './tree.ts';

/** An element with more children than this is entered in strides, and only where there is something to find. */
export const WIDE = 512;
export const STRIDE = 32;

/** An element's children as the eye meets them. Flexbox, grids and virtual lists all depart from the DOM's order. */
export function inVisualOrder(element: Element, style: CSSStyleDeclaration, display: string): ArrayLike<Node> {
  if (element instanceof HTMLDetailsElement && !element.open) {
    return [...element.children].filter(({ localName }) => localName === 'summary').slice(0, 1);
  }
  const children = childrenOf(element);
  if (children.length < 2 || display === 'inline') return children;
  const arranges = display.endsWith('flex') || display.endsWith('grid');
  if (children.length > WIDE) {
    return arranges && style.flexDirection.endsWith('reverse') ? [...children].reverse() : children;
  }
  const nodes = [...children];
  const placed = nodes.flatMap((node, index) => {
    if (!(node instanceof Element) || !(arranges || styleOf(node).position === 'absolute')) return [];
    const box = rectOf(node);
    return isFlat(box) ? [] : [{ node, index, box }];
  });
  if (placed.length < 2) return nodes;
  const sorted = inReadingOrder(placed, style.direction === 'rtl');
  for (const [rank, { index }] of placed.entries()) nodes[index] = sorted[rank]?.node as Node;
  return nodes;
}

/** Row by row, where boxes that share a band of the page are one row. */
function inReadingOrder<Placed extends { box: Box }>(placed: Placed[], rightToLeft: boolean): Placed[] {
  const rows: Placed[][] = [];
  let bottom = Number.NEGATIVE_INFINITY;
  for (const each of placed.toSorted((one, other) => one.box.top - other.box.top)) {
    if (each.box.top >= bottom) {
      rows.push([]);
      bottom = Number.POSITIVE_INFINITY;
    }
    rows.at(-1)?.push(each);
    bottom = Math.min(bottom, each.box.bottom - Math.min(4, (each.box.bottom - each.box.top) / 2));
  }
  return rows.flatMap((row) =>
    row.sort((one, other) => (rightToLeft ? other.box.right - one.box.right : one.box.left - other.box.left)),
  );
}

/** The first index from which the test holds, given that it holds for all after it. */
export function firstIndex(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export function indexAmong(children: ArrayLike<Node>, child: Node): number {
  if (Array.isArray(children)) return children.indexOf(child);
  // Reading a huge NodeList item by item would make a script object of every node.
  const isAtOrAfter = (index: number): boolean =>
    !(child.compareDocumentPosition(children[index] as Node) & Node.DOCUMENT_POSITION_PRECEDING);
  return firstIndex(children.length, isAtOrAfter);
}

/** The strides of a long list of children that can reach into an area, taking them to run from top to bottom. */
export function stridesIn(children: ArrayLike<Node>, area: Box): number[] {
  const count = Math.ceil(children.length / STRIDE);
  const topOf = (stride: number): number => {
    for (let index = stride * STRIDE; index < Math.min(children.length, (stride + 1) * STRIDE); index++) {
      const child = children[index] as Node;
      const box = child instanceof Element || (child instanceof Text && /\S/.test(child.data)) ? boxOf(child) : null;
      if (box && !isFlat(box)) return box.top;
    }
    return Number.POSITIVE_INFINITY;
  };
  const first = Math.max(0, firstIndex(count, (stride) => topOf(stride) >= area.top) - 1);
  const end = firstIndex(count, (stride) => topOf(stride) >= area.bottom);
  const between = Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  // Fixed bars and popups are usually among the first or the last children.
  return [0, ...between, Math.max(0, count - 2), count - 1];
}
