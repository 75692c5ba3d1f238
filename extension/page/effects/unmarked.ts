// What can change with no mutation to mark it: fields, focus, selection, scrolling, a canvas, the address.

import { quote } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { focused } from '../focus.ts';
import { named } from '../refs.ts';
import { hasAtMost } from '../see/handlers.ts';
import { collapse } from '../see/name.ts';
import { isControl } from '../see/role.ts';
import { isSecret } from '../see/secrets.ts';
import { checkedOf, shownValueOf } from '../see/state.ts';
import { labelsOf, parentOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';

type Field = HTMLInputElement;

const MAX_FIELDS = 200;

const stateOf = (field: Field): string => `${field.checked} ${field.value}`;

export function fieldsAround(target: Element | undefined): Field[] {
  const root = (target?.closest('form') ?? target?.getRootNode() ?? document) as Element;
  const near = [target, focused()].filter((each) => each?.matches('input, select, textarea'));
  const all = root.querySelectorAll('input:not([type=hidden]), select, textarea');
  return [...near, ...Array.prototype.slice.call(all, 0, MAX_FIELDS)] as Field[];
}

export function statesOf(fields: Field[]): string[] {
  return fields.map(stateOf);
}

export function entriesIn(fields: Field[]): string[] {
  const texts = fields.filter((field) => field.value.length > 3 && !field.matches('[type=submit], [type=button]'));
  return texts.filter((field) => !isSecret(field)).map(({ value }) => collapse(value.slice(0, 2000)));
}

export function fieldEffect(before: Map<Field, string>): Phrase | undefined {
  for (const [field, state] of before) {
    if (stateOf(field) === state || field.ariaHidden === 'true' || ![field, ...labelsOf(field)].some(isRendered))
      continue;
    const checked = checkedOf(field);
    const now =
      checked === undefined
        ? `now holds ${quote(shownValueOf(field) ?? '', 60)}`
        : `is now ${checked ? '' : 'un'}checked`;
    return [named(field), ` ${now}`];
  }
  return undefined;
}

/** The tab, radio button or list item at a target, if it is the chosen one of its group. */
export function chosenItemAt(target: Element | undefined): Element | undefined {
  const item = target?.closest('[role=tab], [role=radio], [role=menuitemradio], [role=option], input[type=radio]');
  if (!item || (target !== item && target && isControl(target))) return undefined;
  // In the list of a combobox, "selected" often means only highlighted.
  if (item.role === 'option' && !item.closest('[role=listbox]')?.contains(focused())) return undefined;
  return item.ariaSelected === 'true' || checkedOf(item) === true ? item : undefined;
}

export function selectionState(): string {
  const field = focused() as Field | null;
  if (typeof field?.selectionStart === 'number') return `${field.selectionStart} ${field.selectionEnd}`;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() as Selection;
  return [
    anchorNode?.textContent?.slice(0, 40),
    anchorOffset,
    focusNode?.textContent?.slice(0, 40),
    focusOffset,
  ].join();
}

export function lineageOf(element: Element | undefined): Element[] {
  const line: Element[] = [];
  for (let each = element ?? document.body ?? null; each; each = parentOf(each) as HTMLElement) line.push(each);
  return line;
}

export function scrollState(line: Element[]): string {
  return line.map(({ scrollLeft, scrollTop }) => `${Math.round(scrollLeft)},${Math.round(scrollTop)}`).join(' ');
}

/** How much is shown beside the target, which CSS alone changes for a menu that opens on focus. */
export function shownAround(target: Element | undefined): number {
  const parent = target?.parentElement;
  if (!parent || parent === document.body || !hasAtMost(60, parent)) return 0;
  return [...parent.querySelectorAll('a, button, [role^=menuitem], [role=option]')].filter(isRendered).length;
}

export function pictureOf(target: Element | undefined): string {
  if (!(target instanceof HTMLCanvasElement) || target.width * target.height > 4e6) return '';
  try {
    return target.toDataURL();
  } catch {
    // It holds a picture from another site.
    return '';
  }
}

/** A bare `#` is how a link says that it leads nowhere. */
export const address = (): string => location.href.replace(/#!?$/, '');
