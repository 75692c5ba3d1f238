// What a person reads in a cell.
import { isLigature, withoutGlyphs } from '../see/icon-font.ts';
import { isLegible } from '../see/legibility.ts';
import { accessibleNameOf } from '../see/name.ts';
import { isSecret, MASK, maskText, repeatsSecret } from '../see/secrets.ts';
import { checkedOf, shownValueOf } from '../see/state.ts';
import { styleOf } from '../see/still.ts';
import { childrenOf, labelsOf, parentOf } from '../see/tree.ts';
import { conceals } from '../see/visibility.ts';

/** A little less than a cell of Excel holds. */
export const MAX_CELL = 32_000;

const NOT_READ = 'script, style, template, noscript, iframe, video, audio, canvas, reins-presence';
const BOXES = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]';
const FIELDS = 'input, select, textarea';
const GAUGES = 'progress, meter, [role=progressbar], [role=meter], [role=slider]';
const PICTURES = 'img, svg, [role=img], i[title], i[aria-label], span[title]:empty, span[aria-label]:empty';
const OWN_LINE = 'p, li, tr, dt, pre';

/** Kits draw their own box over a transparent one, or in the label of a hidden one. */
const isShownBox = (element: Element): boolean =>
  element.matches(BOXES) && [element, ...labelsOf(element)].some((each) => each.checkVisibility());

export function isShown(element: Element): boolean {
  if (element.matches(NOT_READ)) return false;
  const style = styleOf(element);
  if (style.display === 'contents' || isShownBox(element)) return true;
  return element.checkVisibility() && !conceals(element, style);
}

class Reading {
  text = '';
  readonly ticks: string[] = [];
  /** What stands for the cell when it has no text. */
  readonly standIns: string[] = [];
  readonly #withControls: boolean;
  readonly #between: string;

  constructor(withControls: boolean, between: string) {
    this.#withControls = withControls;
    this.#between = between;
  }

  add(node: Node, parent: Element): void {
    if (this.text.length > 2 * MAX_CELL) return;
    if (node instanceof Text) this.#addText(node, parent);
    else if (node instanceof Element && isShown(node)) this.#addElement(node);
  }

  #addText(node: Text, parent: Element): void {
    const style = styleOf(parent);
    const keepsLines = style.whiteSpaceCollapse !== 'collapse';
    const text = node.data.replace(keepsLines ? /[^\S\n]+/g : /\s+/g, ' ');
    if (!text.trim()) this.text += text;
    else if (style.visibility !== 'visible' || !isLegible(parent, style)) return;
    else if (isLigature(text, style)) this.#addStandIn(parent, text.trim());
    else this.text += repeatsSecret(node) ? MASK : maskText(withoutGlyphs(text));
  }

  #addElement(element: Element): void {
    if (element.matches(`${BOXES}, ${FIELDS}`) || isSecret(element)) {
      if (this.#withControls && styleOf(element).visibility === 'visible') this.#addControl(element);
      if (!element.matches(BOXES)) return;
    } else if (element.matches(GAUGES)) {
      this.#addStandIn(element, shownValueOf(element) ?? '');
      if (element.matches('progress, meter')) return;
    } else if (element.matches(PICTURES)) {
      this.#addStandIn(element, accessibleNameOf(element, 'image'));
      if (element.localName === 'svg') return;
    }
    const isInline = /^(?:inline|contents)/.test(styleOf(element).display) && !element.matches('button');
    const gap = element.matches(`br, ${OWN_LINE}`) && (!isInline || element.localName === 'br') ? '\n' : this.#between;
    const isApart = !isInline || element.localName === 'br';
    if (isApart) this.text += gap;
    else if (element.localName === 'sup' && /^[-−\d]+$/.test(element.textContent)) this.text += '^';
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    for (const child of childrenOf(element)) if (!isFolded || child instanceof Element) this.add(child, element);
    if (isApart) this.text += gap;
  }

  #addControl(control: Element): void {
    const checked = checkedOf(control);
    if (checked === undefined) {
      const value = shownValueOf(control) ?? maskText(control.getAttribute('value') ?? '');
      this.text += this.#between + value + this.#between;
    } else if (!parentOf(control)?.closest(BOXES)) {
      this.ticks.push(String(checked));
      this.text += checked ? ' [x] ' : ' [ ] ';
    }
  }

  /** The icon of a button says what it does, which is no data. */
  #addStandIn(element: Element, name: string): void {
    if (name && this.#withControls && !element.closest('button, [role=button]')) this.standIns.push(name);
  }
}

/**
 * A box that is all there is reads `true` or `false`. A header is read without its filters and boxes.
 * `between` parts blocks and fields from their neighbours.
 */
export function textOf(nodes: Node[], { withControls = true, between = ' ' } = {}): string {
  const reading = new Reading(withControls, between);
  for (const node of nodes) reading.add(node, parentOf(node) ?? document.documentElement);
  const text = reading.text
    .replace(/[\u200b\u00ad]/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim();
  if (reading.ticks[0] && /^\[.\]$/.test(text)) return reading.ticks[0];
  // Again as a whole, since a secret may be spread over several elements.
  return maskText(text || reading.standIns.join(' '))
    .slice(0, MAX_CELL)
    .toWellFormed();
}
