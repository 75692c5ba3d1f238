// Splits a card into fields. The same field has the same id in every card, so that each becomes a column.
import { maskUrl } from '../../../runtime/common/mask.ts';
import { isSecret } from '../see/secrets.ts';
import { styleOf } from '../see/still.ts';
import { childrenOf } from '../see/tree.ts';
import { isShown, textOf } from './cell-text.ts';

export interface Field {
  id: string;
  name: string;
  text: string;
}

const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const WHOLE = 'input, select, textarea, button, svg, img, table, [role=checkbox], [role=switch], [role=img]';
const TAGS = /\b(?:labels|tags|chips|badges|topics)\b/i;
const IN_SENTENCE = 'a, b, strong, i, em, mark, code, small, sub, sup, time, abbr, br';
const LABEL = /^(.{1,40}?)\s*[:：]$/;
/** Classes that say how a thing looks, and generated ones, name nothing. */
const STYLING =
  /\d|^(?:tw|css|sc|is|has|text|font|bg|[mp][trblxy]?|[wh]|d|gap|items|justify|align|col|border)-|^(?:ui|flex|grid|block|inline|small|muted|bold|truncate|rounded|active|cell)$/;
const WRAPPER = /^(?:list|wrap|wrapper|container|inner|box|text)$/;
const MAX_DEPTH = 30;

/** Later classes mostly tell of state, such as `open` or `closed`, which differs from card to card. */
export const markOf = (element: Element): string =>
  element.localName + (element.classList[0] ? `.${CSS.escape(element.classList[0])}` : '');

function nameFor(element: Element): string | undefined {
  const stated = ['itemprop', 'data-field', 'data-label', 'data-column'].map((name) => element.getAttribute(name));
  const word = [...element.classList]
    .find((name) => !STYLING.test(name))
    ?.split(/[-_]+/)
    .findLast((part) => !WRAPPER.test(part));
  const byTag = element.matches(HEADING) ? 'title' : element.localName === 'time' && 'time';
  return [...stated, byTag, word].find((name): name is string => Boolean(name))?.slice(0, 40);
}

const hasWords = (node: Node): boolean => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data);

/** The children of an element, in groups that are each read as one: a sentence with its links, or another element. */
function partsOf(element: Element): Array<Element | Node[]> {
  const nodes = [...childrenOf(element)].filter((node) =>
    node instanceof Element ? isShown(node) : node instanceof Text,
  );
  const [first, last] = [nodes.findIndex(hasWords), nodes.findLastIndex(hasWords)];
  const parts: Array<Element | Node[]> = [];
  for (const [at, node] of nodes.entries()) {
    const isAmidWords = first >= 0 && first < at && at < last;
    const isInSentence =
      !(node instanceof Element) ||
      (first >= 0 && node.matches(IN_SENTENCE) && !node.className && !LABEL.test(node.textContent.trim())) ||
      (isAmidWords && (styleOf(node).display === 'inline' || node.childElementCount === 0));
    const before = parts.at(-1);
    if (!isInSentence) parts.push(node as Element);
    else if (Array.isArray(before)) before.push(node);
    else parts.push([node]);
  }
  return parts;
}

function collect(element: Element, id: string, inherited: string, fields: Field[], depth: number): void {
  const name = (depth > 0 && !(inherited === 'title' && element.matches('a')) && nameFor(element)) || inherited;
  const add = (text: string, suffix = ''): void => {
    if (/[^\s·•|/,–—-]/.test(text))
      fields.push({ id: id + suffix, name: element.localName === 'dt' ? 'dt' : name, text });
  };
  if (element.matches(WHOLE) || isSecret(element) || depth > MAX_DEPTH) {
    // A picture's text mostly repeats the card's title.
    if (!element.matches('img, svg')) add(textOf([element]));
    return;
  }
  const parts = partsOf(element);
  if (depth > 0 && TAGS.test(element.getAttribute('class') ?? '')) {
    const tags = parts.map((part) => textOf([part].flat())).filter((text) => /[^\s,]/.test(text));
    add(tags.join(', '));
    return;
  }
  const counts = new Map<string, number>();
  for (const part of parts) {
    const text = Array.isArray(part) ? textOf(part) : undefined;
    if (text === '') continue;
    const mark = Array.isArray(part) ? 'text' : markOf(part);
    const count = (counts.get(mark) ?? 0) + 1;
    counts.set(mark, count);
    if (Array.isArray(part)) add(text ?? '', `>${mark}:${count}`);
    else collect(part, `${id}>${mark}:${count}`, name, fields, depth + 1);
  }
}

/** A term, or a text such as "Price:", names the field after it, wherever in the card the two stand. */
function withLabels(fields: Field[]): Field[] {
  const named: Field[] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at] as Field;
    const label = LABEL.exec(field.text)?.[1] ?? (field.name === 'dt' ? field.text : undefined);
    const value = label && !named.some(({ id }) => id === label) ? fields[at + 1] : undefined;
    const isPair = label && value && value.name !== 'dt' && !LABEL.test(value.text);
    named.push(isPair ? { id: label, name: label, text: value.text } : field);
    if (isPair) at++;
  }
  return named;
}

function linkOf(card: Element): Field[] {
  const links = card.matches('a[href]') ? [card] : [...card.querySelectorAll('a[href]')];
  const leading = links.filter((link) => !link.getAttribute('href')?.startsWith('#') && isShown(link));
  const main = leading.find((link) => link.closest(HEADING)) ?? leading.find((link) => link.textContent.trim());
  const isWeb = main instanceof HTMLAnchorElement && /^https?:/.test(main.href);
  return isWeb ? [{ id: 'address', name: 'link', text: maskUrl(main.href) }] : [];
}

export function shownFieldsOf(card: Element): Field[] {
  const fields: Field[] = [];
  collect(card, '', 'text', fields, 0);
  return withLabels(fields);
}

export const fieldsOf = (card: Element): Field[] => [...shownFieldsOf(card), ...linkOf(card)];
