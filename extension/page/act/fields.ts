// Which field a target stands for, and how text gets into it.
import type { Named } from '../../../runtime/protocol/target.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { isField } from '../focus.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { isTerminal, surfaceDrawnFor } from '../see/drawn-text.ts';
import { checkedOf } from '../see/state.ts';
import { allRoots } from '../see/tree.ts';
import { isRendered, isSeen } from '../see/visibility.ts';
import { boxesFrom } from './code-boxes.ts';
import { isCodeEditor } from './editors.ts';
import { requireEnabled } from './pointer.ts';
import { bringInReach } from './reachable.ts';
import { isPlainField } from './values.ts';

const STEPPED = /^(?:color|date|datetime-local|month|range|time|week)$/;
const FIELDS = 'input, select, textarea, [contenteditable], [role=textbox]';

export type FieldKind =
  | 'plain'
  | 'masked'
  | 'suggesting'
  | 'code boxes'
  | 'rich editor'
  | 'code editor'
  | 'terminal'
  | 'stepped'
  | 'list'
  | 'none';

function fieldsIn(element: Element): Element[] {
  const inner = allRoots(element).flatMap((root) => [...root.querySelectorAll(FIELDS)]);
  return inner.filter((each) => isField(each) && isRendered(each) && each.ariaHidden !== 'true');
}

/** The hidden input of the editor or terminal that this element is a part of. */
function inputBehind(element: Element): Element | undefined {
  const holder = lineageOf(element)
    .slice(0, 8)
    .find((each) => each.querySelector('textarea, [role=textbox]'));
  return (holder ? fieldsIn(holder) : []).find((field) => surfaceDrawnFor(field)?.contains(element));
}

/** The field that a target stands for: itself, the only one in it, or the one that it draws the text of. */
export function fieldOf(element: Element): Element | undefined {
  if (isField(element)) return element;
  const inner = fieldsIn(element);
  if (inner.length === 1) return inner[0];
  const [first] = inner;
  if (first && boxesFrom(first).length === inner.length) return first;
  // An editor often keeps the form's own text area beside it, out of sight.
  const shown = inner.filter((field) => isSeen(surfaceDrawnFor(field) ?? field));
  return shown.length === 1 ? shown[0] : inputBehind(element);
}

export function kindOf(field: Element): FieldKind {
  if (field instanceof HTMLSelectElement) return 'list';
  if (isTerminal(field)) return 'terminal';
  if (isCodeEditor(field)) return 'code editor';
  if (!isPlainField(field)) return field.parentElement?.isContentEditable ? 'plain' : 'rich editor';
  if (STEPPED.test(field.type)) return 'stepped';
  if (boxesFrom(field).length > 1) return 'code boxes';
  const hasMaskAttribute = field.getAttributeNames().some((name) => name.includes('mask'));
  if (hasMaskAttribute || /__/.test(field.value + field.placeholder)) return 'masked';
  return field.matches('[role=combobox], [aria-autocomplete]') ? 'suggesting' : 'plain';
}

export const isReadOnly = (field: Element): boolean => field.matches('[readonly], [aria-readonly=true]');

function adviceFor(element: Element): string {
  if (checkedOf(element) !== undefined) return 'Use check.';
  if (element.matches('[role=combobox], [role=listbox], [role=radiogroup]')) return 'Use select.';
  return fieldsIn(element).length > 1
    ? 'Aim at one of the fields in it.'
    : 'Aim at the field itself, or click this to open one.';
}

/** With `required`, a target that takes no text is refused. Without, it may still take keys. */
export function findField(id: number, required: boolean): { field: Named; kind: FieldKind } {
  const element = elementFor(id);
  const field = fieldOf(element);
  const refuse = (why: string): PageRefusal => new PageRefusal('NOT_EDITABLE', why, { target: named(element) });
  requireEnabled(field ?? element);
  if (!field && required) throw refuse(`It takes no text. ${adviceFor(element)}`);
  if (field && isReadOnly(field)) {
    const isList = field.matches('[role=combobox], [aria-haspopup=listbox]');
    const forCalendar = 'If it opens a calendar, fill it with a date like 2031-03-09.';
    throw refuse(
      `It is read-only. ${forCalendar} ${isList ? 'If it opens a list, use select.' : 'For another picker, click it.'}`,
    );
  }
  return { field: named(field ?? element), kind: field ? kindOf(field) : 'none' };
}

/** The id of what a person would press to give this element the keys. */
export function surfaceFor(id: number): number {
  const element = elementFor(id);
  return isField(element) ? named(bringInReach(element)).handle.id : id;
}
