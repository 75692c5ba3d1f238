// The caller knows the values that a batch entered, so its reply need not give each of them again and again.
import { describeValue } from '../../common/quote.ts';
import type { Named } from '../../protocol/target.ts';
import type { Change } from '../observe/observation.ts';
import type { StepReport } from '../shared/reply.ts';
import type { CheckedStep } from './steps.ts';

export interface VerifiedStep {
  step: CheckedStep;
  target: Named | undefined;
  detail: string;
}

/** A batch with this many fills is a form. */
const FORM_FIELDS = 4;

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

/** Marks the fills of a form that hold just what they were given, and have nothing else to tell. */
export function withEchoesMarked(steps: CheckedStep[], reports: StepReport[]): StepReport[] {
  if (steps.filter(({ action }) => action === 'fill').length < FORM_FIELDS) return reports;
  return reports.map((report, index) => {
    const { action, values } = steps[index] as CheckedStep;
    const holdsGiven = action === 'fill' && report.detail === describeValue(values[0] ?? '');
    return { ...report, isEcho: holdsGiven && report.outcome === 'verified' && !report.aside };
  });
}
