import { uploadPath } from '../policy/folders.ts';
import type { Step } from '../protocol/acting-link.ts';
import type { ActionName, StepArguments } from '../protocol/acting-tools.ts';
import { parseChord } from '../protocol/keys.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Call } from './call.ts';
import { parseTarget } from './targets.ts';

const MAX_TYPED_LENGTH = 2000;

/** These go to the focused element, or to the page, when no target is given. */
const TARGET_OPTIONAL: ReadonlySet<ActionName> = new Set([
  'type',
  'paste',
  'press',
  'scroll',
  'wheel',
  'upload',
  'dialog',
]);

const invalid = (message: string): Refusal => new Refusal('INVALID_ARGUMENT', message);

function oneOf(action: string, value: string | undefined, choices: string[]): string[] {
  const word = value?.trim().toLowerCase() ?? '';
  if (choices.includes(word)) return [word];
  throw invalid(`${action} takes one of these as its value: ${choices.join(', ')}.`);
}

function valuesOf({ action, value, target }: StepArguments, call: Call): Step['values'] {
  const values = value === undefined ? [] : [value].flat().map(String);
  const [first] = values;
  if (Array.isArray(value) && action !== 'select' && action !== 'upload')
    throw invalid(`${action} takes one value, not a list.`);
  const required = (what: string): string => {
    if (first === undefined || (first === '' && action !== 'fill' && action !== 'select'))
      throw invalid(`${action} needs ${what} as its value.`);
    return first;
  };
  switch (action) {
    case 'fill':
      return [required('the text').toWellFormed()];
    case 'type':
      if (required('the text').length <= MAX_TYPED_LENGTH) return values;
      throw invalid(`type takes up to ${MAX_TYPED_LENGTH} characters. Use fill or paste for more.`);
    case 'press':
      parseChord(required('a key or chord, such as Enter or Mod+A,'), false);
      return values;
    case 'check':
      return oneOf(action, first ?? 'true', ['true', 'false']);
    case 'select':
      required("the option's label");
      return values;
    case 'scroll':
      return first === undefined && target
        ? []
        : oneOf(action, first, ['up', 'down', 'left', 'right', 'top', 'bottom']);
    case 'wheel': {
      const [, one, other] =
        /^\s*([+-]?\d{1,6}(?:\.\d+)?)\s*(?:,\s*([+-]?\d{1,6}(?:\.\d+)?)\s*)?$/.exec(first ?? '') ?? [];
      if (one === undefined) throw invalid('wheel takes pixels as its value: 600, or dx,dy.');
      return other === undefined ? ['0', one] : [one, other];
    }
    case 'upload':
      required('the file paths');
      return values.map((path) => uploadPath(path, call.rules, call.home));
    case 'dialog':
      return oneOf(action, first, ['accept', 'dismiss']);
    default:
      return values;
  }
}

export interface CheckedStep extends StepArguments {
  values: Step['values'];
}

/** Checks a whole batch before any of it runs, so that a slip in step five does not leave a form half done. */
export function checkSteps(steps: StepArguments[], call: Call): CheckedStep[] {
  return steps.map((step, index) => {
    try {
      if (!step.target && !TARGET_OPTIONAL.has(step.action)) throw invalid(`${step.action} needs a target.`);
      if (step.action === 'drag' && !step.to) throw invalid('drag needs "to", the target to drop on.');
      for (const target of [step.target, step.to]) if (target) parseTarget(target);
      return { ...step, values: valuesOf(step, call) };
    } catch (error) {
      const { code, message } = Refusal.from(error);
      throw new Refusal(code, `${steps.length > 1 ? `Step ${index + 1}: ` : ''}${message} No input was sent.`);
    }
  });
}
