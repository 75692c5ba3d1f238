// How a step is named, to the model in a reply and to the person in a question.

import { MASK } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { parseTarget } from '../../common/targets.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { Named } from '../../protocol/target.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import type { CheckedStep } from './steps.ts';

/** A one-time code can also be entered as one press a digit. */
const DIGIT_KEY = /^\s*(?:digit|numpad)?\d\s*$/i;

function shownValues({ action, values, paths }: CheckedStep): string[] {
  if (!actions[action].showsValue) return [];
  return paths ?? values.map((value) => (action === 'press' && DIGIT_KEY.test(value) ? MASK : value));
}

function refIn(written: string | undefined): string | undefined {
  const target = written ? parseTarget(written) : undefined;
  return target?.by === 'ref' ? target.ref : undefined;
}

/** The element that a ref was shown as. */
function shownAs(tab: LeasedTab, written: string | undefined): Named | undefined {
  const ref = refIn(written);
  return ref ? tab.call.scope.refs.peek(ref) : undefined;
}

export function stepForModel(tab: LeasedTab, step: CheckedStep, found?: Named): string {
  const { action, target } = step;
  const verb = action === 'press' ? `press ${quote(shownValues(step)[0] ?? '', 40)}` : action;
  const ref = refIn(target);
  const shown = shownAs(tab, target);
  if (shown) return `${verb} ${shown.role} ${quote(shown.name, 80)} [${ref}]`;
  if (ref) return `${verb} ${ref}`;
  if (found) return `${verb} ${tab.say([found])}`;
  return target ? `${verb} ${quote(target)}` : verb;
}

export function stepForPerson(tab: LeasedTab, step: CheckedStep, found: Named | undefined): string {
  const name = (written: string | undefined, element = shownAs(tab, written)): string => {
    if (element) return ` ${element.role} ${quote(element.name, 80)}`;
    return written ? ` ${quote(written)}` : '';
  };
  const dropTarget = step.to ? ` to${name(step.to)}` : '';
  const values = step.secret
    ? [`the secret ${quote(step.secret)}`]
    : shownValues(step).map((value) => quote(value, 200));
  return `${step.action}${name(step.target, found)}${dropTarget}${values.length > 0 ? `: ${values.join(', ')}` : ''}`;
}
