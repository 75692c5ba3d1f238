// One control is often several elements that each take the click. It gets one line.
import { overlaps } from './box.ts';
import { hasAtMost, learnHandler } from './handlers.ts';
import { isDrawnByLabel } from './hidden-inputs.ts';
import type { Item } from './item.ts';
import { nameOf } from './name.ts';
import { ariaRoleOf, isControlRole, isPlainRole, withHandler } from './role.ts';
import { rectOf } from './still.ts';
import { childrenOf, labelsOf } from './tree.ts';
import { isSeen } from './visibility.ts';

const MAX_ELEMENTS = 60;
const MAX_WIDGET_HEIGHT = 80;
const STATES = '[aria-current], [aria-expanded], [aria-pressed], [aria-checked], [aria-selected], [aria-haspopup]';

const lengthIn = ({ textContent }: Node): number => (textContent ?? '').replace(/\s+/g, '').length;

/** The outermost controls in an element, shadow trees included. */
function controlsIn(element: Element, probes: boolean): Element[] {
  return [...childrenOf(element)].flatMap((child) => {
    if (!(child instanceof Element)) return [];
    const role = ariaRoleOf(child);
    if (probes && isPlainRole(role)) learnHandler(child);
    if (!isControlRole(role) && !withHandler.has(child) && !child.hasAttribute('onclick')) {
      return controlsIn(child, probes);
    }
    const { width } = rectOf(child);
    const isListed = width > 4 || (width > 0 && role === 'combobox') || isDrawnByLabel(child);
    return isListed ? [child] : [];
  });
}

/** Whether an element that seems to take clicks, or is named, adds nothing to the lines of the controls in it. */
export function onlyWraps(element: Element, probes: boolean): boolean {
  if (!hasAtMost(MAX_ELEMENTS, element) || element.hasAttribute('draggable')) return false;
  const controls = controlsIn(element, probes);
  const [first] = controls;
  if (!first) return false;
  if (element.matches('[aria-label], [aria-labelledby]')) {
    return controls.length === 1 && nameOf(first) === nameOf(element, 'group');
  }
  if (controls.some(isCoreOfWidget) && rectOf(element).height < MAX_WIDGET_HEIGHT) return true;
  const labels = controls.flatMap(labelsOf).filter((label) => element.contains(label));
  const theirs = [...controls, ...labels].reduce((sum, each) => sum + lengthIn(each), 0);
  const pictures = [...element.querySelectorAll('img')];
  return theirs >= lengthIn(element) && pictures.every((picture) => controls.some((each) => each.contains(picture)));
}

/** The box around a drawn list's input, or around a slider's thumb, is that same control. */
function isCoreOfWidget(control: Element): boolean {
  return control.matches('[role=combobox], [role=slider]');
}

/** Whether a click on the control that it is in would land on it anyway. */
export function standsFor(element: Element, parent: Item | undefined): boolean {
  const outer = parent?.hasRef && parent.node;
  if (!(outer instanceof Element) || outer.textContent.trim() !== element.textContent.trim()) return false;
  const { left, top, width, height } = rectOf(outer);
  const x = left + width / 2;
  const y = top + height / 2;
  return overlaps(rectOf(element), { left: x, right: x + 1, top: y, bottom: y + 1 });
}

/** A link or button that fills a tab, a menu item or the like, and says no more than that does. */
export function repeatsParent(element: Element, role: string, parent: Item | undefined): boolean {
  if ((role !== 'link' && role !== 'button') || element.matches(STATES) || element.matches(':disabled')) return false;
  if (!parent?.role || parent.role === 'clickable' || !isControlRole(parent.role)) return false;
  return standsFor(element, parent) && nameOf(element, role) === nameOf(parent.node as Element, parent.role);
}

/** The label or the drawing of a control that has a line of its own. */
export function belongsToControl(element: Element): boolean {
  if (element instanceof HTMLLabelElement) {
    const root = element.getRootNode() as Document | ShadowRoot;
    const target = root.getElementById(element.htmlFor);
    if (target && isControlRole(ariaRoleOf(target)) && isSeen(target)) return true;
    return root.querySelector(`[aria-labelledby~="${CSS.escape(element.id)}"]`) !== null;
  }
  const input = element.previousElementSibling;
  return input !== null && lengthIn(element) === 0 && rectOf(input).width <= 1 && isDrawnByLabel(input);
}
