// Copy and paste on the conversation's own clipboard. Chrome's commands would use the person's.

import { holdsKnown } from '../../../runtime/common/known-secrets.ts';
import { quote } from '../../../runtime/common/quote.ts';
import type { Finding } from '../../../runtime/protocol/acting-link.ts';
import { lineageOf } from '../effects/unmarked.ts';
import { focused, isField, takeFocus } from '../focus.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { isTerminal } from '../see/drawn-text.ts';
import { collapse } from '../see/name.ts';
import { isSecret } from '../see/secrets.ts';
import { armedWatch, arrive, heldBack } from './gate.ts';

/** Content by media type. */
export type Clip = Record<string, string>;

function offer(type: 'copy' | 'cut' | 'paste', clipboardData: DataTransfer): boolean {
  arrive(armedWatch());
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !(focused() ?? document.body).dispatchEvent(event);
}

function selectedText(): string {
  const field = focused() as HTMLInputElement | null;
  if (typeof field?.selectionStart !== 'number') return String(getSelection());
  return field.value.slice(field.selectionStart, field.selectionEnd ?? undefined);
}

/** Whether the selection lies in a text that shows a named secret, of which it may be any part. */
export function selectsSecret(): boolean {
  const focus = focused();
  if (focus && isSecret(focus)) return true;
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return false;
  const ends = [selection.anchorNode, selection.focusNode].map((node) =>
    node instanceof Text ? node.parentNode : node,
  );
  return ends.some((node) => holdsKnown(node?.textContent ?? '')) || holdsKnown(String(selection));
}

/** `remove` says that the selection is still to be deleted. A secret is never copied. */
export function copy(type: 'copy' | 'cut'): { clip: Clip; remove: boolean } {
  const focus = focused();
  if (heldBack() || selectsSecret()) return { clip: {}, remove: false };
  const data = new DataTransfer();
  const text = selectedText();
  if (offer(type, data))
    return { clip: Object.fromEntries(data.types.map((each) => [each, data.getData(each)])), remove: false };
  return {
    clip: text ? { 'text/plain': text } : {},
    remove: type === 'cut' && Boolean(text && focus && isField(focus)),
  };
}

/** Whether the text is still to be inserted, as the page did not take the paste for itself. */
export function paste(clip: Clip): boolean {
  if (heldBack()) return false;
  const data = new DataTransfer();
  for (const [type, content] of Object.entries(clip)) data.setData(type, content);
  const focus = focused();
  // A terminal takes a paste without cancelling it, as its input shows nothing.
  return !offer('paste', data) && focus !== null && isField(focus) && !isTerminal(focus);
}

/**
 * Puts many lines in place of the selection, and gives what is left for real input. Chrome lays a field out anew for
 * each line of inserted text, which takes half a minute for a few thousand.
 */
export function insertLines(text: string): string {
  const field = focused();
  if (!field || heldBack()) return '';
  arrive(armedWatch());
  if (field instanceof HTMLTextAreaElement) {
    const { selectionStart, selectionEnd, maxLength, textLength } = field;
    const room = maxLength < 0 ? text.length : maxLength - textLength + selectionEnd - selectionStart;
    // The last character that fits goes in as real input, which is how the page hears of all of it.
    const fitting = [...text.slice(0, Math.max(room, 0))];
    const last = fitting.pop() ?? '';
    field.setRangeText(fitting.join(''), selectionStart, selectionEnd, 'end');
    return last;
  }
  if (!(field as HTMLElement).isContentEditable) return text;
  const lines = text.split('\n').map((line) => {
    const block = document.createElement('div');
    block.append(line ? line.replace(/^ | (?= )/g, '\u00a0') : document.createElement('br'));
    return block.outerHTML;
  });
  return document.execCommand('insertHTML', false, lines.join('')) ? '' : text;
}

function rangeOf(element: Element, words: string): Range | undefined {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const pattern = words
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('\\s*');
  const match = new RegExp(pattern).exec(nodes.map(({ data }) => data).join(''));
  if (!match) return undefined;
  const range = new Range();
  let offset = 0;
  for (const node of nodes) {
    const start = match.index - offset;
    const end = match.index + match[0].length - offset;
    if (start >= 0 && start < node.length) range.setStart(node, start);
    if (end > 0 && end <= node.length) range.setEnd(node, end);
    offset += node.length;
  }
  return range;
}

/** Selects these words, or with none all of the element's text. With `dry`, only checks that it can. */
export function selectText(id: number, words: string | undefined, dry: boolean): Finding | null {
  const element = elementFor(id);
  const field = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element : undefined;
  const refuse = (code: 'NOT_FOUND' | 'NOT_EDITABLE', why: string): PageRefusal =>
    new PageRefusal(code, why, { target: named(element) });
  // Finding words in a secret would be a way to read it.
  if (words && (isSecret(element) || holdsKnown(element.textContent) || field?.selectionStart === null))
    throw refuse('NOT_EDITABLE', 'Only all of it can be selected. Leave out the value.');
  const range = words && !field ? rangeOf(element, words) : undefined;
  if (words && !(range ?? field?.value.includes(words)))
    throw refuse('NOT_FOUND', `It does not hold ${quote(words, 60)}. Observe it.`);
  if (dry) return null;
  const host = lineageOf(element).findLast(isField);
  if (host) takeFocus(host);
  else (focused() as HTMLElement | null)?.blur();
  if (field && words) field.setSelectionRange(field.value.indexOf(words), field.value.indexOf(words) + words.length);
  else if (field) field.select();
  else if (range)
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  else getSelection()?.selectAllChildren(element);
  const selected = collapse(selectedText());
  const holds = words
    ? selected.replace(/ /g, '').toLowerCase() === words.replace(/\s/g, '').toLowerCase()
    : selected !== '';
  const what = words ? quote(words, 80) : 'its text';
  return {
    finding: holds ? 'effect' : 'mismatch',
    evidence: 'selection',
    detail: [`${what} ${holds ? 'is' : 'could not be'} selected`],
  };
}
