// The entries of a list that the page draws itself, read as a person sees them: with roles or without.
import { lineageOf } from '../../effects/unmarked.ts';
import { collapse, nameOf } from '../../see/name.ts';
import { isControl } from '../../see/role.ts';
import { isSecret, maskText } from '../../see/secrets.ts';
import { checkedOf, isDisabled } from '../../see/state.ts';
import { allRoots, childrenOf, closestOf, labelsOf, parentOf } from '../../see/tree.ts';
import { conceals, isRendered, isSeen } from '../../see/visibility.ts';

export const OPTION = '[role=option], [role^=menuitem], [role=treeitem]';
const RADIO = '[role=radio], input[type=radio]';
const BOX = 'input[type=checkbox], input[type=radio], [role=checkbox]';
const SUBLIST = 'ul, ol, [role=group], [role=menu], [role=listbox], [role=tree]';
const NO_ENTRY = 'script, style, select, textarea, svg, [role=status], [role=alert], [role=tooltip]';
const MAX_ENTRIES = 5000;

export const isWithin = (inner: Element | null, outer: Element): boolean =>
  Boolean(closestOf(inner, (each) => each === outer));

export function within(root: Element, css: string): Element[] {
  return allRoots(root).flatMap((each) => [...each.querySelectorAll(css)]);
}

/** The shown pieces of text under an element, leaving out the parts that `skips` names. */
export function textsIn(root: Element, skips: (element: Element) => boolean): Text[] {
  return [...childrenOf(root)].flatMap((node) => {
    if (node instanceof Text) return node.data.trim() ? [node] : [];
    if (!(node instanceof Element) || node.matches(NO_ENTRY) || skips(node) || isSecret(node)) return [];
    return isRendered(node) && !conceals(node, getComputedStyle(node)) ? textsIn(node, skips) : [];
  });
}

/** The block or control that a piece of text is a part of, such as a row with its search match in bold. */
function lineOf(text: Text, root: Element): Element {
  const isLine = (each: Element): boolean =>
    each === root || !/^(?:inline|contents)$/.test(getComputedStyle(each).display) || isControl(each);
  return closestOf(parentOf(text), isLine) ?? root;
}

/** The shown lines of text under an element. */
export function linesIn(root: Element, skips: (element: Element) => boolean): string[] {
  const lines = Map.groupBy(textsIn(root, skips), (text) => lineOf(text, root));
  const spaced = (text: Text): string => (text.previousSibling?.nodeValue?.trim() === '' ? ` ${text.data}` : text.data);
  return [...lines.values()].map((texts) => {
    const [first] = texts;
    const line = first && lineOf(first, root);
    // `innerText` keeps the spaces between inline parts, but would also bring back what was left out.
    const isWhole = line instanceof HTMLElement && textsIn(line, () => false).length === texts.length;
    const isPlain =
      isWhole &&
      texts
        .map(({ data }) => data)
        .join('')
        .replace(/\s/g, '') === line.innerText.replace(/\s/g, '');
    return maskText(collapse(isPlain ? line.innerText : texts.map(spaced).join('')));
  });
}

/** Entries that say what they are. Stand-ins for screen readers, which nobody can press, do not count. */
export function entriesWithRoles(root: Element): Element[] {
  const isShown = (entry: Element): boolean => [entry, ...labelsOf(entry)].some(isSeen);
  const matching = (css: string): Element[] =>
    [...(root.matches(css) ? [root] : []), ...within(root, css)].slice(0, MAX_ENTRIES).filter(isShown);
  const options = matching(OPTION);
  return options.length > 0 ? options : matching(RADIO);
}

/** In a list with no roles, each line of text is an entry. */
export function plainEntries(root: Element): Element[] {
  if (!isSeen(root) || root.matches(NO_ENTRY)) return [];
  return [...new Set(textsIn(root, () => false).map((text) => lineOf(text, root)))].slice(0, MAX_ENTRIES);
}

const ownLines = (entry: Element): string[] => linesIn(entry, (each) => each.matches(SUBLIST));

export function labelOf(entry: Element): string {
  return ownLines(entry).join(' ') || nameOf(entry);
}

/** What an entry may be asked for by: the words on it, or its name in an observation. */
export function labelsOfEntry(entry: Element): string[] {
  const name = nameOf(entry);
  return name ? [labelOf(entry), name] : [labelOf(entry)];
}

/** The lines of an entry that has several, such as a title and its description. */
export function partsOf(entry: Element): string[] {
  return ownLines(entry).slice(0, 2);
}

