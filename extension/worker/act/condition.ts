import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { quote } from '../../../runtime/common/quote.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import { describeFrames, isPending, type UnreadFrame } from '../../../runtime/common/unread.ts';
import type { Condition, Phrase } from '../../../runtime/protocol/acting-link.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { bestMatches, locate } from '../locate.ts';
import { inSubframes, showsPdf } from '../see/subframes.ts';
import { pause } from '../signal.ts';
import { DocumentGone } from '../withholding.ts';

/** How a condition stands. */
export interface ConditionStatus {
  /** What does not hold, or null. */
  unmet: Phrase | null;
  /** For text that is gone: the frames in which it could not be looked for. */
  caveat?: string;
  /** It could not be checked, and waiting will not change that. */
  isUnknown?: true;
}

interface Presence {
  shown: boolean;
  unread: UnreadFrame[];
}

const FRAME_MS = 3000;

async function presenceOfText(frame: Frame, text: string): Promise<Presence> {
  const { shown, slots } = await frame.call('shows', text);
  const inner = await inSubframes(frame, slots, FRAME_MS, (child) => presenceOfText(child, text));
  return {
    shown: shown || inner.some(({ value }) => value?.shown),
    unread: inner.flatMap(({ value, unread }) => unread ?? value.unread),
  };
}

async function presenceOfTarget(tab: LeasedTab, target: Target): Promise<Presence> {
  if (target.by === 'ref' || target.by === 'point') {
    const { frame, id } = await locate(tab, target);
    return { shown: await frame.call('isShown', id), unread: [] };
  }
  const { best, unread, complete } = await bestMatches(tab, target);
  const [first] = best;
  if (first?.found[0]) return { shown: await first.frame.call('isShown', first.found[0].handle.id), unread };
  if (!complete) throw new Refusal('UNAVAILABLE', 'the page is too large to search to its end for the target');
  return { shown: false, unread };
}

function notShown(what: string, { unread }: Presence): ConditionStatus {
  const leftOut = unread.length > 0 ? `, though ${describeFrames(unread)} could not be read` : '';
  return { unmet: [`${what} is not shown${leftOut}`] };
}

/** A frame that is slow to answer may still show the text. One that can never be read is named, and not waited for. */
function statusOfGone(what: string, { shown, unread }: Presence): ConditionStatus {
  if (shown) return { unmet: [`${what} is still shown`] };
  const pending = unread.filter(isPending);
  if (pending.length > 0) return { unmet: [`${what} may still be shown in ${describeFrames(pending)}`] };
  return { unmet: null, caveat: unread.length > 0 ? `not looked for in ${describeFrames(unread)}` : undefined };
}

/** A part of the address, where `*` stands for anything. */
function isAt(url: string, pattern: string): boolean {
  let from = 0;
  return pattern.split('*').every((part) => {
    from = url.indexOf(part, from);
    return from >= 0;
  });
}

async function check(tab: LeasedTab, { text, gone, url, target, load }: Condition): Promise<ConditionStatus> {
  const top = await tab.frames.top();
  if (url && !(top.allowed && isAt(maskKnown(top.url), url)))
    return { unmet: ['the address is ', { address: top.url }] };
  if (load && !(await top.call('isLoaded'))) return { unmet: ['the page is still loading'] };
  if ((load || gone) && (await top.call('hidesEverything'))) {
    return { unmet: ['the page is still loading, and keeps its content hidden'] };
  }
  if ((text || gone) && (await showsPdf(top)))
    return { unmet: ['the tab shows a PDF, whose text only browser_read can look at'], isUnknown: true };
  if (text) {
    const presence = await presenceOfText(top, text);
    if (!presence.shown) return notShown(quote(text, 60), presence);
  }
  if (target) {
    const presence = await presenceOfTarget(tab, target);
    if (!presence.shown) return notShown('the target', presence);
  }
  return gone ? statusOfGone(quote(gone, 60), await presenceOfText(top, gone)) : { unmet: null };
}

/** How the condition stands just now. */
export async function statusOf(tab: LeasedTab, condition: Condition): Promise<ConditionStatus> {
  try {
    return await check(tab, condition);
  } catch (error) {
    if (error instanceof DocumentGone) return { unmet: ['the page is changing'] };
    if (error instanceof Refusal && error.code === 'UNAVAILABLE') return { unmet: [error.message] };
    throw error;
  }
}

export async function waitFor(
  tab: LeasedTab,
  condition: Condition,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<ConditionStatus> {
  const deadline = performance.now() + timeoutMs;
  for (let gap = 10; ; gap = Math.min(2 * gap, 100)) {
    const status = await statusOf(tab, condition);
    if (!status.unmet || status.isUnknown || performance.now() >= deadline) return status;
    await pause(Math.min(gap, deadline - performance.now()));
    signal.throwIfAborted();
    tab.requireHeld();
  }
}
