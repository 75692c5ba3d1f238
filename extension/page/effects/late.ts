import { quote } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { allWatches, flush } from './causes.ts';
import { complaintAmong } from './complaints.ts';
import { DomChanges } from './dom-changes.ts';
import { isNewText, type Watch } from './watch.ts';

const told = new WeakSet<Watch>();
let untold: Phrase[] = [];

function lateEffectOf(watch: Watch): Phrase | undefined {
  const { faults, successes } = watch.work;
  const undone = watch.recheck?.();
  if (undone) return ['it did not last: ', ...undone];
  if (faults.length > 0) return [faults.join('; ')];
  const complaint = complaintAmong(watch.changes.freshNodes(), {
    sent: watch.hasSent,
    faulted: false,
    entered: watch.entries,
  });
  if (complaint) return [`the page says ${quote(complaint.text, 160)}`];
  const effect = watch.traced();
  // A popup that finishes fading, or a toast that goes away, is only the end of what was told.
  const isAftermath = watch.hadEffect && effect?.evidence === 'change' && !isNewText(effect.detail);
  if (effect && !isAftermath) return effect.detail;
  return successes[0] ? [successes[0]] : undefined;
}

/** Each step is reported late once at most, so that a clock which it started is not news for ever. */
export function gatherLate(): void {
  flush();
  for (const watch of allWatches()) {
    const effect =
      watch.answered && watch.reached && watch.action !== 'beside' && !told.has(watch) && lateEffectOf(watch);
    if (!effect) continue;
    told.add(watch);
    untold.push([`after ${watch.action}`, ...(watch.subject ? [' ', watch.subject] : []), ', ', ...effect]);
  }
}

/** What earlier steps have built out of sight may be shown by the next one, and is then that one's effect. */
export function forgetHiddenChanges(): void {
  for (const watch of allWatches()) {
    if (watch.answered && !watch.changes.isEmpty && watch.changes.entering().length === 0)
      watch.changes = new DomChanges();
  }
}

/** For input that is only a means within a step, such as opening a list. What follows from it is no news. */
export function skipLate(watch: Watch): void {
  told.add(watch);
}

export function takeLate(): Phrase[] {
  gatherLate();
  const late = untold.slice(-5);
  untold = [];
  return late;
}
