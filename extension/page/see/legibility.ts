import { type Box, isFlat, overlaps } from './box.ts';
import { onceWhileStill, rectOf, styleOf } from './still.ts';
import { closestOf, parentOf } from './tree.ts';

type Channels = [red: number, green: number, blue: number, alpha: number];

const WHITE: Channels = [255, 255, 255, 1];
const FAINT = 0.1;
const MAX_SIBLINGS = 60;

/** Whether the element's own text can be made out: it has a size, lies open, and differs from what is behind it. */
export function isLegible(element: Element, style: CSSStyleDeclaration): boolean {
  if (Number.parseFloat(style.fontSize) < 3 || Number.parseFloat(style.textIndent) < -900) return false;
  if (element instanceof SVGElement) return true;
  const ink = channelsOf(style.webkitTextFillColor);
  if (ink[3] < FAINT) {
    const filled = closestOf(element, (each) => styleOf(each).backgroundClip === 'text') !== undefined;
    return filled || style.webkitTextStrokeWidth !== '0px';
  }
  if (isPaintedOver(element)) return false;
  const paper = paperUnder(element);
  if (paper === 'unknown' || differ(ink, paper ?? WHITE)) return true;
  if (!paper && (mayBeDark(style) || window !== top)) return true;
  return style.textShadow !== 'none' || mayLieOverSomething(element);
}

/** A scheme that a `<meta>` asks for, as Chrome's own page for plain text does, is in no computed style. */
function mayBeDark({ colorScheme }: CSSStyleDeclaration): boolean {
  if (colorScheme !== 'normal') return colorScheme.includes('dark');
  return document.querySelector('meta[name="color-scheme" i][content*="dark" i]') !== null;
}

/** The plain colour that its ancestors put behind an element's content, or nothing if that is the bare canvas. */
const paperUnder = onceWhileStill((element: Element): Channels | 'unknown' | undefined => {
  const style = styleOf(element);
  const paper = channelsOf(style.backgroundColor);
  if (style.backgroundImage !== 'none') return 'unknown';
  if (paper[3] > 0) return paper[3] < 1 ? 'unknown' : paper;
  const parent = parentOf(element);
  return parent ? paperUnder(parent) : undefined;
});

/** Such as a caption over a picture that is no ancestor's background. */
function mayLieOverSomething(element: Element): boolean {
  const box = rectOf(element);
  const isBehind = (other: Element): boolean =>
    isFlat(rectOf(other)) ? firstChildren(other).some(isBehind) : overlaps(rectOf(other), box) && !isBareText(other);
  for (let each: Element | null = element, inner: Element | undefined; each; inner = each, each = parentOf(each)) {
    const level: Element = each;
    const { position, backgroundColor } = styleOf(level);
    if (['::before', '::after'].some((pseudo) => getComputedStyle(level, pseudo).position === 'absolute')) return true;
    if (firstChildren(level).some((other) => other !== inner && isBehind(other))) return true;
    if (channelsOf(backgroundColor)[3] > 0) return false;
    if (position === 'fixed' || position === 'sticky') return true;
  }
  return false;
}

function firstChildren(element: Element): Element[] {
  if (styleOf(element).display === 'none') return [];
  return Array.prototype.slice.call(element.children, 0, MAX_SIBLINGS);
}

function isBareText(element: Element): boolean {
  const { backgroundColor, backgroundImage } = styleOf(element);
  const hasBackground = backgroundImage !== 'none' || channelsOf(backgroundColor)[3] > 0;
  return !hasBackground && !element.firstElementChild && element.firstChild !== null;
}

/** Under an empty, opaque box that is laid over it or its parent. */
function isPaintedOver(element: Element): boolean {
  return [element, element.parentElement].some((each) => {
    const cover = each?.nextElementSibling;
    if (!each || !cover || cover.firstChild || cover.localName !== 'div') return false;
    const { position, zIndex, opacity, visibility, backgroundColor, mixBlendMode } = styleOf(cover);
    if (position !== 'absolute' || opacity !== '1' || visibility !== 'visible' || mixBlendMode !== 'normal')
      return false;
    const isAbove =
      (Number(zIndex) || 0) >= Math.max(0, Number(styleOf(each).zIndex) || 0, Number(styleOf(element).zIndex) || 0);
    return isAbove && channelsOf(backgroundColor)[3] === 1 && contains(rectOf(cover), rectOf(element));
  });
}

function contains(outer: Box, inner: Box): boolean {
  return (
    outer.left <= inner.left && outer.right >= inner.right && outer.top <= inner.top && outer.bottom >= inner.bottom
  );
}

let pen: OffscreenCanvasRenderingContext2D | undefined;

export const channelsOf = onceWhileStill((colour: string): Channels => {
  if (colour.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, alpha];
  }
  // A colour in another space stays in it when computed, and a canvas converts it.
  pen ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  Object.assign(pen, { fillStyle: colour, globalCompositeOperation: 'copy' }).fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = pen.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
});

function differ(one: Channels, other: Channels): boolean {
  return Math.abs(one[0] - other[0]) + Math.abs(one[1] - other[1]) + Math.abs(one[2] - other[2]) > 18;
}
