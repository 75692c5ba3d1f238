// Weighs each part of a page by how much it reads like running text.
import { isSurrounding } from './furniture.ts';

export interface Weight {
  /** Characters of text, not counting spaces. */
  text: number;
  /** Those of them that are in links. */
  linked: number;
  /** Those of them that are in sentences. */
  prose: number;
  /** Sentences count for it; links and scraps of text count against it. */
  score: number;
  /** It is one of several short pieces that each lead to another page. */
  isTeaser: boolean;
}

export const BLOCKS =
  'body, div, main, article, nav, header, footer, p, pre, ul, ol, li, td, dt, blockquote, h1, h2, h3, h4, h5, h6';
export const HEADINGS = 'h1, h2, h3, h4, h5, h6';

/** A run of text shorter than this is a label, not a sentence. */
const SCRAP = 30;
const MAX_TEASER = 450;
const MIN_TEASER_LINK = 15;
/** One such character says about as much as two letters. */
const DENSE_SCRIPTS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** Inline text that no block has taken yet. */
interface Run {
  text: number;
  linked: number;
}

export class Weights {
  readonly #weights = new Map<Element, Weight>();

  constructor(root: Element) {
    this.#weigh(root, false, { text: 0, linked: 0 });
  }

  of(element: Element): Weight {
    return this.#weights.get(element) as Weight;
  }

  /** Inner elements come before the ones around them. */
  entries(): Iterable<[Element, Weight]> {
    return this.#weights;
  }

  isMostlyLinks(element: Element): boolean {
    const { text, linked, prose } = this.of(element);
    return prose === 0 && linked > 0.7 * text;
  }

  #weigh(element: Element, inLink: boolean, outerRun: Run): void {
    const weight: Weight = { text: 0, linked: 0, prose: 0, score: 0, isTeaser: false };
    const isBlock = element.matches(BLOCKS);
    const run = isBlock ? { text: 0, linked: 0 } : outerRun;
    const isLinked = inLink || element.localName === 'a';
    // A `samp` stands for a picture or a field.
    for (const child of element.localName === 'samp' ? [] : element.childNodes) {
      if (child instanceof Element) {
        this.#weigh(child, isLinked, run);
        continue;
      }
      const length = (child.textContent ?? '').replace(/\s+/g, '').replace(DENSE_SCRIPTS, '..').length;
      for (const sum of [weight, run]) {
        sum.text += length;
        if (isLinked) sum.linked += length;
      }
    }
    this.#markTeasers(element);
    for (const child of element.children) this.#add(weight, child);
    if (isBlock && run.text > 0) {
      const score = scoreOf(element, run);
      weight.score += score;
      if (score > SCRAP / 2) weight.prose += score;
    }
    this.#weights.set(element, weight);
  }

  #add(sum: Weight, child: Element): void {
    const { text, linked, prose, score, isTeaser } = this.of(child);
    sum.text += text;
    sum.linked += linked;
    if (isTeaser) sum.score -= linked;
    else {
      sum.prose += prose;
      sum.score += score > 0 && isSurrounding(child) ? 0 : score;
    }
  }

  #markTeasers(parent: Element): void {
    const teasers = [...parent.children].filter((child) => this.#leadsElsewhere(child));
    if (teasers.length > 1) for (const teaser of teasers) this.of(teaser).isTeaser = true;
  }

  /** Short, and headed by a link: a line that is only the link, or a card that is all link. */
  #leadsElsewhere(element: Element): boolean {
    const { text, linked } = this.of(element);
    if (!element.matches('div, li, article, a') || text > MAX_TEASER || linked < MIN_TEASER_LINK) return false;
    if (element.querySelector('pre, table, dt, blockquote')) return false;
    return [...element.querySelectorAll(`${HEADINGS}, div`)].some((line) => {
      const weight = this.of(line);
      return weight.linked >= MIN_TEASER_LINK && weight.linked === weight.text;
    });
  }
}

function scoreOf(block: Element, { text, linked }: Run): number {
  const plain = text - linked;
  if (linked > 0.6 * text && plain < 2 * SCRAP) return -text;
  // These are short by nature.
  if (block.matches(`pre, td, dt, ${HEADINGS}`)) return plain / 2;
  return block.matches('p, li') ? Math.max(0, plain - SCRAP) : plain - SCRAP;
}
