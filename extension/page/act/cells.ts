// A cell of a grid, which has a field only while it is being edited.
import { quote } from '../../../runtime/common/quote.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { isChanging } from '../effects/changing.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { type Conclusion, judgeState } from '../effects/verdict.ts';
import { focused, focusLost, hasFocus, isField } from '../focus.ts';
import { named } from '../refs.ts';
import { collapse } from '../see/name.ts';
import { maskText } from '../see/secrets.ts';
import { isRendered } from '../see/visibility.ts';
import { isFormattingOf } from './formatting.ts';
import { arm, onceArrived } from './gate.ts';
import { nextFrame } from './pointer.ts';
import { languageOf } from './values.ts';

const OPENING_MS = 600;

let editing: { cell: () => Element; editor?: Element; guard?: AbortController };

/** The cell that a target stands for, unless a press on it would do something else than edit it. */
export function cellOf(element: Element): Element | undefined {
  const cell = element.closest('[role=gridcell], [role=cell], td');
  if (!cell || element.closest('a[href], button, [role=button], [role=link]')) return undefined;
  if (cell.querySelector('a[href], button, input, select, textarea, table')) return undefined;
  if (cell.closest('[aria-readonly]')?.ariaReadOnly === 'true') return undefined;
  const rowOpens = cell.parentElement && getComputedStyle(cell.parentElement).cursor === 'pointer';
  return cell.role === 'gridcell' || !rowOpens ? cell : undefined;
}

/** A grid may redraw its rows, and then the cell is the one in the same place. */
function followingPlace(cell: Element): () => Element {
  const path = lineageOf(cell).map((element) => ({
    element,
    index: [...(element.parentElement?.children ?? [])].indexOf(element),
  }));
  return () => {
    const kept = path.findIndex(({ element }) => element.isConnected);
    let found = path[kept]?.element;
    for (const { index } of path.slice(0, kept).reverse()) found = found?.children[index];
    return found ?? cell;
  };
}

export function beginEditing(cell: Element): void {
  editing = { cell: followingPlace(cell) };
}

/** A grid may lay its editor over the cell and not into it. */
function liesOnCell(field: Element): boolean {
  const cell = editing.cell().getBoundingClientRect();
  const { left, top, right, bottom } = field.getBoundingClientRect();
  return left < cell.right && right > cell.left && top < cell.bottom && bottom > cell.top;
}

/** The field that has opened for the cell, once the page has had the time to open one. */
export async function findCellEditor(): Promise<{ editor: Named; isList: boolean } | null> {
  const deadline = performance.now() + OPENING_MS;
  for (let quietFrames = 0; quietFrames < 2 && performance.now() < deadline; ) {
    await nextFrame();
    const candidates = [focused(), ...editing.cell().querySelectorAll('input, textarea, select, [role=combobox]')];
    const editor = candidates.find(
      (each) => each && (isField(each) || each.role === 'combobox') && isRendered(each) && liesOnCell(each),
    );
    if (editor) {
      editing.editor = editor;
      return { editor: named(editor), isList: !isField(editor) };
    }
    quietFrames = isChanging() ? 0 : quietFrames + 1;
  }
  return null;
}

/** Arms a key for the cell or its editor, and says whether either still has the focus. */
export function armCellKey(action = 'part'): boolean {
  const element = editing.editor ?? editing.cell();
  const watch = arm(action, element, ({ type }) => {
    if (type === 'keydown' && !watch.reached && !hasFocus(element)) throw focusLost(element);
  });
  if (!hasFocus(element)) watch.arrive();
  return hasFocus(element);
}

/** Enter is to end the edit. It must not also send a form around the grid, or add a line. */
export function armCellCommit(): boolean {
  editing.guard = new AbortController();
  const signal = AbortSignal.any([editing.guard.signal, AbortSignal.timeout(2000)]);
  const cancel = (event: Event): void => {
    // Enter sends a form by a click on its first button. A form in the cell is the editor's own.
    const isEditorsOwn = event.type !== 'beforeinput' && editing.cell().contains(event.target as Node);
    if (isEditorsOwn || (event as PointerEvent).pointerType) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['click', 'submit', 'beforeinput']) {
    addEventListener(type, cancel, { capture: true, signal });
  }
  return armCellKey('fill');
}

export function concludeCell(text: string): Promise<Conclusion> {
  const { cell, editor, guard } = editing;
  return onceArrived(async (watch) => {
    await watch.turnOver();
    guard?.abort();
    await nextFrame();
    // Some grids end an edit only when the focus leaves.
    if (editor instanceof HTMLElement && editor.isConnected && hasFocus(editor) && liesOnCell(editor)) editor.blur();
    return judgeState(watch, 'value', () => {
      const shown = collapse((cell() as HTMLElement).innerText);
      const holds = isFormattingOf(shown, collapse(text), languageOf(cell()));
      return { holds, detail: [`the cell shows ${quote(maskText(shown), 200)}${holds ? '' : ', not what was given'}`] };
    });
  });
}