/** The entry and, where it is only a text in a row, the wrappers that hold nothing else and the link or item around it. */
function rowOf(entry: Element): Element[] {
  if (entry.matches(`${OPTION}, ${RADIO}`)) return [entry];
  const length = entry.textContent.trim().length;
  const around = lineageOf(entry).slice(0, 4);
  const wrappers = around.filter((each) => each.textContent.trim().length <= length + 2);
  const row = around.find((each) => each.matches('a, li, label, button'));
  return row && !row.querySelector(SUBLIST) ? [...wrappers, row] : wrappers;
}

const hasClass = (element: Element, word: RegExp): boolean => [...element.classList].some((name) => word.test(name));

export function isUnavailable(entry: Element): boolean {
  const looksDisabled = (each: Element): boolean =>
    getComputedStyle(each).cursor === 'not-allowed' || hasClass(each, /^(?:[\w-]+-)?disabled$/);
  return isDisabled(entry) || rowOf(entry).some(looksDisabled);
}

/** A tick says that an entry is chosen. */
export function isTicked(entry: Element): boolean {
  return rowOf(entry).some((each) => {
    const box = each.querySelector(BOX);
    const isOwnBox = box && (box.closest(OPTION) ?? each) === each && each.querySelectorAll(BOX).length === 1;
    return checkedOf(each) === true || (isOwnBox && checkedOf(box) === true) || hasClass(each, /^(?:is-)?checked$/);
  });
}

/** "Selected" says that an entry is chosen, or in many lists only that it is highlighted. */
export function isMarkedSelected(entry: Element): boolean {
  return rowOf(entry).some((each) => each.ariaSelected === 'true' || hasClass(each, /(?:^|[-_])selected$/));
}

/** Where the entry's text starts, which in a tree tells its depth. */
function indentOf(entry: Element): number {
  const [text] = textsIn(entry, (each) => each.matches(SUBLIST));
  const range = new Range();
  range.selectNodeContents(text ?? entry);
  const { left, right } = range.getBoundingClientRect();
  return getComputedStyle(entry).direction === 'rtl' ? -right : left;
}

/** The entries one level below this one: nested in it, indented under it, or in the next column. */
export function childEntries(parent: Element, entries: Element[]): Element[] {
  const later = entries.slice(entries.indexOf(parent) + 1);
  // A list that moves on to the next level replaces its entries.
  if (!entries.includes(parent)) return parent.role === 'treeitem' ? [] : entries;
  if (parent.role !== 'treeitem') {
    const { left, right } = (parent.closest(`li, ${OPTION}`) ?? parent).getBoundingClientRect();
    const middleOf = (entry: Element): number => entry.getBoundingClientRect().x + entry.clientWidth / 2;
    const first = later.find((entry) => middleOf(entry) > right || middleOf(entry) < left);
    const column = first?.closest(SUBLIST) ?? first?.parentElement;
    if (column && !column.contains(parent)) return later.filter((entry) => column.contains(entry));
  }
  const depth = indentOf(parent);
  const isBelow = (entry: Element): boolean =>
    parent.contains(entry) || (parent.role === 'treeitem' && indentOf(entry) > depth + 4);
  const end = later.findIndex((entry) => !isBelow(entry));
  const below = end < 0 ? later : later.slice(0, end);
  const [firstChild] = below;
  return below.filter((entry) => firstChild && indentOf(entry) <= indentOf(firstChild) + 4);
}

/** The arrow that unfolds a closed branch of a tree. A press on the branch's text would choose it. */
export function arrowOf(entry: Element): Element | undefined {
  if (entry.role !== 'treeitem' || entry.ariaExpanded === 'true') return undefined;
  const [text] = textsIn(entry, () => false);
  const isDrawn = (each: Element): boolean =>
    each.matches('svg, img, button') || getComputedStyle(each, '::before').content !== 'none';
  const isArrow = (each: Element): boolean => {
    const comesFirst = text && each.compareDocumentPosition(text) === Node.DOCUMENT_POSITION_FOLLOWING;
    const takesPointer = getComputedStyle(each).cursor === 'pointer' && each.getBoundingClientRect().width >= 6;
    return Boolean(comesFirst) && takesPointer && isDrawn(each) && isSeen(each) && !each.closest(`label, ${BOX}`);
  };
  return [...entry.querySelectorAll('*')].slice(0, 30).find(isArrow);
}
