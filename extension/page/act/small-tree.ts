import { lineageOf } from '../effects/unmarked.ts';
import { hasAtMost } from '../see/handlers.ts';
import { shadowOf } from '../see/tree.ts';

const SMALL_TREE = 1500;

/** Whether the debugger can quickly list all that listens at this element: its document is small, and no shadow tree is on the way. */
export function isInSmallTree(element: Element): boolean {
  return hasAtMost(SMALL_TREE, document.documentElement) && !lineageOf(element).some(shadowOf);
}
