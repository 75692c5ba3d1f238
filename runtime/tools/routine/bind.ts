// Puts one run's values into a routine's steps, and checks them before anything is sent.
import { originOf } from '../../common/addresses.ts';
import { parseMove } from '../../common/origin.ts';
import { quote } from '../../common/quote.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import {
  foldName,
  literal,
  partsOf,
  placeholder,
  rewriteStep,
  soleNameIn,
  type Use,
} from '../../policy/routines/template.ts';
import { type InputStep, type Routine, RoutineStep } from '../../protocol/routine.ts';
import { type CheckedStep, checkSteps } from '../act/steps.ts';

export type Values = ReadonlyMap<string, string>;

/** As spreadsheets write a tick. */
const TICKS: Record<string, RegExp> = {
  true: /^(?:true|yes|y|x|1|on|wahr|ja|vrai|oui|是|✓)$/i,
  false: /^(?:false|no|n|0|off|falsch|nein|faux|non|否|)$/i,
};

const listed = (names: string[]): string => names.map((name) => quote(name)).join(', ');

/** A tool's `inputs` or `outputs`, as text. */
export function textsOf(given: Record<string, unknown> = {}): Map<string, string> {
  return new Map(
    Object.entries(given).map(([name, value]) => {
      const isPlain = ['string', 'number', 'boolean'].includes(typeof value);
      refuseIf(!isPlain, `The value of ${quote(name)} must be text, a number, true or false.`);
      return [name.trim(), String(value)];
    }),
  );
}

/** The values under the names that the routine has for them. One that it does not take is refused. */
export function byInputName({ inputs }: Routine, given: Iterable<[string, string]>): Map<string, string> {
  const names = Object.keys(inputs);
  const values = new Map<string, string>();
  for (const [written, value] of given) {
    const name = names.find((each) => foldName(each) === foldName(written));
    refuseIf(!name, `The routine has no input ${quote(written)}. It takes ${listed(names) || 'none'}.`);
    refuseIf(values.has(name ?? ''), `The input ${quote(written)} is given twice. Give it once.`);
    values.set(name ?? '', value);
  }
  return values;
}

function encode(name: string, value: string, use: Use, isPath: boolean): string {
  if (use === 'value') return value;
  const text = value.trim().toWellFormed();
  if (use === 'pattern') return literal(text);
  if (use === 'shown text') return text;
  if (use === 'part of address') return text.replace(/[^A-Za-z\d]+/g, '*');
  refuseIf(text === '', `${quote(name)} is empty, and it says which ${use} is meant.`);
  if (use === 'target') return text;
  const segments = isPath ? text.split('/') : [text];
  refuseIf(
    segments.some((segment) => /^\.\.?$/.test(segment)),
    `${quote(name)} would lead to another address.`,
  );
  return segments.map(encodeURIComponent).join('/');
}

/** A name that has no value yet stays, which only a read step's own does. */
function fillIn(template: string, use: Use, values: Values): string {
  const sole = use === 'address' ? soleNameIn(template) : undefined;
  if (sole) return values.get(sole)?.trim() ?? template;
  return partsOf(template)
    .map((part) => {
      if (typeof part === 'string') return use === 'pattern' ? literal(part) : part;
      const value = values.get(part.name);
      return value === undefined ? placeholder(part.name) : encode(part.name, value, use, part.isPath);
    })
    .join('');
}

/** An empty input says nothing of which section it is in, and that is only a hint anyway. */
function withoutEmptyHints(step: RoutineStep, values: Values): RoutineStep {
  if (!('site' in step) || !step.target?.section) return step;
  const isEmpty = partsOf(step.target.section).some(
    (part) => typeof part === 'object' && !values.get(part.name)?.trim(),
  );
  return isEmpty ? { ...step, target: { ...step.target, section: undefined } } : step;
}

export function bindStep<Step extends RoutineStep>(step: Step, values: Values): Step {
  const bound = rewriteStep(withoutEmptyHints(step, values), (text, use) => fillIn(text, use, values));
  if (bound.action !== 'check' || typeof bound.value !== 'string') return bound as Step;
  const { value } = bound;
  return { ...bound, value: Object.keys(TICKS).find((state) => TICKS[state]?.test(value.trim())) ?? value } as Step;
}

/** Holds the step to the rules of `browser_act`. Its targets stand in only as being there. */
export function checkInputStep({ action, value, secret, text, target, to }: InputStep): CheckedStep {
  const [checked] = checkSteps([{ action, value, secret, text, target: target && 'css=*', to: to && 'css=*' }]);
  return checked as CheckedStep;
}

export function checkBound(step: RoutineStep, sites: string[]): void {
  const [issue] = RoutineStep.safeParse(step).error?.issues ?? [];
  refuseIf(issue, `${issue?.path.join('.')}: ${issue?.message}.`);
  if ('site' in step) checkInputStep(step);
  if (step.action !== 'navigate' || parseMove(step.url) === step.url) return;
  const origin = originOf(step.url);
  if (!sites.includes(origin))
    throw new Refusal('ORIGIN_DENIED', `It leads to ${origin}, and the routine's sites are ${sites.join(', ')}.`);
}

/** Throws unless every step could be sent with these values. Gives the steps as they would be. */
export function checkValues(routine: Routine, values: Values): RoutineStep[] {
  const missing = Object.keys(routine.inputs).filter((name) => !values.has(name));
  refuseIf(missing.length > 0, `The routine needs a value for ${listed(missing)}.`);
  const all = new Map(values);
  return routine.steps.map((step, index) => {
    try {
      const bound = bindStep(step, all);
      checkBound(bound, routine.sites);
      if (step.action === 'read') all.set(step.name, '1');
      return bound;
    } catch (error) {
      const { code, message } = Refusal.from(error);
      throw new Refusal(code, `Step ${index + 1}: ${message}`);
    }
  });
}
