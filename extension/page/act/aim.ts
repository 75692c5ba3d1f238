// Finds a point where a person's pointer would reach an element, scrolling if need be.
import type { Aim, Point } from '../../../runtime/protocol/page-link.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { frameIn, mapped, placementOf } from '../frame-slots.ts';
import { named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { type Box, boxOf, hitAt, intersect, isFlat, panOfView, viewportBox } from '../see/box.ts';
import { hasAtMost } from '../see/handlers.ts';
import { imageOf } from '../see/image-map.ts';
import { ariaRoleOf, isControl, isControlRole } from '../see/role.ts';
import { childrenOf, closestOf, labelsOf, parentOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';
import { coveredBy, fillsTheView } from './cover.ts';
import { cardOf, pointsInShape } from './shapes.ts';

/** Where in the view a target is tried. Sticky bars lie along the edges, so the middle comes first. */
const PLACES = [
  ['center', 0],
  ['end', 0],
  ['start', 0],
  ['center', -0.2],
  ['center', 0.2],
] as const;
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MAX_LIST_BOX_HEIGHT = 120;

const isWithin = (inner: Element | null, outer: Element): boolean =>
  Boolean(closestOf(inner, (each) => each === outer));

/** The box in which a list draws its choice or its placeholder, beside or over its own input. */
function boxAroundList(input: HTMLInputElement): Element | undefined {
  const isBox = (each: Element): boolean =>
    each !== document.body &&
    each.clientHeight <= MAX_LIST_BOX_HEIGHT &&
    !each.querySelector('label') &&
    [...each.querySelectorAll('input, select, textarea')].every(
      (field) => field === input || field.matches('[type=hidden], [aria-hidden=true]'),
    );
  const boxes = lineageOf(input).slice(1, 5).filter(isBox);
  const hasEdge = (each: Element): boolean => {
    const { borderBottomWidth, boxShadow } = getComputedStyle(each);
    return borderBottomWidth !== '0px' || boxShadow !== 'none';
  };
  return boxes.find(hasEdge);
}

/** An input that the page hides and draws over is worked through its wrapper. */
function wrapperOf(element: Element): Element | undefined {
  if (!(element instanceof HTMLInputElement)) return undefined;
  const listBox = element.role === 'combobox' && boxAroundList(element);
  if (listBox) return listBox;
  const hidden = element.offsetWidth < 8 || getComputedStyle(element).opacity === '0';
  if (!hidden) return undefined;
  const isOwn = (each: Element): boolean =>
    each !== document.body &&
    hasAtMost(12, each) &&
    each.querySelectorAll('input, button, a[href], select').length === 1;
  const wrappers = lineageOf(element).slice(1, 3).filter(isOwn);
  return element.type === 'checkbox' || element.type === 'radio' ? wrappers[0] : wrappers.at(-1);
}

/** The element, and whatever else a person would press to work it. */
export function surfacesOf(element: Element): Element[] {
  const labels = labelsOf(element);
  const wrapper =
    labels.some(isRendered) && element.matches('[type=checkbox], [type=radio]') ? undefined : wrapperOf(element);
  return [element, ...labels, ...(wrapper ? [wrapper] : [])].filter(isRendered);
}

function boxesOf(element: Element): Box[] {
  if (element instanceof HTMLAreaElement || element instanceof SVGGeometryElement) return [boxOf(element)];
  const own = [...element.getClientRects()].filter(({ width, height }) => width > 1 && height > 1);
  if (own.length > 0) return own.slice(0, 6);
  const card = cardOf(element);
  if (card) return [card.getBoundingClientRect()];
  // It has no box of its own, or only floats and positioned children.
  const children = Array.prototype.slice.call(childrenOf(element), 0, 6) as Node[];
  return children.flatMap((child) => {
    if (child instanceof Element) return boxesOf(child);
    const range = new Range();
    range.selectNodeContents(child);
    return [...range.getClientRects()].slice(0, 2);
  });
}

function* pointsOn(surface: Element): Iterable<Point> {
  const boxes = boxesOf(surface)
    .map((box) => intersect(box, viewportBox()))
    .filter((box) => !isFlat(box));
  for (const down of FRACTIONS) {
    for (const across of FRACTIONS) {
      for (const { left, top, right, bottom } of boxes)
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
  yield* pointsInShape(surface);
}

/** A card's title or picture stands for the link that is stretched over the card. Another control in it does not. */
function isPartOfCardLink(element: Element, hit: Element | null): boolean {
  const link = hit?.closest('a[href]');
  const card = link && cardOf(link);
  if (!card || !isWithin(element, card)) return false;
  return closestOf(element, (each) => each === card || isOwnControl(each) || each.localName === 'label') === card;
}

/** `own` is a press on the element itself; `inner` would work another control inside it. */
export function contactWith(
  element: Element,
  hit: Element | null,
  surfaces = surfacesOf(element),
): 'own' | 'inner' | undefined {
  const surface = surfaces.find((each) => isWithin(hit, each));
  if (!surface) {
    if (isPartOfCardLink(element, hit)) return 'own';
    const passesThrough = hit && !isControl(element) && getComputedStyle(element).pointerEvents === 'none';
    return passesThrough && isWithin(element, hit) ? 'own' : undefined;
  }
  const nearest = closestOf(hit, (each) => each === surface || each === element || isOwnControl(each));
  return nearest === surface || nearest === element ? 'own' : 'inner';
}

const isOwnControl = (element: Element): boolean =>
  element.matches('iframe, [onclick]') || isControlRole(ariaRoleOf(element));

function tryPoints(element: Element, surfaces: Element[]): { point?: Point; cover?: Element } {
  let inner: Point | undefined;
  let cover: Element | undefined;
  for (const surface of surfaces) {
    if (cover && element.role === 'combobox' && !isWithin(cover, surface) && !isWithin(element, cover)) continue;
    // A field under an overlay is covered, although its label may not be.
    if (
      cover &&
      surface !== element &&
      !element.matches('[type=checkbox], [type=radio], [type=file]') &&
      !wrapperOf(element)
    )
      break;
    for (const point of pointsOn(surface)) {
      const hit = hitAt(point.x, point.y);
      const contact = contactWith(element, hit, surfaces);
      if (contact === 'own') return { point };
      if (contact) inner ??= point;
      else if (hit && (!cover || isWithin(element, cover))) cover = hit;
      if (!contact && hit && !isWithin(element, hit) && fillsTheView(hit)) return { cover };
    }
  }
  return { point: inner, cover };
}

export function notVisible(element: Element, why = 'It is not shown'): PageRefusal {
  return new PageRefusal('NOT_VISIBLE', `${why}. Open or hover what holds it, then observe.`, {
    target: named(element),
  });
}

export function pointOn(element: Element): Point {
  const surfaces = surfacesOf(element);
  const largest = surfaces.find((surface) => boxesOf(surface).length > 0);
  if (!largest) throw notVisible(element);
  const scrolled = imageOf(largest) ?? largest;
  let { point, cover } = tryPoints(element, surfaces);

  for (const [block, shift] of PLACES) {
    if (point || (cover && !isWithin(element, cover) && fillsTheView(cover))) break;
    scrolled.scrollIntoView({ block, inline: block === 'center' ? 'nearest' : 'center', behavior: 'instant' });
    lineageOf(scrolled)
      .find(({ scrollTop }) => scrollTop > 0)
      ?.scrollBy({ top: shift * innerHeight, behavior: 'instant' });
    const next = tryPoints(element, surfaces);
    [point, cover] = [next.point, next.cover ?? cover];
  }
  if (point) return point;
  throw missed(element, cover ?? null);
}

/** Why a pointer that reaches `hit` does not reach the element. */
export function missed(element: Element, hit: Element | null): PageRefusal {
  const modal = document.querySelector('dialog:modal');
  if (hit && !isWithin(element, hit)) return coveredBy(element, hit);
  if (modal && !isWithin(element, modal)) return coveredBy(element, modal);
  if (element.closest('[inert]') || getComputedStyle(element).pointerEvents === 'none') {
    return new PageRefusal('DISABLED', 'The page has made it ignore the pointer. Observe the page.', {
      target: named(element),
    });
  }
  return notVisible(element, 'It is clipped or out of reach');
}

/** Carries a point from a frame into this document, where the frame must win the hit test in its turn. */
export function pointThrough(slot: number, inner: Point, scroll: boolean): Aim {
  const frame = frameIn(slot);
  const place = (): Point => mapped(placementOf(frame), inner);
  const hit = (): Element | null => hitAt(place().x, place().y);
  for (let scroller = parentOf(frame); scroll && scroller && hit() !== frame; scroller = parentOf(scroller)) {
    const isPage = scroller === document.scrollingElement;
    const { left, top, right, bottom } = isPage ? viewportBox() : scroller.getBoundingClientRect();
    const { x, y } = place();
    scroller.scrollBy({ left: x - (left + right) / 2, top: y - (top + bottom) / 2, behavior: 'instant' });
  }
  globalThis.reinsPresence?.overlay?.makeWay(place());
  if (hit() === frame) return { point: place(), pan: panOfView() };
  const { code, why, closer } = missed(frame, hit()).withheld;
  throw new PageRefusal(code, why, { closer });
}
