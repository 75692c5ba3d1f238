// What scrolls a table, and how much of the table is not drawn.
import { nextFrame } from '../act/pointer.ts';
import { rectOf, styleOf } from '../see/still.ts';
import { closestOf, parentOf } from '../see/tree.ts';
import { cellsOf } from './grid-lines.ts';
import { boxOfRow, type DrawnRow, type Source } from './source.ts';

const MAX_FRAMES = 12;

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

/** Some virtual lists hide their overflow and draw a scrollbar of their own. */
function scrolls(overflow: string, content: number, room: number): boolean {
  return /auto|scroll/.test(overflow) ? content > room + 1 : overflow === 'hidden' && content > 1.5 * room;
}

export function scrollerOf(element: Element): Element {
  const isScroller = (each: Element): boolean =>
    scrolls(styleOf(each).overflowY, each.scrollHeight, each.clientHeight) &&
    each !== document.documentElement &&
    (each !== document.body || styleOf(document.documentElement).overflowY !== 'visible');
  return closestOf(parentOf(element), isScroller) ?? pageScroller();
}

export const topOfView = (scroller: Element): number => (scroller === pageScroller() ? 0 : rectOf(scroller).top);

/** How far down its scroller's content a row is. Scrolling does not change that. */
export const offsetOf = (row: DrawnRow, scroller: Element): number =>
  boxOfRow(row.element).top - topOfView(scroller) + scroller.scrollTop;

export const isAtBottom = ({ scrollTop, scrollHeight, clientHeight }: Element): boolean =>
  scrollTop >= scrollHeight - clientHeight - 2;

/**
 * A virtual list keeps room for the rows that it has not drawn: in itself, or in a wrapper that holds nothing else.
 * This is that room, in rows.
 */
export function emptyRoomOf(source: Source, rows: DrawnRow[], scroller: Element): { above: number; all: number } {
  const [first, last] = [rows[0], rows.at(-1)];
  if (!first || !last || scroller.scrollHeight <= scroller.clientHeight + 1) return { above: 0, all: 0 };
  const isAlone = (element: Element): boolean =>
    [...(element.parentElement?.children ?? [])].every((other) => other === element || !other.firstChild);
  let holder = source.root;
  while (
    holder.parentElement &&
    holder.parentElement !== document.body &&
    !holder.contains(scroller) &&
    isAlone(holder)
  )
    holder = holder.parentElement;
  const isWhole = holder.contains(scroller);
  const height = isWhole ? scroller.scrollHeight : Math.max(holder.scrollHeight, rectOf(holder).height);
  const start = isWhole ? offsetOf(first, scroller) : boxOfRow(first.element).top - rectOf(holder).top;
  const trimmings = source.trimmings().filter((element) => scroller.contains(element));
  const used = trimmings.reduce((sum, element) => sum + boxOfRow(element).height, 0);
  const drawn = boxOfRow(last.element).bottom - boxOfRow(first.element).top;
  const rowHeight = Math.min(boxOfRow(first.element).height, 60) || 1;
  return { above: (start - used) / rowHeight, all: (height - used - drawn) / rowHeight };
}

/** The part of a grid that scrolls sideways, and the cells of one row that move with it. */
export function sidewaysOf(row: DrawnRow): { scroller: Element; moving: Element[]; pinned: Element[] } | undefined {
  const cells = row.pieces.flatMap(cellsOf);
  const isScroller = (each: Element): boolean =>
    each !== document.documentElement && scrolls(styleOf(each).overflowX, each.scrollWidth, each.clientWidth);
  const scroller = row.pieces.map((piece) => closestOf(parentOf(piece), isScroller)).find(Boolean);
  if (!scroller) return undefined;
  const isSticky = (each: Element): boolean =>
    styleOf(each).position === 'sticky' && (styleOf(each).left !== 'auto' || styleOf(each).right !== 'auto');
  const moves = (cell: Element): boolean =>
    scroller.contains(cell) && !row.pieces.some((piece) => piece.contains(closestOf(cell, isSticky) ?? null));
  return { scroller, moving: cells.filter(moves), pinned: cells.filter((cell) => !moves(cell)) };
}

/** Scrolls, and ends once a frame has passed in which the table did not change. */
export async function scrollAndSettle(root: Element, moves: Array<[Element, ScrollToOptions]>): Promise<void> {
  let hasChanged = true;
  const observer = new MutationObserver(() => {
    hasChanged = true;
  });
  observer.observe(root, { subtree: true, childList: true, characterData: true });
  for (const [scroller, place] of moves) scroller.scrollTo({ ...place, behavior: 'instant' });
  // Scroll handlers run in the first frame.
  await nextFrame();
  hasChanged = true;
  for (let frame = 0; hasChanged && frame < MAX_FRAMES; frame++) {
    hasChanged = false;
    await nextFrame();
  }
  observer.disconnect();
}
