// The last check, made as each input event arrives: input that would land anywhere but its target is held back.
import type { Finding, Withheld } from '../../../runtime/protocol/acting-link.ts';
import { allWatches, begin, enter, openWatch, watchTree } from '../effects/causes.ts';
import { forgetHiddenChanges, gatherLate, skipLate } from '../effects/late.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { Watch } from '../effects/watch.ts';
import { noteStepOn } from '../meaning.ts';
import { PageRefusal } from '../refusal.ts';
import { shadowOf } from '../see/tree.ts';
import { type Loss, lossBeforePress, lossInBatch } from './leaving.ts';

/** Throws the refusal when the step must not go on, and gives `hide` to keep just this event from the page. */
export type Check = (event: Event) => unknown;

const ARRIVAL_MS = 500;

let armed: { watch: Watch; check: Check; heldBack?: Withheld; loss?: Loss } | undefined;

export function arm(action: string, target: Element | undefined, check: Check = () => {}): Watch {
  gatherLate();
  for (const earlier of allWatches()) if (earlier.target === target) earlier.recheck = undefined;
  for (const element of lineageOf(target)) {
    const shadow = shadowOf(element);
    if (shadow) watchTree(shadow);
  }
  const watch = new Watch(action, target);
  // One of a step's several presses and keys. The step's own line tells what came of them.
  if (action === 'part') skipLate(watch);
  begin(watch);
  armed = { watch, check };
  return watch;
}

/** The event with which a press may send a form. */
function takesEffect(event: Event, { action }: Watch): boolean {
  if (!(event instanceof KeyboardEvent)) return event.type === 'pointerup';
  return event.type === 'keydown' && action === 'press' && (event.key === 'Enter' || event.key === ' ');
}

export function admits(event: Event): boolean {
  if (!armed || armed.watch !== openWatch()) return event.type !== 'pointerdown';
  const { watch, check } = armed;
  if (armed.heldBack || armed.loss?.heldBack) return false;
  try {
    if (check(event) === 'hide') return false;
  } catch (error) {
    if (!(error instanceof PageRefusal)) throw error;
    armed.heldBack = error.withheld;
    return false;
  }
  // These two also follow from what came before the step, such as the last field's losing the focus.
  if (event.type === 'input' || event.type === 'change') return true;
  if (takesEffect(event, watch)) armed.loss ??= lossBeforePress(watch);
  if (armed.loss?.heldBack) {
    arrive(watch);
    return false;
  }
  if (event.type === 'pointerup' || (event.type === 'keydown' && watch.action === 'press')) {
    forgetTextCompletedBy(watch);
    // The last field has lost the focus by now. What this click or key then does to it is no late effect.
    gatherLate();
    forgetHiddenChanges();
    for (const earlier of allWatches()) earlier.recheck = undefined;
  }
  arrive(watch);
  watch.noteEvent(event);
  // Chrome's own menu would take the keyboard and the pointer from the person.
  if (event.type === 'contextmenu') addEventListener(event.type, () => event.preventDefault(), { once: true });
  return true;
}

/** A suggestion that is picked as the button goes down replaces what was typed, which is no loss. */
function forgetTextCompletedBy({ subject }: Watch): void {
  for (const earlier of allWatches()) {
    const text = earlier.target instanceof HTMLInputElement ? earlier.target.value.trim() : '';
    if (text && subject?.name && (subject.name.includes(text) || text.includes(subject.name)))
      earlier.recheck = undefined;
  }
}

/** From here to the end of the task, what happens is this step's doing. */
export function arrive(watch: Watch): void {
  if (!watch.reached) {
    watch.arrive();
    if (watch.target) noteStepOn(watch.target);
    reinsSentinel.tell({ notice: 'reached' });
  }
  enter(watch);
}

/** Waits for the timers that a step has set and that are due within this time. */
export async function timersOf(watch: Watch, withinMs: number): Promise<void> {
  const due = performance.now() + withinMs;
  while (watch.work.hasTimerBy(due) && performance.now() < due + ARRIVAL_MS) await watch.until(due + ARRIVAL_MS);
}

export const heldBack = (): Withheld | undefined => armed?.heldBack;

export function armedWatch(): Watch {
  if (armed) return armed.watch;
  throw new PageRefusal('STALE_REF', 'The page changed. Observe again.');
}

async function judgeUnlessHeldBack<Verdict>(
  watch: Watch,
  judge: (watch: Watch) => Promise<Verdict>,
): Promise<Verdict | Finding> {
  const found = armed?.loss;
  if (found?.heldBack) {
    watch.close();
    return { finding: 'mismatch', evidence: 'value', detail: found.heldBack, undid: found.undid };
  }
  const verdict = await judge(watch);
  const loss = found ?? lossInBatch();
  return loss && verdict && typeof verdict === 'object' ? { ...verdict, undid: loss.undid } : verdict;
}

/** Judges the armed step, provided that its input came. Chrome's reply to an input event does not prove that. */
export async function onceArrived<Verdict>(
  judge: (watch: Watch) => Promise<Verdict>,
): Promise<Verdict | Finding | Withheld> {
  const watch = armedWatch();
  const deadline = performance.now() + ARRIVAL_MS;
  while (!watch.reached && !heldBack() && performance.now() < deadline) await watch.until(deadline);
  if (watch.reached) return judgeUnlessHeldBack(watch, judge);
  watch.close();
  return heldBack() ?? { finding: 'unknown', evidence: 'none', detail: ['The page did not report the input.'] };
}
