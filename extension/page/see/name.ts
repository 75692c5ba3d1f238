import { isLigature, withoutGlyphs } from './icon-font.ts';
import { isLegible } from './legibility.ts';
import { labelNear, tooltipElementOf, tooltipOf } from './nearby-label.ts';
import { ariaRoleOf, isControlRole, opensItself, roleOf } from './role.ts';
import { isSecret, maskText } from './secrets.ts';
import { onceWhileStill, styleOf } from './still.ts';
import { childrenOf, labelsOf, referencedBy } from './tree.ts';
import { conceals } from './visibility.ts';

const MAX_CHARACTERS = 1000;
const MAX_NODES = 400;

const NAMED_BY_CONTENT = new Set(
  `button cell checkbox clickable columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option
  radio row rowheader switch tab tooltip treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`.split(/\s+/),
);

/** Containers whose content Chrome keeps out of an ancestor's name. */
const KEPT_OUT = new Set(
  `alert alertdialog application article banner complementary contentinfo dialog document feed figure form grid group
  iframe log main menu menubar navigation radiogroup search status tablist tabpanel toolbar tree treegrid`.split(/\s+/),
);

const FIELD_ROLES = new Set(['combobox', 'listbox', 'searchbox', 'slider', 'spinbutton', 'switch', 'textbox']);

const CAPTIONS = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['svg', 'title'],
]);

const DEFAULT_LABELS = new Map([
  ['submit', 'Submit'],
  ['reset', 'Reset'],
]);

interface Reading {
  subject: Element;
  seen: Set<Element>;
  nodes: number;
  /** Inside an `aria-labelledby` reference, which is followed only once. */
  referenced: boolean;
  /** A hidden element that is named on purpose gives its hidden content too. */
  includeHidden: boolean;
  /** A heading is read as text, so what the eye misses in it is left out. */
  seenOnly: boolean;
  /** The words that an icon font draws as pictures. They are the name only when there is no other. */
  icons: string[];
}

/** The accessible name or, for a control that has none, what a person would call it. */
export function nameOf(element: Element, role = roleOf(element), { authored = true } = {}): string {
  const names = namesOf(element);
  const asked = `${role} ${authored}`;
  names[asked] ??=
    withoutEcho(accessibleNameOf(element, role, authored), element) ||
    (authored ? tidy(inferredName(element, role)) : '');
  return names[asked];
}

const namesOf = onceWhileStill((_: Element): Record<string, string> => ({}));

/** By the rules of accname as Chrome applies them, within a bounded amount of work, and without icons. */
export function accessibleNameOf(element: Element, role: string, authored = true): string {
  const reading = startReading(element, role === 'heading');
  const name =
    (authored && tidy(authoredName(element, reading))) ||
    (NAMED_BY_CONTENT.has(role) ? tidy(contentOf(element, reading)) : '');
  return name || tidy(hintOf(element)) || tidy(reading.icons.join(' '));
}

/** The text that the eye finds in an element. */
export function seenTextOf(element: Element): string {
  return tidy(contentOf(element, startReading(element, true)));
}

function startReading(subject: Element, seenOnly: boolean): Reading {
  return { subject, seen: new Set([subject]), nodes: 0, referenced: false, includeHidden: false, seenOnly, icons: [] };
}

function tidy(name: string): string {
  return name && maskText(collapse(withoutGlyphs(name))).slice(0, MAX_CHARACTERS);
}

/** A picture's text often repeats the words beside it. */
function withoutEcho(name: string, element: Element): string {
  const half = name.slice(0, name.length / 2);
  if (!half || name !== `${half} ${half}` || collapse(element.textContent).includes(name)) return name;
  return element.querySelector('img, [role=img]') ? half : name;
}

