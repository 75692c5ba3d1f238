// Checks a batch's steps against their actions' declarations.

import { parseChord } from '../../common/keys.ts';
import { Refusal, refuseIf } from '../../common/refusal.ts';
import { parseTarget } from '../../common/targets.ts';
import { actions, type StepArguments } from '../../protocol/actions/step.ts';
import type { Workspace } from '../shared/workspace.ts';

const PIXELS = /^\s*([+-]?\d{1,6}(?:\.\d+)?)\s*(?:,\s*([+-]?\d{1,6}(?:\.\d+)?)\s*)?$/;

export interface CheckedStep extends StepArguments {
  /** The value as the extension takes it: always a list of strings. */
  values: string[];
  /** For a step with files, their paths as the agent has them. `values` may name copies. */
  paths?: string[];
}

function valuesOf({ action, value, target, secret }: StepArguments): string[] {
  if (secret !== undefined) {
    refuseIf(action !== 'fill', `Only fill takes a secret, not ${action}.`);
    // Some models fill in every key.
    refuseIf(value !== undefined && value !== '', 'fill takes a value or a secret, not both.');
    return [];
  }
  const wanted = actions[action].value;
  const values = value === undefined ? [] : [value].flat().map(String);
  const [first] = values;
  const several = wanted.kind === 'files' || (wanted.kind === 'text' && wanted.several);
  refuseIf(Array.isArray(value) && !several, `${action} takes one value, not a list.`);
  switch (wanted.kind) {
    case 'text': {
      const { what, optional, mayBeEmpty, maxLength = Number.POSITIVE_INFINITY } = wanted;
      refuseIf(first === undefined ? !optional : first === '' && !mayBeEmpty, `${action} needs ${what} as its value.`);
      const tooLong = values.some((text) => text.length > maxLength);
      refuseIf(tooLong, `${action} takes up to ${maxLength} characters. Use fill or paste for more.`);
      return values.map((text) => text.toWellFormed());
    }
    case 'choice': {
      if (first === undefined && target && wanted.optionalWithTarget) return [];
      const word = (first ?? wanted.default ?? '').trim().toLowerCase();
      const { choices } = wanted;
      refuseIf(!choices.includes(word), `${action} takes one of these as its value: ${choices.join(', ')}.`);
      return [word];
    }
    case 'chord':
      refuseIf(!first, `${action} needs a key or chord, such as Enter or Mod+A, as its value.`);
      parseChord(first ?? '', false);
      return values;
    case 'pixels': {
      const [, one = '', other] = PIXELS.exec(first ?? '') ?? [];
      refuseIf(!one, `${action} takes pixels as its value: 600, or dx,dy.`);
      return other === undefined ? ['0', one] : [one, other];
    }
    case 'files':
      refuseIf(!first, `${action} needs the file paths as its value.`);
      return values;
    case 'none':
      return values;
  }
}

/** Checks a whole batch before any of it runs, so that a slip in step five does not leave a form half done. */
export function checkSteps(steps: StepArguments[]): CheckedStep[] {
  return steps.map((step, index) => {
    const { targetOptional, dropsOnTarget } = actions[step.action];
    try {
      refuseIf(!step.target && !targetOptional, `${step.action} needs a target.`);
      refuseIf(dropsOnTarget && !step.to, `${step.action} needs "to", the target to drop on.`);
      for (const target of [step.target, step.to]) if (target) parseTarget(target);
      return { ...step, values: valuesOf(step) };
    } catch (error) {
      throw refusalAt(index, steps, error);
    }
  });
}

/** Takes the batch's files from the workspace, also before any step runs. */
export async function withFiles(steps: CheckedStep[], workspace: Workspace): Promise<CheckedStep[]> {
  const ready = [...steps];
  for (const [index, step] of steps.entries()) {
    if (actions[step.action].value.kind !== 'files') continue;
    try {
      const files = [];
      for (const path of step.values) files.push(await workspace.read(path));
      ready[index] = { ...step, values: files.map(({ local }) => local), paths: files.map(({ path }) => path) };
    } catch (error) {
      throw refusalAt(index, steps, error);
    }
  }
  return ready;
}

function refusalAt(index: number, steps: StepArguments[], error: unknown): Refusal {
  const { code, message } = Refusal.from(error);
  return new Refusal(code, `${steps.length > 1 ? `Step ${index + 1}: ` : ''}${message} No input was sent.`);
}
