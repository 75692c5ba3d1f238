// What stands around a control: its row, form and dialog, and the words and fields in them.
import { contextOf, type Piece, piecesIn } from '../row.ts';
import { hasAtMost } from '../see/handlers.ts';
import { collapse, nameOf } from '../see/name.ts';
import { isControl, roleOf } from '../see/role.ts';
import { childrenOf, closestOf, parentOf } from '../see/tree.ts';
import { says } from './wording.ts';

export const DIALOG = `dialog, [role=dialog], [role=alertdialog], [aria-modal=true], [class*=modal i], [class*=dialog i],
  [class*=popconfirm i], [class*=popover i], [popover]`;
export const FIELDS = 'input:not([type=hidden]), textarea, [contenteditable]';
export const BUTTONS = 'button, [role=button], input[type=submit], input[type=button], a';
export const ROW = 'li, tr, [role=row], [role=listitem], [role=treeitem]';
const HEADING = 'h1, h2, h3, h4, legend, [role=heading]';
const TITLE = `${HEADING}, [class*=title i], [class*=header i]`;
const MENU = '[role=menu], [class*=dropdown i]';
const MAX_ELEMENTS = 400;
const MAX_CHARACTERS = 2000;
const ROW_ELEMENTS = 120;
const NEARBY_ELEMENTS = 60;

export interface Press {
  control: Element;
  role: string;
  name: string;
  form: HTMLFormElement | null;
  dialog: Element | undefined;
}

export function pressOn(element: Element): Press {
  const control = closestOf(element, isControl) ?? element;
  const name = nameOf(control) || (hasAtMost(5, control) ? collapse(control.textContent.slice(0, 200)) : '');
  const owner = control instanceof HTMLButtonElement || control instanceof HTMLInputElement ? control.form : null;
  return {
    control,
    role: roleOf(control),
    name: name.slice(0, 100),
    form: owner ?? control.closest('form'),
    dialog: dialogAround(control),
  };
}

/** A dialog's footer often has "modal" in its class too, but nothing in it besides buttons. */
function dialogAround(control: Element): Element | undefined {
  const isDialog = (each: Element): boolean => each !== document.body && each.matches(DIALOG);
  const inner = closestOf(parentOf(control), (each) => isDialog(each) && proseOf(each) !== '');
  const declared = closestOf(inner ?? null, (each) => each.matches('dialog, [role$=dialog], [aria-modal=true]'));
  return declared && hasAtMost(MAX_ELEMENTS, declared) ? declared : inner;
}

/** The visible text outside buttons, a line for each block. A large container speaks of many things, so it gives none. */
export function proseOf(container: Element): string {
  if (!hasAtMost(MAX_ELEMENTS, container)) return '';
  const read = (node: Node): string => {
    if (node instanceof Text) return node.data.slice(0, MAX_CHARACTERS).replace(/\s+/g, ' ');
    if (!(node instanceof Element) || node.matches('button, [role=button], script, style, textarea, select')) return '';
    const { display } = getComputedStyle(node);
    if (display === 'none') return '';
    const text = Array.from(childrenOf(node), read).join('');
    return display === 'inline' ? text : `\n${text}\n`;
  };
  return read(container)
    .replace(/\s*\n\s*/g, '\n')
    .trim()
    .slice(0, MAX_CHARACTERS);
}

export function titleOf(container: Element): string {
  const heading = container.querySelector(TITLE);
  return collapse(container.ariaLabel ?? (heading ? proseOf(heading) : '')).slice(0, 200);
}

/** The dialog, the form, or else the largest part of the page around the control that is still small. */
export function areaOf({ control, form, dialog }: Press): Element {
  if (dialog) return dialog;
  let area: Element = form ?? control;
  for (let outer = parentOf(area); outer && hasAtMost(NEARBY_ELEMENTS, outer); outer = parentOf(outer)) {
    if (area === document.body || area.matches(`${ROW}, article`)) break;
    area = outer;
  }
  return area;
}

export const cluesOf = (field: Element): string[] =>
  [nameOf(field), ...['name', 'autocomplete', 'placeholder'].map((name) => field.getAttribute(name) ?? '')].filter(
    Boolean,
  );

export const fieldsIn = (container: Element, selector = FIELDS): Element[] =>
  [...container.querySelectorAll(selector)].slice(0, 40).filter((field) => field.checkVisibility());

export const buttonsIn = (container: Element): Element[] => fieldsIn(container, BUTTONS);

export const openDialogs = (): Element[] =>
  [...document.querySelectorAll(DIALOG)].filter((each) => each.checkVisibility({ visibilityProperty: true }));

/** The row that a control acts on. A menu that stands in no row acts on that of the press that opened it. */
export function rowOf(control: Element, openedFrom: Element | undefined): Element | undefined {
  const menu = control.closest(MENU);
  if (menu && control.matches('[role^=menuitem], li, li *'))
    return menu.parentElement?.closest('tr, [role=row], article') ?? (openedFrom?.isConnected ? openedFrom : undefined);
  const listed = control.closest(ROW);
  if (listed && hasAtMost(ROW_ELEMENTS, listed)) return listed;
  const group = contextOf(control)?.group;
  if (group) return group.matches(DIALOG) ? undefined : group;
  // A lone line with an icon at its end.
  const line = control.parentElement;
  return line && line !== document.body && hasAtMost(8, line) && proseOf(line) ? line : undefined;
}

/** A row's own words, without those of its buttons. */
export function wordsOfRow(row: Element): string {
  const isAction = ({ text, holder }: Piece): boolean => {
    const control = holder.closest(`${BUTTONS}, [role=menu]`);
    if (!control || control === row || !row.contains(control)) return false;
    return (
      control.matches('button, [role=menu]') || (!text.includes(' ') && says(text, 'delete', 'remove', 'harmless'))
    );
  };
  const own = piecesIn(row).filter((piece) => !isAction(piece) && piece.holder.checkVisibility());
  return own
    .slice(0, 4)
    .map(({ text }) => text)
    .join(' ');
}

/** The last heading of the area that comes before the control. */
export function headingOver(control: Element, area: Element): string {
  const isBefore = (heading: Element): boolean =>
    heading.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
  // The hint under a form's title field has "title" in its class too, and is a sentence.
  const isHint = (heading: Element): boolean => !heading.matches(HEADING) && /[.。]$/.test(proseOf(heading));
  const heading = [...area.querySelectorAll(TITLE)].findLast((each) => isBefore(each) && !isHint(each));
  return heading ? proseOf(heading) : '';
}

/** What a toolbar's button acts on. */
export function selectedRows(): Element[] {
  const marked = document.querySelectorAll(`:is(${ROW}, [role=option]):is([aria-selected=true], [class*=selected i]),
    :is(tbody, [role=rowgroup], ul) [type=checkbox]:checked`);
  const rows = [...marked].slice(0, 500).flatMap((each) => each.closest(`${ROW}, [role=option]`) ?? []);
  return [...new Set(rows)].filter((row) => !row.closest('nav, [role=tablist], [role=menu]') && row.checkVisibility());
}
