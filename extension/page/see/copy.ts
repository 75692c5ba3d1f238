import { FRAME_MARK } from '../../../runtime/common/element-line.ts';
import { maskUrl } from '../../../runtime/common/mask.ts';
import { holdsDocument, slotFor } from '../frame-slots.ts';
import { CONTINUES } from './flat-tables.ts';
import { tellsOfFurniture } from './furniture.ts';
import { withoutGlyphs } from './icon-font.ts';
import { isLegible } from './legibility.ts';
import { inVisualOrder } from './order.ts';
import type { Pace } from './pace.ts';
import { ariaRoleOf } from './role.ts';
import { levelOf } from './route.ts';
import { MASK, maskText, repeatsSecret } from './secrets.ts';
import { checkedOf, shownValueOf } from './state.ts';
import { styleOf } from './still.ts';
import { headerTableOf } from './tables.ts';
import { parentOf } from './tree.ts';
import { isMostlyUndrawn, PARTLY_DRAWN, undrawnRowsIn, undrawnRowsOf } from './undrawn.ts';
import { conceals } from './visibility.ts';

const MAX_CHARACTERS = 1_500_000;
const MAX_DEPTH = 150;
const LEFT_OUT = new Set(
  'head script style noscript template canvas video audio object embed defs reins-presence'.split(' '),
);
const KEPT_TAGS = new Set('blockquote br code b strong em i hr ul ol li p pre dt del s'.split(' '));
const TAG_OF_ROLE = new Map(
  Object.entries({
    table: 'table',
    grid: 'table',
    treegrid: 'table',
    row: 'tr',
    cell: 'td',
    gridcell: 'td',
    columnheader: 'td',
    rowheader: 'td',
    list: 'ul',
    listitem: 'li',
    main: 'main',
    article: 'article',
    navigation: 'nav',
    banner: 'header',
    contentinfo: 'footer',
  }),
);

interface Task {
  children: ArrayLike<Node>;
  index: number;
  into: Element;
  legible: boolean;
  preformatted: boolean;
}

interface Copy {
  body: HTMLElement;
  complete: boolean;
  /** The lists that have drawn only some of their rows. */
  undrawn: string[];
}

/**
 * What a person could see of some nodes, as plain markup in an inert document: flattened, masked and bounded.
 * The `revealed` elements are read although they are transparent.
 */
export async function copyOf(nodes: Node[], pace: Pace, revealed: Element[] = []): Promise<Copy> {
  const { body } = document.implementation.createHTMLDocument();
  const outer = nodes[0] && parentOf(nodes[0]);
  const legible = !outer || isLegible(outer, styleOf(outer));
  const tasks: Task[] = [{ children: nodes, index: 0, into: body, legible, preformatted: false }];
  const undrawn = undrawnRowsIn(nodes.filter((node) => node instanceof Element));
  let room = MAX_CHARACTERS;
  for (let task = tasks.at(-1); task; task = tasks.at(-1)) {
    if (pace.isDue) await pace.rest();
    if (room <= 0 || pace.isOver) return { body, complete: false, undrawn };
    const node = task.children[task.index++];
    if (!node) tasks.pop();
    else if (node instanceof Text && task.legible) {
      const text = node.substringData(0, room).replaceAll(FRAME_MARK, '');
      room -= text.length;
      task.into.append(repeatsSecret(node) ? MASK : maskText(withoutGlyphs(text)));
    } else if (node instanceof Element) {
      const inner = isShown(node) || revealed.includes(node) ? enter(node, task, tasks.length > MAX_DEPTH) : undefined;
      if (inner) tasks.push(inner);
      if (inner && undrawn.length === 0 && isMostlyUndrawn(node)) undrawn.push(PARTLY_DRAWN);
    }
  }
  return { body, complete: true, undrawn };
}

function isShown(element: Element): boolean {
  if (LEFT_OUT.has(element.localName) && !holdsDocument(element)) return false;
  const style = styleOf(element);
  return style.display === 'contents' || (element.checkVisibility() && !conceals(element, style));
}

