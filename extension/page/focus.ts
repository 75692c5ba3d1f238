import { named } from './refs.ts';
import { PageRefusal } from './refusal.ts';
import { hasEditContext } from './see/drawn-text.ts';
import { closestOf, shadowOf } from './see/tree.ts';

const UNTYPED = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);

/** The innermost element with the focus. */
export function focused(): Element | null {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner;
  return element === document.body ? null : element;
}

export function isField(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !UNTYPED.has(element.type);
  if (element.matches('select, textarea')) return true;
  return Boolean((element as HTMLElement).isContentEditable) || hasEditContext(element);
}

export function hasFocus(element: Element): boolean {
  const focus = focused();
  if (!focus) return element === document.body;
  return Boolean(closestOf(focus, (each) => each === element)) || (isField(focus) && focus.contains(element));
}

export function focusLost(element: Element): PageRefusal {
  if (!element.isConnected) return new PageRefusal('STALE_REF', 'It is no longer on the page. Observe again.');
  const thief = focused();
  const why = thief ? ['The page moved the focus to ', named(thief), '.'] : ['It does not take the focus.'];
  return new PageRefusal('FOCUS_LOST', [...why, ' Observe the page, or click it first.'], { target: named(element) });
}

export function takeFocus(element: Element): void {
  if (!hasFocus(element) || !document.hasFocus()) (element as HTMLElement).focus({ preventScroll: true });
  if (!hasFocus(element)) throw focusLost(element);
}
