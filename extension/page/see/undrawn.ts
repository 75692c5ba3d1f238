// Long lists and grids draw only the rows near the screen. What is said of them must not pass for the whole.
import { rectOf, styleOf } from './still.ts';
import { isSeen } from './visibility.ts';

export const PARTLY_DRAWN = 'the rows near the screen of a scrolling list are loaded';

const COUNTED = '[aria-rowcount], [aria-setsize]';
const MAX_ELEMENTS = 5000;

/** For each list or grid that declares more rows than it has drawn: how many it has. */
export function undrawnRowsIn(roots: ParentNode[]): string[] {
  const declaring = roots.flatMap((root) => [
    ...(root instanceof Element && root.matches(COUNTED) ? [root] : []),
    ...root.querySelectorAll(COUNTED),
  ]);
  const lists = Map.groupBy(declaring, (each) => (each.hasAttribute('aria-rowcount') ? each : listAround(each)));
  return [...lists].flatMap(([list, members]) => {
    const phrase = list.hasAttribute('aria-rowcount') ? undrawnRowsOf(list) : undrawnItemsOf(members);
    return phrase && isSeen(list) ? [phrase] : [];
  });
}

/** Of a table or grid. Header rows count, as they do in `aria-rowcount`. */
export function undrawnRowsOf(table: Element): string | undefined {
  const total = Math.trunc(Number(table.getAttribute('aria-rowcount')));
  if (!total) return undefined;
  // A grid with pinned columns draws each row in several pieces.
  const rows = [...table.querySelectorAll('tr, [role=row]')];
  const loaded = new Set(rows.map((row) => row.getAttribute('aria-rowindex') ?? row)).size;
  if (total < 0) return `${loaded} rows of an unknown number are loaded`;
  return total > loaded ? `${loaded} of ${total} rows are loaded` : undefined;
}

function listAround(item: Element): Element {
  return (
    item.parentElement?.closest('ul, ol, [role=list], [role=listbox], [role=tree], [role=feed]') ??
    item.ownerDocument.documentElement
  );
}

function undrawnItemsOf(items: Element[]): string | undefined {
  const total = Math.trunc(Number(items[0]?.getAttribute('aria-setsize')));
  return total > items.length ? `${items.length} of ${total} items are loaded` : undefined;
}

/** A list that declares nothing gives itself away by scrolling much further than its text reaches. */
export function isMostlyUndrawn(scroller: Element): boolean {
  if (scroller === document.body || styleOf(scroller).overflowY === 'visible') return false;
  const { scrollHeight, clientHeight } = scroller;
  const elements = scroller.getElementsByTagName('*');
  if (clientHeight < 50 || scrollHeight < 3 * clientHeight || elements[MAX_ELEMENTS]) return false;
  const boxes = [...elements]
    .filter((element) => !element.firstElementChild && (element.textContent.trim() || element.matches('img, canvas')))
    .map((element) => rectOf(element))
    .filter(({ height }) => height > 0);
  if (boxes.length < 3) return false;
  const drawnHeight = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  return drawnHeight < scrollHeight / 2;
}
