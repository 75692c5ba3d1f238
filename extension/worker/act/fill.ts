import type { Step } from '../../../runtime/protocol/acting-link.ts';
import type { LeasedTab } from '../leased-tab.ts';
import type { Plan } from './plan.ts';
import { planSecretFill } from './secret.ts';
import { selectPartIn } from './select.ts';
import { prepareFill } from './text.ts';

/** Filling a grid's cell may open a list, and choosing in a list may fill its search field. This joins the two. */
export async function planFill(tab: LeasedTab, step: Step): Promise<Plan> {
  if (step.secret) return planSecretFill(tab, step, step.secret);
  return prepareFill(tab, step, selectPartIn(tab));
}
