import pLimit from 'p-limit';
import { logUnless } from '../../../runtime/common/log.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { UnreadFrame } from '../../../runtime/common/unread.ts';
import type { Frame, FramedTab } from '../frame.ts';

/** What one frame gave, or why it gave nothing. */
export type FrameResult<Value> =
  { frame: Frame; value: Value; unread?: undefined } | { frame?: Frame; value?: undefined; unread: UnreadFrame };

/** Frames of one site share a thread. If all were asked at once, the last would run out of time while waiting. */
const AT_ONCE = 8;
/** No frame is started later than this. */
const START_WITHIN_MS = 10_000;
const PING_MS = 500;

const pdfDocuments = new WeakMap<Frame, boolean>();

/** A document's type never changes, so each is asked once. */
export async function showsPdf(frame: Frame): Promise<boolean> {
  const isPdf = pdfDocuments.get(frame) ?? (await frame.call('showsPdf'));
  pdfDocuments.set(frame, isPdf);
  return isPdf;
}

/** Does some work in each of a document's frames, and accounts for every one of them. */
export function inSubframes<Value>(
  parent: Frame,
  slots: number[],
  limitMs: number,
  work: (child: Frame, index: number) => Promise<Value>,
): Promise<FrameResult<Value>[]> {
  const deadline = performance.now() + START_WITHIN_MS;
  // An inner frame gets less time than the one around it, so that its silence does not cost that one's answer.
  const timeMs = limitMs * 0.75 ** Math.min(depthOf(parent), 3);

  return pLimit(AT_ONCE).map(slots, async (slot, index): Promise<FrameResult<Value>> => {
    if (performance.now() > deadline) return { unread: { why: 'not reached in time' } };
    // Chrome's viewer is the one frame of such a document, and never answers.
    if (await showsPdf(parent)) return { unread: { why: 'a PDF, which browser_read reads' } };
    const frame = await childAt(parent.tab, parent, slot);
    if (!frame) return identifyAgain(slot, index);
    return workIn(frame, index);
  });

  async function identifyAgain(slot: number, index: number): Promise<FrameResult<Value>> {
    if (await hasSilentChild(parent)) return { unread: { why: 'not answering' } };
    const frame = await childAt(parent.tab, parent, slot);
    return frame ? workIn(frame, index) : { unread: { why: 'not loaded' } };
  }

  async function workIn(frame: Frame, index: number): Promise<FrameResult<Value>> {
    const site = shownOrigin(frame);
    if (!frame.allowed) return { frame, unread: { site, why: 'not allowed' } };
    const attempt = work(frame, index).then(
      (value): FrameResult<Value> => ({ frame, value }),
      (error): FrameResult<Value> => ({
        frame,
        unread: { site, why: isErrorPage(error) ? 'not loaded' : 'not answering' },
      }),
    );
    return (await orNothing(attempt, timeMs)) ?? { frame, unread: { site, why: 'not answering' } };
  }
}

function depthOf(frame: Frame): number {
  return frame.parent ? depthOf(frame.parent) + 1 : 0;
}

function isErrorPage(error: unknown): boolean {
  return error instanceof Refusal && error.code === 'UNAVAILABLE';
}

/** A busy frame cannot say which element holds it, and neither can an empty one. Only the busy one hides content. */
async function hasSilentChild(parent: Frame): Promise<boolean> {
  const unidentified = parent.tab.frames.known.filter(
    (frame) => frame.parent === parent && frame.slot === undefined && frame.allowed,
  );
  const answers = unidentified.map((frame) => orNothing(Promise.allSettled([frame.call('isLoaded')]), PING_MS));
  return (await Promise.all(answers)).includes(undefined);
}

/** One frame that hangs or goes away must not cost the model the rest of the page. */
export async function orNothing<Value>(work: Promise<Value>, limitMs: number): Promise<Value | undefined> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), limitMs);
  });
  return Promise.race([work.catch(logUnless(['pageGone', 'offLimits', 'refused'], 'read a frame')), late]).finally(() =>
    clearTimeout(timer),
  );
}

export function childAt(tab: FramedTab, parent: Frame, slot: number): Promise<Frame | undefined> {
  return orNothing(Promise.resolve(tab.frames.child(parent, slot)), 1000);
}

/** A frame's origin as a reply names it. */
export function shownOrigin({ origin }: Frame): string {
  return origin.slice(0, 64);
}
