// What the page changes by itself: clocks, tickers, feeds. None of it is evidence of a step.
import { parentOf } from '../see/tree.ts';

/** A little over a clock's tick. A page that was still for this long is calm. */
export const TICK_MS = 1150;
const MEMORY_MS = 15_000;

interface History {
  count: number;
  last: number;
}

const own = new WeakMap<Element, History>();
const nearby = new WeakMap<Element, number>();
let lastChange = 0;

export function startHistory(): void {
  lastChange = performance.now();
}

function surroundingsOf(element: Element): Element[] {
  const parent = parentOf(element);
  const line = [element, parent, parent && parentOf(parent)];
  return line.filter(
    (each, level): each is Element => each !== null && (level === 0 || !each.matches('html, body, main')),
  );
}

export function noteAmbient(elements: Iterable<Element>): void {
  const now = performance.now();
  lastChange = now;
  for (const element of elements) {
    const before = own.get(element);
    own.set(element, { count: before && now - before.last < MEMORY_MS ? before.count + 1 : 1, last: now });
    for (const each of surroundingsOf(element)) nearby.set(each, now);
  }
}

export const isCalm = (forMs = TICK_MS): boolean => performance.now() - lastChange > forMs;

/** It has changed again and again, as a recycled row seldom does. */
export function changesByItself(element: Element): boolean {
  const ticks = (each: Element): boolean => {
    const history = own.get(each);
    return history !== undefined && history.count >= 3 && performance.now() - history.last < MEMORY_MS;
  };
  return ticks(element) || (element.childElementCount < 5 && [...element.children].some(ticks));
}

/** As with an animation that a script draws, or a smooth scroll. */
export function changedJustNow(element: Element): boolean {
  const history = own.get(element);
  return history !== undefined && history.count > 1 && performance.now() - history.last < 100;
}

export function isRestlessAround(element: Element): boolean {
  return surroundingsOf(element).some((each) => performance.now() - (nearby.get(each) ?? -MEMORY_MS) < MEMORY_MS);
}

export const elementOf = ({ target }: MutationRecord): Element | null =>
  target instanceof Element ? target : target instanceof ShadowRoot ? target.host : parentOf(target);
