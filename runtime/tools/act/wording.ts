// How a step is named, to the model in a reply, to the person in a question, and in the journal.

import type { RoleAndName } from '../../browsers/shared/actions.ts';
import type { Wording } from '../../common/languages.ts';
import { MASK } from '../../common/mask.ts';
import { quote } from '../../common/quote.ts';
import { parseTarget } from '../../common/targets.ts';
import { actions } from '../../protocol/actions/step.ts';
import type { Named } from '../../protocol/target.ts';
import type { LeasedTab } from '../shared/leased-tab.ts';
import { sayStep } from './for-person.ts';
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

export function stepForPerson(
  tab: LeasedTab,
  step: CheckedStep,
  found?: Named | null,
  foundTo?: Named | null,
): Wording {
  const target = { written: step.target, element: found ?? shownAs(tab, step.target) };
  const to = { written: step.to, element: foundTo ?? shownAs(tab, step.to) };
  const said = sayStep(step.action, shownValues(step), target, to);
  if (!step.secret) return said;
  const secret = quote(step.secret);
  return { en: `${said.en} with the secret ${secret}`, zh: `${said.zh}（使用机密 ${secret}）` };
}

/** A selector's tests of a field's value or of an address, neither of which the journal may keep. */
const PRIVATE_ATTRIBUTE = /(\[\s*(?:value|href|src|action)\s*[~|^$*]?=)(?:"[^"]*"|'[^']*'|[^\]])*/gi;

export function targetForJournal(tab: LeasedTab, written: string | undefined): RoleAndName | undefined {
  if (!written) return undefined;
  const target = parseTarget(written);
  switch (target.by) {
    case 'ref':
      return shownAs(tab, written) ?? { role: 'ref', name: target.ref };
    case 'role':
      return { role: target.role, name: target.name ?? '' };
    case 'point':
      return { role: 'point', name: `${target.x},${target.y}` };
    case 'css':
      return { role: 'css', name: target.value.replace(PRIVATE_ATTRIBUTE, '$1…') };
    default:
      return { role: target.by, name: target.value };
  }
}
