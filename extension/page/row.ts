// Finds the words around an element that say which of several alike it is.
import { isDestructive } from './risk/wording.ts';
import { hasAtMost } from './see/handlers.ts';
import { collapse } from './see/name.ts';
import { childrenOf, parentOf } from './see/tree.ts';

export interface Piece {
  text: string;
  holder: Element;
}

export interface Context {
  group: Element;
  pieces: Piece[];
  /** The group is a heading or a label next to the element, not a row around it. */
  beside?: boolean;
}

const ROW = 'li, tr, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
const DIALOG = 'dialog, [role=dialog], [role=alertdialog]';
const TITLE = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const MAX_PIECES = 12;

export function twinsOf(element: Element): Element[] {
  return [element.previousElementSibling, element.nextElementSibling].filter(
    (sibling): sibling is Element => sibling?.localName === element.localName,
  );
}

export function contextOf(element: Element): Context | undefined {
  const label = labelInFlatList(element);
  if (label) return { group: label, pieces: piecesIn(label), beside: true };
  let title: Element | undefined;
  let group = parentOf(element);
  for (let level = 0; group && group !== document.body && level < 8; level++, group = parentOf(group)) {
    if (group.matches(`${ROW}, ${DIALOG}`) || repeats(group, element)) {
      const pieces = piecesIn(group, element);
      const twin = twinsOf(group)[0];
      // A bar of buttons is the same in every row, so the row is further out.
      const others = twin && !group.matches(ROW) ? piecesIn(twin).map(({ text }) => text) : [];
      if (pieces.some(({ text }) => !others.includes(text))) return { group, pieces };
    }
    const first = group.firstElementChild;
    if (level < 3 && first?.matches(TITLE) && !first.contains(element)) title ??= first;
  }
  // The last row of a list has no neighbour to show that it is one.
  const parent = element.parentElement;
  if (
    parent &&
    parent !== document.body &&
    element.matches('a, button, input, [role], [onclick]') &&
    hasAtMost(12, parent) &&
    isDestructive((element.ariaLabel ?? element.textContent).slice(0, 60))
  ) {
    const pieces = piecesIn(parent, element);
    if (pieces.length > 0) return { group: parent, pieces };
  }
  return title && { group: title, pieces: piecesIn(title), beside: true };
}

/** In a grid that has no element for a row, the first cell after the last such element. */
function labelInFlatList(element: Element): Element | undefined {
  if (!element.matches('a, button, input, [role]')) return undefined;
  const isAlike = (other: Element): boolean =>
    other.localName === element.localName && hasAtMost(3, other) && other.textContent === element.textContent;
  const run = (side: 'previousElementSibling' | 'nextElementSibling'): { cells: Element[]; repeats: boolean } => {
    const cells: Element[] = [];
    let other = element[side];
    for (; other && !isAlike(other) && cells.length < 6; other = other[side]) cells.push(other);
    return { cells, repeats: other !== null && isAlike(other) };
  };
  const before = run('previousElementSibling');
  const after = run('nextElementSibling');
  const cells = before.repeats ? before.cells : after.repeats ? before.cells.slice(0, after.cells.length) : [];
  return cells.findLast(
    (cell) => cell.localName !== element.localName && hasAtMost(12, cell) && cell.textContent.trim(),
  );
}

/** Whether a plain container is one of several that each hold such an element. */
function repeats(group: Element, element: Element): boolean {
  const twins = twinsOf(group);
  if (twins.length === 0 || !hasAtMost(100, group)) return false;
  const looksAlike = (other: Element): boolean => other.textContent === element.textContent;
  return twins.some(
    (twin) => hasAtMost(100, twin) && [...twin.getElementsByTagName(element.localName)].some(looksAlike),
  );
}

export function piecesIn(group: Element, except?: Element): Piece[] {
  const pieces: Piece[] = [];
  let budget = 150;
  const visit = (node: Node, holder: Element): void => {
    if (node === except) return;
    const text = collapse((node instanceof Text ? node.data : ownTextOf(node)).slice(0, 200));
    if (text) pieces.push({ text, holder: node instanceof Element ? node : holder });
    if (!(node instanceof Element) || node.matches('script, style, select, textarea, svg, [hidden]')) return;
    for (const child of childrenOf(node)) {
      if (pieces.length >= MAX_PIECES || budget-- <= 0) break;
      visit(child, node);
    }
  };
  visit(group, group);
  return pieces;
}

function ownTextOf(node: Node): string {
  if (node instanceof HTMLImageElement) return node.alt;
  return node instanceof HTMLInputElement && node.type === 'text' ? node.value : '';
}
