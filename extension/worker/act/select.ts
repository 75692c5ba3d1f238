import { quote } from '../../../runtime/common/quote.ts';
import { Refusal } from '../../../runtime/common/refusal.ts';
import type { Finding, Step, Withheld } from '../../../runtime/protocol/acting-link.ts';
import type { Target } from '../../../runtime/protocol/target.ts';
import type { LeasedTab } from '../leased-tab.ts';
import { locate } from '../locate.ts';
import type { SelectPart } from './opening-fields.ts';
import type { Plan } from './plan.ts';
import { POINTER_CHECKS, pointAt, reach } from './pointing.ts';
import { assessRisk } from './risk.ts';
import { isAsWritten, Selection } from './selection.ts';
import { keyStepPlan, prepareFill } from './text.ts';

export async function planSelect(tab: LeasedTab, step: Step): Promise<Plan> {
  const { frame, id } = await locate(tab, step.target as Target);
  const found = await frame.call('findList', id, step.values);
  const { list } = found;
  const located = { frame, id: list.handle.id };
  if (found.kind === 'filled')
    return prepareFill(tab, { target: { by: 'ref', handle: list.handle }, values: [found.text] }, selectPartIn(tab));
  if (found.kind === 'native') {
    for (const label of found.labels.filter((each) => !isAsWritten(step, each))) {
      const { risk } = await assessRisk(tab, { action: 'select', values: [label] }, list.handle);
      if (risk)
        throw new Refusal(
          'INVALID_ARGUMENT',
          `${quote(label, 60)} may be hard to take back. Select it alone, by its whole label.`,
        );
    }
    await reach(located);
    return keyStepPlan(tab, frame, list, await frame.call('armList', located.id, step.values));
  }
  const isOpen = await frame.call('isListOpen');
  const { risk } = await assessRisk(tab, step, list.handle);
  if (!isOpen) await pointAt(tab, located, 'click');
  const perform = async (): Promise<Finding | Withheld> => {
    const result = await new Selection(tab, frame, step).choose(isOpen, risk !== null);
    return 'finding' in result ? result : { ...result, target: list };
  };
  return { frame, target: list, checks: POINTER_CHECKS, perform };
}

export function selectPartIn(tab: LeasedTab): SelectPart {
  return async (handle, label) =>
    (await planSelect(tab, { action: 'select', target: { by: 'ref', handle }, values: [label] })).perform();
}
