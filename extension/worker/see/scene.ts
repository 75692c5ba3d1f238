import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import type { Box } from '../../page/see/box.ts';
import type { Scene } from '../../page/see/shot.ts';
import type { Frame } from '../frames.ts';
import { holdsSecret } from '../held-secrets.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { toTop } from '../locate.ts';
import { childAt, orNothing, shownOrigin } from './subframes.ts';

/** A tab made ready for a capture. Boxes are in the top viewport's CSS pixels. */
export interface Stage extends Pick<Scene, 'viewport' | 'visible' | 'page' | 'secrets'> {
  labels: (Named & { box: Box })[];
}

export interface Blackout {
  document: string;
  origin: string;
  box: Box;
}

const FRAME_MS = 4000;

/** The upright box around a frame's box, however the frames above it are turned or scaled. */
export async function boxOnPage(frame: Frame, box: Box): Promise<Box> {
  if (!frame.parent) return box;
  const corners = await Promise.all(
    [box.left, box.right].flatMap((x) => [box.top, box.bottom].map((y) => toTop(frame, { x, y }))),
  );
  const xs = corners.map(({ x }) => x);
  const ys = corners.map(({ y }) => y);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

export async function setStage(
  tab: LeasedTab,
  frame: Frame,
  options: { whole: boolean; labels: boolean },
): Promise<Stage> {
  // So that it is covered on a site that is not its own, too.
  await holdsSecret(frame);
  const { viewport, visible, page, slots, ...own } = await frame.call('setScene', options);
  const [secrets, labels, inner] = await Promise.all([
    Promise.all(own.secrets.map((box) => boxOnPage(frame, box))),
    Promise.all(
      own.labels.map(async ({ role, name, id, box }) => ({
        role,
        name,
        handle: { document: frame.document, id },
        box: await boxOnPage(frame, box),
      })),
    ),
    Promise.all(
      slots.map(async (slot) => {
        const child = await childAt(tab, frame, slot);
        return child?.allowed ? orNothing(setStage(tab, child, { ...options, whole: false }), FRAME_MS) : undefined;
      }),
    ),
  ]);
  return {
    viewport,
    visible,
    page,
    secrets: [...secrets, ...inner.flatMap((stage) => stage?.secrets ?? [])],
    labels: [...labels, ...inner.flatMap((stage) => stage?.labels ?? [])],
  };
}

export function uncertain(origin: string, why: string): Refusal {
  return new Refusal(
    'ORIGIN_DENIED',
    `The page has a frame from ${origin}, which is not allowed, and its position is uncertain, so it cannot be blacked out: ${why}. Try again when the page is still, or use browser_observe.`,
  );
}

/**
 * Where each frame that is not allowed is drawn. With `veil`, they are also hidden, since a frame could move and
 * come back between two measurements; `required` refuses where the page's style defeats that.
 */
export async function blackouts(tab: LeasedTab, veil?: 'tried' | 'required'): Promise<Blackout[]> {
  const barred = (await tab.frames.all()).filter(({ allowed, parent }) => !allowed && parent && isReadable(parent));
  const parents = new Map(barred.map(({ parent }) => [parent?.document, parent as Frame]));
  const found = [...parents.values()].map(async (parent) => {
    const elements = await parent.call('frameBoxes');
    const children = await Promise.all(elements.map(({ slot }) => childAt(tab, parent, slot)));
    const placed = barred
      .filter((frame) => frame.parent?.document === parent.document)
      .flatMap((frame) => {
        const element = elements[children.findIndex((child) => child?.document === frame.document)];
        if (!element || element.doubt)
          throw uncertain(shownOrigin(frame), element?.doubt ?? 'its element was not found');
        return element.box
          ? [{ document: frame.document, origin: shownOrigin(frame), slot: element.slot, box: element.box }]
          : [];
      });
    const veiled =
      veil &&
      (await parent.call(
        'veilFrames',
        placed.map(({ slot }) => slot),
      ));
    if (veil === 'required' && !veiled && placed[0])
      throw uncertain(placed[0].origin, 'capturing beyond the screen may move it');
    return Promise.all(
      placed.map(async ({ document, origin, box }) => ({ document, origin, box: await boxOnPage(parent, box) })),
    );
  });
  return (await Promise.all(found)).flat();
}

function isReadable(frame: Frame): boolean {
  return frame.allowed && (!frame.parent || isReadable(frame.parent));
}
