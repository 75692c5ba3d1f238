// Which fields hold a secret. The words and shapes that tell are in the protocol, and are the same for every reader.
import { holdsKnown } from '../../../runtime/common/known-secrets.ts';
import { announcing, wordsOf } from '../../../runtime/common/secret-names.ts';
import { isGenerated } from '../../../runtime/common/secret-shapes.ts';
import type { SecretKind } from '../../../runtime/protocol/secret.ts';
import { hasAtMost } from './handlers.ts';
import { labelsOf, parentOf, referencedBy } from './tree.ts';

export { MASK, maskText } from '../../../runtime/common/mask.ts';

const SECRET_AUTOCOMPLETE = /\b(cc-number|cc-csc|one-time-code|current-password|new-password)\b/i;
const namesSecret = announcing('password', 'code', 'card');
/** These say too little by themselves ("Token name", "Code"), and count with a value of the right shape. */
const suggestsKey = announcing('key');
const suggestsCode = announcing('maybeCode');
const suggestsCard = announcing('maybeCard');
const NOT_TYPED = new Set('button checkbox color file hidden image radio range reset submit'.split(' '));

/** A "show password" button makes a text field of a password field, and its value stays a secret. */
const onceSecret = new WeakSet<Element>();
const oncePassword = new WeakSet<Element>();

/** Whether the field holds a password, a card number, a one-time code or an access key. */
export function isSecret(element: Element): boolean {
  if (element instanceof HTMLInputElement && element.type === 'password') oncePassword.add(element);
  if (onceSecret.has(element)) return true;
  const secret = looksSecret(element);
  if (secret) onceSecret.add(element);
  return secret;
}

function looksSecret(element: Element): boolean {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'password') return true;
    if (element.type !== 'hidden' && NOT_TYPED.has(element.type)) return false;
  } else if (!element.matches('textarea, [contenteditable], [role=textbox]')) return false;
  if (isDeclaredSecret(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;

  const { value } = element;
  if (holdsKnown(value)) return true;
  const clues = cluesOf(element);
  if (/^\S{16,4000}$/.test(value) && !value.includes('://') && clues.some(suggestsKey) && isGenerated(value))
    return true;
  if (!(element instanceof HTMLInputElement)) return false;
  const digits = /^[\d -]+$/.test(value) ? value.replace(/\D/g, '').length : 0;
  if (digits >= 4 && digits <= 8 && clues.some(suggestsCode)) return true;
  return (digits >= 8 && clues.some(suggestsCard)) || isCodeBox(element);
}

function isDeclaredSecret(field: Element): boolean {
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '')) return true;
  return hidesText(field) || cluesOf(field).some(namesSecret);
}

const hidesText = (field: Element): boolean =>
  /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));

const namesCode = announcing('code', 'maybeCode', 'secondFactor');
const namesOneTimeCode = announcing('secondFactor');
const namesOtherCode = announcing('card', 'ordinaryCode');

/** Which named secrets may go into the field. For a password a label is not enough: any text box may speak of one. */
export function secretKindOf(field: Element): SecretKind | undefined {
  if (!(field instanceof HTMLInputElement) || !/^(?:password|text|tel|number)$/.test(field.type)) return undefined;
  const declared = field.getAttribute('autocomplete')?.toLowerCase() ?? '';
  const clues = cluesOf(field);
  if (declared.includes('one-time-code')) return 'code';
  if (declared.includes('cc-')) return undefined;
  const isHidden = field.type === 'password' || oncePassword.has(field) || hidesText(field);
  if (/(?:current|new)-password/.test(declared) && !clues.some(namesOneTimeCode)) return 'password';
  if (clues.some(namesOtherCode)) return undefined;
  if (isHidden) return clues.some(namesOneTimeCode) || isCodeBox(field) ? 'code' : 'password';
  return clues.some(namesCode) || isCodeBox(field) ? 'code' : undefined;
}

function cluesOf(field: Element): string[] {
  const clues = [
    ...['name', 'id', 'aria-label', 'placeholder'].map((name) => field.getAttribute(name) ?? ''),
    ...[...labelsOf(field), ...referencedBy(field, 'aria-labelledby')].map(({ textContent }) => textContent),
  ];
  // So that `otp1` says "otp".
  return clues.filter(Boolean).map((clue) => clue.slice(0, 200).replace(/([a-z])(\d)/g, '$1 $2'));
}

/** Kits wrap each box, and each group of boxes, in elements of their own. */
const WRAPPERS = 5;
const MAX_BOXES = 10;

