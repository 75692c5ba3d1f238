// Targets that take the pointer somewhere other than all over their own box.
import type { Point } from '../../../runtime/protocol/page-link.ts';
import { rectOfArea } from '../see/image-map.ts';

const ALONG_OUTLINE = [0.5, 0.25, 0.75, 0.4, 0.6, 0.1, 0.9];
const MAX_SHAPES = 6;
const GRID = 16;

/** The card that an element is stretched over, by itself or by a pseudo-element. */
export function cardOf(element: Element): Element | undefined {
  if (!(element instanceof HTMLElement)) return undefined;
  const card = element.offsetParent;
  if (!card || card === document.body) return undefined;
  const fillsCard = (pseudo: string | null): boolean => {
    const { position, content, width, height } = getComputedStyle(element, pseudo);
    if (position !== 'absolute' || (pseudo && content === 'none')) return false;

    return Number.parseFloat(width) >= 0.9 * card.clientWidth && Number.parseFloat(height) >= 0.9 * card.clientHeight;
  };
  return [null, '::after', '::before'].some(fillsCard) ? card : undefined;
}

/** More points to try on a line, a ring or a narrow polygon, which the few points spread over its box may all miss. */
export function* pointsInShape(element: Element): Iterable<Point> {
  if (element instanceof SVGElement) {
    const shapes = [element, ...element.querySelectorAll('*')].filter((each) => each instanceof SVGGeometryElement);
    for (const shape of shapes.slice(0, MAX_SHAPES)) yield* pointsOnOutline(shape);
  } else if (element instanceof HTMLAreaElement) {
    const { left, top, width, height } = rectOfArea(element);
    for (let row = 0.5; row < GRID; row++) {
      for (let column = 0.5; column < GRID; column++) {
        yield { x: left + (width * column) / GRID, y: top + (height * row) / GRID };
      }
    }
  }
}

function* pointsOnOutline(shape: SVGGeometryElement): Iterable<Point> {
  const toScreen = shape.getScreenCTM();
  const length = toScreen && shape.checkVisibility() ? shape.getTotalLength() : 0;
  if (!toScreen || length === 0) return;
  for (const share of ALONG_OUTLINE) {
    const { x, y } = shape.getPointAtLength(length * share).matrixTransform(toScreen);
    yield { x, y };
  }
}
