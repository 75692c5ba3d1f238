// Finds where a list draws its entries. That may be anywhere in the page, and ARIA often does not say.
import { allWatches } from '../../effects/causes.ts';
import { isEnding } from '../../effects/changing.ts';
import { lineageOf } from '../../effects/unmarked.ts';
import { hitAt } from '../../see/box.ts';
import { childrenOf, parentOf, referencedBy } from '../../see/tree.ts';
import { conceals, isRendered, isSeen } from '../../see/visibility.ts';
import { entriesWithRoles, isWithin, OPTION, plainEntries } from './entries.ts';

const MAX_ELEMENTS = 60_000;
/** A popup with no roles is taken for this list's only if it lies this close. */
const NEAR_PIXELS = 80;

/** A list that is opened a second time shows the same popup, which may not have gone in between. */
const earlier = new WeakMap<Element, Set<Element>>();

/** Visits the shown elements from the top down, and goes into those for which `visit` says so. Cheaper than `isSeen`. */
function walkShown(visit: (element: Element) => boolean): void {
  const pending: Element[] = [document.documentElement];
  for (let left = MAX_ELEMENTS, element = pending.pop(); element && left > 0; left--, element = pending.pop()) {
    const isDrawn = element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const isShown = isDrawn && element.clientHeight > 0 ? true : isShownThoughFlat(element, isDrawn);
    if (!isShown || !visit(element)) continue;
    for (const child of childrenOf(element)) if (child instanceof Element) pending.push(child);
  }
}

function isShownThoughFlat(element: Element, isDrawn: boolean): boolean {
  const style = getComputedStyle(element);
  return style.display === 'contents' || (isDrawn && (style.overflowY === 'visible' || !conceals(element, style)));
}

export class Popups {
  readonly #control: Element;
  readonly #box: Element;
  readonly #found: Set<Element>;
  /** Where the closed list shows its choices, if it gives them the role of options. */
  readonly #chipHolders: Element[];
  #shownBefore: WeakSet<Element> | undefined;

