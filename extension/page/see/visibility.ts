import { imageOf } from './image-map.ts';
import { onceWhileStill, rectOf, styleOf } from './still.ts';
import { closestOf, parentOf } from './tree.ts';

const FAINT = 0.1;

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  if (element instanceof HTMLAreaElement) return imageOf(element) !== undefined;
  // `display: contents` has no box of its own, yet its children do.
  const { display, visibility } = styleOf(element);
  const parent = parentOf(element);
  return display === 'contents' && visibility === 'visible' && parent !== null && isRendered(parent);
}

/** Whether a person could see it, after scrolling if need be. What lies over it is not considered. */
export function isSeen(element: Element): boolean {
  if (!isRendered(element)) return false;
  return !closestOf(element, (each) => conceals(each, styleOf(each)));
}

/** Whether a rendered element keeps itself and its content from the eye: transparent, clipped away or out of reach. */
export const conceals = onceWhileStill((element: Element, style: CSSStyleDeclaration): boolean => {
  // What is fading in is about to be seen.
  if (style.opacity !== '1' && opacityOf(element) < FAINT && !closestOf(element, isFading)) return true;
  if (element === document.body || element === document.documentElement) return false;
  const box = rectOf(element);
  if (box.width <= 1 || box.height <= 1) {
    if (style.display === 'contents') return false;
    if (box.width <= 1 && style.overflowX !== 'visible' && !isEscaped(element, element.scrollWidth)) return true;
    if (box.height <= 1 && style.overflowY !== 'visible' && !isEscaped(element, element.scrollHeight)) return true;
    if (box.width * box.height === 0 && (element as HTMLElement).offsetHeight > 1 && style.transform !== 'none') {
      return (element as HTMLElement).offsetWidth > 1;
    }
  }
  if (/^(inset\((50|100)%|circle\(0(px|%))/.test(style.clipPath) || style.filter.includes('opacity(0)')) return true;
  const { position } = style;
  if (position === 'absolute' || position === 'fixed') {
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
    const beyond = box.left >= innerWidth || box.top >= innerHeight;
    if (position === 'fixed' && beyond && (element as HTMLElement).offsetParent === null) return true;
  }
  return (box.right <= 0 || box.bottom <= 0) && box.width > 0 && box.height > 0 && isBeforeOrigin(element, box);
});

/** A flat wrapper clips nothing when all its content is positioned against something further out, and so takes no room in it. */
function isEscaped(wrapper: Element, contentSize: number): boolean {
  if (contentSize > 1 || !(wrapper instanceof HTMLElement)) return false;
  return [...wrapper.querySelectorAll<HTMLElement>(':scope > *, :scope > * > *, :scope > * > * > *')].some(
    (inner) =>
      inner.offsetWidth > 1 &&
      inner.offsetHeight > 1 &&
      !wrapper.contains(inner.offsetParent) &&
      /absolute|fixed/.test(styleOf(inner).position),
  );
}

function opacityOf(element: Element): number {
  let opacity = 1;
  for (let each: Element | null = element; each; each = parentOf(each)) opacity *= Number(styleOf(each).opacity);
  return opacity;
}

function isFading(element: Element): boolean {
  return styleOf(element).opacity !== '1' && element.getAnimations().some(({ playState }) => playState === 'running');
}

/** Nothing scrolls to the left of or above its origin, which is where pages park what they hide. */
function isBeforeOrigin(element: Element, box: DOMRect): boolean {
  let { right, bottom } = box;
  if (right + scrollX > 0 && bottom + scrollY > 0) return false;
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) {
    right += Math.abs(parent.scrollLeft);
    bottom += Math.abs(parent.scrollTop);
    // These scrollers start at their far end.
    const { direction, flexDirection } = styleOf(parent);
    if (direction === 'rtl') right += parent.scrollWidth - parent.clientWidth;
    if (flexDirection === 'column-reverse') bottom += parent.scrollHeight - parent.clientHeight;
  }
  return right <= 0 || bottom <= 0;
}