function inferredName(element: Element, role: string): string {
  if (FIELD_ROLES.has(role)) {
    const label = labelNear(element);
    const text = label instanceof Element ? seenTextOf(label) : label?.data;
    return text?.replace(/[\s:：]+$/, '') || tooltipOf(element);
  }
  if (opensItself(element, role)) {
    const [caption] = [...element.childNodes].filter((child) => child.textContent?.trim());
    return caption instanceof Element ? withoutEcho(seenTextOf(caption), caption) : (caption?.textContent ?? '');
  }
  if (!isControlRole(role)) return '';
  return tooltipOf(element) || (tooltipElementOf(element)?.textContent ?? '');
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function authoredName(element: Element, reading: Reading): string {
  const references = reading.referenced ? [] : referencedBy(element, 'aria-labelledby');
  return (
    references
      .map((reference) => labelText(reference, reading, true))
      .join(' ')
      .trim() ||
    element.getAttribute('aria-label')?.trim() ||
    nativeName(element, reading).trim()
  );
}

function labelText(label: Element, reading: Reading, referenced: boolean): string {
  const includeHidden = referenced && isHidden(label, styleOf(label));
  const inner = { ...reading, seenOnly: false, referenced: reading.referenced || referenced, includeHidden };
  if (referenced) inner.seen = new Set(label === reading.subject ? [] : [reading.subject]);
  return textOf(label, inner, true);
}

function nativeName(element: Element, reading: Reading): string {
  const labelled = labelsOf(element)
    .map((label) => labelText(label, reading, false))
    .join(' ');
  if (labelled.trim()) return labelled;
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt || element.value || element.title || 'Submit';
    if (element.type === 'file') return element.multiple ? 'Choose Files' : 'Choose File';
    if (!['button', 'submit', 'reset'].includes(element.type)) return '';
    return element.getAttribute('value') ?? DEFAULT_LABELS.get(element.type) ?? '';
  }
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  if (element.localName === 'img' || element.localName === 'area') return element.getAttribute('alt') ?? '';
  const tag = CAPTIONS.get(element.localName);
  const caption = tag && element.firstElementChild?.localName === tag && element.firstElementChild;
  if (!caption) return '';
  return tag === 'title' ? caption.textContent : textOf(caption, reading, true);
}

function hintOf(element: Element): string {
  const [title, ...hints] = ['title', 'placeholder', 'aria-placeholder'].map((name) =>
    element.getAttribute(name)?.trim(),
  );
  // A tooltip that repeats the content, for when that is cut short, is no name.
  const repeats = title && element.childElementCount < 3 && title === (element as HTMLElement).innerText?.trim();
  return [!repeats && title, ...hints].find(Boolean) || '';
}

function isHidden(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.getAttribute('aria-hidden') === 'true' || style.visibility !== 'visible') return true;
  return style.display !== 'contents' && !element.checkVisibility();
}

/** What an element adds to the name of something else. */
function textOf(element: Element, reading: Reading, named = false): string {
  if (reading.seen.has(element) || element.matches('script, style, noscript')) return '';
  reading.seen.add(element);
  const style = styleOf(element);
  if (element.localName === 'br' || element.localName === 'wbr') return ' ';
  if (!reading.includeHidden && isHidden(element, style)) return '';
  if (reading.seenOnly && (conceals(element, style) || !isLegible(element, style))) return '';
  const role = ariaRoleOf(element);
  const value = element === reading.subject ? undefined : embeddedValue(element, role);
  const authored = value ?? (role === 'none' ? '' : authoredName(element, reading));
  if (authored || value !== undefined) return ` ${authored} `;
  if (!named && !reading.referenced && KEPT_OUT.has(role)) return ' ';
  const content = contentOf(element, reading);
  const hint = content.trim() || (role === 'generic' && !named) || role === 'none' ? '' : hintOf(element);
  const apart = hint || !['inline', 'contents'].includes(style.display) || (role !== 'link' && isControlRole(role));
  return apart ? ` ${hint || content} ` : content;
}

function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(' ');
  if (!['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider'].includes(role)) return undefined;
  if (isSecret(element)) return '';
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement ? element.value : null;
  const value = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? native;
  return value?.slice(0, MAX_CHARACTERS) || undefined;
}

function contentOf(element: Element, reading: Reading): string {
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement) return '';
  let text = generated(element, '::before');
  for (const child of childrenOf(element)) {
    if (++reading.nodes > MAX_NODES || text.length > MAX_CHARACTERS) return text;
    if (child instanceof Text) text += wordsIn(child, element, reading);
    else if (child instanceof Element) text += textOf(child, reading);
  }
  return text + generated(element, '::after');
}

function wordsIn(node: Text, parent: Element, reading: Reading): string {
  const text = node.substringData(0, 4 * MAX_CHARACTERS).replace(/\s+/g, ' ');
  if (!isLigature(text, styleOf(parent))) return text;
  reading.icons.push(text);
  return ' ';
}

function generated(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  const parts = [...content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|(\/)/g)];
  // What follows a slash is the alternative text, and stands for the rest.
  const text = parts
    .slice(parts.findIndex((part) => part[2]) + 1)
    .map((part) => part[1] ?? '')
    .join('')
    .replace(/\\(?:[\da-f]{1,6} ?|(.))/g, (_, literal?: string) => literal ?? ' ');
  if (isLigature(text, style)) return '';
  return style.display === 'inline' || !text ? text : ` ${text} `;
}