  /** `box` is what a person sees of the closed list. */
  constructor(control: Element, box: Element) {
    this.#control = control;
    this.#box = box;
    this.#found = earlier.get(control) ?? new Set();
    earlier.set(control, this.#found);
    const { bottom } = box.getBoundingClientRect();
    const liesInBox = (holder: Element): boolean =>
      holder !== control && holder.getBoundingClientRect().bottom <= bottom && !this.#floatingLayerOf(holder);
    const holders = control.ariaExpanded === 'false' ? [...control.querySelectorAll('[role=listbox]')] : [];
    this.#chipHolders = holders.filter((holder) => isSeen(holder) && liesInBox(holder));
  }

  get roots(): Element[] {
    const all = [...new Set([...this.#referenced(), ...this.#found])].filter(({ isConnected }) => isConnected);
    return all.filter((root) => !all.some((other) => other !== root && isWithin(root, other)));
  }

  get isAnimating(): boolean {
    return this.roots.some((root) => lineageOf(root).some((each) => each.getAnimations().some(isEnding)));
  }

  add(root: Element): void {
    this.#found.add(root);
  }

  entries(): Element[] {
    const { roots } = this;
    const isOwnPart = (entry: Element): boolean =>
      entry === this.#control || this.#chipHolders.some((holder) => holder.contains(entry));
    const holders = [this.#control, ...roots];
    const withRoles = [...new Set(holders.flatMap(entriesWithRoles))].filter((entry) => !isOwnPart(entry));
    return withRoles.length > 0 ? withRoles : roots.flatMap(plainEntries);
  }

  /** Notes what is shown now, to tell later what opening the list has added. */
  noteShown(): void {
    const shown = new WeakSet<Element>();
    walkShown((element) => Boolean(shown.add(element)));
    this.#shownBefore = shown;
  }

  /** Takes in the popups that have appeared since `noteShown`. */
  discover(): void {
    const shownBefore = this.#shownBefore;
    if (!shownBefore) return;
    const appeared = new Set<Element>();
    const known = new Set(this.roots);
    walkShown((element) => {
      if (known.has(element)) return false;
      if (!shownBefore.has(element)) appeared.add(element);
      return shownBefore.has(element);
    });
    if (appeared.size === 0) return;
    const hasEntries = this.entries().length > 0;
    for (const element of [...appeared].reverse()) {
      const root = this.#filledHolder(element, appeared) ?? element;
      // Once the list is open, what else appears in the flow of the page is a result of the choice.
      if (hasEntries && !this.#floatingLayerOf(root) && !root.querySelector(OPTION)) continue;
      if (this.#mayBePopup(root)) this.#found.add(root);
    }
  }

  /** Takes in a popup that an earlier step opened, which is the layer that lies against the list. */
  discoverOpen(): void {
    const lastTarget = allWatches().findLast(({ reached }) => reached)?.target ?? null;
    if (this.#control.ariaExpanded !== 'true' && !isWithin(lastTarget, this.#box)) return;
    const { left, top, bottom, width } = this.#box.getBoundingClientRect();
    for (const y of [bottom + 20, top - 20]) {
      const hit = hitAt(left + Math.min(width / 2, 30), y);
      const layer = hit && this.#floatingLayerOf(hit);
      const isRaised = layer && (getComputedStyle(layer).zIndex !== 'auto' || this.#control.ariaExpanded === 'true');
      if (layer && isRaised && this.#mayBePopup(layer)) this.#found.add(layer);
    }
  }

  #referenced(): Element[] {
    const owners = lineageOf(this.#control).filter((each) => isWithin(each, this.#box));
    const named = owners.flatMap((each) => ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(each, name)));
    const isList = (each: Element): boolean => this.#control.role === 'combobox' || entriesWithRoles(each).length > 0;
    // A list for screen readers alone lies in the popup that the eye sees.
    const popups = named.filter(isList).map((each) => (isRendered(each) && !isSeen(each) && parentOf(each)) || each);
    return popups.filter((each) => !isWithin(this.#control, each));
  }

  /** An empty list that was there all along, and whose rows have all just appeared. */
  #filledHolder(row: Element, appeared: Set<Element>): Element | undefined {
    const holder = row.parentElement;
    const isFilled =
      holder && !holder.contains(this.#control) && [...holder.children].every((each) => appeared.has(each));
    return isFilled ? holder : undefined;
  }

  #floatingLayerOf(element: Element): Element | undefined {
    const floats = (each: Element): boolean => /absolute|fixed/.test(getComputedStyle(each).position);
    const apart = lineageOf(element).filter((each) => !isWithin(this.#control, each));
    return apart.findLast(floats) ?? [...element.querySelectorAll(':scope > *, :scope > * > *')].find(floats);
  }

  #mayBePopup(root: Element): boolean {
    if (isWithin(this.#control, root) || this.#chipHolders.some((holder) => holder.contains(root))) return false;
    if (root.matches(OPTION) || root.querySelector(OPTION)) return true;
    const box = this.#box.getBoundingClientRect();
    const known = this.entries().map((entry) => entry.getBoundingClientRect());
    const rows = plainEntries(root).map((entry) => entry.getBoundingClientRect());
    const isNear = (one: DOMRect, other: DOMRect): boolean =>
      Math.max(one.top - other.bottom, other.top - one.bottom, one.left - other.right, other.left - one.right) <
      NEAR_PIXELS;
    // Text in the control's own row is its choice or its placeholder.
    const own = this.#control.getBoundingClientRect();
    const isOutside = (row: DOMRect): boolean =>
      !isWithin(root, this.#box) || row.top >= own.bottom || row.bottom <= own.top || row.top > own.top + 40;
    const isDialog = root.matches('dialog, [role=dialog]') || root.querySelector('[role=dialog]') !== null;
    return (
      rows.some(isOutside) &&
      (isDialog || rows.slice(0, 20).some((row) => [box, ...known].some((each) => isNear(row, each))))
    );
  }
}
