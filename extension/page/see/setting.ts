import { type Box, intersect, viewportBox } from './box.ts';
import type { Setting } from './item.ts';
import { rectOf, styleOf } from './still.ts';

const FAR = Number.POSITIVE_INFINITY;

export function rootSetting(): Setting {
  return { clip: viewportBox(), positionedClip: viewportBox(), floating: false };
}

/** The setting in which an element itself is drawn. */
export function settingOf(style: CSSStyleDeclaration, position: string, outer: Setting): Setting {
  if (position === 'fixed') return { ...rootSetting(), floating: true };
  if (position === 'sticky') return { ...outer, floating: true };
  if (position !== 'absolute') return outer;
  const { positionedClip } = outer;
  const floating = outer.floating || Number(style.zIndex) > 0;
  return {
    clip: positionedClip,
    positionedClip,
    floating,
    wall: positionedClip === outer.clip ? outer.wall : undefined,
  };
}

/** The setting of an element's content, and whether that content scrolls. */
export function settingIn(
  element: Element,
  style: CSSStyleDeclaration,
  position: string,
  own: Setting,
): { setting: Setting; scrolls: boolean } {
  if (style.overflow === 'visible' || actsForViewport(element)) {
    const contains = position !== 'static' && own.positionedClip !== own.clip;
    return { setting: contains ? { ...own, positionedClip: own.clip } : own, scrolls: false };
  }
  const box = rectOf(element);
  const clip = intersect(own.clip, box);
  const wide = element.scrollWidth > element.clientWidth + 2;
  const tall = element.scrollHeight > element.clientHeight + 2;
  const [scrollsX, scrollsY] = [style.overflowX, style.overflowY].map((value) => /auto|scroll/.test(value));
  const scrolls = Boolean((wide && scrollsX) || (tall && scrollsY));
  const cutsX = wide && !scrollsX;
  const cutsY = tall && !scrollsY && style.overflowY !== 'visible';
  const edge: Box = {
    left: cutsX ? box.left : -FAR,
    right: cutsX ? box.right : FAR,
    top: cutsY ? box.top : -FAR,
    bottom: cutsY ? box.bottom : FAR,
  };
  const outerWall = scrolls ? undefined : own.wall;
  const wall = cutsX || cutsY ? intersect(edge, outerWall ?? edge) : outerWall;
  const positionedClip = position === 'static' && style.transform === 'none' ? own.positionedClip : clip;
  return { setting: { clip, positionedClip, wall, floating: own.floating }, scrolls };
}

/** The root's overflow is the viewport's, and so is the body's unless the root has its own. */
function actsForViewport(element: Element): boolean {
  const root = document.documentElement;
  return element === root || (element === document.body && styleOf(root).overflow === 'visible');
}
