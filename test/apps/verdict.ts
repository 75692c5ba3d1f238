/** The ways in which an action can be wrong, with their headings in the report. */
export const FAULTS = {
  falseSuccess: 'False successes',
  falseAlarm: 'False alarms',
  needlessRefusal: 'Needless refusals',
  missed: 'Missed',
};

/**
 * Compares what Reins said of a step with what the app says. Returns a key of FAULTS, or undefined if it was right.
 * Every step of a job is one that a person could do, so no refusal is needed, and a failure is a fault even if true.
 */
export function faultOf({ outcome, happened, turnedDown }) {
  if (outcome === 'refused') return 'needlessRefusal';
  if (outcome === 'verified') return happened && !turnedDown ? undefined : 'falseSuccess';
  if (!happened) return 'missed';
  return turnedDown && outcome === 'failed' ? undefined : 'falseAlarm';
}

/** The target: every job done, no false success, and at most 1 action in 100 wrong. */
export function meetsTarget(results) {
  const faults = results.flatMap((result) => result.faults);
  const actions = results.reduce((sum, result) => sum + result.actions, 0);
  return (
    results.every((result) => result.done) &&
    faults.every((fault) => fault.kind !== 'falseSuccess') &&
    faults.length * 100 <= actions
  );
}
