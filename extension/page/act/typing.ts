// One step of text: giving the field the focus, keeping the text from going elsewhere, and judging the result.
import type { Finding, Step } from '../../../runtime/protocol/acting-link.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { enter } from '../effects/causes.ts';
import { skipLate } from '../effects/late.ts';
import { type Conclusion, judgeEffects, judgeState, type Reading } from '../effects/verdict.ts';
import { focused, focusLost, hasFocus, isField, takeFocus } from '../focus.ts';
import { elementFor, named } from '../refs.ts';
import { screenOf, surfaceDrawnFor } from '../see/drawn-text.ts';
import { collapse } from '../see/name.ts';
import { isRendered } from '../see/visibility.ts';
import { copy } from './clipboard.ts';
import { boxesFrom, readBoxes } from './code-boxes.ts';
import { checkOfAddition, checkOfReplacement, type EditorCheck, hasSelection, textAtHand } from './editors.ts';
import { type FieldKind, kindOf } from './fields.ts';
import { arm, armedWatch, heldBack, onceArrived, timersOf } from './gate.ts';
import {
  forgetFilled,
  isSafeToLeave,
  readerAfterLeaving,
  type Surroundings,
  surroundingsOf,
  watchForLeaving,
  watchThroughBatch,
} from './leaving.ts';
import { hasOpenedPicker, isPreviewingDay } from './pickers.ts';
import { isInSmallTree } from './small-tree.ts';
import { judgeTerminal } from './terminal.ts';
import { following, isPlainField, readText, textIn } from './values.ts';

const FOCUS_MS = 100;
const EDITOR_ANSWER_MS = 1500;

export interface TextRequest {
  action: 'fill' | 'type' | 'paste';
  text: string;
  /** No target was given, so the text goes in where the caret is. */
  atCaret?: boolean;
  next?: Step['next'];
}

export interface ArmedText {
  kind: FieldKind;
  wasEmpty: boolean;
  /** The step is judged by what the field then holds, and not by its effects. */
  readsBack: boolean;
  /** The text goes after all that the field holds. */
  atEnd: boolean;
  /** Its document is small, and its keys pass through no shadow tree. */
  inSmallTree: boolean;
}

interface Typing extends TextRequest, ArmedText {
  /** The field, or the one that a redraw has put in its place. */
  field: () => Element;
  /** The field and, in a split code, the boxes after it. */
  boxes: Element[];
  /** The one of those that has the focus. */
  focus: Element;
  subject: Named;
  surroundings: Surroundings;
  /** What an input or a text area should hold in the end. */
  wanted: string;
  /** The field held all of the text at some moment, whatever the page did with it then. */
  arrivedWhole: boolean;
  timesOnPage: number;
  editor?: { check: EditorCheck; before: string; copied?: string };
  screen?: string;
  pickerIsOpen?: boolean;
}

let typing: Typing;

function requireFocus(): void {
  const focus = focused();
  const last = typing.focus;
  if (hasFocus(last) && document.hasFocus()) return;
  const isNextBox = focus && typing.boxes.indexOf(focus) > typing.boxes.indexOf(last);
  const isRedrawn = !last.isConnected && last.id !== '' && focus?.id === last.id;
  if (!focus || !(isNextBox || isRedrawn)) throw focusLost(last);
  typing.focus = focus;
  // The box may still hold a part of an earlier code.
  if (isNextBox) (focus as HTMLInputElement).select();
}

/** Asked before each piece of text, since a key sent to another frame would pass this one's gate by. */
export async function keepsFocus(): Promise<boolean> {
  // A box may hand the focus on only after a redraw.
  if (typing.kind === 'code boxes') await timersOf(armedWatch(), FOCUS_MS);
  try {
    requireFocus();
    return !heldBack();
  } catch {
    return false;
  }
}

function placeCaret(field: Element, place: 'all' | 'end'): void {
  const selection = getSelection();
  if (!isPlainField(field)) selection?.selectAllChildren(field);
  else if (place === 'all') field.select();
  if (place === 'end') selection?.modify('move', 'forward', 'documentboundary');
}

