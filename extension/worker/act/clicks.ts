import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { Frame } from '../frame.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import { sendAndJudge } from './follow-up.ts';
import { effect, mismatch, type Plan } from './plan.ts';
import { AIMING_CHECKS, POINTER_CHECKS, pointAt, setOffFor } from './pointing.ts';

export function clickAndJudge(tab: LeasedTab, frame: Frame, action = 'click'): Promise<Finding | Withheld> {
  return sendAndJudge(tab, {
    frame,
    async send() {
      await tab.input.click(action === 'right_click' ? 'right' : 'left', 1);
      if (action === 'double_click') await tab.input.click('left', 2);
    },
    conclude: (mayLeave) => frame.call('concludeEffects', mayLeave),
  });
}

export async function planClick(tab: LeasedTab, { action, target: wanted }: Step): Promise<Plan> {
  const located = await locate(tab, wanted as Target);
  const { target, arrival } = await setOffFor(tab, located, action);
  const { frame } = located;
  return { frame, target, checks: AIMING_CHECKS, arrival, perform: () => clickAndJudge(tab, frame, action) };
}

export async function planHover(tab: LeasedTab, step: Step): Promise<Plan> {
  const located = await locate(tab, step.target as Target);
  const { frame } = located;
  const { target } = await pointAt(tab, located, 'hover');
  const perform = async (): Promise<Finding> =>
    (await frame.call('concludeHover'))
      ? effect('pointer', 'the pointer rests on it')
      : mismatch('pointer', 'it left from under the pointer');
  return { frame, target, checks: POINTER_CHECKS, perform };
}

export async function planCheck(tab: LeasedTab, step: Step): Promise<Plan> {
  const { frame, id } = await locate(tab, step.target as Target);
  const wanted = step.values[0] === 'true';
  const { box, state } = await frame.call('findBox', id, wanted);
  if (state === wanted) {
    return {
      frame,
      target: box,
      checks: ['meaning'],
      perform: async () => effect('state', `it was already ${wanted ? '' : 'un'}checked`),
    };
  }
  const located = { frame, id: box.handle.id };
  const { arrival } = await setOffFor(tab, located, 'check');
  const click = (): Promise<Finding | Withheld> =>
    sendAndJudge(tab, {
      frame,
      send: () => tab.input.click('left', 1),
      conclude: () => frame.call('concludeCheck', wanted),
      readsBack: true,
    });

  async function perform(): Promise<Finding | Withheld> {
    const first = await click();
    if ('code' in first || first.finding !== 'mismatch' || first.evidence !== 'state') return first;
    // A box with three states needs a second click, once the first is seen to have moved it to the third.
    try {
      const now = (await frame.call('findBox', id, wanted)).state;
      if (now === state || now === wanted || (now !== 'mixed' && state !== 'mixed')) return first;
      await pointAt(tab, located, 'check');
    } catch (error) {
      if (error instanceof Refusal && tab.state === 'held') return first;
      throw error;
    }
    const second = await click();
    return 'code' in second ? first : { ...second, detail: [...second.detail, ', after two clicks'] };
  }
  return { frame, target: box, checks: AIMING_CHECKS, arrival, perform };
}

export const planDoubleClick = planClick;
export const planRightClick = planClick;
