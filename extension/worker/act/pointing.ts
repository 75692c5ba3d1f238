import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Aim, Point } from '../../../runtime/protocol/page-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { hasParent, type Located } from '../locate.ts';
import { hearsNo } from './document-listeners.ts';

export const AIMING_CHECKS = ['meaning', 'visible', 'enabled', 'still', 'hit test'];
export const POINTER_CHECKS = [...AIMING_CHECKS, 'pointer arrived'];
const ARRIVAL_MS = 3000;
/** These press where the pointer has arrived, and do not move it again. */
const HURRIED: ReadonlySet<string> = new Set(['click', 'check']);

/** The documents that have taken the pointer, and so no longer drop input. */
const reached = new WeakSet<Frame>();

/** Carries a point up to the tab's viewport, with a hit test at each frame's edge. */
async function throughFrames(frame: Frame, aim: Aim, scroll: boolean): Promise<Aim> {
  if (!hasParent(frame)) return aim;
  const slot = await frame.tab.frames.slotOf(frame);
  return throughFrames(frame.parent, await frame.parent.call('pointThrough', slot, aim.point, scroll), scroll);
}

/** Checks that a person could reach the element, and scrolls to it. The pointer stays where it is. */
export async function reach({ frame, id, at }: Located): Promise<void> {
  await throughFrames(frame, await frame.call('aim', id, { at }), !at);
}

/**
 * A page may answer the pointer in its next frame, and that must be over before the press, or it could pass for the
 * press's effect. Only where nothing listens is that frame not waited for.
 */
async function moveWithoutWaiting(tab: LeasedTab, frame: Frame, point: Point): Promise<void> {
  let isOnItsWay = true;
  const moving = tab.input.move(point).finally(() => {
    isOnItsWay = false;
  });
  hearsNo('hovering', tab, frame)
    .then((isUnheard) => (isUnheard && isOnItsWay ? tab.input.hurryMove() : undefined))
    .catch(logUnless(['pageGone', 'refused'], 'hurry the pointer'));
  await moving;
}

/** Brings the pointer to rest on the element, and arms the step in its frame. */
export async function pointAt(
  tab: LeasedTab,
  { frame, id, at }: Located,
  action: string,
  onAimed?: () => void,
): Promise<{ target: Named; point: Point }> {
  const hover = action === 'hover';
  let moved = false;
  for (const deadline = performance.now() + ARRIVAL_MS; ; ) {
    const local = await frame.call('aim', id, { hover, at, moved });
    const { point, pan } = await throughFrames(frame, local, !at);
    tab.input.pan = pan;
    onAimed?.();
    if (local.via && !moved) {
      await tab.input.move({ x: point.x + local.via.x - local.point.x, y: point.y + local.via.y - local.point.y });
    }
    // A move costs a frame, so a pointer that is known to have arrived just there stays. The page confirms that it has.
    if (hover || moved || !tab.input.isAt(point) || !reached.has(frame)) {
      const mayHurry = local.inSmallTree && !moved && HURRIED.has(action);
      await (mayHurry ? moveWithoutWaiting(tab, frame, point) : tab.input.move(point));
    }
    // The page around a frame may also have answered the pointer.
    const [target, again] = await Promise.all([
      frame.call('confirmPointer', id, action),
      throughFrames(frame, local, false).catch(logUnless(['pageGone', 'refused'], 'aim through the frames again')),
    ]);
    if (typeof target === 'object' && again && Math.hypot(again.point.x - point.x, again.point.y - point.y) < 2) {
      reached.add(frame);
      return { target, point };
    }
    if (performance.now() > deadline || (at && target === 'moved')) {
      const why = target === 'away' ? 'The page does not take the pointer yet' : 'It moves away from the pointer';
      throw new Refusal('UNSTABLE', `${why}. Wait, then try again.`);
    }
    if (target === 'away' && hasParent(frame) && !at) await frame.call('panTo', id);
    moved = true;
  }
}

/**
 * `pointAt`, answered once the element is found reachable. The pointer needs a frame to arrive, and does so while the
 * broker syncs its journal; input must wait for `arrival`, which refuses if the second test fails.
 */
export async function setOffFor(
  tab: LeasedTab,
  located: Located,
  action: string,
): Promise<{ target: Named; arrival: Promise<unknown> }> {
  const aimed = Promise.withResolvers();
  const described = located.frame.call('describe', located.id);
  const arrival = pointAt(tab, located, action, () => aimed.resolve(null));
  const [target] = await Promise.all([described, Promise.race([aimed.promise, arrival])]);
  return { target, arrival };
}