function enter(element: Element, { into, preformatted }: Task, tooDeep: boolean): Task | undefined {
  const style = styleOf(element);
  const { display } = style;
  const visible = style.visibility === 'visible';
  const make = (tag: string): HTMLElement => into.appendChild(into.ownerDocument.createElement(tag));
  const standIn = standInFor(element);
  if (standIn !== undefined) {
    if (!visible || !standIn) return undefined;
    const copy = make(holdsDocument(element) ? 'p' : 'samp');
    copy.className = element instanceof HTMLInputElement ? element.type : element.localName;
    copy.append(standIn);
    return undefined;
  }
  const tag = tagFor(element, style, preformatted);
  const copy = tag && !tooDeep ? make(tag) : into;
  if (copy !== into) {
    if (tag === 'a') copy.setAttribute('href', maskUrl((element as HTMLAnchorElement).href).slice(0, 500));
    if (element instanceof HTMLOListElement) copy.setAttribute('start', String(element.start));
    if (tag === 'table' || tag === 'td') copy.append(unseenFactOf(element));
    if (tag === 'table' && headerTableOf(element)) copy.setAttribute(CONTINUES, '');
    if (tag === 'td') copySpans(element, copy);
    copy.className = labelsOn(element);
  } else if (display !== 'inline' && display !== 'contents') into.append(' ');
  else if (element.localName === 'sup' && /^[-−\d]+$/.test(element.textContent)) into.append('^');
  if (style.contentVisibility === 'hidden') return undefined;
  const hasText =
    element.childElementCount < element.childNodes.length ||
    element.localName === 'slot' ||
    element.localName.includes('-');
  return {
    children: inVisualOrder(element, style, display),
    index: 0,
    into: copy,
    legible: visible && (!hasText || isLegible(element, style)),
    preformatted: preformatted || tag === 'pre',
  };
}

/** What the page's author called an element, by which the article is told from what surrounds it. */
function labelsOn(element: Element): string {
  // The id of a heading or a term is made from its words.
  const id = element.matches('h1, h2, h3, h4, h5, h6, dt') ? '' : element.getAttribute('id');
  const labels = [element.getAttribute('role'), element.getAttribute('itemprop'), id, element.getAttribute('class')];
  return [element.localName, ...labels].filter(Boolean).join(' ').slice(0, 200);
}

function copySpans(cell: Element, copy: Element): void {
  for (const name of ['colspan', 'rowspan']) {
    const span = cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`);
    if (span) copy.setAttribute(name, span);
  }
}

/** What a table's rows do not tell: how many more there are, and which column orders them. */
function unseenFactOf(element: Element): string {
  const order = element.getAttribute('aria-sort');
  if (order === 'ascending' || order === 'descending') return `(${order}) `;
  const undrawn = undrawnRowsOf(element);
  return undrawn ? `(${undrawn}, headers included. Scroll for the rest.)` : '';
}

/** The text that stands for an element whose own content is not read. */
function standInFor(element: Element): string | undefined {
  if (holdsDocument(element)) return `${FRAME_MARK}${slotFor(element)}${FRAME_MARK}`;
  if (element instanceof HTMLImageElement)
    return element.alt.trim() && `[image: ${maskText(element.alt.slice(0, 200))}]`;
  if (!element.matches('input, select, textarea')) return undefined;
  const checked = checkedOf(element);
  if (checked !== undefined) return checked ? '[x] ' : '[ ] ';
  const value = shownValueOf(element, MAX_CHARACTERS) ?? maskText(element.getAttribute('value') ?? '');
  return value && ` [${value.replaceAll(FRAME_MARK, '')}] `;
}

function tagFor(element: Element, style: CSSStyleDeclaration, preformatted: boolean): string | undefined {
  const tag = element.localName;
  if (preformatted) return tag === 'br' ? tag : undefined;
  if (element instanceof HTMLAnchorElement) {
    const leaves = /^(https?|mailto|tel):/.test(element.href) && !element.getAttribute('href')?.startsWith('#');
    return leaves ? 'a' : undefined;
  }
  if (KEPT_TAGS.has(tag)) return tag;
  const role = ariaRoleOf(element);
  if (role === 'heading') return `h${Math.min(6, Math.max(1, Math.trunc(levelOf(element))))}`;
  const isInline = style.display.startsWith('inline') || style.display === 'contents';
  const plainTag = isInline ? tellsOfFurniture(labelsOn(element)) && 'span' : 'div';
  return TAG_OF_ROLE.get(role) ?? (plainTag || undefined);
}
