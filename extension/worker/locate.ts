import { quote } from '../../runtime/common/quote.ts';
import { Refusal } from '../../runtime/common/refusal.ts';
import { describeFrames, isPending, type UnreadFrame } from '../../runtime/common/unread.ts';
import type { Point } from '../../runtime/protocol/page-link.ts';
import type { Locator, Named, Target } from '../../runtime/protocol/target.ts';
import type { Lead, Matches } from '../page/act/find.ts';
import type { Frame } from './frame.ts';
import type { LeasedTab } from './leased-tab.ts';
import { inSubframes } from './see/subframes.ts';
import { Withholding } from './withholding.ts';

export interface Located {
  frame: Frame;
  id: number;
  /** Where a target that is a point falls in its frame. */
  at?: Point;
}

const FRAME_MS = 3000;

export const hasParent = (frame: Frame): frame is Frame & { parent: Frame } => frame.parent !== undefined;

type FrameMatches = Matches & { frame: Frame };

interface Search {
  /** For each document that was searched. */
  matches: FrameMatches[];
  unread: UnreadFrame[];
}

async function searchFrom(frame: Frame, locator: Locator): Promise<Search> {
  const own = await frame.call('find', locator);
  const inner = await inSubframes(frame, own.slots, FRAME_MS, (child) => searchFrom(child, locator));
  return {
    matches: [{ ...own, frame }, ...inner.flatMap(({ value }) => value?.matches ?? [])],
    unread: inner.flatMap(({ value, unread }) => unread ?? value.unread),
  };
}

/** The closest matches in the whole tab, and what could not be searched. */
export async function bestMatches(
  tab: LeasedTab,
  locator: Locator,
): Promise<{ best: FrameMatches[]; unread: UnreadFrame[]; complete: boolean }> {
  const { matches, unread } = await searchFrom(await tab.frames.top(), locator);
  const closest = Math.min(...matches.map(({ rank }) => rank));
  const best = matches.filter(({ rank }) => rank === closest);
  return { best, unread, complete: matches.every(({ complete }) => complete) };
}

function whyNotFound(searched: FrameMatches[], unread: UnreadFrame[]): string {
  const [undrawn] = searched.flatMap((matches) => matches.undrawn);
  const sentences = [
    unread.length > 0
      ? `Nothing matches, but ${describeFrames(unread)} could not be searched.`
      : 'Nothing on the page matches.',
    undrawn && `Only ${undrawn}: scroll or filter for the rest.`,
    'Observe it, and use a ref.',
  ];
  return sentences.filter(Boolean).join(' ');
}

async function theOneMatch(tab: LeasedTab, locator: Locator): Promise<Located> {
  const { best, unread, complete } = await bestMatches(tab, locator);
  // A closer match may be in the part that was not reached.
  if (!complete) {
    throw new Refusal('NOT_FOUND', 'The page is too large to search to its end. Observe with a query, and use a ref.');
  }
  const count = best.reduce((sum, matches) => sum + matches.count, 0);
  const candidates = best
    .flatMap(({ found, places }) => found.map((named, index) => ({ named, place: places[index] })))
    .slice(0, 6);
  if (!best[0] || !candidates[0]) {
    const passing = best.some((matches) => matches.passing) || unread.some(isPending);
    throw new Withholding({ code: 'NOT_FOUND', why: [whyNotFound(best, unread)], passing });
  }
  if (count === 1) return { frame: best[0].frame, id: candidates[0].named.handle.id };
  const listed = candidates.flatMap(
    ({ named, place }, index): Array<string | Named> => [
      index > 0 ? ', ' : '',
      named,
      place ? ` in ${quote(place, 50)}` : '',
    ],
  );
  throw new Withholding({ code: 'AMBIGUOUS', why: [`${count} elements match: `, ...listed, '. Use a ref.'] });
}

/** Follows a point or the focus down through frames. */
async function descend(
  tab: LeasedTab,
  ask: (frame: Frame, at: Point) => Promise<Lead>,
  start: Point,
): Promise<{ frame: Frame; id?: number; at: Point }> {
  let frame = await tab.frames.top();
  let at = start;
  for (;;) {
    const lead = await ask(frame, at);
    if ('found' in lead) return { frame, id: lead.found?.handle.id, at };
    const child = await tab.frames.child(frame, lead.slot);
    if (!child) throw new Refusal('NOT_FOUND', 'A frame that has not loaded is there. Wait, then observe.');
    [frame, at] = [child, lead.point];
  }
}

/** Where keys would go now. With no id, nothing in that frame has the focus. */
export async function locateFocus(tab: LeasedTab): Promise<{ frame: Frame; id?: number }> {
  const { frame, id } = await descend(tab, (each) => each.call('findFocus'), { x: 0, y: 0 });
  return { frame, id };
}

export async function locate(tab: LeasedTab, target: Target): Promise<Located> {
  if (target.by === 'ref') {
    const frame = await tab.frames.byDocument(target.handle.document);
    if (frame) return { frame, id: target.handle.id };
    throw new Refusal('STALE_REF', 'It is from an earlier document. Observe again.');
  }
  if (target.by !== 'point') return theOneMatch(tab, target);
  const { frame, id, at } = await descend(tab, (each, point) => each.call('findAt', point), {
    x: target.x,
    y: target.y,
  });
  if (id === undefined) throw new Refusal('NOT_FOUND', 'That point is outside the viewport. Scroll, or use a ref.');
  return { frame, id, at };
}

/** A point of a frame, in the tab's viewport. */
export async function toTop(frame: Frame, point: Point): Promise<Point> {
  if (!hasParent(frame)) return point;
  return toTop(frame.parent, await frame.parent.call('outOfSlot', await frame.tab.frames.slotOf(frame), point));
}

/** Where a read starts: in the target, or at the top of the page. */
export async function startOf(tab: LeasedTab, target: Target | undefined): Promise<{ frame: Frame; region?: number }> {
  // Every frame has a body too, but this one means the page.
  if (!target || (target.by === 'css' && /^(?:body|html)$/.test(target.value.trim())))
    return { frame: await tab.frames.top() };
  const { frame, id } = await locate(tab, target);
  return { frame, region: id };
}
