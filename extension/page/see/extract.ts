import { maskUrl } from '../../../runtime/common/mask.ts';
import { quote } from '../../../runtime/common/quote.ts';
import type { Selection } from '../../../runtime/protocol/seeing-link.ts';
import { holdsDocument, shownSlotsIn, slotFor } from '../frame-slots.ts';
import { elementFor } from '../refs.ts';
import { PageRefusal } from '../refusal.ts';
import { copyOf } from './copy.ts';
import { refuseIfProbing } from './held-secrets.ts';
import { isLegible } from './legibility.ts';
import { collapse, nameOf } from './name.ts';
import { Pace } from './pace.ts';
import { isSecret, MASK, maskText } from './secrets.ts';
import { isDisabled, shownValueOf } from './state.ts';
import { allRoots } from './tree.ts';
import { undrawnRowsIn } from './undrawn.ts';
import { isSeen } from './visibility.ts';

const MAX_MATCHES = 2000;
const MAX_LENGTH = 500;
const TIME_MS = 3000;

/** The text or one attribute of each element that a selector matches, in the document and its shadow roots. */
export async function extract(request: {
  css: string;
  attribute?: string;
  region?: number;
}): Promise<Omit<Selection, 'unread'> & { slots: number[] }> {
  const { css, attribute, region } = request;
  refuseIfProbing(css);
  // Selecting by value would let a secret be guessed, one character at a time.
  const probesValue = /\[[^\]]*(value|\\)[^\]]*=/i.test(css);
  const roots = allRoots(region === undefined ? document : elementFor(region));
  const found = roots.map((root) => matchesIn(root, css));
  const [start] = roots;
  const slots = start instanceof Element && holdsDocument(start) ? [slotFor(start)] : shownSlotsIn(roots);
  const pace = new Pace(TIME_MS);
  const count = found.reduce((sum, { length }) => sum + length, 0);
  const selection = { count, matches: [] as Selection['matches'], slots, undrawn: undrawnRowsIn(roots) };
  for (const elements of found) {
    for (const element of elements) {
      if (selection.matches.length >= MAX_MATCHES || pace.isOver) return selection;
      if (element.localName === 'reins-presence' || (probesValue && isSecret(element))) {
        selection.count--;
        continue;
      }
      const drawn = element instanceof HTMLOptionElement ? (element.closest('select') ?? element) : element;
      const visible =
        isSeen(drawn) &&
        (element.firstElementChild !== null || !element.textContent || isLegible(element, getComputedStyle(element)));
      const value = attribute ? attributeOf(element, attribute) : await textOf(element, visible, pace);
      selection.matches.push({
        value: value?.slice(0, MAX_LENGTH + 1) ?? null,
        visible,
        enabled: !isDisabled(element),
      });
    }
  }
  return selection;
}

function matchesIn(root: ParentNode, css: string): NodeListOf<Element> {
  try {
    return root.querySelectorAll(css);
  } catch {
    throw new PageRefusal('INVALID_ARGUMENT', `${quote(css)} is not a CSS selector. Correct it and call again.`);
  }
}

function attributeOf(element: Element, written: string): string | null {
  const name = written.trim().toLowerCase();
  if (element.matches('input, textarea, select') && name === 'value') {
    if (element.matches('[type=hidden]')) return MASK;
    return shownValueOf(element) ?? maskText((element as HTMLInputElement).value);
  }
  const value = element.getAttribute(written.trim())?.slice(0, 4000);
  if (value === undefined) return null;
  if (name.includes('value') && isSecret(element)) return MASK;
  return maskUrl(
    ['href', 'src', 'action'].includes(name) && URL.canParse(value, document.baseURI)
      ? new URL(value, document.baseURI).href
      : value,
  );
}

async function textOf(element: Element, visible: boolean, pace: Pace): Promise<string> {
  if (element.matches('input[type=hidden]')) return MASK;
  const value = shownValueOf(element);
  if (value !== undefined) return value;
  if (!visible || !element.firstElementChild) {
    const hasSecret = [...element.querySelectorAll('textarea, [contenteditable]')].some(isSecret);
    return hasSecret ? MASK : maskText(collapse(element.textContent.slice(0, 20_000))) || nameOf(element);
  }
  const { body } = await copyOf([element], pace);
  for (const block of body.querySelectorAll('div, p, li, td, br, dt, h1, h2, h3, h4')) block.after(' ');
  return maskText(collapse(body.textContent.slice(0, 20_000))) || nameOf(element);
}
