import { logUnless } from '../../../runtime/common/log.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frames.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';

/** Where a read starts: in the target, or at the top of the page. */
export async function startOf(tab: LeasedTab, target: Target | undefined): Promise<{ frame: Frame; region?: number }> {
  // Every frame has a body too, but this one means the page.
  if (!target || (target.by === 'css' && /^(?:body|html)$/.test(target.value.trim())))
    return { frame: await tab.frames.top() };
  const { frame, id } = await locate(tab, target);
  return { frame, region: id };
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

export function childAt(tab: LeasedTab, parent: Frame, slot: number): Promise<Frame | undefined> {
  return orNothing(Promise.resolve(tab.frames.child(parent, slot)), 1000);
}

export function siteOf({ origin }: Frame): string {
  return origin.slice(0, 64);
}
