// A chart can have hundreds of small clickable shapes with no name. Listed one by one, they would fill a whole window.
import { nameOf } from './name.ts';
import { actsAsButton } from './role.ts';
import { onceWhileStill, rectOf } from './still.ts';

const MIN_SHAPES = 100;
const MAX_SIDE = 24;

/** The largest set of such shapes in a drawing, if there are that many. */
export const crowdIn = onceWhileStill((drawing: Element): Set<Element> => {
  const shapes = drawing.querySelectorAll('rect, circle');
  if (shapes.length < MIN_SHAPES) return new Set();
  const kinds = [...Map.groupBy(shapes, (shape) => shape.getAttribute('class')).values()];
  const [alike = []] = kinds.sort((one, other) => other.length - one.length);
  const [sample] = alike;
  if (!sample || alike.length < MIN_SHAPES || rectOf(sample).width > MAX_SIDE) return new Set();
  const isNameless = !sample.firstElementChild && !nameOf(sample, 'clickable');
  return new Set(isNameless && actsAsButton(sample) ? alike : []);
});

export function isInCrowd(element: Element): boolean {
  const drawing = element instanceof SVGElement && element.ownerSVGElement;
  return Boolean(drawing && crowdIn(drawing).has(element));
}
