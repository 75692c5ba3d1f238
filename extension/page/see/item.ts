import { type Box, boxOf, overlaps } from './box.ts';
import { withoutGlyphs } from './icon-font.ts';
import { MASK, maskText, repeatsSecret } from './secrets.ts';

/** What an element hands down to whatever is drawn inside it. */
export interface Setting {
  /** The part of the screen through which it shows. */
  clip: Box;
  /** The same for an absolutely positioned descendant, which escapes unpositioned ancestors. */
  positionedClip: Box;
  /** The edge past which content is cut off, with no scrollbar to bring it back. */
  wall?: Box;
  /** In a popup, a banner or a bar that lies over the page. */
  floating: boolean;
}

/** A line of an observation before it is described, which is the costly part and is done only for those shown. */
export interface Item {
  node: Node;
  /** Absent for text. */
  role?: string;
  text?: string;
  /** The last node of a text. */
  last?: Node;
  /** Counts the lines into which a long text is cut. */
  part: number;
  /** Its place in visual order: an index for each level of the tree. */
  order: number[];
  parent?: Item;
  setting: Setting;
  hasRef?: boolean;
  scrolls?: boolean;
  concealed?: boolean;
  masked?: boolean;
  /** Its text went on past the limit of a run. */
  truncated?: boolean;
  /** Its content follows on lines of its own. */
  spelledOut?: boolean;
  /** A container that turned out to need no line. */
  omitted?: boolean;
  /** The items of the row or list item that it is in. */
  group?: Item[];
}

export function boxOfItem({ node, last }: Item): Box {
  const drawn = node instanceof HTMLInputElement && node.offsetWidth <= 1 && node.labels?.[0];
  return drawn ? boxOf(drawn) : boxOf(node, last);
}

export function isOnScreen(item: Item): boolean {
  return overlaps(boxOfItem(item), item.setting.clip);
}

export function byOrder(one: Item, other: Item): number {
  const fork = one.order.findIndex((index, level) => index !== other.order[level]);
  if (fork < 0) return one.order.length - other.order.length || one.part - other.part;
  return (one.order[fork] as number) - (other.order[fork] ?? -1);
}

const LINE_LENGTH = 1000;
/** Stands for a line break in code and other text that keeps its own. */
const BREAK = ' ⏎ ';

/** Inline text that is gathered until a block or a control ends it. */
export class TextRun {
  readonly #limit: number;
  #text = '';
  #dropped = 0;
  #start?: Item;
  #wanted = false;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(node: Text, wanted: boolean, keepsBreaks: boolean, begin: () => Item): void {
    const read = node.substringData(0, Math.max(0, this.#limit - this.#text.length));
    const data = repeatsSecret(node) ? MASK : read;
    if (/\S/.test(data)) {
      this.#start ??= begin();
      this.#start.last = node;
      this.#wanted ||= wanted;
    }
    if (!this.#start) return;
    this.#text += keepsBreaks ? data.replaceAll('\n', BREAK) : data;
    this.#dropped += node.length - read.length;
  }

  separate(mark: string): void {
    if (this.#start) this.#text += mark;
  }

  /** Like `separate`, but before any text it is kept, to lead the line if one follows. */
  leadOrSeparate(mark: string): void {
    this.#text += mark;
  }

  /** Ends the run, and gives its lines. */
  take(): Item[] {
    const start = this.#start;
    const raw = withoutGlyphs(this.#text);
    const dropped = this.#dropped;
    const wanted = this.#wanted;
    this.#start = undefined;
    this.#text = '';
    this.#dropped = 0;
    this.#wanted = false;
    if (!start) return [];
    const spaced = raw.replace(/\s{2,}|[^\S ]/g, ' ');
    const plain = (spaced.includes('⏎') ? spaced.replace(/(?: ⏎){2,}/g, ' ⏎').replace(/^ ⏎| ⏎ $/g, '') : spaced).trim();
    // Punctuation that is left between two links says nothing.
    if (!wanted || /^[\s.,;:|()[\]·»›⏎\u200b-\u200d]{0,6}$/.test(plain)) return [];
    const text = maskText(plain);
    const lines = cut(text);
    if (dropped > 0) lines.push(`(${dropped} more characters: use browser_read, or a query)`);
    const masked = text !== plain || (plain.includes(MASK) && repeatsSecret(start.node));
    return lines.map((line, part) => ({ ...start, text: line, part, masked, truncated: dropped > 0 }));
  }
}

function cut(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    let line = text.slice(start, start + LINE_LENGTH);
    if (start + LINE_LENGTH < text.length) {
      const ends = [line.lastIndexOf('. '), line.lastIndexOf('。'), line.lastIndexOf(' ')];
      const end = ends.find((index) => index > LINE_LENGTH / 2);
      line = end ? line.slice(0, end + 1) : line.replace(/[\ud800-\udbff]$/, '');
    }
    lines.push(line.trim());
    start += line.length;
  }
  return lines;
}
