import { type Aim, POINTER_MARK, type Point } from '../../../runtime/protocol/page-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { changedJustNow } from '../effects/ambient.ts';
import { enter, listenToHook, openWatch } from '../effects/causes.ts';
import { isEnding } from '../effects/changing.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { hitAt, panOfView } from '../see/box.ts';
import { isDisabled } from '../see/state.ts';
import { isSeen } from '../see/visibility.ts';
import { contactWith, missed, notVisible, pointOn, surfacesOf } from './aim.ts';
import { arm, armedWatch } from './gate.ts';
import { isInSmallTree } from './small-tree.ts';
import { waypointTo } from './waypoint.ts';

const STILL_MS = 2500;
const FADE_MS = 1000;
const HOVER_MS = 800;
const GEOMETRY =
  /^(?:transform|translate|rotate|scale|top|left|right|bottom|inset|margin|width|height|maxHeight|offsetDistance)/;

let aimed: { centre: Point; point: Point } | undefined;
let pointer: Point | undefined;

function notePointer({ isTrusted, twist, clientX: x, clientY: y }: PointerEvent): void {
  if (!isTrusted || twist !== POINTER_MARK) return;
  pointer = { x, y };
  const watch = openWatch();
  if (watch?.action === 'hover' || (watch?.action === 'drag' && watch.reached)) enter(watch);
}

/** A frame that is out of sight gets no animation frames, so a timer stands in. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

function centreOf(element: Element): Point {
  const { x, y, width, height } = (surfacesOf(element)[0] ?? element).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

const distance = (one: Point, other: Point): number => Math.hypot(one.x - other.x, one.y - other.y);

function isSliding(element: Element): boolean {
  const moves = ({ effect }: Animation): boolean =>
    (effect as KeyframeEffect).getKeyframes().some((frame) => Object.keys(frame).some((name) => GEOMETRY.test(name)));
  // A target's own transitions are its hover look, which does not carry it away.
  const carries = (animation: Animation, each: Element): boolean =>
    isEnding(animation) && moves(animation) && !(each === element && animation instanceof CSSTransition);
  return lineageOf(element).some((each) => each.getAnimations().some((animation) => carries(animation, each)));
}

async function cameToRest(element: Element): Promise<void> {
  const deadline = performance.now() + STILL_MS;
  for (let stillFrames = 0; stillFrames < 2; ) {
    const before = centreOf(element);
    await nextFrame();
    stillFrames = distance(before, centreOf(element)) < 0.5 && !isSliding(element) ? stillFrames + 1 : 0;
    if (performance.now() < deadline) continue;
    throw new PageRefusal('UNSTABLE', 'It keeps moving. Wait, then try again.', { target: named(element) });
  }
}

/** A script that is still fading a box in puts off what a press in it starts, which then cannot be traced to the press. */
async function fadedIn(element: Element): Promise<void> {
  const opacity = (): number =>
    lineageOf(element).reduce((product, each) => product * Number((each as HTMLElement).style?.opacity || 1), 1);
  const deadline = performance.now() + FADE_MS;
  for (let before = -1; opacity() < 1 && opacity() > before && performance.now() < deadline; ) {
    before = opacity();
    // The page may take its own turn before or after ours in a frame.
    await nextFrame();
    await nextFrame();
  }
}

export function requireEnabled(element: Element): void {
  if (!isDisabled(element)) return;
  throw new PageRefusal('DISABLED', 'It is disabled. Do what enables it first.', { target: named(element) });
}

/** Where to point at an element. `at` is a point that the model chose; `moved` says that it was just seen moving. */
export async function aim(
  id: number,
  options: { hover?: boolean; at?: Point; moved?: boolean },
): Promise<Aim & { via?: Point; inSmallTree: boolean }> {
  const element = elementFor(id);
  if (!options.hover) requireEnabled(element);
  if (options.moved || isSliding(element) || lineageOf(element).some(changedJustNow)) await cameToRest(element);
  await fadedIn(element);
  const point = options.at ?? pointOn(element);
  globalThis.reinsPresence?.overlay?.makeWay(point);
  aimed = { point, centre: centreOf(element) };
  pointer = undefined;
  // All that a hover does follows from the pointer's arrival, so it is watched from before that.
  if (options.hover) arm('hover', element);
  // A request that the pointer's arrival starts is then known not to be the press's.
  else listenToHook();
  for (const type of ['pointerover', 'pointermove'] as const)
    addEventListener(type, notePointer, { capture: true, passive: true });
  const via = options.hover ? undefined : waypointTo(element, point);
  return { point, pan: panOfView(), via, inSmallTree: isInSmallTree(element) };
}

/** Chrome finds no cross-site frame outside the part of a pinched page that shows. An element in view stays put. */
export function panTo(id: number): void {
  surfacesOf(elementFor(id))[0]?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

function requireUnder(point: Point, id: number): Element {
  const element = elementFor(id);
  requireEnabled(element);
  const hit = hitAt(point.x, point.y);
  if (!contactWith(element, hit)) throw missed(element, hit);
  return element;
}

/** Tests the target again now that the pointer is on it, and arms the step. */
export function confirmPointer(id: number, action: string): Named | 'moved' | 'away' {
  const element = elementFor(id);
  if (!aimed || distance(aimed.centre, centreOf(element)) > 3) return 'moved';
  const { point } = aimed;
  const hit = hitAt(point.x, point.y);
  // Something slid under the pointer, or over it. Aiming again tells which.
  if (!contactWith(element, hit)) return 'moved';
  if (pointer ? distance(pointer, point) > 2 : !hit?.matches(':hover')) return 'away';
  if (!element.matches('input, select') && !surfacesOf(element).some(isSeen))
    throw notVisible(element, 'It is invisible');
  if (action === 'hover') return named(element);
  const inner = contactWith(element, hit) === 'inner';
  let pressed = false;
  const watch = arm(action, element, (event) => {
    if (event.type !== 'pointerdown' || pressed) return;
    const { clientX: x, clientY: y } = event as PointerEvent;
    requireUnder({ x, y }, id);
    if (!inner && contactWith(element, hitAt(x, y)) === 'inner') throw missed(element, hitAt(x, y));
    pressed = true;
  });
  return watch.subject as Named;
}

/** Gives a menu or tooltip the time that it asked for, then says whether the pointer is still on the target. */
export async function concludeHover(): Promise<boolean> {
  const watch = armedWatch();
  const deadline = performance.now() + HOVER_MS;
  do await nextFrame();
  while (performance.now() < deadline && (watch.work.hasTimerBy(deadline) || document.getAnimations().some(isEnding)));
  watch.close();
  return aimed !== undefined && contactWith(watch.target as Element, hitAt(aimed.point.x, aimed.point.y)) !== undefined;
}
