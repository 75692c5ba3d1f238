// A batch's step lines give the values that it entered. The list of changes after them need not give each again.
import type { Named } from '../../protocol/target.ts';
import type { Change } from '../observe/observation.ts';
import type { CheckedStep } from './steps.ts';

export interface VerifiedStep {
  step: CheckedStep;
  target: Named | undefined;
  detail: string;
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const VALUE = new RegExp(`^value=(${QUOTED})`);
const MARK = new RegExp(`(?:${QUOTED}|\\S)+`, 'g');

/** The marks of a line apart from those that entering a value changes. A placeholder shows only in an empty field. */
function otherMarks(marks: string[]): string {
  return marks.filter((mark) => !/^(?:value=|placeholder=|checked$)/.test(mark)).join(' ');
}

/** Whether the change is only that an element now holds what its step's line says. */
export function isRepeat({ line, before }: Change, verified: VerifiedStep[]): boolean {
  const last = verified.findLast(
    ({ target }) => target?.handle.document === line.document && target.handle.id === line.id,
  );
  if (!last || !before || before.name !== line.name) return false;
  const marks: string[] = line.marks?.match(MARK) ?? [];
  if (otherMarks(marks) !== otherMarks(before.marks?.match(MARK) ?? [])) return false;
  const { action, values } = last.step;
  if (action === 'check') return String(marks.includes('checked')) === values[0];
  const value = VALUE.exec(marks.find((mark) => VALUE.test(mark)) ?? '')?.[1];
  return (action === 'fill' || action === 'select') && value !== undefined && last.detail.includes(value);
}
