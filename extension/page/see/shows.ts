import { maskKnown } from '../../../runtime/common/known-secrets.ts';
import { shownSlotsIn } from '../frame-slots.ts';
import { screenInFocus } from './drawn-text.ts';
import { collapse } from './name.ts';
import { maskText } from './secrets.ts';
import { allRoots } from './tree.ts';
import { isRendered, isSeen } from './visibility.ts';

const BUTTON_INPUTS = 'input[type=button], input[type=submit], input[type=reset]';

/** Finding words in a secret would be a way to read it. */
const normalize = (text: string): string => collapse(maskKnown(text)).toLowerCase();

/** Whether these words are shown in this document. If they are not, the frames in which they still may be. */
export function shows(text: string): { shown: boolean; slots: number[] } {
  const roots = allRoots(document);
  const wanted = normalize(text);
  const shown =
    roots.some((root) => showsInText(root, wanted) || showsOnButton(root, wanted)) ||
    normalize(maskText(screenInFocus() ?? '')).includes(wanted);
  return { shown, slots: shown ? [] : shownSlotsIn(roots) };
}

function showsInText(root: ParentNode, wanted: string): boolean {
  // Markup may have no space between words that are laid out apart, so spaces count only in the last check.
  const letters = wanted.replaceAll(' ', '');
  const hasLetters = (text: string): boolean => text.replace(/\s+/g, '').toLowerCase().includes(letters);
  const mayHold = (element: Element): boolean =>
    !element.matches('head, script, style, textarea') && hasLetters(element.textContent);

  function showsIn(parent: ParentNode): boolean {
    const holders = [...parent.children].filter(mayHold);
    if (holders.some(showsIn)) return true;
    const element = parent instanceof ShadowRoot ? parent.host : parent;
    if (!(element instanceof Element) || !isSeen(element)) return false;
    return normalize(laidOut(parent, new Set(holders))).includes(wanted);
  }

  if (showsIn(root)) return true;
  // Hidden text in the middle of the words parts them in the markup, and not on the screen.
  const body = root instanceof Document && root.body;
  return Boolean(body && wanted.includes(' ') && !mayHold(body) && normalize(laidOut(body)).includes(wanted));
}

function showsOnButton(root: ParentNode, wanted: string): boolean {
  const buttons = [...root.querySelectorAll<HTMLInputElement>(BUTTON_INPUTS)];
  return buttons.some((button) => normalize(button.value).includes(wanted) && isSeen(button));
}

/** The shown text of its children, with a space between two buttons or blocks even where the markup has none. */
function laidOut(parent: ParentNode, except?: Set<Node>): string {
  const pieces = [...parent.childNodes].map((node) => {
    if (node instanceof Comment || except?.has(node)) return '';
    if (!(node instanceof HTMLElement)) return node.textContent;
    if (!isRendered(node)) return '';
    const isInline = getComputedStyle(node).display === 'inline' && node.localName !== 'br';
    return isInline ? node.innerText : ` ${node.innerText} `;
  });
  return pieces.join('');
}
