// Many pages keep all of their content hidden until their fonts or scripts have arrived.
import { styleOf } from './still.ts';

const WRAPPER_LEVELS = 3;
const POLL_MS = 50;
const REVEAL_MS = 1500;

function isTransparent(element: Element): boolean {
  return Number(styleOf(element).opacity) < 0.1;
}

function isHidden(element: Element): boolean {
  const { display, visibility } = styleOf(element);
  return isTransparent(element) || display === 'none' || visibility !== 'visible';
}

function hasText(element: Element): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) if (/\S/.test((texts.currentNode as Text).data)) return true;
  return false;
}

/** Whether the document's root or body hides everything. */
export function hidesEverything(): boolean {
  const { documentElement, body } = document;
  return Boolean(body?.firstChild) && [documentElement, body].some(isHidden);
}

/** For a page that shows nothing: the elements that hold all its text and are keeping it back. */
export function hiddenRoots(): Element[] {
  const { documentElement, body } = document;
  if (hidesEverything()) return [documentElement, body].filter(isHidden);
  let wrapper: Element | undefined = body ?? undefined;
  for (let level = 0; wrapper && level < WRAPPER_LEVELS; level++) {
    if ([...wrapper.childNodes].some((node) => node instanceof Text && node.data.trim())) break;
    const filled: Element[] = [...wrapper.children].filter((child) => child.checkVisibility() && hasText(child));
    wrapper = filled.length === 1 ? filled[0] : undefined;
    // One faded line, such as a message that has had its time, is no page.
    if (wrapper && wrapper.childElementCount > 0 && isTransparent(wrapper)) return [wrapper];
  }
  return [];
}

/** Gives the page a moment to show itself. */
export async function awaitReveal(): Promise<void> {
  const deadline = performance.now() + REVEAL_MS;
  while (hiddenRoots().length > 0 && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}
