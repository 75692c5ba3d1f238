// What stands around a table and belongs to it, not to another table of the page.
import { hasAtMost } from '../see/handlers.ts';
import { childrenOf, parentOf } from '../see/tree.ts';
import { markOf } from './card-fields.ts';
import { isWithin, precedes, shownTables } from './choose.ts';
import type { Source } from './source.ts';

const NOT_ITS_OWN =
  /carousel|swiper|slick|slider|slideshow|gallery|lightbox|date-?picker|calendar|breadcrumb|\btour\b/i;
const APART = 'script, style, svg, dialog, [role=dialog], [role=menu], [role=tablist], [role=banner], reins-presence';
const MAX_LEVELS = 10;
const MAX_ELEMENTS = 4000;

/** An element near the table. `distance` is the number of blocks with text between the two. */
export interface Neighbour {
  element: Element;
  isAfter: boolean;
  distance: number;
}

function rivalsOf({ root, kind }: Source): Element[] {
  const tables = shownTables().filter((table) => table.querySelectorAll('tr, [role=row]').length > 1);
  const lists = kind === 'list' && root.className ? [...document.querySelectorAll(markOf(root))] : [];
  const top = root.getBoundingClientRect().top;
  const isLevel = (other: Element): boolean =>
    other.parentElement?.parentElement?.contains(root) === true &&
    Math.abs(other.getBoundingClientRect().top - top) < 2;
  const isAlike = (list: Element): boolean => list.firstElementChild?.className === root.firstElementChild?.className;
  return [...tables.filter((table) => !isLevel(table)), ...lists.filter(isAlike)].filter(
    (other) => !isWithin(other, root) && !isWithin(root, other),
  );
}

/** The blocks in and around the table that are no rows, nearest first. They end where another table begins. */
export function neighboursOf(source: Source, rows: Element[]): Neighbour[] {
  const rivals = rivalsOf(source);
  const holdsRival = (element: Element): boolean => rivals.some((rival) => isWithin(rival, element));
  const [firstRow, isRow] = [rows[0], new Set(rows)];
  const holders = new Set<Element | null>(rows.map((row) => row.parentElement));
  for (const holder of holders) if (holder && holder !== source.root) holders.add(holder.parentElement);
  const found: Neighbour[] = [...holders, ...(rows.length === 0 ? [source.root] : [])]
    .flatMap((holder) => [...(holder?.children ?? [])])
    .filter((child) => !isRow.has(child) && !holders.has(child))
    .map((element) => ({ element, isAfter: !firstRow || precedes(firstRow, element), distance: 0 }));

  const distance = { before: 0, after: 0 };
  const isOpen = { before: true, after: true };
  let inner = source.root;
  for (let level = 0, outer = parentOf(inner); outer && level < MAX_LEVELS; level++, outer = parentOf(inner)) {
    const siblings = [...childrenOf(outer)].filter((node) => node instanceof Element);
    const at = siblings.indexOf(inner);
    const sides = { after: siblings.slice(at + 1), before: siblings.slice(0, Math.max(0, at)).reverse() };
    // What lies between two tables belongs to the first.
    if (sides.before.some(holdsRival)) isOpen.before = false;
    for (const side of ['after', 'before'] as const) {
      for (const element of sides[side]) {
        if (holdsRival(element)) isOpen[side] = false;
        if (!isOpen[side]) break;
        if (!element.checkVisibility() && getComputedStyle(element).display !== 'contents') continue;
        found.push({ element, isAfter: side === 'after', distance: distance[side] });
        if (element.textContent.trim()) distance[side]++;
      }
    }
    if (outer === document.body || outer.matches('dialog, [role=dialog]')) break;
    inner = outer;
  }
  return found.filter(({ element }) => !isApart(element)).sort((one, other) => one.distance - other.distance);
}

const isApart = (element: Element): boolean =>
  element.matches(APART) ||
  NOT_ITS_OWN.test(`${element.getAttribute('class')} ${element.id} ${element.ariaRoleDescription}`);

/** The elements in these blocks that have at most `size` descendants, each with its block's place. */
export function smallPartsOf(neighbours: Neighbour[], size: number): Neighbour[] {
  const parts: Neighbour[] = [];
  function visit(element: Element, place: Neighbour): void {
    if (parts.length >= MAX_ELEMENTS || isApart(element)) return;
    if (hasAtMost(size, element)) parts.push({ ...place, element });
    for (const child of childrenOf(element)) if (child instanceof Element) visit(child, place);
  }
  for (const neighbour of neighbours) visit(neighbour.element, neighbour);
  return parts;
}
