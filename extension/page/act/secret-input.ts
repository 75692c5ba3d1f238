// Filling in a named secret. Chrome's own input goes to whichever frame has the focus when it arrives, and a page can
// move the focus or navigate meanwhile. So the text goes in from here, in the same task as its checks.
import { keyFor } from '../../../runtime/common/keys.ts';
import { holdsKnown, rememberSecrets } from '../../../runtime/common/known-secrets.ts';
import type { SecretKind, SecretTerms } from '../../../runtime/protocol/secret.ts';
import type { Named } from '../../../runtime/protocol/target.ts';
import { openWatch } from '../effects/causes.ts';
import { focused, focusLost } from '../focus.ts';
import { elementFor, named } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { contentsToSearch, noteSecretFilled } from '../see/held-secrets.ts';
import { secretKindOf } from '../see/secrets.ts';
import { selectsSecret } from './clipboard.ts';
import { boxesFrom } from './code-boxes.ts';
import { findField } from './fields.ts';
import { armedWatch, arrive, heldBack } from './gate.ts';

const FIELD_FOR: Record<SecretKind, string> = { password: 'a password field', code: 'a field for a one-time code' };

/** The field that was checked, and in a split code the boxes after it. */
let boxes: Element[] = [];

/** The field that a target stands for, and this document's own origin, which no script of the page can change. */
function findSecretField(id: number): { field: Named; origin: string } {
  return { field: findField(id, true).field, origin };
}

/** Where the field's form can be sent: to its own address, or to one that a button of it names. */
function destinationsOf(field: Element): URL[] {
  const form = (field as HTMLInputElement).form ?? field.closest('form');
  if (!form) return [];
  const buttons = (field.getRootNode() as ParentNode).querySelectorAll<HTMLButtonElement>('[formaction]');
  const actions = [...buttons].filter((each) => each.form === form).map((each) => each.getAttribute('formaction'));
  return [form.getAttribute('action'), ...actions].flatMap((action) => URL.parse(action ?? '', document.baseURI) ?? []);
}

function requireFit(field: Element, { kind, origins }: SecretTerms): void {
  const refuse = (code: 'ORIGIN_DENIED' | 'NOT_EDITABLE', why: string): PageRefusal =>
    new PageRefusal(code, why, { target: named(field) });
  if (!origins.includes(origin))
    throw refuse('ORIGIN_DENIED', `The field is on ${origin} now. Observe the page again.`);
  if (secretKindOf(field) !== kind)
    throw refuse('NOT_EDITABLE', `This secret goes only into ${FIELD_FOR[kind]}. Aim at that field.`);
  if (origin.startsWith('https:') && destinationsOf(field).some((address) => address.protocol === 'http:'))
    throw refuse(
      'ORIGIN_DENIED',
      'Its form is sent over http, where anyone on the way could read it. Tell the person.',
    );
}

/** Throws unless the field may take such a secret. */
function checkSecretField(id: number, terms: SecretTerms): void {
  const field = elementFor(id);
  requireFit(field, terms);
  boxes = boxesFrom(field);
}

/** The focused field, if it is the one that was checked, one of its boxes, or one of those drawn anew. */
function receivingField(terms: SecretTerms): HTMLInputElement {
  const field = focused();
  const [first] = boxes as [Element];
  if (!field || !(boxes.includes(field) || boxes.some((box) => !box.isConnected))) throw focusLost(first);
  // A later box often says nothing of itself, and is vouched for by the first.
  requireFit(terms.kind === 'code' && boxes.includes(field) && first.isConnected ? first : field, terms);
  return field as HTMLInputElement;
}

/** Whether the page lets the key have its effect. */
function sendKey(field: Element, type: 'keydown' | 'keypress' | 'keyup', character: string): boolean {
  const { code = '', keyCode = 0 } = keyFor(character) ?? {};
  const charCode = type === 'keypress' ? character.charCodeAt(0) : 0;
  const key = { key: character, code, keyCode: charCode || keyCode, charCode };
  return field.dispatchEvent(new KeyboardEvent(type, { ...key, bubbles: true, cancelable: true, composed: true }));
}

/** With one character changed it would no longer be masked, so a step may only replace all of it. The person may edit. */
function keepWhole(event: InputEvent): void {
  const { value, selectionStart, selectionEnd } = event.currentTarget as HTMLInputElement;
  const replacesAll = selectionStart === 0 && selectionEnd === value.length;
  if (openWatch() && holdsKnown(value) && !replacesAll && event.inputType !== 'insertLineBreak') event.preventDefault();
}

/** Puts the text in place of the selection. With `asKey` it is one character, and the page hears its key too. */
function insertSecret(text: string, terms: SecretTerms, asKey: boolean): void {
  if (heldBack()) return;
  const field = receivingField(terms);
  noteSecretFilled();
  if (terms.kind === 'password') field.addEventListener('beforeinput', keepWhole);
  arrive(armedWatch());
  if (!asKey || (sendKey(field, 'keydown', text) && sendKey(field, 'keypress', text))) {
    // The page's handlers have run since the last check.
    receivingField(terms);
    document.execCommand('insertText', false, text);
  }
  if (asKey) sendKey(focused() ?? field, 'keyup', text);
}

export const secretApi = {
  rememberSecrets,
  contentsToSearch,
  findSecretField,
  checkSecretField,
  insertSecret,
  selectsSecret,
};
