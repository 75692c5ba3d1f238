import type { Step } from '../../../runtime/protocol/acting-link.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { sendAndJudge } from './follow-up.ts';
import type { Plan } from './plan.ts';
import { pointAt } from './pointing.ts';

export async function planScroll(tab: LeasedTab, { target: wanted, values: [direction] }: Step): Promise<Plan> {
  const { frame, id } = wanted ? await locate(tab, wanted) : { frame: await tab.frames.top(), id: undefined };
  const target = id === undefined ? null : await frame.call('requireShown', id);
  const perform = async () => {
    if (direction === undefined) return frame.call('scrollTo', id as number);
    // Scrolling a frame means scrolling its document.
    const slot = id === undefined ? null : await frame.call('slotIfFrame', id);
    const inner = slot === null ? undefined : await tab.frames.child(frame, slot);
    return inner ? inner.call('scrollBy', undefined, direction) : frame.call('scrollBy', id, direction);
  };
  return { frame, target, checks: target ? ['meaning', 'visible'] : [], perform };
}

export async function planWheel(tab: LeasedTab, { target: wanted, values: [across, down] }: Step): Promise<Plan> {
  const middle = async () => ({ by: 'point' as const, ...(await (await tab.frames.top()).call('middle')) });
  const located = await locate(tab, wanted ?? (await middle()));
  const { frame } = located;
  const { target } = await pointAt(tab, located, 'wheel');
  const send = (): Promise<void> => tab.input.wheel(Number(across), Number(down));
  const perform = () => sendAndJudge(tab, { frame, send, conclude: () => frame.call('concludeWheel') });
  return { frame, target: wanted ? target : null, checks: ['visible', 'hit test', 'pointer arrived'], perform };
}
