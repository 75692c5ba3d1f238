import type { Line } from '../../../runtime/common/element-line.ts';
import type { Area } from '../../../runtime/protocol/seeing-link.ts';
import { slotFor } from '../frame-slots.ts';
import { elementFor, idFor } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { type Box, intersect, isFlat, overlaps, viewportBox } from './box.ts';
import { boxOfItem, type Item } from './item.ts';
import { findLayers } from './modal.ts';
import { nameOf } from './name.ts';
import { isControlRole } from './role.ts';
import { MASK } from './secrets.ts';
import { shownValueOf } from './state.ts';
import { allRoots, closestOf } from './tree.ts';
import { isRendered } from './visibility.ts';
import { walk } from './walk.ts';

export interface Scene {
  /** Where secrets are drawn. */
  secrets: Box[];
  labels: (Pick<Line, 'name'> & { role: string; id: number; box: Box })[];
  /** The frames met on the way. */
  slots: number[];
  viewport: { width: number; height: number; x: number; y: number };
  /** The part of the viewport that is on screen, which is less than all of it after a pinch. */
  visible: Area;
  page: { width: number; height: number };
}

export interface FrameBox {
  slot: number;
  id: number;
  name: string;
  /** Absent if it is not drawn. */
  box?: Box;
  /** Why it may be drawn somewhere other than its box. */
  doubt?: string;
}

const MAX_LABELS = 300;
const TIME_MS = 3000;
/** A veil lifts by itself if the worker never comes back. */
const VEIL_MS = 20_000;

let veils: Animation[] = [];

/** An animation hides an element with no change to the DOM that the page could react to. */
export function veil(element: Element, style: PropertyIndexedKeyframes = { opacity: [0, 0] }): void {
  veils.push(element.animate(style, VEIL_MS));
}

export function liftVeils(): void {
  for (const each of veils) each.cancel();
  veils = [];
}

const plain = ({ left, top, right, bottom }: Box): Box => ({ left, top, right, bottom });

/** Hides our own overlay, and finds what must be covered or labelled, on screen or on the whole page. */
export function setScene({ whole, labels }: { whole: boolean; labels: boolean }): Scene {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const { offsetLeft, offsetTop, scale } = visualViewport as VisualViewport;
  const scene: Scene = {
    secrets: [],
    labels: [],
    slots: [],
    viewport: { width: innerWidth, height: innerHeight, x: scrollX, y: scrollY },
    visible: { x: offsetLeft, y: offsetTop, width: innerWidth / scale, height: innerHeight / scale },
    page: { width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) },
  };
  for (const overlay of document.documentElement.children) if (overlay.localName === 'reins-presence') veil(overlay);
  const notice = globalThis.reinsPresence?.overlay?.layer;
  if (notice) veil(notice);
  const { modal, pinned } = labels ? findLayers() : { modal: undefined, pinned: [] };
  const deadline = performance.now() + TIME_MS;
  for (const item of walk({ screen: whole ? undefined : { pinned }, skim: !labels })) {
    if (performance.now() > deadline) break;
    if (!item) continue;
    const { node, role } = item;
    const shown = (): Box => (whole ? plain(boxOfItem(item)) : intersect(boxOfItem(item), item.setting.clip));
    if (showsSecret(item)) scene.secrets.push(shown());
    if (!(node instanceof Element) || !role) continue;
    if (role === 'iframe') scene.slots.push(slotFor(node));
    const isPressable = isControlRole(role) || (item.hasRef && /header|cell|generic/.test(role));
    if (!labels || !isPressable || scene.labels.length >= MAX_LABELS) continue;
    if (modal && !closestOf(node, (each) => modal.includes(each))) continue;
    scene.labels.push({ role, name: nameOf(node, role).slice(0, 200), id: idFor(node), box: shown() });
  }
  return scene;
}

export function showsSecret({ node, masked, role }: Item): boolean {
  if (masked || !role || !(node instanceof Element)) return Boolean(masked);
  return !node.matches('input[type=password]') && Boolean(shownValueOf(node)?.includes(MASK));
}

const embedded = (): Element[] =>
  allRoots(document).flatMap((root) => [...root.querySelectorAll('iframe, frame, object, embed')]);

/** Every frame element of this document, wherever it is drawn. */
export function frameBoxes(): FrameBox[] {
  return embedded()
    .slice(0, 200)
    .map((element) => {
      const box = element.getBoundingClientRect();
      const named = { slot: slotFor(element), id: idFor(element), name: nameOf(element).slice(0, 200) };
      return isRendered(element) && !isFlat(box) ? { ...named, box: plain(box), doubt: doubtAbout(element) } : named;
    });
}

function doubtAbout(frame: Element): string | undefined {
  const moves = (each: Element): boolean =>
    each.getAnimations().some((animation) => animation.playState === 'running' && !veils.includes(animation));
  if (closestOf(frame, moves)) return 'it is moving';
  const spreads = (each: Element): boolean => {
    const style = getComputedStyle(each);
    return style.filter.includes('url(') || style.getPropertyValue('-webkit-box-reflect') !== 'none';
  };
  return closestOf(frame, spreads) && 'a filter or reflection draws it outside its box';
}

/** Hides frames for the length of a capture, in case they move during it. False if the page's style prevails. */
export function veilFrames(slots: number[]): boolean {
  const frames = embedded().filter((element) => slots.includes(slotFor(element)));
  for (const frame of frames) veil(frame);
  return frames.every((frame) => getComputedStyle(frame).opacity === '0');
}

/** Scrolls an element into view if it is not, and gives its box. */
export function boxToCapture(id: number): Box {
  const element = elementFor(id);
  if (!isRendered(element) || isFlat(element.getBoundingClientRect())) {
    throw new PageRefusal(
      'NOT_VISIBLE',
      'The target is not drawn, so there is nothing to capture. Observe the page again.',
    );
  }
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return plain(element.getBoundingClientRect());
}

/** The id of the largest canvas on screen. */
export function mainCanvas(): number | null {
  const areaOf = (canvas: Element): number => canvas.clientWidth * canvas.clientHeight;
  const [largest] = [...document.querySelectorAll('canvas')]
    .filter((canvas) => areaOf(canvas) > 2500 && overlaps(canvas.getBoundingClientRect(), viewportBox()))
    .sort((one, other) => areaOf(other) - areaOf(one));
  return largest ? idFor(largest) : null;
}
