import type { Box } from './box.ts';
import { indexAmong, STRIDE, stridesIn, WIDE } from './order.ts';
import { bodyTableOf } from './tables.ts';
import { parentOf } from './tree.ts';

/** Which part of the page a walk covers. The conditions add up. */
export interface Route {
  /** Only what is on screen, and these elements, which may be fixed there from a place that is not. */
  screen?: { pinned: Element[] };
  /** Only these nodes and what is in them. */
  within?: Node[];
  /** Only from this node on. */
  from?: Node;
  /** The blocks whose every line is on screen. A walk of the screen fills it, and any other walk passes them by. */
  covered?: Set<Element>;
  /** Every element is a line, under its tag. */
  dom?: boolean;
  /** For a search: texts of any length, and no asking the page for click handlers. */
  skim?: boolean;
}

/** The ways from the root down to some nodes. */
export class Trails {
  readonly #ends: Set<Node>;
  readonly #steps = new Map<Node, Node[]>();

  constructor(ends: Node[]) {
    this.#ends = new Set(ends);
    for (const end of this.#ends) {
      for (let node = end, parent = parentOf(node); parent; node = parent, parent = parentOf(node)) {
        const steps = this.#steps.get(parent);
        if (steps) {
          steps.push(node);
          break;
        }
        this.#steps.set(parent, [node]);
      }
    }
  }

  endsAt(node: Node): boolean {
    return this.#ends.has(node);
  }

  passes(node: Node): boolean {
    return this.#steps.has(node);
  }

  touches(node: Node): boolean {
    return this.#ends.has(node) || this.#steps.has(node);
  }

  /** Where among an element's children the trails go on. */
  indexesIn(element: Element, children: ArrayLike<Node>): number[] {
    let previous = -2;
    return (this.#steps.get(element) ?? []).map((step) => {
      const near = [previous + 1, previous + 2].find((index) => children[index] === step);
      previous = near ?? indexAmong(children, step);
      return previous;
    });
  }
}

interface Restrictions {
  area?: Box;
  pinned: Trails;
  within?: Trails;
}

/** The strides to enter among very many children, in order. Undefined means all of them. */
export function stridesFor(
  element: Element,
  children: ArrayLike<Node>,
  { area, pinned, within }: Restrictions,
): number[] | undefined {
  if (children.length <= WIDE || !(area || within)) return undefined;
  const strides = (within ?? pinned).indexesIn(element, children).map((index) => Math.floor(index / STRIDE));
  if (area && !within) strides.push(...stridesIn(children, area));
  return [...new Set(strides)].sort((one, other) => one - other);
}

const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';

export function levelOf(heading: Element): number {
  return Number(heading.getAttribute('aria-level') ?? /^h(\d)$/.exec(heading.localName)?.[1]) || 2;
}

/** What a target stands for when it is looked at: itself, a heading's whole section, or a header's rows too. */
export function regionOf(element: Element): Node[] {
  const body = bodyTableOf(element);
  if (body) return [element, body];
  if (!element.matches(HEADINGS)) return [element];
  const level = levelOf(element);
  const lengthOf = ({ textContent }: Element): number => textContent.trim().length;
  let start = element;
  // Generators wrap a heading, often with an edit link beside it.
  while (start.parentElement && start.parentElement !== document.body) {
    const { parentElement: wrapper } = start;
    if (wrapper.childElementCount > 3 || wrapper.querySelector('p') || lengthOf(wrapper) > lengthOf(element) + 12)
      break;
    start = wrapper;
  }
  const section: Node[] = [start];
  for (let next = start.nextSibling; next; next = next.nextSibling) {
    const heading = next instanceof Element && (next.matches(HEADINGS) ? next : next.querySelector(HEADINGS));
    if (heading && levelOf(heading) <= level) break;
    section.push(next);
  }
  return section;
}
