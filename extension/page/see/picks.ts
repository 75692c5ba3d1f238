import { costOf, type Line } from '../../../runtime/common/element-line.ts';
import { slotFor } from '../frame-slots.ts';
import { idFor } from '../refs.ts';
import { type Description, type Detail, describe } from './describe.ts';
import { byOrder, type Item, isOnScreen } from './item.ts';
import { keyOf } from './keys.ts';
import { watchAround } from './mutations.ts';

export interface PageLine extends Line {
  /** For a frame: where the worker finds its document. */
  slot?: number;
  /** It is on screen, and floats over the page or not. */
  place?: 'page' | 'floating';
  /** It is in something that changed since the look that was asked about. */
  changed?: boolean;
}

interface Choice {
  item: Item;
  description: Description;
  depth: number;
  cost: number;
}

/** What a frame's line holds back of the budget, for the frame's content. */
const FRAME_SHARE = { onScreen: 1500, offScreen: 300 };

/** The lines chosen for one answer, within its budget of bytes. */
export class Picks {
  readonly #picks = new Map<string, Choice>();
  readonly #skip: Set<string>;
  readonly #detail: Detail;
  readonly #depth: number;
  used = 0;

  constructor(skip: Iterable<string>, detail: Detail, depth: number) {
    this.#depth = depth;
    this.#skip = new Set(skip);
    this.#detail = detail;
  }

  /** Takes an item with the containers that it is in. False if there is no room. */
  take(item: Item, budget: number): boolean {
    const key = keyOf(item.node, item.part);
    if (this.#skip.has(key) || this.#picks.has(key)) return true;
    const fresh: [string, Choice][] = [];
    let depth = this.#depth;
    for (const each of lineage(item)) {
      const eachKey = keyOf(each.node, each.part);
      if (this.#skip.has(eachKey)) continue;
      if (!this.#picks.has(eachKey)) fresh.push([eachKey, this.#pick(each, depth)]);
      depth++;
    }
    const total = (): number => fresh.reduce((sum, [, pick]) => sum + pick.cost, 0);
    // Paging must move on even where a line's containers would fill a whole window.
    while (this.used === 0 && budget > 5000 && fresh.length > 1 && total() > budget) fresh.shift();
    const cost = total();
    if (this.used + cost > budget) return false;
    for (const [freshKey, pick] of fresh) this.#picks.set(freshKey, pick);
    this.used += cost;
    if (item.role === 'iframe') {
      const share = Math.min(FRAME_SHARE[isOnScreen(item) ? 'onScreen' : 'offScreen'], (budget - this.used) / 2);
      (this.#picks.get(key) as Choice).cost += share;
      this.used += share;
    }
    return true;
  }

  #pick(item: Item, depth: number): Choice {
    const description = describe(item, this.#detail);
    // The worker adds a frame's origin, or why it cannot be read.
    const cost = costOf({ ...description, depth }, Boolean(item.hasRef)) + (item.role === 'iframe' ? 90 : 0);
    return { item, description, depth, cost };
  }

  /** Gives back the latest picks until the rest fit, and says which they were. */
  shrinkTo(budget: number): Item[] {
    const returned: Item[] = [];
    for (const [key, { item, cost }] of [...this.#picks].reverse()) {
      if (this.used <= budget || this.#picks.size === 1) break;
      this.#picks.delete(key);
      this.used -= cost;
      returned.push(item);
    }
    return returned;
  }

  /** Everything shown so far, in this answer and before it. */
  keys(): Set<string> {
    return new Set([...this.#skip, ...this.#picks.keys()]);
  }

  lines(annotate?: (item: Item) => Partial<PageLine>): PageLine[] {
    return [...this.#picks]
      .sort(([, one], [, other]) => byOrder(one.item, other.item))
      .map(([key, { item, description, depth }]) => {
        watchAround(item.node);
        return { key, depth, ...description, ...handlesOf(item), ...annotate?.(item) };
      });
  }
}

export function handlesOf({ node, hasRef, role }: Item): { id?: number; slot?: number } {
  if (!hasRef || !(node instanceof Element)) return {};
  return { id: idFor(node), slot: role === 'iframe' ? slotFor(node) : undefined };
}

/** The containers of an item, outermost first, and the item. Absurd nesting keeps only the nearest. */
function lineage(item: Item): Item[] {
  const line: Item[] = [];
  for (let each: Item | undefined = item; each && line.length < 24; each = each.parent) {
    if (!each.omitted) line.unshift(each);
  }
  return line;
}