/** A page may answer the focus a moment later, by placing the caret or by taking the focus away. */
export async function settleFocus(element: Element): Promise<void> {
  if (hasFocus(element) && document.hasFocus()) return;
  const focusing = arm('focus', undefined);
  enter(focusing);
  takeFocus(element);
  await timersOf(focusing, FOCUS_MS);
  if (!hasFocus(element)) throw focusLost(element);
}

function wantedIn(field: Element, { action, text }: TextRequest): string {
  if (action === 'fill' || !isPlainField(field)) return text;
  const { value, selectionStart, selectionEnd } = field;
  return value.slice(0, selectionStart ?? undefined) + text + value.slice(selectionEnd ?? value.length);
}

/** How often the page, outside its inputs, has the first line of a text. */
function timesOnPage(text: string): number {
  const [line = ''] = text.trim().split('\n', 1);
  return line ? collapse(document.body.textContent).split(collapse(line)).length - 1 : 0;
}

function read({ editor, field, boxes, wanted }: Typing): Reading {
  if (editor) return editor.check(editor.copied ?? textAtHand(field()));
  return boxes.length > 1 ? readBoxes([field(), ...boxes.slice(1)], wanted) : readText(field(), wanted);
}

/** Notes what an editor holds just before the text goes in. A code editor is first moved to its end with a key. */
export function noteEditorStart(): void {
  const { action, text, atEnd } = typing;
  const field = typing.field();
  const check = action === 'fill' ? checkOfReplacement(field, text) : checkOfAddition(field, text, atEnd);
  typing.editor = { check, before: textAtHand(field) };
}

/** Focuses the element and arms the step. Without an id, the keys go wherever the focus is. */
export async function armText(id: number | undefined, request: TextRequest): Promise<ArmedText> {
  const { action, text, atCaret } = request;
  const element = id === undefined ? (focused() ?? document.body) : elementFor(id);
  const subject = named(element);
  const surroundings = surroundingsOf(element);
  const replacesSelection = hasFocus(element) && hasSelection(element);
  forgetFilled(element);
  await settleFocus(element);

  const kind = isField(element) ? kindOf(element) : 'none';
  const holdsText = kind !== 'none' && kind !== 'list' && kind !== 'terminal';
  const atEnd = action !== 'fill' && !atCaret && !replacesSelection;
  // A hidden input's selection is its editor's business.
  if (holdsText && !surfaceDrawnFor(element) && (action === 'fill' || atEnd)) {
    placeCaret(element, atEnd ? 'end' : 'all');
  }
  // Enter in a one-line field sends it, and the field is then often emptied.
  const submits = action === 'type' && element instanceof HTMLInputElement && text.includes('\n');
  const readsBack = (holdsText && !submits) || kind === 'terminal';
  const inSmallTree = isInSmallTree(element);
  const armed = { kind, atEnd, readsBack, inSmallTree, wasEmpty: kind !== 'code editor' && textIn(element) === '' };
  typing = {
    ...request,
    ...armed,
    field: following(element),
    boxes: boxesFrom(element),
    focus: element,
    subject,
    surroundings,
    wanted: wantedIn(element, request),
    arrivedWhole: false,
    timesOnPage: action === 'type' ? timesOnPage(text) : 0,
    screen: kind === 'terminal' ? screenOf(element) : undefined,
  };
  if (holdsText && (kind === 'code editor' || !isPlainField(element))) noteEditorStart();
  arm(readsBack ? action : 'press', element, ({ type }) => {
    if (type === 'keydown' || type === 'beforeinput') requireFocus();
    if (type === 'input' && !typing.editor && readsBack) typing.arrivedWhole = read(typing).holds;
  });
  return armed;
}

/** Waits for a code editor to take the text, and says whether what it has at hand shows that it did. */
export async function isEditorConfirmed(): Promise<boolean> {
  const watch = armedWatch();
  const deadline = performance.now() + EDITOR_ANSWER_MS;
  const isUnchanged = (): boolean => textAtHand(typing.field()) === typing.editor?.before;
  await watch.turnOver();
  while (isUnchanged() && !read(typing).holds && performance.now() < deadline) {
    await watch.until(Math.min(deadline, performance.now() + 30));
  }
  return read(typing).holds || !(await keepsFocus());
}

