import type { Protocol } from 'devtools-protocol';
import { knownSecrets } from '../../../runtime/common/known-secrets.ts';
import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Point } from '../../../runtime/protocol/page-link.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { type Located, locate, toTop } from '../locate.ts';
import { pause } from '../signal.ts';
import { sendAndJudge } from './follow-up.ts';
import { effect, type Plan } from './plan.ts';
import { POINTER_CHECKS, pointAt, reach } from './pointing.ts';

/** Pages lift an item only after the pointer has gone a few pixels, in a few moves. */
const LIFT = [3, 8, 14];
const TRAVEL = [0.5, 0.85, 1, 1];
const HAND_OVER_MS = 3000;

async function carry(tab: LeasedTab, source: Frame, from: Point, zone: Located): Promise<void> {
  const { input } = tab;
  let data: Protocol.Input.DragData | undefined;
  let entered = false;
  const handedOver = Promise.withResolvers();
  const stop = tab.cdpEvents.on(({ method, params }) => {
    if (method !== 'Input.dragIntercepted') return;
    data = params.data;
    handedOver.resolve(null);
  });
  const dragEvent = (type: 'dragEnter' | 'dragOver', point: Point): Promise<unknown> => {
    input.signal?.throwIfAborted();
    return tab.cdp('Input.dispatchDragEvent', { type, ...input.panned(point), data: data as Protocol.Input.DragData });
  };
  const moveTo = async (point: Point): Promise<void> => {
    if (data && !entered) await dragEvent('dragEnter', point);
    entered = Boolean(data);
    await (data ? dragEvent('dragOver', point) : input.move(point));
    await source.call('nextFrame');
  };
  const along = (to: Point, share: number): Point => ({
    x: from.x + (to.x - from.x) * share,
    y: from.y + (to.y - from.y) * share,
  });
  try {
    // Chrome's own drag would follow the person's real pointer.
    await tab.cdp('Input.setInterceptDrags', { enabled: true });
    await input.hold();
    if (!(await source.call('isHeld'))) return await input.letGo();
    for (const pixels of LIFT) await moveTo({ x: from.x + pixels / 2, y: from.y + pixels });
    // Chrome hands its own drag over a little after the page has started it.
    if (!data && (await source.call('isNativeDrag'))) await Promise.race([handedOver.promise, pause(HAND_OVER_MS)]);
    const to = await toTop(zone.frame, zone.at ?? (await zone.frame.call('dropPoint')));
    input.pan = await (await tab.frames.top()).call('panOfView');
    for (const share of TRAVEL) {
      await moveTo(along(to, share));
      await zone.frame.call('zoneAtRest');
    }
    await (data ? input.drop(data, to) : input.letGo());
  } finally {
    stop();
    await input.releaseHeld();
    tab
      .cdp('Input.setInterceptDrags', { enabled: false })
      .catch(logUnless(['pageGone', 'refused'], 'stop intercepting drags'));
  }
}

export async function planDrag(tab: LeasedTab, step: Step): Promise<Plan> {
  const [item, zone] = await Promise.all([locate(tab, step.target as Target), locate(tab, step.to as Target)]);
  const { frame } = item;
  // Chrome drags selected text as a copy of it.
  if (knownSecrets().length > 0 && (await frame.call('selectsSecret')))
    throw new Refusal('NOT_EDITABLE', 'A secret may be selected, and it cannot be dragged. Click elsewhere first.');
  await reach(zone);
  const { target, point } = await pointAt(tab, item, 'drag');
  await frame.call('noteDragged', item.id);
  await zone.frame.call('noteDropZone', zone.id);
  const perform = async (): Promise<Finding | Withheld> => {
    const send = (): Promise<void> => carry(tab, frame, point, zone);
    const result = await sendAndJudge(tab, {
      frame,
      send,
      conclude: () => frame.call('concludeDrag'),
      readsBack: true,
    });
    const elsewhere = 'finding' in result && result.finding === 'nothing' && zone.frame !== frame;
    return elsewhere && (await zone.frame.call('zoneChanged'))
      ? effect('place', "the drop target's content changed")
      : result;
  };
  return { frame, target, checks: POINTER_CHECKS, perform };
}
