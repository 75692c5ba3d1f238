// Many pages check a field only when the focus leaves it, and then put an old or another value back.
// Where leaving can do no harm, a fill leaves the field itself and reads it again. Any other field is read when a later
// step leaves it. A later step of a batch may also change either kind, and a press that would send the wrong value is
// held back.

import { quote } from '../../../runtime/common/quote.ts';
import type { Finding, Phrase, Step } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { lineageOf } from '../effects/unmarked.ts';
import type { Reading } from '../effects/verdict.ts';
import type { Watch } from '../effects/watch.ts';
import { hasFocus, isField } from '../focus.ts';
import { hitAt } from '../see/box.ts';
import { collapse } from '../see/name.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { closestOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';
import { isPlainField, textIn } from './values.ts';

const BUTTON = 'button, [role=button], [type=submit], [type=button], [type=image]';
const CHOICE = 'a[href], [role=option], [role=listbox], [role=menu], [role=tree], [role=grid]';
const CHOOSING = ['check', 'select', 'part'];
const SUGGESTING = '[role=combobox], [aria-autocomplete], [aria-haspopup], [list], [type=search], [role=searchbox]';

/** How things stood before a fill gave its field the focus. */
export interface Surroundings {
  hadFocus: boolean;
  beside: Array<Element | null>;
}

interface FilledField {
  field: Element;
  /** As the fill's own line names it. Its text may change what it is called. */
  subject: Named;
  read(): Reading;
  /** The batch goes on, so its next steps rest on this value. */
  inBatch: boolean;
  openedSomething: boolean;
  /** Whether it held its value at the moment when the focus left. Undefined while it has the focus. */
  heldWhenLeft?: boolean;
  /** The fill left it, so no list or picker of its own is open. */
  wasLeftByFill?: boolean;
  listening: AbortController;
}

let filled: FilledField[] = [];

/** What lies just under and just over a field, which is where its suggestions or its picker would open. */
function elementsBeside(field: Element): Array<Element | null> {
  const { left, width, top, bottom } = field.getBoundingClientRect();
  const x = left + Math.min(width / 2, 40);
  return [hitAt(x, bottom + 24), hitAt(x, top - 24)];
}

export const surroundingsOf = (field: Element): Surroundings => ({
  hadFocus: hasFocus(field),
  beside: elementsBeside(field),
});

function hasOpenedSomething(field: Element, { beside }: Surroundings): boolean {
  return elementsBeside(field).some((element, index) => element !== beside[index]);
}

function isInFormOfSeveral(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.closest('[role=gridcell]')) return false;
  return [...(field.form?.elements ?? [])].some((other) => other !== field && isField(other) && isRendered(other));
}

/**
 * Leaving would close a field's suggestions, end an inline editor, or commit a text that Enter was meant to. So a fill
 * leaves only an ordinary field that is about to be left anyway, or that people tab through.
 */
export function isSafeToLeave(field: Element, surroundings: Surroundings, next: Step['next']): boolean {
  if (!isPlainField(field) || !hasFocus(field) || (next !== 'elsewhere' && next !== 'none')) return false;
  if (field.matches(SUGGESTING) || hasOpenedSomething(field, surroundings)) return false;
  if (isInFormOfSeveral(field)) return true;
  return !surroundings.hadFocus && (next === 'elsewhere' || field.role === 'spinbutton');
}

/** A field of tags empties itself when it is left, and shows the text as a chip beside it. */
function chipOf(field: Element, text: string): Reading | undefined {
  const holder = lineageOf(field).slice(1, 4).at(-1);
  if (textIn(field) !== '' || isSecret(field) || !holder) return undefined;
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { textContent, parentElement } = texts.currentNode;
    if (collapse(textContent ?? '') !== collapse(text) || !parentElement || !isRendered(parentElement)) continue;
    if (parentElement.closest(CHOICE)) continue;
    return { holds: true, detail: [`the page now shows ${quote(maskText(text), 80)} beside it`] };
  }
  return undefined;
}

/** Reads a field that has been left. */
export function readerAfterLeaving(field: Element, text: string, read: () => Reading): () => Reading {
  return () => {
    const reading = read();
    if (reading.holds) return reading;
    return chipOf(field, text) ?? { holds: false, detail: ['once the focus had left it, ', ...reading.detail] };
  };
}

function forget(forgotten: FilledField[]): void {
  for (const { listening } of forgotten) listening.abort();
  filled = filled.filter((each) => !forgotten.includes(each));
}

export function forgetFilled(field: Element): void {
  forget(filled.filter((each) => each.field === field));
}

/** Remembers a field that held its value once the fill had left it, until someone goes back into it. */
export function watchThroughBatch({ field, subject, read }: Pick<FilledField, 'field' | 'subject' | 'read'>): void {
  const listening = new AbortController();
  filled.push({
    field,
    subject,
    read,
    inBatch: true,
    openedSomething: false,
    heldWhenLeft: true,
    wasLeftByFill: true,
    listening,
  });
  field.addEventListener('focus', () => forgetFilled(field), { signal: listening.signal });
}

/** Remembers a field that was filled and still has the focus. */
export function watchForLeaving(
  { field, subject, read }: Pick<FilledField, 'field' | 'subject' | 'read'>,
  around: Surroundings,
  next: Step['next'],
): void {
  const current: FilledField = {
    field,
    subject,
    read,
    inBatch: next !== 'none',
    openedSomething: field.matches(SUGGESTING) || hasOpenedSomething(field, around),
    listening: new AbortController(),
  };
  filled.push(current);
  const noteLeaving = ({ target }: Event): void => {
    if (target === field) current.heldWhenLeft ??= read().holds;
  };
  // `change` comes first, and both reach the root before the page's handlers on the field.
  for (const type of ['change', 'blur']) {
    field.getRootNode().addEventListener(type, noteLeaving, { capture: true, signal: current.listening.signal });
  }
}

/** An inline editor that has closed is no loss. */
function hasLostItsText({ field, heldWhenLeft, read }: FilledField): boolean {
  return heldWhenLeft === true && isRendered(field) && !hasFocus(field) && !read().holds;
}

const undoing = ({ subject, read }: FilledField): Finding['undid'] => ({ field: subject, detail: read().detail });

/** What a step has found out about an earlier fill, and why its own press was held back if it was. */
export interface Loss {
  undid: Finding['undid'];
  heldBack?: Phrase;
}

/** Asked just before a press or Enter takes effect. Afterwards a loss could not be told from what the press did. */
export function lossBeforePress({ target, action }: Watch): Loss | undefined {
  const lost = filled.find(hasLostItsText);
  // A click or a key may be meant to empty the form. A tick or a choice is not.
  if (lost || !CHOOSING.includes(action)) forget(filled);
  else forget(filled.filter((each) => !each.wasLeftByFill));
  if (!lost || !target || closestOf(target, (each) => each.matches(CHOICE))) return undefined;
  const undid = undoing(lost);
  const maySend = closestOf(target, (each) => each.matches(BUTTON)) || (isField(target) && lost.inBatch);
  // What the field opened may be what is pressed, and then the press sets it anew.
  if (!maySend) return lost.inBatch && !lost.openedSomething ? { undid } : undefined;
  const why = ['the press was held back, as ', lost.subject, ' did not keep its text: ', ...lost.read().detail];
  return { undid, heldBack: why };
}

/** Asked of a step that pressed nothing, and may have moved the focus. */
export function lossInBatch(): Loss | undefined {
  const lost = filled.find((each) => each.inBatch && hasLostItsText(each));
  if (lost) forgetFilled(lost.field);
  return lost && { undid: undoing(lost) };
}
