import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import type { Point } from '../../../runtime/protocol/page-link.ts';
import { changesByItself } from '../effects/ambient.ts';
import { enter } from '../effects/causes.ts';
import { isEnding } from '../effects/changing.ts';
import { mention, textOf } from '../effects/shown-text.ts';
import { lineageOf, pictureOf } from '../effects/unmarked.ts';
import { type Conclusion, judgeState } from '../effects/verdict.ts';
import type { Watch } from '../effects/watch.ts';
import { elementFor } from '../refs.ts';
import { hitAt, intersect, isFlat, viewportBox } from '../see/box.ts';
import { collapse } from '../see/name.ts';
import { shownValueOf } from '../see/state.ts';
import { closestOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';
import { contactWith, notVisible, surfacesOf } from './aim.ts';
import { armedWatch, onceArrived, timersOf } from './gate.ts';

interface Place {
  parents: Element[];
  order: string;
  box: DOMRect;
  value: string;
}

const HOLD_MS = 600;
const SHUFFLE_MS = 400;
const SLIDE_BACK_MS = 1000;
/** A share of the row's size. It stays in the middle third, where a tree drops into a folder. */
const PAST_MIDDLE = 0.1;

let item: { element: Element; place: Place } | undefined;
let zone: { element: Element; content: string; lean: Point } | undefined;

/** A handle moves with its item, so the place of each near ancestor counts. */
function placeOf(element: Element): Place {
  const line = lineageOf(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  const scrolled = (side: 'scrollLeft' | 'scrollTop'): number =>
    line.slice(1).reduce((sum, each) => sum + each[side], 0);
  return {
    parents: line.slice(1, 5),
    order: line
      .slice(0, 4)
      .map((each) =>
        each.parentElement === document.body ? 0 : [...(each.parentElement?.children ?? [])].indexOf(each),
      )
      .join(),
    box: new DOMRect(x + scrolled('scrollLeft'), y + scrolled('scrollTop'), width, height),
    value: `${shownValueOf(element)}${pictureOf(element)}`,
  };
}

function contentOf(element: Element): string {
  const text = element instanceof HTMLElement ? element.innerText : element.textContent;
  return [element.childElementCount, collapse(text), shownValueOf(element), pictureOf(element)].join(' ');
}

/** A copy is often drawn in a layer over the drop target, not inside it. */
function copyOnZone(watch: Watch): Element | undefined {
  const area = zone?.element.getBoundingClientRect();
  if (!area) return undefined;
  const isCopy = (node: Node): node is Element =>
    node instanceof Element &&
    !node.contains(zone?.element ?? null) &&
    !isFlat(intersect(node.getBoundingClientRect(), area)) &&
    isSeen(node) &&
    // What follows the pointer, and a toast, float over the page.
    !closestOf(node, (each) => getComputedStyle(each).position === 'fixed' && !each.contains(zone?.element ?? null)) &&
    !node.closest('[role=tooltip], [role=alert], [role=status]');
  return watch.addedNodes().slice(0, 200).find(isCopy);
}

function finishing(animations: Animation[], withinMs: number): Promise<unknown> {
  const ends = Promise.allSettled(animations.map(({ finished }) => finished));
  return Promise.race([ends, new Promise((resolve) => setTimeout(resolve, withinMs))]);
}

/** A list gives an item another's place only once it has passed that one's middle, so the drop goes a little further. */
function leanPast(element: Element): Point {
  const pairs = lineageOf(item?.element)
    .slice(0, 4)
    .flatMap((own) =>
      lineageOf(element)
        .slice(0, 4)
        .map((other) => [own, other] as const),
    );
  const rows = pairs.find(([own, other]) => own !== other && own.parentElement === other.parentElement);
  if (!rows || rows[0].localName !== rows[1].localName) return { x: 0, y: 0 };
  const from = rows[0].getBoundingClientRect();
  const to = rows[1].getBoundingClientRect();
  const { width, height } = element.getBoundingClientRect();
  const isColumn = Math.abs(to.x - from.x) < 1 && Math.abs(to.width - from.width) < 1;
  const isRow = Math.abs(to.y - from.y) < 1 && Math.abs(to.height - from.height) < 1;
  return {
    x: isRow ? Math.sign(to.x - from.x) * width * PAST_MIDDLE : 0,
    y: isColumn ? Math.sign(to.y - from.y) * height * PAST_MIDDLE : 0,
  };
}

/** Where a moved item now stands in its list, since a list may put it elsewhere than was meant. */
function placeInList(element: Element): Phrase {
  const row = element.isConnected
    ? element.closest('li, tr, [role=listitem], [role=row], [role=option], [role=tab]')
    : null;
  const isNamed = (other: Element | null | undefined): other is Element =>
    Boolean(other && isSeen(other) && textOf(other));
  const above = row?.previousElementSibling;
  if (isNamed(above)) return [', and is now after ', ...mention(above)];
  const below = row?.nextElementSibling;
  return isNamed(below) ? [', and is now before ', ...mention(below)] : [];
}

export function noteDragged(id: number): void {
  const element = elementFor(id);
  item = { element, place: placeOf(element) };
  zone = undefined;
}

export function noteDropZone(id: number): void {
  const element = elementFor(id);
  if (surfacesOf(element).length === 0) throw notVisible(element);
  zone = { element, content: contentOf(element), lean: leanPast(element) };
}

/** Whether the press came. Some pages lift an item only once it has been held for a moment. */
export async function isHeld(): Promise<boolean> {
  return (await onceArrived((watch) => timersOf(watch, HOLD_MS))) === undefined;
}

export function isNativeDrag(): boolean {
  return armedWatch().events.some(({ type, defaultPrevented }) => type === 'dragstart' && !defaultPrevented);
}

/** Asked with the item in hand. What follows the pointer lies over the zone, so nothing is refused as covered. */
export function dropPoint(): Point {
  const { element, lean } = zone as NonNullable<typeof zone>;
  const middle = (): Point | undefined => {
    const box = intersect(element.getBoundingClientRect(), viewportBox());
    if (isFlat(box)) return undefined;
    return {
      x: Math.max(box.left + 1, Math.min(box.right - 1, (box.left + box.right) / 2 + lean.x)),
      y: Math.max(box.top + 1, Math.min(box.bottom - 1, (box.top + box.bottom) / 2 + lean.y)),
    };
  };
  const point = middle();
  if (point && contactWith(element, hitAt(point.x, point.y))) return point;
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return middle() ?? { x: 0, y: 0 };
}

/** A list makes room by sliding its items. Meanwhile the pointer falls between them, and the list misplaces the item. */
export async function zoneAtRest(): Promise<void> {
  const around = zone?.element.parentElement?.parentElement ?? document.documentElement;
  await finishing(around.getAnimations({ subtree: true }).filter(isEnding), SHUFFLE_MS);
}

/** The drop may be in another frame than the item. */
export function zoneChanged(): boolean {
  return (
    zone !== undefined &&
    zone.element !== document.body &&
    !changesByItself(zone.element) &&
    contentOf(zone.element) !== zone.content
  );
}

export function concludeDrag(): Promise<Conclusion> {
  const { element, place: before } = item as NonNullable<typeof item>;
  const label = collapse(element.textContent);
  const moved = (): boolean => {
    if (!element.isConnected) {
      // A redraw may have put an equal item back where this one was.
      const home = before.parents.find(({ isConnected }) => isConnected);
      const there = hitAt(
        before.box.x + before.box.width / 2 - scrollX,
        before.box.y + before.box.height / 2 - scrollY,
      );
      return !(label && home && there && collapse(there.textContent) === label);
    }
    const now = placeOf(element);
    const shift = Math.hypot(now.box.x - before.box.x, now.box.y - before.box.y);
    return (
      now.order !== before.order ||
      now.value !== before.value ||
      shift > 4 ||
      now.parents.some((each, level) => each !== before.parents[level])
    );
  };
  return onceArrived(async (watch): Promise<Conclusion> => {
    enter(undefined);
    // An item that is not taken slides back first.
    await finishing(element.getAnimations(), SLIDE_BACK_MS);
    const finding = await judgeState(watch, 'place', () => {
      if (moved()) return { holds: true, detail: ['the item moved', ...placeInList(element)] };
      const copy = copyOnZone(watch);
      if (copy) return { holds: true, detail: [...mention(copy), ' appeared on the drop target'] };
      if (zoneChanged()) return { holds: true, detail: ["the drop target's content changed"] };
      return { holds: false, detail: ['it was dragged and let go, and neither it nor the drop target changed'] };
    });
    armedWatch().recheck = undefined;
    return finding.finding === 'mismatch' && finding.evidence === 'place'
      ? { ...finding, finding: 'nothing' }
      : finding;
  });
}
