// A hand reaches an item of a list in many moves, and lists rely on that: they ignore the first move, which may only
// mean that they opened under the pointer. A move costs a frame, so only such items get a second one.
import type { Point } from '../../../runtime/protocol/page-link.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { focused, isField } from '../focus.ts';
import { hitAt } from '../see/box.ts';

const ITEM = '[role=option], [role^=menuitem]';
const OPENS_MORE = '[aria-haspopup], [aria-expanded]';
/** Suggestions are drawn no further than this from their field. */
const NEAR_PIXELS = 40;

/** The row that holds the element, in a list that lies against the field with the focus. */
function suggestionAround(element: Element): Element | undefined {
  const field = focused();
  if (!field || !isField(field)) return undefined;
  const { top, bottom } = field.getBoundingClientRect();
  const apart = lineageOf(element).filter((each) => !each.contains(field));
  const isAgainstField = apart.some((each) => {
    const box = each.getBoundingClientRect();
    return Math.min(Math.abs(box.top - bottom), Math.abs(box.bottom - top)) < NEAR_PIXELS;
  });
  if (!isAgainstField) return undefined;
  const floats = apart.some((each) => /absolute|fixed/.test(getComputedStyle(each).position));
  const isRow = (each: Element): boolean => each.matches(`li, ${ITEM}`);
  const hasTwin = (each: Element): boolean => neighboursOf(each).some(({ localName }) => localName === each.localName);
  return apart.find(isRow) ?? (floats ? apart.find(hasTwin) : undefined);
}

function neighboursOf({ previousElementSibling, nextElementSibling }: Element): Element[] {
  return [previousElementSibling, nextElementSibling].filter((each) => each !== null);
}

/** Where the pointer should pass on its way to this point of the element, if anywhere. */
export function waypointTo(element: Element, point: Point): Point | undefined {
  const row = suggestionAround(element);
  if (!row && !element.closest(ITEM)) return undefined;
  for (const neighbour of row ? neighboursOf(row) : []) {
    const { top, height } = neighbour.getBoundingClientRect();
    const onNeighbour = { x: point.x, y: top + height / 2 };
    if (!neighbour.matches(OPENS_MORE) && neighbour.contains(hitAt(onNeighbour.x, onNeighbour.y))) return onNeighbour;
  }
  // In a menu, crossing a neighbour could open its submenu.
  return { x: point.x - 3, y: point.y };
}
