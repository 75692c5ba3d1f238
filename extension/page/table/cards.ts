import type { Cells, Row } from '../../../runtime/protocol/table-link.ts';
import { styleOf } from '../see/still.ts';
import { fieldsOf, markOf, shownFieldsOf } from './card-fields.ts';
import { TABLES } from './grid-lines.ts';
import { type DrawnRow, inScreenOrder, numberIn, type Source } from './source.ts';
import { isMessage } from './words.ts';

const SAMPLE = 6;
const NO_CARDS = 'script, style, option, br, hr, svg, tr, td, th, p, h1, h2, h3, h4, dt, dd, [role=row]';
/** A class that every second row has, or only the first, does not tell what a card is. */
const PASSING_CLASS = /\b(?:odd|even|first|last|active|selected)\b/;

/** Many cards are drawn before their content, as grey boxes. */
const isDrawn = (element: Element): boolean =>
  element.checkVisibility() && (element.shadowRoot !== null || element.firstChild !== null);

const shapeOf = (element: Element): string => [...element.children].map(markOf).join();

/** A list of like cards: the children of `root`, or with `levels` 2 its grandchildren, as in rows of three. */
export class Cards implements Source {
  readonly kind = 'list';
  readonly root: Element;
  readonly #mark: string;
  readonly #levels: number;

  constructor(root: Element, mark: string, levels: number) {
    this.root = root;
    this.#mark = mark;
    this.#levels = levels;
  }

  /** The list of this shape under an element, however few cards it has. */
  static from(root: Element, [, mark = '', levels]: string[]): Cards {
    return new Cards(root, mark, Number(levels));
  }

  rows(): DrawnRow[] {
    const holders = this.#levels === 1 ? [this.root] : [...this.root.children];
    const children = holders.flatMap((holder) => [...holder.children]);
    const model = children.find((child) => child.matches(this.#mark));
    // A card that is marked out, such as a new one, may have other classes and yet the same parts.
    const isCard = (child: Element): boolean =>
      child.matches(this.#mark) ||
      (child.localName === model?.localName && child.childElementCount > 0 && shapeOf(child) === shapeOf(model));
    const cards = children.filter((child) => isCard(child) && isDrawn(child));
    const last = cards.at(-1);
    if (last && last.childElementCount < 3 && isMessage(last.textContent.trim())) cards.pop();
    const rows = cards.map((card) => ({ element: card, pieces: [card], index: numberIn(card, 'aria-posinset') }));
    return rows[0] && styleOf(rows[0].element).position === 'absolute' ? inScreenOrder(rows) : rows;
  }

  read(drawn: DrawnRow[]): { headers: Cells; rows: Row[] } {
    const cards = drawn.map(({ element }) => fieldsOf(element));
    return {
      headers: [...new Map(cards.flat().map(({ id, name }) => [id, name]))],
      rows: cards.map((fields) => ({ cells: fields.map(({ id, text }) => [id, text]) })),
    };
  }

  trimmings(): Element[] {
    return [];
  }

  footer(): string[] {
    return [];
  }

  declared(): number | undefined {
    return numberIn(this.root.querySelector(':scope > [aria-setsize], :scope > * > [aria-setsize]'), 'aria-setsize');
  }

  words(): string[] {
    // An id with a number in it was most likely generated, and is another on the next page.
    const id = /^\D+$/.test(this.root.id) ? `#${CSS.escape(this.root.id)}` : '';
    return [markOf(this.root) + id, this.#mark, String(this.#levels)];
  }

  /** How many fields a card has, or 0 if the cards are not alike, as a page's sections are not. */
  width(): number {
    const sample = this.rows().slice(0, SAMPLE);
    if (
      sample.some(({ element }) => element.querySelector(`${TABLES}, main`) || element.getElementsByTagName('*')[400])
    )
      return 0;
    const ids = sample.flatMap(({ element }) => shownFieldsOf(element).map(({ id }) => id));
    const shared = [...Map.groupBy(ids, (id) => id).values()].filter((each) => each.length > sample.length / 2);
    const count = shared.flat().length;
    return sample.length > 1 && count >= 0.4 * ids.length ? count / sample.length : 0;
  }
}

/** The mark that most of these elements have, if at least two do. */
function commonMark(elements: Element[]): string | undefined {
  const markFor = (each: Element): string => (PASSING_CLASS.test(markOf(each)) ? each.localName : markOf(each));
  const candidates = elements.slice(0, 200).filter((each) => !each.matches(NO_CARDS) && isDrawn(each));
  const [most] = [...Map.groupBy(candidates, markFor)].sort(([, one], [, other]) => other.length - one.length);
  return most && most[1].length > 1 ? most[0] : undefined;
}

/** The list that this element's children make, if they make one. */
export function cardsUnder(root: Element): Cards | undefined {
  const mark = root.childElementCount > 1 ? commonMark([...root.children]) : undefined;
  const cards = mark === undefined ? undefined : new Cards(root, mark, 1);
  if (!cards) return undefined;
  // The children may be rows of cards, or batches of them, or days.
  const groups = cards.rows().slice(0, SAMPLE);
  const inner = groups[0] && commonMark([...groups[0].element.children]);
  if (inner && groups.every(({ element }) => [...element.children].some((child) => child.matches(inner)))) {
    const grouped = new Cards(root, inner, 2);
    const isMostOfGroup = ({ element }: DrawnRow): boolean => {
      const members = [...element.children].filter((child) => child.matches(inner));
      return (
        element.childElementCount - members.length <= 1 &&
        new Set(members.map(shapeOf)).size <= (members.length + 1) / 2
      );
    };
    if (groups.every(isMostOfGroup) && grouped.width() >= 2) return grouped;
  }
  return cards;
}
