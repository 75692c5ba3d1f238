import type { RoutineStep } from '../../protocol/routine.ts';

const LOOKS: ReadonlySet<RoutineStep['action']> = new Set([
  'wait',
  'read',
  'table',
  'hover',
  'scroll',
  'wheel',
  'select_text',
]);
/** These fill in a form that a later step sends, unless they were seen to write by themselves. */
const PREPARES: ReadonlySet<RoutineStep['action']> = new Set(['fill', 'type', 'paste', 'check', 'select', 'upload']);

const changesNothing = (step: RoutineStep): boolean =>
  LOOKS.has(step.action) || (step.action === 'handoff' && Boolean(step.signIn));

/** Whether the site may act on this step. A row that has got to such a step is never sent again unasked. */
export function maySend(steps: RoutineStep[], index: number): boolean {
  const step = steps[index] as RoutineStep;
  if (changesNothing(step)) return false;
  if (steps.slice(index + 1).every(changesNothing)) return true;
  if (step.action === 'navigate') return index > 0;
  if (!('site' in step)) return true;
  const entersLine = step.action === 'type' && /[\r\n]|\{\{/.test(String(step.value));
  return Boolean(step.writes) || step.evidence === 'navigation' || entersLine || !PREPARES.has(step.action);
}