/** Takes the text of a code editor in which all has been selected. */
export function noteEditorText(): void {
  if (typing.editor) typing.editor.copied = copy('copy').clip['text/plain'] ?? '';
}

/** A console or a message box shows the text elsewhere and stays empty. A code sends itself with its last digit. */
function readUnlessTaken(step: Typing, events: Event[] = []): Reading {
  const reading = read(step);
  const { action, text, arrivedWhole } = step;
  const field = step.field();
  if (reading.holds || field.ariaInvalid === 'true') return reading;
  if (arrivedWhole && !isRendered(field)) {
    return { holds: true, detail: ['all of it went in, and the page then put the field away'] };
  }
  if (arrivedWhole && isPreviewingDay(field, text)) return { holds: true, detail: ['all of it went in'] };
  const keys = events.filter(({ type }) => type === 'keydown');
  const tookKeys = action === 'type' && (text.includes('\n') || keys.every((key) => key.defaultPrevented));
  const isShown = tookKeys && textIn(field) === '' && timesOnPage(text) > step.timesOnPage;
  return isShown ? { holds: true, detail: ['the page took the text out of the field, and shows it'] } : reading;
}

/** To call these failed would invite sending the same message or code again. */
function mayHaveBeenSent({ action, text, arrivedWhole, boxes, field }: Typing): boolean {
  const isSent = (action === 'type' && text.includes('\n')) || (arrivedWhole && boxes.length > 1 && text.length > 3);
  return isSent && boxes.every((box) => textIn(box) === '') && field().ariaInvalid !== 'true';
}

/** Reads a filled field again once it has been left, now if that is safe, or else when a later step leaves it. */
async function judgeLeaving(whileFocused: Finding): Promise<Finding> {
  const { text, subject, surroundings, next } = typing;
  const field = typing.field() as HTMLElement;
  const done = typing;
  const readLeft = readerAfterLeaving(field, text, () => read(done));
  done.pickerIsOpen = next !== 'unknown' && (await hasOpenedPicker(field, text, () => readUnlessTaken(done)));
  if (done.pickerIsOpen) {
    skipLate(armedWatch());
    return whileFocused;
  }
  if (!isSafeToLeave(field, surroundings, next)) {
    if (hasFocus(field)) watchForLeaving({ field, subject, read: readLeft }, surroundings, next);
    return whileFocused;
  }
  const watch = arm('fill', field);
  watch.arrive();
  enter(watch);
  field.blur();
  const finding = await judgeState(watch, 'value', readLeft);
  if (next !== 'none' && finding.finding === 'effect') watchThroughBatch({ field, subject, read: () => read(done) });
  // The next call may press a key with no target.
  if (next === 'none' && !focused()) field.focus({ preventScroll: true });
  const [, ...saidOfTyping] = whileFocused.detail;
  return { ...finding, detail: [...finding.detail, ...saidOfTyping] };
}

/** Whether the fill that was just judged has left a picker for the worker to close. */
export const isPickerOpen = (): boolean => typing.pickerIsOpen === true;

export function concludeText(mayLeave: boolean): Promise<Conclusion> {
  return onceArrived(async (watch) => {
    if (typing.kind === 'terminal') return judgeTerminal(watch, typing.field(), typing.screen);
    if (!typing.readsBack) return judgeEffects(watch, mayLeave);
    const done = typing;
    const lostFocus = !(await keepsFocus());
    const finding = await judgeState(watch, 'value', () => readUnlessTaken(done, watch.events));
    if (finding.finding === 'effect') return done.action === 'fill' && done.next ? judgeLeaving(finding) : finding;
    if (finding.evidence === 'value' && mayHaveBeenSent(done)) {
      const detail = ['The text went in, and the page then emptied the field. It may have sent it.'];
      return { finding: 'unknown', evidence: 'value', detail };
    }
    if (lostFocus) finding.detail.push('; the page moved the focus, so the rest was held back');
    return finding;
  });
}
