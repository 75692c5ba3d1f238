// Whether a person could get at a field. Text goes to the focus and not to a point, so what must be in reach is what
// a person takes for the field: the hint over it, the editor around its hidden input, or a slider's track.
import { lineageOf } from '../effects/unmarked.ts';
import { isField } from '../focus.ts';
import { PageRefusal } from '../refusal.ts';
import { hitAt } from '../see/box.ts';
import { CONTROLS, surfaceDrawnFor, wrappersOf } from '../see/drawn-text.ts';
import { hasAtMost } from '../see/handlers.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { pointOn } from './aim.ts';

const LAYERS = 'dialog, [role=dialog], [role=alertdialog], [role=alert], [role=progressbar], [aria-busy=true]';

/** A label, a placeholder or a formatted copy of the value that the field's own wrapper draws over it. */
function hintOver(field: Element): Element | undefined {
  const { x, y, width, height } = field.getBoundingClientRect();
  const hit = hitAt(x + width / 2, y + height / 2);
  const wrapper = wrappersOf(field, 3).find((each) => each.contains(hit));
  if (!hit || !wrapper || !hasAtMost(30, wrapper) || !isSeen(wrapper)) return undefined;
  const hasOtherField = [...wrapper.querySelectorAll('*')].some(
    (each) => each !== field && isField(each) && isRendered(each),
  );
  const covering = lineageOf(hit).slice(0, lineageOf(hit).indexOf(wrapper));
  const isLayer = covering.some(
    (each) => each.matches(`${LAYERS}, ${CONTROLS}`) || getComputedStyle(each).position === 'fixed',
  );
  const fitsField = hit.getBoundingClientRect().height <= 2 * height + 24;
  const looksLikeText = hit.textContent.trim() !== '' || getComputedStyle(hit).cursor === 'text';
  return !hasOtherField && !isLayer && fitsField && looksLikeText ? hit : undefined;
}

/** The thumb or track that a page draws for a range input which takes no pointer itself. */
function trackOf(field: Element): Element | undefined {
  if (!field.matches('input[type=range]') || !isRendered(field)) return undefined;
  return wrappersOf(field, 3).find(
    (each) => isSeen(each) && each.clientHeight > 1 && getComputedStyle(each).pointerEvents !== 'none',
  );
}

/** Scrolls to the field, and gives the element through which a person reaches it. Refuses if there is none. */
export function bringInReach(field: Element): Element {
  const surface = surfaceDrawnFor(field) ?? field;
  try {
    pointOn(surface);
    return surface;
  } catch (error) {
    const standIn = error instanceof PageRefusal && isField(field) && (trackOf(field) ?? hintOver(field));
    if (!standIn) throw error;
    pointOn(standIn);
    return standIn;
  }
}
