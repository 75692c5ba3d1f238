// One key or chord.
import type { Named } from '../../../runtime/protocol/target.ts';
import { type Conclusion, judgeEffects } from '../effects/verdict.ts';
import { focused, focusLost, hasFocus, isField, takeFocus } from '../focus.ts';
import { elementFor } from '../refs.ts';
import { isTerminal, screenOf } from '../see/drawn-text.ts';
import { collapse } from '../see/name.ts';
import { fieldOf } from './fields.ts';
import { arm, onceArrived } from './gate.ts';
import { requireEnabled } from './pointer.ts';
import { judgeTerminal } from './terminal.ts';
import { isPlainField, textIn } from './values.ts';

let terminal: { input: Element; screen: string | undefined } | undefined;

/** Arms a key or chord. Only its first event must find the focus in place, since a key may move it. */
export function armKey(id: number | undefined): { target: Named | null; inTerminal: boolean } {
  let element = id === undefined ? (focused() ?? undefined) : elementFor(id);
  if (element && id !== undefined) {
    requireEnabled(element);
    if ((element as HTMLElement).tabIndex < 0) element = fieldOf(element) ?? element;
    takeFocus(element);
  }
  terminal = element && isTerminal(element) ? { input: element, screen: screenOf(element) } : undefined;
  const watch = arm('press', element, () => {
    if (!watch.reached && element && !hasFocus(element)) throw focusLost(element);
  });
  return { target: watch.subject ?? null, inTerminal: terminal !== undefined };
}

export function concludeKey(mayLeave: boolean): Promise<Conclusion> {
  return onceArrived(async (watch) => {
    // A shortcut of the page around the terminal takes the focus away.
    if (terminal && hasFocus(terminal.input)) return judgeTerminal(watch, terminal.input, terminal.screen);
    return judgeEffects(watch, mayLeave);
  });
}

/** Whether the field with the focus has all of its text selected, which an empty one has too. */
export function isAllSelected(): boolean {
  const field = focused();
  if (!field || !isField(field)) return false;
  const selected = String(getSelection());
  // A password's selection reads as bullets.
  if (isPlainField(field)) return selected.length === field.value.length;
  return collapse(selected) === collapse(textIn(field));
}
