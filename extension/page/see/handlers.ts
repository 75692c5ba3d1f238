import { HANDLER_PROBE } from '../../../runtime/common/handler-probe.ts';
import { withHandler } from './role.ts';

const NEVER_HANDLES = new Set(['html', 'body', 'br', 'wbr', 'pre']);
const INTERACTIVE = 'a[href], button, input, select, textarea, iframe, [role], [tabindex]';

export function hasAtMost(count: number, element: Element): boolean {
  if (element.childElementCount > count) return false;
  return element.firstElementChild === null || element.getElementsByTagName('*')[count] === undefined;
}

/**
 * Notes whether a small, plain element listens for clicks. On a larger one, or one with controls in it,
 * a listener is usually there on behalf of its descendants.
 */
export function learnHandler(element: Element): void {
  if (withHandler.has(element) || NEVER_HANDLES.has(element.localName) || !hasAtMost(8, element)) return;
  if (element.firstElementChild && element.querySelector(INTERACTIVE)) return;
  if (element.dispatchEvent(new Event(HANDLER_PROBE, { cancelable: true, composed: true }))) return;
  if (element.textContent.length > 300) return;
  const texts = [...element.children].filter((child) => child.textContent.trim());
  if (texts.length <= 2 && !element.querySelector('li, h1')) withHandler.add(element);
}
