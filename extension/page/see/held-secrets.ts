// What this document holds of the named secrets that have been used.
import { holdsKnown, knownSecrets } from '../../../runtime/common/known-secrets.ts';
import { PageRefusal } from '../refusal.ts';
import { allRoots } from './tree.ts';

const MAX_PART = 4_000_000;

let wasFilled = false;

/** From now on the page's scripts may keep the value anywhere. */
export function noteSecretFilled(): void {
  wasFilled = true;
}

function storedText(): string {
  // A sandboxed frame has no storage, and reading it there throws.
  if (origin === 'null') return '';
  try {
    return [document.cookie, ...Object.values(localStorage), ...Object.values(sessionStorage)].join('\n');
  } catch (error) {
    if (error instanceof DOMException && error.name === 'SecurityError') return '';
    throw error;
  }
}

/** Unmasked, for the worker alone, which looks for secrets in it. */
export function contentsToSearch(): { wasFilled: boolean; text: string } {
  const inRoots = allRoots(document).flatMap((root) => {
    const fields = [...root.querySelectorAll<HTMLInputElement>('input, textarea')];
    const children = [...root.children];
    return [
      ...children.flatMap(({ outerHTML, textContent }) => [outerHTML, textContent]),
      fields.map(({ value }) => value).join('\n'),
    ];
  });
  const parts = [location.href, document.referrer, storedText(), ...inRoots];
  return { wasFilled, text: parts.map((part) => part.slice(0, MAX_PART)).join('\n') };
}

/** Matching a part of an attribute would let a secret in one be guessed, a character at a time. */
export function refuseIfProbing(css: string): void {
  if (knownSecrets().length === 0 || !/[\^$*~|](?:\s|\/\*.*\*\/)*=/s.test(css)) return;
  const elements = allRoots(document).flatMap((root) => [...root.querySelectorAll('*')]);
  if (!elements.some(({ attributes }) => [...attributes].some(({ value }) => holdsKnown(value)))) return;
  throw new PageRefusal(
    'INVALID_ARGUMENT',
    'This page holds a secret, so a selector may not match a part of an attribute. Use a ref or another selector.',
  );
}
