import { quote } from '../../../runtime/common/quote.ts';
import type { Phrase } from '../../../runtime/protocol/acting-link.ts';
import { named } from '../refs.ts';
import { hasAtMost } from '../see/handlers.ts';
import { collapse } from '../see/name.ts';
import { isControl } from '../see/role.ts';
import { isSecret, MASK, maskText, repeatsSecret } from '../see/secrets.ts';
import { closestOf, parentOf } from '../see/tree.ts';
import { isSeen } from '../see/visibility.ts';

const UNNAMED = 'an unnamed';

/** The first pieces of text under a node, blank ones and scripts left out. */
export function textNodesIn(root: Node, limit: number): Text[] {
  const found: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text instanceof Text && found.length < limit; text = walker.nextNode()) {
    if (text.data.trim() && !text.parentElement?.closest('script, style, textarea')) found.push(text);
  }
  return found;
}

/** The start of a node's text, as the model may read it. */
export function textOf(node: Node): string {
  if (repeatsSecret(node)) return MASK;
  const holder = node instanceof Element ? node : parentOf(node);
  if (closestOf(holder, (each) => each.matches('textarea, [contenteditable]') && isSecret(each))) return '';
  const isLaidOut = node instanceof HTMLElement && node.checkVisibility() && hasAtMost(300, node);
  const pieces = (): string[] => (node instanceof Text ? [node] : textNodesIn(node, 40)).map(({ data }) => data);
  const shown = isLaidOut ? node.innerText : pieces().join(' ');
  return maskText(collapse(shown.slice(0, 400)));
}

/** How a step's line names a part of the page: a control by its ref, other things by their text or their kind. */
export function mention(node: Node): Phrase {
  const element = node instanceof Element ? node : undefined;
  if (element?.isConnected && isControl(element)) return [named(element)];
  const text = textOf(node) || maskText(element?.ariaLabel ?? element?.getAttribute('alt') ?? '');
  if (text) return [quote(text, 60)];
  const control = element?.isConnected && element.querySelector('a[href], button, input, select, textarea');
  return control
    ? [named(control)]
    : [`${UNNAMED} ${quote(element?.role ?? element?.localName ?? 'text', 30)} element`];
}

/** A backdrop or a spinner that came or went says less than the text that was shown with it. */
export function clearerThan(change: Phrase | undefined, freshNodes: () => Node[]): Phrase | undefined {
  if (!String(change?.[0]).startsWith(UNNAMED)) return change;
  const shown = freshNodes()
    .slice(0, 20)
    .find((node) => node instanceof Element && !node.matches('html, body') && isSeen(node) && textOf(node));
  return shown ? [...mention(shown), ' was shown'] : change;
}
