// Whether a press on an entry has made it the list's choice.
import { quote } from '../../../../runtime/common/quote.ts';
import type { Reading } from '../../effects/verdict.ts';
import { isSecret } from '../../see/secrets.ts';
import { allRoots } from '../../see/tree.ts';
import { isSeen } from '../../see/visibility.ts';
import { folded, holdersOf } from '../find.ts';
import { following } from '../values.ts';
import type { DrawnList } from './drawn-list.ts';
import { isMarkedSelected, isTicked, isWithin, labelOf, partsOf } from './entries.ts';
import { hasWords } from './match.ts';

/** Made with the pointer on the entry and before the press, so that a mere highlight is known as one. */
export class Choice {
  readonly label: string;
  readonly #list: DrawnList;
  readonly #entry: () => Element;
  readonly #path: string[];
  /** What the list may show for this entry in place of its label: a line of it, or its code. */
  readonly #shortForms: string[];
  readonly #otherLabels: Set<string>;
  readonly #before: { shown: string[]; elsewhere: number; selected: boolean };
  #wasMarked = false;

  constructor(list: DrawnList, entry: Element, path: string[]) {
    this.label = labelOf(entry);
    this.#list = list;
    this.#entry = following(entry);
    this.#path = path;
    const codes = ['data-value', 'value'].flatMap((name) => entry.getAttribute(name) || []);
    this.#shortForms = [...partsOf(entry), ...codes].map(folded);
    this.#otherLabels = new Set(list.popups.entries().map((each) => folded(labelOf(each))));
    this.#otherLabels.delete(folded(this.label));
    this.#before = { shown: list.shown(), elsewhere: this.#countElsewhere(), selected: isMarkedSelected(entry) };
  }

  /** The list has changed to another of its entries. */
  get showsAnother(): boolean {
    return this.#list.shown().some((text) => this.#isNew(text) && this.#otherLabels.has(folded(text)));
  }

  get isTicked(): boolean {
    return this.#list.isOpen && isTicked(this.#entry());
  }

  read(): Reading {
    const shown = this.#list.shown();
    const holds =
      shown.some((text) => this.#standsForIt(text)) ||
      this.#isMarked() ||
      (!this.showsAnother && (this.#wasMarked || this.#countElsewhere() > this.#before.elsewhere));
    const label = quote(this.label, 60);
    const showing = shown.length > 0 ? quote(shown.join(' '), 80) : 'no choice';
    return { holds, detail: [holds ? `${label} is selected` : `${label} was clicked, but the list shows ${showing}`] };
  }

  #isNew(text: string): boolean {
    return !this.#before.shown.includes(text);
  }

  #standsForIt(text: string): boolean {
    if (this.#otherLabels.has(folded(text)) && this.#path.length === 0) return false;
    if (this.#isNew(text) && hasWords(text, this.label)) return true;
    // Until the list closes, its field may only hold what was typed to search it.
    if (this.#list.isOpen) return false;
    if (!this.#isNew(text)) {
      const isPath = this.#path.length > 0 && [...this.#path, this.label].every((step) => hasWords(text, step));
      return isPath || folded(text) === folded(this.label);
    }
    const isShared = [...this.#otherLabels].some((other) => hasWords(other, text));
    return this.#shortForms.includes(folded(text)) || (hasWords(this.label, text) && !isShared);
  }

  #isMarked(): boolean {
    const entry = this.#entry();
    // A list that has closed, or reused the row, no longer says anything of this entry.
    if (!entry.isConnected || !this.#list.popups.entries().includes(entry) || labelOf(entry) !== this.label)
      return false;
    const meansChosen = !this.#before.selected || this.#list.isSurelySelected(entry);
    this.#wasMarked = isTicked(entry) || (isMarkedSelected(entry) && meansChosen);
    return this.#wasMarked;
  }

  /** How often the page shows just this label outside the popup, as text or in a field. */
  #countElsewhere(): number {
    const wanted = folded(this.label);
    const roots = allRoots(document);
    const texts = roots
      .flatMap((root) => holdersOf(root, wanted))
      .filter((each) => folded(each.textContent) === wanted);
    const fields = roots
      .flatMap((root) => [
        ...root.querySelectorAll<HTMLInputElement>('input:not([type=radio], [type=checkbox]), textarea'),
      ])
      .filter((field) => folded(field.value) === wanted && !isSecret(field));
    const popups = this.#list.popups.roots;
    const isOutside = (each: Element): boolean =>
      !each.closest('[role=option]') && !popups.some((root) => isWithin(each, root));
    return [...texts, ...fields].filter((each) => isOutside(each) && isSeen(each)).length;
  }
}
