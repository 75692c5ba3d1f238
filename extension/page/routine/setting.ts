// The words that say what an element is for. Describing a target and finding it again both read them here.
import { contextOf, type Piece, piecesIn, twinsOf } from '../row.ts';
import { hasAtMost } from '../see/handlers.ts';
import { accessibleNameOf, collapse, nameOf, seenTextOf } from '../see/name.ts';
import { ariaRoleOf, isControlRole } from '../see/role.ts';
import { isSecret, maskText } from '../see/secrets.ts';
import { closestOf, parentOf } from '../see/tree.ts';
import { isRendered } from '../see/visibility.ts';

export const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const GROUP = 'fieldset, [role=group], [role=radiogroup]';
const ROW = 'li, tr, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
const COUNTER = '[class*=badge i], [class*=count i], [class*=label i], [class*=pill i]';
const MAX_TITLE = 200;

const clipped = (title: string): string => title.slice(0, MAX_TITLE).toWellFormed();

export const plain = (text: string): string =>
  collapse(text.normalize('NFKC'))
    .toLowerCase()
    .replace(/(?<=\S)[\s:*.]+$/, '')
    .replaceAll('’', "'");

export const isSame = (one: string, other: string): boolean => plain(one) === plain(other);

/** A search box is a text box that has been given a type. */
export const kindOf = (role: string): string => (role === 'searchbox' ? 'textbox' : role);

/** An element with no name goes by its text, unless that is something typed. */
export function labelOf(element: Element, role: string): string {
  const name = nameOf(element, role);
  if (name || isControlRole(ariaRoleOf(element)) || element.matches('[contenteditable], html, body')) return name;
  return hasAtMost(30, element) ? seenTextOf(element) : '';
}

/** "Issues 12" is the same link as "Issues 13" if the number is a badge. "Invoice 12" is not. */
export function withoutCount(element: Element, name: string): string {
  const [, words, count] = /^(.*\p{L}.*?)\s*\(?(\d[\d,.]*[k+]?)\)?$/u.exec(name) ?? [];
  if (!words || !count) return name;
  const isBadge = [...element.querySelectorAll(COUNTER)].some((badge) => badge.textContent.trim() === count);
  const isPlace = ['link', 'tab'].includes(ariaRoleOf(element));
  return isPlace && (isBadge || name.endsWith(')')) ? words : name;
}

export const dialogAround = (element: Element): Element | undefined =>
  closestOf(parentOf(element), (each) => each.matches(DIALOG));

export function dialogTitleOf(element: Element): string | undefined {
  const dialog = dialogAround(element);
  if (!dialog) return undefined;
  const heading = dialog.querySelector(HEADING);
  const title =
    accessibleNameOf(dialog, 'dialog') || (heading ? seenTextOf(heading) : cellsIn(dialog, element)[0]?.text);
  return clipped(title ?? '');
}

export function groupNameOf(element: Element): string | undefined {
  const nameOfGroup = (group: Element): string => (group.matches(GROUP) ? accessibleNameOf(group, 'group') : '');
  const group = closestOf(parentOf(element), (each) => nameOfGroup(each) !== '');
  return group && clipped(nameOfGroup(group));
}

/** The nearest heading before the element, leaving out those of the sections beside its own. */
export function sectionOf(element: Element): string | undefined {
  for (let inner: Element | null = element; inner; inner = parentOf(inner)) {
    let before = inner.previousElementSibling;
    for (let passed = 0; before && passed < 50; passed++, before = before.previousElementSibling) {
      const isHeader = hasAtMost(10, before) && !before.querySelector('input, select, textarea, button');
      const heading = before.matches(HEADING) ? before : isHeader ? before.querySelector(HEADING) : null;
      if (heading?.checkVisibility()) return clipped(seenTextOf(heading));
    }
  }
  return undefined;
}

export function otherSiteOf(element: Element): string | undefined {
  const link = element.closest('a[href]');
  const submits = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  const form = submits && element.type === 'submit' ? element.form : null;
  const address = link?.getAttribute('href') ?? element.getAttribute('formaction') ?? form?.getAttribute('action');
  const url = address ? URL.parse(address, document.baseURI) : null;
  return url && /^https?:$/.test(url.protocol) && url.origin !== origin ? url.origin : undefined;
}

/** The texts of a row, less those of its buttons, which every row has. */
export function cellsIn(row: Element, except: Element): Piece[] {
  return piecesIn(row, except)
    .filter(({ holder }) => isRendered(holder) && !holder.closest('button, [role=button]') && !isSecret(holder))
    .map(({ text, holder }) => ({ text: maskText(text).toWellFormed(), holder }));
}

export interface Row {
  group: Element;
  /** It is an item of a list, and not just what lies around the element. */
  isItem: boolean;
}

/** The row that an element belongs to. It never takes in one of `others`, nor a neighbouring item. */
export function rowOf(element: Element, others: Element[]): Row | undefined {
  const holdsOther = (group: Element): boolean => others.some((other) => group.contains(other));
  const context = contextOf(element);
  const isTitle = context?.group.matches(`${DIALOG}, ${HEADING}, legend`);
  if (context && !isTitle && !holdsOther(context.group)) return { group: context.group, isItem: true };
  let row: Row | undefined;
  for (let group = parentOf(element); group && group !== document.body; group = parentOf(group)) {
    if (group.matches('main') || !hasAtMost(100, group) || holdsOther(group)) break;
    row = { group, isItem: group.matches(ROW) };
    const { className } = group;
    const repeats = !group.matches('td, th') && twinsOf(group).some((twin) => twin.className === className);
    if (group.matches(DIALOG) || ((row.isItem || repeats) && cellsIn(group, element).length > 0)) break;
  }
  return row;
}

function columnHeadings(holder: Element): string[] {
  const first = holder.closest('table')?.rows[0];
  return first && !first.querySelector('td') ? [...first.cells].map(seenTextOf) : [];
}

export const columnOf = (holder: Element): string | undefined =>
  columnHeadings(holder)[holder.closest<HTMLTableCellElement>('td, th')?.cellIndex ?? -1] || undefined;

/** Whether the cell is in that column, if its table has one so headed. */
export function mayBeInColumn(holder: Element, column: string): boolean {
  return !columnHeadings(holder).some((heading) => isSame(heading, column)) || isSame(columnOf(holder) ?? '', column);
}

/** Two links to one address do the same, so either will do. */
export function isSameLink(one: Element, other: Element): boolean {
  const isPlainLink = (link: Element): link is HTMLAnchorElement =>
    link instanceof HTMLAnchorElement && /^https?:/.test(link.href) && !/^#?!?$/.test(link.getAttribute('href') ?? '');
  return isPlainLink(one) && isPlainLink(other) && one.href === other.href;
}
