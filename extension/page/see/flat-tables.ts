// Markdown has neither merged cells nor tables in two parts, so the copy that is read is made plain first.
import { FRAME_MARK } from '../../../runtime/common/element-line.ts';
import { columnsByRow } from './tables.ts';

/** Marks the copy of a table whose header is the table before it. */
export const CONTINUES = 'data-continues';

/** A longer merged cell is repeated only by its start. */
const REPEATED_LENGTH = 80;

export function flattenTables(root: Element): void {
  let previous: Element | undefined;
  for (const table of root.querySelectorAll('table')) {
    if (!laysOut(table) && table.querySelector('[colspan], [rowspan]')) splitMergedCells(table);
    if (previous && table.hasAttribute(CONTINUES)) {
      for (const child of [...table.childNodes]) previous.append(child);
      table.remove();
    } else previous = table;
  }
}

/** A merged cell's text holds for each row and column that it covers, so each gets it. */
function splitMergedCells(table: Element): void {
  const layout = columnsByRow([...table.querySelectorAll('tr')], (row) => [...row.querySelectorAll('td')]);
  const placed = new Set<Element>();
  for (const [row, cells] of layout) {
    const isTitle = new Set(cells).size === 1;
    const split = cells.map((cell) => {
      if (placed.has(cell)) return repeatOf(cell, isTitle ? '' : cell.textContent.trim());
      placed.add(cell);
      return cell;
    });
    if (split.length > 0) row.replaceChildren(...split);
  }
}

function repeatOf(cell: Element, text: string): Element {
  const repeat = cell.ownerDocument.createElement('td');
  // A frame's mark must not be cut in two, nor its content read twice.
  const plain = text.includes(FRAME_MARK) ? '' : text;
  repeat.append(plain.length > REPEATED_LENGTH ? `${plain.slice(0, REPEATED_LENGTH).toWellFormed()}…` : plain);
  return repeat;
}

const layoutTables = new WeakMap<Element, boolean>();

/** A table with headings, code or other tables in it arranges a page, and is read as the blocks that it holds. */
export function laysOut(part: Element): boolean {
  const table = part.closest('table');
  if (!table) return false;
  if (!layoutTables.has(table)) layoutTables.set(table, table.querySelector('table, h1, h2, h3, pre') !== null);
  return layoutTables.get(table) as boolean;
}