/** One of a short row of boxes that each take a character, or a few, of one code. */
function isCodeBox(input: HTMLInputElement): boolean {
  if (!isBoxLike(input)) return false;
  // A crossword has such rows too, but more than one.
  const grid = input.closest('table, [role=grid]');
  if (grid?.getElementsByTagName('input').item(MAX_BOXES + 2)) return false;
  let row = parentOf(input);
  for (let level = 0; row && level < WRAPPERS; level++, row = parentOf(row)) {
    const inputs = (row.shadowRoot ?? row).querySelectorAll('input');
    if (inputs.length > 2 * MAX_BOXES) return false;
    const boxes = [...inputs].filter((each) => isBoxLike(each) && (input.maxLength === 1 || onOneLine(each, input)));
    if (boxes.length >= 2 && boxes.length <= MAX_BOXES && holdOneCode(boxes, input)) return true;
  }
  return false;
}

function isBoxLike(input: HTMLInputElement): boolean {
  if (NOT_TYPED.has(input.type) || input.value.length > 4) return false;
  return (input.maxLength > 0 && input.maxLength <= 4) || isSquarish(input);
}

const isSquarish = ({ offsetWidth, offsetHeight }: HTMLElement): boolean =>
  offsetWidth > 0 && offsetWidth <= Math.max(48, 1.6 * offsetHeight);

const onOneLine = (one: Element, other: Element): boolean =>
  Math.abs(one.getBoundingClientRect().top - other.getBoundingClientRect().top) < 8;

function holdOneCode(boxes: HTMLInputElement[], input: HTMLInputElement): boolean {
  const alike = boxes.filter((box) => box.maxLength === input.maxLength);
  if (input.maxLength === 1 && alike.length >= 4) return true;
  // Boxes with names of their own, such as the four margins of a page, hold separate values.
  if (new Set(boxes.slice(1).map(wordingOf)).size > 1) return false;
  // Often only the first box, or their group, says what they are for.
  const group = input.closest('fieldset, [role=group]');
  const title = group?.getAttribute('aria-label') ?? group?.querySelector('legend')?.textContent ?? '';
  if (boxes.length >= 4 && boxes.every((box) => isSquarish(box) && box.value.length <= 1 && box.maxLength !== 3))
    return true;
  const isContinuation = ['', wordingOf(boxes[0] ?? input)].includes(wordingOf(boxes[1] ?? input)) || boxes.length > 2;
  return alike.length === boxes.length && isContinuation && (namesSecret(title) || boxes.some(isDeclaredSecret));
}

/** What a box is called, less its number. */
function wordingOf(box: HTMLInputElement): string {
  const label = box.getAttribute('aria-label') ?? labelsOf(box)[0]?.textContent ?? box.name;
  return wordsOf(`${label} ${box.placeholder}`.replace(/\d/g, ''));
}

const MAX_DRAWN_CODE = 12;

/** Whether this is a character of a code that the page draws in boxes of its own, over one unseen field. */
export function repeatsSecret(node: Node): boolean {
  // This is asked of every text of a page, and nearly all are told apart here.
  if (node instanceof Text && (node.length > MAX_DRAWN_CODE || !/^\s*[A-Za-z\d]\s*$/.test(node.data))) return false;
  if (node instanceof Element && !hasAtMost(6 * MAX_BOXES, node)) return false;
  let holder = node instanceof Element ? node : parentOf(node);
  for (let level = 0; holder && level < WRAPPERS; level++, holder = parentOf(holder)) {
    if (holder.childElementCount > 2 * MAX_BOXES) return false;
    const drawn = holder.textContent.replace(/[\s–-]/g, '');
    if (!drawn || drawn.length > MAX_DRAWN_CODE) return false;
    const siblings = holder.parentElement?.childElementCount ?? 0;
    const around = siblings > 2 * MAX_BOXES ? holder : (holder.parentElement ?? holder);
    const field = around.getElementsByTagName('input').item(0);
    if (field?.value === drawn && (isSecret(field) || isDrawnOver(field, holder))) return true;
  }
  return false;
}

/** A field with no telling name is still a code's when each of its digits is drawn in a box of its own. */
function isDrawnOver(field: HTMLInputElement, boxes: Element): boolean {
  const isCode = /^\d+$/.test(field.value) && field.maxLength >= 4 && field.maxLength <= MAX_BOXES;
  if (!isCode || boxes.childElementCount !== field.maxLength) return false;
  onceSecret.add(field);
  return true;
}
